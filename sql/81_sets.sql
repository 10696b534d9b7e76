-- The similarity of two sets, from the scores of their members. lexstore.scoring.sets does the same.

CREATE OR REPLACE FUNCTION lex.set_similarity(a text[], b text[], {{ options }}, combine text DEFAULT 'best_match')
RETURNS double precision
LANGUAGE plpgsql STABLE PARALLEL SAFE COST 50000 {{ as_owner }} SET jit = off AS $$
DECLARE
    sign integer := CASE WHEN (lex_measure.resolve({{ passed }})).is_distance THEN -1 ELSE 1 END;
    ours text[];
    theirs text[];
    scores float8[];
BEGIN
    IF combine IS NULL OR combine NOT IN ('best_match', 'max', 'mean') THEN
        {{ fail("InvalidOption", 'Unknown combine "%s". Choose from: best_match, max, mean.', "combine") }};
    END IF;
    SELECT array_agg(x), array_agg(y) INTO ours, theirs
    FROM (SELECT DISTINCT unnest(a)) AS one (x), (SELECT DISTINCT unnest(b)) AS other (y);
    scores := lex_measure.scores(ours, theirs, {{ passed }});
    RETURN sign * (
        WITH cell AS (
            SELECT x, y, sign * score AS score FROM unnest(ours, theirs, scores) AS pair (x, y, score) WHERE score IS NOT NULL)
        SELECT CASE combine
            WHEN 'max' THEN (SELECT max(score) FROM cell)
            WHEN 'mean' THEN (SELECT avg(score) FROM cell)
            ELSE ((SELECT avg(best) FROM (SELECT max(score) FROM cell GROUP BY x) AS matched (best))
                + (SELECT avg(best) FROM (SELECT max(score) FROM cell GROUP BY y) AS matched (best))) / 2 END);
END $$;
COMMENT ON FUNCTION lex.set_similarity IS
    'How alike two sets of words or concepts are. Combine by best_match, max or mean. A member with no score is left out.';

-- An array's rows must all be as long, so a list of sets is JSON.
CREATE OR REPLACE FUNCTION lex.set_similarities(a jsonb, b jsonb, {{ options }}, combine text DEFAULT 'best_match')
RETURNS TABLE (i bigint, score double precision)
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
BEGIN
    IF jsonb_array_length(a) <> jsonb_array_length(b) THEN
        {{ fail("InvalidOption", "The two lists hold %s and %s sets. Give as many.", "jsonb_array_length(a)", "jsonb_array_length(b)") }};
    END IF;
    RETURN QUERY
    SELECT place, lex.set_similarity(
        ARRAY(SELECT jsonb_array_elements_text(nullif(x, 'null'))), ARRAY(SELECT jsonb_array_elements_text(nullif(y, 'null'))),
        {{ passed }}, combine)
    FROM ROWS FROM (jsonb_array_elements(a), jsonb_array_elements(b)) WITH ORDINALITY AS pair (x, y, place);
END $$;
COMMENT ON FUNCTION lex.set_similarities IS
    'lex.set_similarity of the sets a[i] and b[i] for each i, given two JSON arrays of arrays.';
