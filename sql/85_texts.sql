-- How alike two texts are. Python has its texts' words found here too, and aligns them as
-- lexstore/applications/texts/alignment.py does.

CREATE OR REPLACE FUNCTION lex_measure.language_of(request lex_measure.request) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT lex_measure.language_family(language_codes[1]) FROM lex_catalog.model
        WHERE id = CASE WHEN request.lexicon_a <> request.wordnet_id THEN request.lexicon_a ELSE request.model_id END);

-- The space whose frequencies weigh the words: the request's own, or else its language's default.
CREATE OR REPLACE FUNCTION lex_measure.idf_space(request lex_measure.request) RETURNS TABLE (id integer, name text, tokens float8)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT id, name, (details -> 'tokens')::float8 FROM lex_catalog.model
    WHERE kind = 'space' AND details ? 'tokens' AND version IS NOT NULL AND (id = ANY (request.model_id || request.other_ids)
        OR is_default AND lex_measure.language_family(language_codes[1]) IS NOT DISTINCT FROM lex_measure.language_of(request))
    ORDER BY id <> ALL (request.model_id || request.other_ids), name LIMIT 1
$$;

-- The words and marks of a normalised run of characters. Writers differ over hyphens and the space before
-- a unit, so "top-up" and "330ml" are cut in two. "E-mail" and "mp3" stay whole if the lexicon has them.
CREATE OR REPLACE FUNCTION lex_measure.words_in(lexicon integer, chunk text, is_english boolean) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    token pg_catalog.text;
    words pg_catalog.text[] := '{}';
BEGIN
    chunk := replace(chunk, '’', '''');
    IF is_english THEN
        chunk := regexp_replace(chunk COLLATE "C", '\m({{ polarity.BEFORE_BARE_NT }})nt\M', '\1n''t');
    END IF;
    FOR token IN SELECT * FROM lex_measure.tokens(chunk) LOOP
        IF token COLLATE "C" ~ '.-.|[0-9][a-z]|[a-z][0-9]' AND lex_measure.is_word(token) THEN
            IF token LIKE '__%-%' OR NOT EXISTS (SELECT FROM lex_wordnet.base_forms(lexicon, token, NULL, false)) THEN
                words := words || ARRAY(SELECT (regexp_matches(token COLLATE "C", '[0-9]+(?:[.,][0-9]+)*|[^0-9-]+', 'g'))[1]);
                CONTINUE;
            END IF;
        END IF;
        words := words || token;
    END LOOP;
    RETURN words;
END $$;

-- Some words, with each label of a taxonomy as one.
CREATE OR REPLACE FUNCTION lex_measure.with_labels(lexicon integer, words text[]) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    joined pg_catalog.text[] := '{}';
    place integer := 1;
    label pg_catalog.text;
    length integer;
BEGIN
    WHILE place <= cardinality(words) LOOP
        SELECT * INTO label, length FROM lex_measure.first_label(lexicon, words[place:place + {{ vocabulary.MAX_COLLOCATION_WORDS - 1 }}]);
        joined := joined || coalesce(label, words[place]);
        place := place + coalesce(length, 1);
    END LOOP;
    RETURN joined;
END $$;

-- Each text's content words, once for each set of marks that their clauses have.
CREATE OR REPLACE FUNCTION lex_measure.text_units(request lex_measure.request, texts text[])
RETURNS TABLE (i integer, word text, marks integer, rarity float8, is_number boolean, is_verb boolean, antonyms text[])
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 5000 SET plan_cache_mode = force_generic_plan {{ pinned }} AS $$
#variable_conflict use_column
DECLARE
    family text := coalesce(lex_measure.language_of(request), 'en');
    negators text[] := string_to_array(coalesce({{ polarity.NEGATORS | tojson | literal }}::jsonb ->> family, ''), ' ');
    is_taxonomy boolean := lex_measure.is_taxonomy(request);
    corpus record;
BEGIN
    SELECT * INTO corpus FROM lex_measure.idf_space(request);
    RETURN QUERY
    WITH chunks AS MATERIALIZED (
        SELECT i::integer, place, chunk COLLATE "C"
        FROM unnest(texts) WITH ORDINALITY AS given (passage, i), string_to_table(lex.normalize(passage), ' ') WITH ORDINALITY AS cut (chunk, place)
    ), split AS MATERIALIZED (
        SELECT chunk, CASE WHEN chunk ~ '[^a-z]|nt$' THEN lex_measure.words_in(request.lexicon_a, chunk, family = 'en') ELSE ARRAY[chunk] END AS words
        FROM chunks GROUP BY chunk
    ), listed AS (
        SELECT i, place, words FROM chunks FULL JOIN split USING (chunk) WHERE NOT is_taxonomy
        UNION ALL
        SELECT i, 1, lex_measure.with_labels(request.lexicon_a, array_agg(word ORDER BY place, part))
        FROM chunks FULL JOIN split USING (chunk), unnest(words) WITH ORDINALITY AS cut (word, part) WHERE is_taxonomy GROUP BY i
    ), placed AS (
        SELECT i, word, count(*) FILTER (WHERE rtrim(word, left(word, 1)) = '' AND left(word, 1) = ANY ({{ text_array(polarity.CLAUSE_ENDS) }})
                                            OR word = ANY ({{ text_array(polarity.CLAUSE_ENDS) }})) OVER so_far AS clause,
               CASE WHEN word <> ALL (negators) THEN coalesce(({{ polarity.BITS | tojson | literal }}::jsonb -> word)::integer, 0)
                    WHEN lead(word) OVER so_far IN ('only', 'just') THEN 0 ELSE {{ polarity.NEGATED }} END AS mark
        FROM (SELECT i, place, unnest(words) COLLATE "C" AS word, generate_subscripts(words, 1) AS part FROM listed) AS in_order
        WINDOW so_far AS (PARTITION BY i ORDER BY place, part ROWS UNBOUNDED PRECEDING)
    ), marked AS MATERIALIZED (
        SELECT DISTINCT i, unnest(words) AS word, marks
        FROM (SELECT i, array_agg(word) AS words, bit_or(mark) AS marks FROM placed GROUP BY i, clause) AS clauses
    ), described AS MATERIALIZED (
        SELECT word, word ~ '^{{ texts.NUMBER_PATTERN }}$' AS is_number,
               coalesce(corpus.tokens, 1) / coalesce(
                   (SELECT sum(frequency) FROM lex_space.word AS own WHERE model_id = corpus.id AND normalized = distinct_words.word), 1) AS rarity,
               lex_measure.is_verb(request.lexicon_a, word) AS is_verb,
               CASE WHEN is_negated THEN lex_measure.antonyms(request, word) END AS antonyms
        FROM (SELECT word, bool_or(marks & {{ polarity.NEGATED }} > 0) AS is_negated FROM marked GROUP BY word) AS distinct_words
        WHERE lex_measure.is_word(split_part(replace(word, ',', ' '), ' ', 1)) AND length(word) <= {{ max_word_length }} AND word <> ALL (negators) AND NOT lex_measure.is_stop_word(word, family))
    SELECT i, word COLLATE "default", marks, rarity, is_number, is_verb, CASE WHEN marks & {{ polarity.NEGATED }} > 0 THEN antonyms END
    FROM marked FULL JOIN described USING (word) WHERE coalesce(rarity, 0) > 0;
END $$;

-- Whether most of the tagged uses of a word's senses are of verbs.
CREATE OR REPLACE FUNCTION lex_measure.is_verb(lexicon integer, typed text) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    letters pg_catalog.text := pos FROM lex_wordnet.word WHERE model_id = lexicon AND word = typed;
BEGIN
    IF lexicon IS NULL OR letters !~ 'v' THEN
        RETURN false;
    END IF;
    RETURN coalesce((
        SELECT sum(CASE WHEN base.pos = 'v' THEN tag_count + 1 ELSE -tag_count - 1 END) > 0
        FROM lex_wordnet.base_forms(lexicon, typed, NULL, false) AS base,
            LATERAL (SELECT tag_count FROM lex_wordnet.sense WHERE model_id = lexicon AND word = base.word AND pos = base.pos OFFSET 0) AS senses), false);
END $$;

CREATE OR REPLACE FUNCTION lex_measure.antonyms(request lex_measure.request, typed text) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN nullif(ARRAY(
        SELECT DISTINCT lex.normalize(target_lemma)
        FROM unnest(lex_wordnet.synset_ids(request.lexicon_a, typed, NULL, false)) AS synset_id, LATERAL (
            SELECT target_lemma FROM lex_wordnet.relation
            WHERE model_id = request.lexicon_a AND source_id = synset_id AND relation = 'antonym' AND target_lemma IS NOT NULL
                AND starts_with(typed, left(lex.normalize(source_lemma), -1)) OFFSET 0) AS opposite
        WHERE request.lexicon_a IS NOT NULL), '{}');
END $$;

CREATE OR REPLACE FUNCTION lex_measure.are_opposed(a integer, b integer) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ((a # b) & {{ polarity.NEGATED }} > 0) <> (
    ({% for one, other in ("ab", "ba") %}(({{ one }} & ~{{ other }}) & (({{ other }} & ~{{ one }}) >> 1)){{ " | " if loop.first }}{% endfor %}) & {{ polarity.FIRST_OF_EACH_PAIR }} > 0);

CREATE OR REPLACE FUNCTION lex_measure.begin_alike(a text, b text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN least(length(a), length(b)) >= {{ texts.LEAST_PREFIX }} AND starts_with(a COLLATE "C", left(b, greatest(
    {{ texts.LEAST_PREFIX }}, ceil({{ texts.PREFIX_SHARE }}::float8 * least(length(a), length(b)))::integer)));

{% set bounded = texts.bounded_measures() %}
CREATE OR REPLACE FUNCTION lex_measure.text_request(measure text, model text, lang text) RETURNS lex_measure.request
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    request lex_measure.request := lex_measure.resolve(measure, model, NULL, lang, NULL, NULL, false);
BEGIN
    IF request.measure <> ALL ({{ text_array(bounded) }}) THEN
        {{ fail("InvalidOption", "Texts need a measure that gives a word 1 with itself. Choose from: " ~ bounded | join(", ") ~ ".") }};
    END IF;
    RETURN request;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.units_of(texts text[], measure text, model text, lang text)
RETURNS TABLE (i integer, word text, marks integer, rarity float8, is_number boolean, is_verb boolean, antonyms text[])
LANGUAGE sql STABLE PARALLEL SAFE {{ as_owner }} SET jit = off AS $$
    SELECT * FROM lex_measure.text_units(lex_measure.text_request(measure, model, lang), texts) ORDER BY i, word COLLATE "C", marks
$$;

{% set weight = to_sql(texts.word_weight, "rarity", "is_number::integer", "is_verb::integer") %}
-- The score of texts[a[n]] and texts[b[n]] for each n, where both have a content word.
CREATE OR REPLACE FUNCTION lex_measure.aligned(request lex_measure.request, texts text[], a integer[], b integer[])
RETURNS TABLE (n integer, score float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan SET enable_mergejoin = off SET enable_nestloop = off
SET work_mem = '128MB' AS $$
#variable_conflict use_column
DECLARE
    -- A wordnet knows that 2 is two, but a taxonomy would take it for an id.
    numbers_allowed integer := (NOT lex_measure.is_taxonomy(request))::integer;
BEGIN
    RETURN QUERY
    WITH units AS MATERIALIZED (
        SELECT (row_number() OVER ())::integer AS unit, (dense_rank() OVER (ORDER BY word COLLATE "C"))::integer AS word_id, *, {{ weight }} AS weight
        FROM lex_measure.text_units(request, texts)
    ), pairs AS MATERIALIZED (
        SELECT n::integer, i_a, i_b FROM unnest(a, b) WITH ORDINALITY AS pair (i_a, i_b, n)
    ), totals AS MATERIALIZED (
        SELECT i, sum(weight) AS weight, count(*) AS words FROM units GROUP BY i
    ), sized AS MATERIALIZED (
        SELECT n, i_a, i_b, x.weight + y.weight AS weight, x.words + y.words AS words
        FROM pairs JOIN totals AS x ON x.i = i_a JOIN totals AS y ON y.i = i_b
        WHERE lex_measure.within_limit(x.words * y.words)
    ), word_pairs AS MATERIALIZED (
        SELECT array_agg(id_a) AS ids_a, array_agg(id_b) AS ids_b, array_agg(x) AS xs, array_agg(y) AS ys FROM (
            SELECT id_a, id_b, x.word AS x, y.word AS y
            FROM (SELECT x.word_id AS id_a, y.word_id AS id_b FROM sized JOIN units AS x ON x.i = i_a JOIN units AS y ON y.i = i_b
                  WHERE x.word_id <> y.word_id AND x.is_number::integer + y.is_number::integer <= numbers_allowed GROUP BY 1, 2) AS needed
            JOIN (SELECT word_id, word FROM units GROUP BY 1, 2) AS x ON x.word_id = id_a
            JOIN (SELECT word_id, word FROM units GROUP BY 1, 2) AS y ON y.word_id = id_b ORDER BY 1, 2) AS spelled
    ), matches AS MATERIALIZED (
        SELECT * FROM (
            SELECT id_a, id_b, {{ to_sql(texts.word_match, "value", "(value IS NULL AND lex_measure.begin_alike(x, y))::integer") }} AS match, x, y
            FROM (SELECT unnest(ids_a) AS id_a, unnest(ids_b) AS id_b, unnest(xs) AS x, unnest(ys) AS y,
                         unnest(lex_measure.word_batch(request, xs, ys)) AS value FROM word_pairs) AS scored) AS matched
        WHERE match > 0 OR x IN (SELECT unnest(antonyms) FROM units) OR y IN (SELECT unnest(antonyms) FROM units)
        UNION ALL
        SELECT word_id, word_id, 1, word, word FROM units GROUP BY word_id, word
    ), unit_pairs AS (
        SELECT n, x.unit AS unit_a, y.unit AS unit_b, x.weight AS weight_a, y.weight AS weight_b, x.word_id AS id_a, y.word_id AS id_b,
               x.marks AS marks_a, y.marks AS marks_b,
               (x.marks # y.marks) & {{ polarity.NEGATED }} > 0 AND (y.word = ANY (x.antonyms) OR x.word = ANY (y.antonyms)) IS TRUE AS is_restated
        FROM sized JOIN units AS x ON x.i = i_a JOIN units AS y ON y.i = i_b OFFSET 0
    ), cells AS MATERIALIZED (
        -- "Not good" says "bad", so the two match, and that negation opposes nothing.
        SELECT n, unit_a, unit_b, weight_a, weight_b, is_restated, CASE WHEN is_restated THEN 1 ELSE match END AS match,
               CASE WHEN marks_a <> marks_b AND lex_measure.are_opposed(marks_a, marks_b) THEN {{ texts.OPPOSED_SHARE }}::float8 ELSE 1 END AS share
        FROM unit_pairs JOIN matches USING (id_a, id_b)
    ), bests AS (
{% for side in "ab" %}
        SELECT n, max(match) * max(weight_{{ side }}) AS plain, max(match * share) * max(weight_{{ side }}) AS opposed, bool_or(is_restated) AS is_restated
        FROM cells GROUP BY n, unit_{{ side }}{{ " UNION ALL" if loop.first }}
{% endfor %}
    ), sums AS (
        SELECT n, sum(plain) AS plain, CASE WHEN bool_or(is_restated) THEN sum(plain) ELSE sum(opposed) END AS opposed FROM bests GROUP BY n)
    SELECT n, round(1e12 * {{ to_sql(texts.text_score, "coalesce(plain, 0) / weight", "coalesce(opposed, 0) / weight", "words") }}) / 1e12
    FROM sized LEFT JOIN sums USING (n);
END $$;

CREATE OR REPLACE FUNCTION lex_measure.within_limit(word_pairs bigint) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    IF word_pairs > {{ texts.MOST_WORD_PAIRS }} THEN
        {{ fail("LimitExceeded", "The texts have over " ~ "{:,}".format(texts.MOST_WORD_PAIRS) ~ " pairs of words. Use `lexstore overlap`.") }};
    END IF;
    RETURN true;
END $$;

-- A batch with the planner's usual settings, whatever its caller's are.
CREATE OR REPLACE FUNCTION lex_measure.word_batch(request lex_measure.request, a text[], b text[]) RETURNS float8[]
LANGUAGE sql STABLE PARALLEL SAFE SET enable_mergejoin = on SET enable_nestloop = on AS $$
    SELECT lex_measure.batch(request, a, b)
$$;

CREATE OR REPLACE FUNCTION lex.text_similarity(a text, b text, measure text DEFAULT NULL, model text DEFAULT NULL, lang text DEFAULT NULL)
RETURNS double precision
LANGUAGE sql STABLE PARALLEL SAFE COST 100000 {{ as_owner }} SET jit = off AS $$
    SELECT score FROM lex_measure.aligned(lex_measure.text_request(measure, model, lang), ARRAY[a, b], '{1}', '{2}')
$$;
COMMENT ON FUNCTION lex.text_similarity IS 'How well the words of two texts match, from 0 to 1. NULL if one has no content word.';

{% set block = 20000 %}
CREATE OR REPLACE FUNCTION lex_measure.text_batch(request lex_measure.request, a text[], b text[]) RETURNS float8[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    scores pg_catalog.float8[] := '{}';
    size integer;
BEGIN
    a := ARRAY(SELECT unnest(a));
    b := ARRAY(SELECT unnest(b));
    IF cardinality(a) <> cardinality(b) THEN
        {{ fail("InvalidOption", "The two lists hold %s and %s texts. Give one text in each for every pair.", "cardinality(a)", "cardinality(b)") }};
    END IF;
    FOR start IN 1..cardinality(a) BY {{ block }} LOOP
        size := least(cardinality(a) - start + 1, {{ block }});
        scores := scores || ARRAY(
            SELECT score FROM generate_series(1, size) AS n FULL JOIN lex_measure.aligned(
                request, a[start:start + size - 1] || b[start:start + size - 1],
                ARRAY(SELECT generate_series(1, size)), ARRAY(SELECT generate_series(size + 1, 2 * size))) USING (n)
            ORDER BY n);
    END LOOP;
    RETURN scores;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.text_scores(a text[], b text[], measure text, model text, lang text) RETURNS float8[]
LANGUAGE sql STABLE PARALLEL SAFE {{ as_owner }} SET jit = off AS $$
    SELECT lex_measure.text_batch(lex_measure.text_request(measure, model, lang), a, b)
$$;

CREATE OR REPLACE FUNCTION lex.text_similarities(a text[], b text[], measure text DEFAULT NULL, model text DEFAULT NULL, lang text DEFAULT NULL)
RETURNS TABLE (i bigint, a text, b text, score double precision)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT pair.i, pair.a, pair.b, pair.score
    FROM unnest(a, b, lex_measure.text_scores(a, b, measure, model, lang)) WITH ORDINALITY AS pair (a, b, score, i)
$$;
COMMENT ON FUNCTION lex.text_similarities IS 'lex.text_similarity of a[i] and b[i] for each i, much faster than a call a pair.';

-- Scores are rounded to rank them, so that both engines take the first of labels that tie.
CREATE OR REPLACE FUNCTION lex.classify(
    texts text[], labels text[], measure text DEFAULT NULL, model text DEFAULT NULL, lang text DEFAULT NULL, k integer DEFAULT 1
) RETURNS TABLE (i integer, text text, label text, score double precision)
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ as_owner }} SET jit = off AS $$
#variable_conflict use_column
DECLARE
    request lex_measure.request := lex_measure.text_request(measure, model, lang);
    choices integer;
    step integer;
    part pg_catalog.text[];
BEGIN
    PERFORM lex_measure.check_k(k);
    texts := ARRAY(SELECT unnest(texts));
    labels := ARRAY(SELECT given FROM unnest(labels) WITH ORDINALITY AS listed (given, place) WHERE given IS NOT NULL GROUP BY given ORDER BY min(place));
    choices := cardinality(labels);
    IF choices = 0 THEN
        {{ fail("InvalidOption", "There is no label to choose from. Give at least one.") }};
    END IF;
    step := greatest(300000 / choices, 1);
    FOR start IN 1..cardinality(texts) BY step LOOP
        part := texts[start:start + step - 1];
        RETURN QUERY
        WITH best AS MATERIALIZED (
            SELECT * FROM (
                SELECT (n - 1) / choices + 1 AS place, (n - 1) % choices + 1 AS choice, score,
                       row_number() OVER (PARTITION BY (n - 1) / choices ORDER BY round(score * {{ texts.TIE_SCALE }}) DESC, n) AS rank
                FROM lex_measure.aligned(request, labels || part,
                    ARRAY(SELECT choices + 1 + generate_series(0, cardinality(part) * choices - 1) / choices),
                    ARRAY(SELECT 1 + generate_series(0, cardinality(part) * choices - 1) % choices))
                WHERE score > 0) AS ranked
            WHERE k = 0 OR rank <= k)
        SELECT (start + place - 1)::integer, passage, labels[choice], score
        FROM unnest(part) WITH ORDINALITY AS given (passage, place) FULL JOIN best USING (place) ORDER BY place, rank;
    END LOOP;
END $$;
COMMENT ON FUNCTION lex.classify IS
    'The label, or k labels, with the best lex.text_similarity to each text. The label is NULL where none matches at all.';
