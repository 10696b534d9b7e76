-- Two words in a corpus, one word in two, and one corpus against another.

CREATE OR REPLACE FUNCTION lex_measure.contrasted(
    a text, b text, model text, of_pos text, model_b text, wanted text, k integer, neighbors boolean
) RETURNS TABLE (relation text, collocate text, count_a float8, count_b float8, score_a float8, score_b float8, title text, pos text)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 100 {{ as_owner }} SET jit = off AS $$
#variable_conflict use_column
DECLARE
    space_a lex_catalog.visible := lex_measure.named_space(model);
    space_b lex_catalog.visible := CASE WHEN model_b IS NULL THEN space_a ELSE lex_measure.named_space(model_b) END;
    row_a lex_space.word;
    row_b lex_space.word;
    label text;
BEGIN
    PERFORM lex_measure.check_k(k);
    IF b IS NULL AND model_b IS NULL THEN
        {{ fail("InvalidOption", "A contrast needs a second word, or a second model.") }};
    END IF;
    b := coalesce(b, a);
    -- Both are taken in the part of speech in which the rarer is commonest.
    of_pos := coalesce(of_pos, (
        SELECT ours.pos FROM lex_space.word AS ours JOIN lex_space.word AS theirs USING (pos)
        WHERE ours.model_id = space_a.id AND ours.id IN (SELECT unnest(lex_measure.word_rows(space_a, a, NULL, false)))
            AND theirs.model_id = space_b.id AND theirs.id IN (SELECT unnest(lex_measure.word_rows(space_b, b, NULL, false)))
        ORDER BY least(ours.frequency, theirs.frequency) DESC, 1 LIMIT 1));
    row_a := lex_measure.commonest_row(space_a, a, of_pos, false);
    row_b := lex_measure.commonest_row(space_b, b, of_pos, false);
    IF row_a.id IS NULL OR row_b.id IS NULL THEN
        RETURN;
    END IF;
    label := CASE WHEN row_a.word = row_b.word THEN row_a.word ELSE row_a.word || '/' || row_b.word END;

    RETURN QUERY
    WITH {% for side in "ab" %}all_{{ side }} AS MATERIALIZED (
        SELECT *, count >= lex_measure.least_count(row_{{ side }}.frequency) AS is_frequent
        FROM lex_measure.ranked_sketch(space_{{ side }}.id, row_{{ side }}.id, 0, wanted, false)
    ), best_{{ side }} AS (
        SELECT relation, collocate, count, row_number() OVER (PARTITION BY relation ORDER BY rank) AS rank
        FROM all_{{ side }} WHERE is_frequent
    ), {% endfor %}
    best AS (
        SELECT relation, collocate FROM (TABLE best_a UNION ALL TABLE best_b) AS either
        WHERE k = 0 OR rank <= k GROUP BY 1, 2
    ), scored AS (
        SELECT max(relation) AS relation, collocate, sum(count) FILTER (WHERE is_a) AS count_a, sum(count) FILTER (WHERE NOT is_a) AS count_b,
               max(score) FILTER (WHERE is_a) AS score_a, max(score) FILTER (WHERE NOT is_a) AS score_b, min(place) AS place
        FROM (SELECT *, true AS is_a FROM all_a UNION ALL SELECT *, false FROM all_b) AS either
        WHERE (coalesce(relation, ''), collocate) IN (SELECT coalesce(relation, ''), collocate FROM best)
        GROUP BY relation, collocate)
    SELECT relation COLLATE "default", collocate COLLATE "default", coalesce(count_a, 0), coalesce(count_b, 0), score_a, score_b,
           lex.relation_title(relation, label) COLLATE "default", row_a.pos COLLATE "default"
    FROM scored
    ORDER BY min(place) OVER (PARTITION BY relation), scored.relation,
        coalesce(score_a, 0) - coalesce(score_b, 0) DESC, scored.collocate;

    IF coalesce(neighbors, model_b IS NOT NULL AND wanted IS NULL OR wanted = 'neighbors') THEN
        RETURN QUERY
        WITH near AS (
            {% for side in "ab" %}
            SELECT word FROM lex.nearest(row_{{ side }}.word, 'cosine', space_{{ side }}.name, row_{{ side }}.pos, k => coalesce(nullif(k, 0), 50))
            {{ "UNION" if loop.first }}
            {% endfor %}
        ), scored AS MATERIALIZED (
            SELECT word{% for side in "ab" %},
                lex.similarity(row_{{ side }}.word, word, 'cosine', space_{{ side }}.name, row_{{ side }}.pos, exact => true) AS score_{{ side }}
            {% endfor %}
            FROM near WHERE word NOT IN (row_a.word, row_b.word))
        SELECT 'neighbors', word COLLATE "default", NULL::float8, NULL::float8, score_a, score_b,
               ('words that are used like ' || label) COLLATE "default", row_a.pos COLLATE "default"
        FROM scored ORDER BY coalesce(score_a, 0) - coalesce(score_b, 0) DESC, word;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION lex.contrast(
    a text, b text DEFAULT NULL, model text DEFAULT NULL, pos text DEFAULT NULL, model_b text DEFAULT NULL,
    relation text DEFAULT NULL, k integer DEFAULT 8, neighbors boolean DEFAULT NULL
) RETURNS TABLE (
    relation text, collocate text, count_a double precision, count_b double precision,
    score_a double precision, score_b double precision, title text, pos text
)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT * FROM lex_measure.contrasted(a, b, model, pos, model_b, relation, k, neighbors)
$$;
COMMENT ON FUNCTION lex.contrast IS
    'The k strongest collocates of each of two words, or of one word in two models, from a''s own to b''s own.';

-- How often a space or a corpus has each word, in each part of speech.
CREATE OR REPLACE FUNCTION lex_measure.frequencies(of_model integer, filter text, as_lemmas boolean)
RETURNS TABLE (word text, pos text, count float8)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT lex_measure.folded_key(normalized), pos, frequency FROM lex_space.word WHERE model_id = of_model
    UNION ALL
    SELECT CASE WHEN as_lemmas THEN lemma_key ELSE form_key END, pos, coalesce(picked.count, entry.count)
    FROM lex_text.entry LEFT JOIN (
        SELECT lex_text.token_entry(tokens, generate_series(0, length(tokens) / {{ layout.TOKEN.itemsize }} - 1)) AS id, count(*)
        FROM lex_text.sentence
        WHERE filter IS NOT NULL AND model_id = of_model AND document_id IN (SELECT lex_measure.filtered(of_model, filter))
        GROUP BY 1) AS picked USING (id)
    WHERE model_id = of_model AND is_word AND (filter IS NULL OR picked.count > 0)
$$;

-- The lemma that a space of lemmas most often takes each form for.
CREATE OR REPLACE FUNCTION lex_measure.lemmas_in(space integer) RETURNS TABLE (word text, lemma text)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT DISTINCT ON (1) lex_measure.folded_key(form), lex_measure.folded_key(lemma) FROM (
        SELECT form, normalized, frequency FROM lex_space.form JOIN lex_space.word USING (model_id)
        WHERE model_id = space AND word.id = word_id
        UNION ALL
        SELECT normalized, normalized, frequency FROM lex_space.word WHERE model_id = space
    ) AS known (form, lemma, frequency) ORDER BY 1, frequency DESC, 2
$$;

-- Like is compared with like: lemmas if both have their own, and else forms. A space of lemmas has
-- lost its forms, so there the words of both sides go to the lemmas that it takes them for.
CREATE OR REPLACE FUNCTION lex.keywords(
    model text, against text, pos text DEFAULT NULL, k integer DEFAULT 20, smoothing double precision DEFAULT 1,
    filter text DEFAULT NULL, filter_against text DEFAULT NULL
) RETURNS TABLE (
    word text, count double precision, count_against double precision, score double precision, log_likelihood double precision
)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 20 {{ as_owner }} SET jit = off SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
DECLARE
{% set sides = (("ours", "model", "filter"), ("theirs", "against", "filter_against")) %}
{% for side, name, _ in sides %}
    {{ side }} lex_catalog.model := own FROM lex_catalog.model AS own
        WHERE id = (SELECT id FROM lex_catalog.model_of_kind({{ name }}, 'space', 'corpus'));
    {{ side }}_has_lemmas boolean := {{ side }}.details @> '{"has_lemmas": true}' OR {{ side }}.options ? 'lemmas';
{% endfor %}
    lemmatiser integer := CASE
        WHEN ours_has_lemmas AND ours.kind = 'space' AND NOT theirs_has_lemmas THEN ours.id
        WHEN theirs_has_lemmas AND theirs.kind = 'space' AND NOT ours_has_lemmas THEN theirs.id END;
    of_pos text := lex_measure.checked_pos(pos);
    -- A space that has left out the function words cannot say how common they are.
    content_only boolean := ours.kind = 'space' AND ours.has_pos OR theirs.kind = 'space' AND theirs.has_pos;
    family text := lex_measure.language_family(coalesce(ours.language_codes[1], theirs.language_codes[1]));
BEGIN
    PERFORM lex_measure.check_k(k);
    IF of_pos IS NOT NULL AND NOT (ours.has_pos AND theirs.has_pos) THEN
        {{ fail("InvalidOption", 'Model "%s" has no parts of speech. Leave out pos.', "CASE WHEN ours.has_pos THEN theirs.name ELSE ours.name END") }};
    ELSIF (smoothing > 0 AND smoothing < 'Infinity') IS NOT TRUE THEN
        {{ fail("InvalidOption", "smoothing is added to each frequency in a million, and must be above 0.") }};
    END IF;
{% for side, _, filter in sides %}
    IF {{ filter }} IS NOT NULL THEN
        PERFORM lex_measure.require_documents((lex_catalog.model_of_kind({{ side }}.name, 'corpus')).id, {{ filter }});
    END IF;
{% endfor %}
    RETURN QUERY
    WITH {% for side, _, filter in sides %}{{ side }}_words AS MATERIALIZED (
        SELECT * FROM lex_measure.frequencies({{ side }}.id, {{ filter }}, ours_has_lemmas AND theirs_has_lemmas)
    ), {{ side }}_total (size) AS MATERIALIZED (
        SELECT coalesce(CASE WHEN {{ side }}.kind = 'space' THEN ({{ side }}.details ->> 'tokens')::float8 END, sum(count)) FROM {{ side }}_words
    ), {% endfor %}
    counted AS (
        SELECT coalesce(lemma, word) AS word, coalesce(sum(count) FILTER (WHERE is_ours), 0) AS count,
               coalesce(sum(count) FILTER (WHERE NOT is_ours), 0) AS count_against
        FROM (
{% for side, _, _ in sides %}
            SELECT *, {{ loop.first }} AS is_ours FROM {{ side }}_words
            WHERE (of_pos IS NULL OR pos = of_pos) AND NOT (content_only AND {{ side }}.has_pos AND pos IS NULL)
            {{ "UNION ALL" if loop.first }}
{% endfor %}
        ) AS either LEFT JOIN lex_measure.lemmas_in(lemmatiser) USING (word)
        WHERE word IS NOT NULL GROUP BY 1)
    SELECT word COLLATE "default", count, count_against, score,
           {{ to_sql(weights.g_squared, "count", "our_size", "count + count_against", "our_size + their_size") }}
    FROM (
        SELECT * FROM counted, ours_total AS a (our_size), theirs_total AS b (their_size),
            LATERAL (SELECT (1e6 * count / our_size + smoothing) / (1e6 * count_against / their_size + smoothing)) AS rated (score)
        WHERE count > 0 AND NOT ((content_only OR ours.options ? 'stop_words' OR theirs.options ? 'stop_words') AND (
            lex_measure.is_stop_word(word, family) OR content_only AND word ~ '^[0-9.,]+$'))
        ORDER BY score DESC, count DESC, word LIMIT nullif(k, 0)) AS best;
END $$;
COMMENT ON FUNCTION lex.keywords IS
    'The words that mark one space or corpus against another, by the ratio of their smoothed frequencies in a million.';
