-- Words in context.

-- A sentence cut around its tokens at these places, from 0. A contraction is never cut.
CREATE OR REPLACE FUNCTION lex_measure.in_context(pieces text, first integer, last integer, OUT before text, OUT hit text, OUT after text)
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    parts pg_catalog.text[] := string_to_array(pieces, {{ layout.PIECE_SEPARATOR | literal }});
BEGIN
    WHILE parts[first + 1] = '' LOOP
        first := first - 1;
    END LOOP;
    hit := array_to_string(parts[first + 1:last + 1], '');
    before := array_to_string(parts[:first], '') || CASE WHEN starts_with(hit, ' ') THEN ' ' ELSE '' END;
    after := array_to_string(parts[last + 2:], '');
    hit := ltrim(hit);
END $$;

-- What sorts a line by the three tokens from this place on, in one direction. Marks go after words.
CREATE OR REPLACE FUNCTION lex_measure.side_key(corpus integer, tokens bytea, place integer, step integer)
RETURNS TABLE (key text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT concat_ws(' '{% for distance in range(3) %},
        coalesce((SELECT CASE WHEN is_word THEN '0' ELSE '1' END || form_key FROM lex_text.entry
                  WHERE model_id = corpus AND id = lex_measure.entry_at(tokens, place + {{ distance }} * step)), '2')
    {%- endfor %})
$$;

-- The hits in the documents that a filter picks, or a sample of them. `total` counts them all.
CREATE OR REPLACE FUNCTION lex_measure.picked_hits(
    chosen lex_catalog.visible, corpus integer, word text, pos text, feature text, exact boolean,
    filter text, sample integer, seed integer
) RETURNS SETOF lex_measure.hit
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    -- Where each picked document starts and stops: a position is in one if an odd number are before it.
    WITH bounds AS MATERIALIZED (
        SELECT ARRAY(SELECT unnest(ARRAY[first_position, last_position]) FROM lex_text.document
                     WHERE filter IS NOT NULL AND model_id = corpus AND id IN (SELECT lex_measure.filtered(corpus, filter)) ORDER BY 1)
    ), picked AS MATERIALIZED (
        SELECT first, last FROM lex_measure.hits(chosen, corpus, word, pos, feature, exact, NULL)
        WHERE CASE WHEN filter IS NULL THEN true ELSE width_bucket(first, (TABLE bounds)) % 2 = 1 END)
    SELECT first, last, (SELECT count(*) FROM picked) FROM picked
    ORDER BY hashint4extended(first, seed), last LIMIT sample
$$;

-- A model that was built from some documents keeps to those, so its own filter joins the query's.
CREATE OR REPLACE FUNCTION lex_measure.concordance_model(model text, INOUT filter text, OUT chosen lex_catalog.visible, OUT corpus integer)
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    chosen := CASE WHEN model IS NULL THEN lex_catalog.default_model('corpus') ELSE lex_catalog.find_model(model) END;
    corpus := lex_measure.corpus_of(chosen);
    IF corpus IS NULL THEN
        {{ fail("InvalidOption", '"%s" has no sentences, since it was not built from a stored corpus. Choose from: %s, or run `lexstore load corpus`.',
                "chosen.name", "lex_catalog.model_names('corpus')") }};
    ELSIF chosen.kind NOT IN ('corpus', 'paraphrases', 'patterns', 'senses') THEN
        filter := nullif(concat_ws(';', filter, (
            SELECT string_agg(DISTINCT options ->> 'filter', ';') FROM lex_catalog.model
            WHERE id = ANY (chosen.id || lex_catalog.ancestors(chosen.id)))), '');
    END IF;
END $$;

CREATE OR REPLACE FUNCTION lex.concordance(
    word text, model text DEFAULT NULL, pos text DEFAULT NULL, feature text DEFAULT NULL, k integer DEFAULT 20,
    skip integer DEFAULT 0, sort text DEFAULT NULL, sample integer DEFAULT NULL, seed integer DEFAULT 0,
    filter text DEFAULT NULL, exact boolean DEFAULT false
) RETURNS TABLE (document text, sentence integer, before text, hit text, after text, total bigint)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 20 {{ as_owner }} SET jit = off SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    chosen lex_catalog.visible;
    corpus integer;
    source record := lex_measure.concordance_model(model, filter);
    page lex_measure.hit[];
    most bigint := nullif(k, 0);
BEGIN
    chosen := source.chosen;
    corpus := source.corpus;
    filter := source.filter;
    sort := lower(sort);
    exact := exact IS TRUE;
    PERFORM lex_measure.check_k(k);
    IF sort NOT IN ('left', 'right', 'best') THEN
        {{ fail("InvalidOption", 'Unknown sort "%s". Choose from: left, right, best.', "sort") }};
    ELSIF least(skip, sample) < 0 THEN
        {{ fail("InvalidOption", "skip and sample are numbers of lines, and cannot be %s.", "least(skip, sample)") }};
    ELSIF word IS NULL OR length(word) > {{ 2 * max_word_length }} THEN
        RETURN;
    ELSIF num_nonnulls(sort, sample, filter) = 0 THEN
        page := ARRAY(
            SELECT ROW(first, last, coalesce(total, count(*) OVER ()))::lex_measure.hit
            FROM lex_measure.hits(chosen, corpus, word, pos, feature, exact, coalesce(skip, 0) + most)
            ORDER BY first, last OFFSET skip LIMIT most);
    ELSE
        page := ARRAY(
            SELECT picked
            FROM lex_measure.picked_hits(chosen, corpus, word, pos, feature, exact, filter,
                coalesce(sample, CASE WHEN sort = 'best' THEN greatest({{ layout.CANDIDATE_EXAMPLES }}, least(coalesce(skip + most, 2e9), 2e9))::integer END),
                coalesce(seed, 0)) AS picked
            LEFT JOIN LATERAL (SELECT * FROM lex_measure.sentence_at(corpus, first) WHERE sort IS NOT NULL) AS own ON true
            LEFT JOIN LATERAL (
                SELECT key FROM lex_measure.side_key(corpus, tokens, CASE sort WHEN 'left' THEN first - 1 ELSE last + 1 END - id,
                                                     CASE sort WHEN 'left' THEN -1 ELSE 1 END)
                WHERE sort <> 'best' OFFSET 0) AS side ON true
            ORDER BY key COLLATE "C", CASE WHEN sort = 'best' THEN quality END DESC, first, last OFFSET skip LIMIT most);
    END IF;
    RETURN QUERY
    SELECT (SELECT name FROM lex_text.document WHERE model_id = corpus AND id = document_id) COLLATE "default",
           number, line.before COLLATE "default", line.hit COLLATE "default", line.after COLLATE "default", shown.total
    FROM unnest(page) WITH ORDINALITY AS shown (first, last, total, place),
        lex_measure.sentence_at(corpus, first) AS own, lex_measure.in_context(pieces, first - id, last - id) AS line
    ORDER BY place;
END $$;
COMMENT ON FUNCTION lex.concordance IS
    'A word, lemma or phrase in its sentences, or the sentences behind a feature or pattern. sort is left, right or best.';
