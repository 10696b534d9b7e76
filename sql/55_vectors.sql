-- The engine of dense vectors. It matches words and ranks them through the functions of spaces,
-- which call dense_pair and dense_scores. lexstore/spaces/vectors/scorer.py does the same.

{% macro dense_score(measure) -%}
{{ formula_of("dense", measure, shared="shared", shared_b="NULL", squares_a="a.squares", squares_b="b.squares",
              magnitude_a="NULL", magnitude_b="NULL", positive_a="NULL", positive_b="NULL", words="NULL") }}
{%- endmacro %}

CREATE OR REPLACE FUNCTION lex_measure.dense_pair(measure text, model integer, row_a integer, row_b integer)
RETURNS float8
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN (
        SELECT {{ dense_score("measure") }}
        FROM lex_space.word AS a, lex_space.word AS b, (
            SELECT sum(x::float8 * y) AS shared FROM (SELECT
                unnest((SELECT vector FROM lex_space.dense WHERE model_id = model AND id = row_a)) AS x,
                unnest((SELECT vector FROM lex_space.dense WHERE model_id = model AND id = row_b)) AS y
            ) AS dimension) AS sums
        WHERE (a.model_id, a.id, b.model_id, b.id) = (model, row_a, model, row_b)
            AND a.squares > 0 AND b.squares > 0);
END $$;

-- The closest k to a query among these rows, or else among a part of all, with exact scores. The
-- product is spelled out term by term, which is several times faster than unnesting each row.
CREATE OR REPLACE FUNCTION lex_measure.dense_exact(
    request lex_measure.request, query float8[], left_out integer[], of_pos text, k integer, among integer[], part integer, parts integer
) RETURNS TABLE (word_id integer, spelling text, class text, score float8, commonness float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ costly }} SET extra_float_digits = 1 {{ pinned }} AS $$
DECLARE
    size bigint := max(id) + 1 FROM lex_space.dense WHERE model_id = request.model_id;
    product text := (
        SELECT string_agg(terms, ' + ') FROM (
            SELECT '(' || string_agg(format('v[%s] * %L::float8', i, x), ' + ') || ')' AS terms
            FROM unnest(query) WITH ORDINALITY AS dimension (x, i) GROUP BY i / 64 ORDER BY i / 64) AS block);
BEGIN
    -- A slice fetches a long vector once. A short one is in its row already.
    RETURN QUERY EXECUTE format($query$
        SELECT id, word::text COLLATE "default", pos::text COLLATE "default", score, frequency FROM (
            SELECT b.*, {{ dense_score("$1") }} AS score
            FROM (SELECT id, %1$s AS shared FROM (SELECT id, %2$s AS v FROM lex_space.dense WHERE model_id = $2 AND %3$s %4$s) AS stored OFFSET 0) AS products
            JOIN (SELECT * FROM lex_space.word WHERE model_id = $2 AND %3$s) AS b USING (id), (SELECT $3 AS squares) AS a
            WHERE b.squares > 0 AND id <> ALL ($4) AND ($5 IS NULL OR coalesce(b.pos, $5) = $5) AND ($6 IS NULL OR b.normalized LIKE ANY ($6))
        ) AS scored ORDER BY lex_measure.sort_key(score, $7), frequency DESC, word LIMIT $8
    $query$, product, CASE WHEN cardinality(query) > 450 THEN 'vector[:]' ELSE 'vector' END,
        CASE WHEN among IS NULL THEN format('id >= %s AND id < %s', part * size / parts, (part + 1) * size / parts) ELSE 'id = ANY ($9)' END,
        CASE WHEN cardinality(query) > 450 THEN 'OFFSET 0' END)
    USING request.measure, request.model_id, (SELECT sum(x * x) FROM unnest(query) AS x), left_out, of_pos,
        nullif(ARRAY(SELECT replace(unnest(request.keys_b), '%s', '%')), '{}'), request.is_distance, k, among;
END $$;

{% if pgvector %}
-- The rows with the greatest cosines in half precision, which is off by less than 0.001.
CREATE OR REPLACE FUNCTION lex_measure.rough_nearest(model integer, unit real[], most integer) RETURNS TABLE (row_id integer, cosine float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    query {{ pgvector }}.halfvec := unit;
BEGIN
    RETURN QUERY SELECT id, {{ pgvector }}.inner_product(vector, query) FROM lex_pgvector.dense WHERE model_id = model ORDER BY 2 DESC LIMIT most;
END $$;
{% endif %}

-- The rows that an approximate index offers: from the lists whose centres are nearest, those whose
-- codes differ from the query's in the fewest bits. lexstore/spaces/vectors/index.py made them.
CREATE OR REPLACE FUNCTION lex_measure.indexed_nearest(index integer, unit real[], k integer) RETURNS integer[]
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan {{ pinned }} AS $$
DECLARE
    settings jsonb := details FROM lex_catalog.model WHERE id = index;
    code varbit := (
        SELECT string_agg(CASE WHEN x > threshold THEN '1' ELSE '0' END, '')::varbit
        FROM (SELECT unnest(thresholds) AS threshold, unnest(unit) AS x
              FROM (SELECT thresholds FROM lex_space.index_level WHERE model_id = index ORDER BY id) AS levels) AS compared);
    growth float8 := greatest(k / 10.0, 1);
BEGIN
    RETURN ARRAY(
        SELECT word_id FROM (
            SELECT unnest(word_ids) AS word_id, unnest(codes) AS other FROM (
                SELECT word_ids, codes FROM lex_space.index_list WHERE model_id = index
                ORDER BY bit_count(centre # code), id LIMIT (settings ->> 'lists_searched')::integer * sqrt(growth)) AS lists) AS members
        ORDER BY bit_count(other # code), word_id LIMIT (settings ->> 'candidates')::integer * growth);
END $$;

-- The closest k rows to a query, and perhaps others. With no k, all.
CREATE OR REPLACE FUNCTION lex_measure.dense_scores(request lex_measure.request, query float8[], left_out integer[], of_pos text, k integer)
RETURNS TABLE (word_id integer, spelling text, class text, score float8, commonness float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    length float8 := sqrt(sum(x * x)) FROM unnest(query) AS x;
    unit real[] := ARRAY(SELECT round(x / nullif(length, 0) * 1e9) / 1e9 FROM unnest(query) AS x);
    among integer[];
    rest_at_most float8;
    most bigint := 2 * k::bigint + 40;
BEGIN
    IF (length > 0) IS NOT TRUE THEN
        RETURN;
    ELSIF request.measure = 'cosine' AND k IS NOT NULL AND request.other_ids IS NOT NULL THEN
        among := lex_measure.indexed_nearest(request.other_ids[1], unit, k);
{% if pgvector %}
    ELSIF request.measure = 'cosine' AND k > 0 AND lex_measure.has_pgvector() THEN
        -- The candidates will do once k of them beat all that the rest could score.
        WHILE most < 50000 LOOP
            SELECT array_agg(row_id), min(cosine) + 0.001 INTO among, rest_at_most FROM lex_measure.rough_nearest(request.model_id, unit, most::integer);
            EXIT WHEN among IS NULL OR cardinality(among) < most OR k = (
                SELECT count(*) FROM lex_measure.dense_exact(request, query, left_out, of_pos, k, among, 0, 1) AS best WHERE best.score > rest_at_most);
            among := NULL;
            most := 20 * most;
        END LOOP;
{% endif %}
    END IF;
    IF among IS NOT NULL OR NOT EXISTS (SELECT FROM lex_space.dense WHERE model_id = request.model_id AND id = 3000000 / cardinality(query)) THEN
        RETURN QUERY SELECT * FROM lex_measure.dense_exact(request, query, left_out, of_pos, k, among, 0, 1);
    ELSE
        RETURN QUERY {{ in_parts("lex_measure.dense_exact(request, query, left_out, of_pos, k, NULL, %s, " ~ PARTS ~ ")") }};
    END IF;
END $$;

CREATE OR REPLACE FUNCTION lex.analogy(a text, b text, c text, model text DEFAULT NULL, k integer DEFAULT 10)
RETURNS TABLE (rank integer, word text, score double precision)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 10 {{ as_owner }} SET jit = off AS $$
DECLARE
    request lex_measure.request := lex_measure.resolve(
        'cosine', (lex_catalog.model_of_kind(model, 'vectors', 'index')).name, NULL, NULL, NULL, NULL, false);
    chosen lex_catalog.visible := visible FROM lex_catalog.visible WHERE id = request.model_id;
    given integer[] := ARRAY(
        SELECT (lex_measure.space_rows(
            chosen.id, chosen.wordnet_id, term, NULL, lex_measure.key_patterns(chosen, NULL, NULL), false)).ids[1]
        FROM unnest(ARRAY[a, b, c]) AS term);
    query float8[];
BEGIN
    PERFORM lex_measure.check_k(k);
    request.keys_b := NULL;
    SELECT array_agg(x ORDER BY i) INTO query FROM (
        SELECT i, sum(sign * value / sqrt(squares)) AS x
        FROM unnest(given, '{-1, 1, 1}'::float8[]) AS term (id, sign)
        JOIN lex_space.word AS own ON (own.model_id, own.id) = (chosen.id, term.id) AND squares > 0
        JOIN lex_space.dense ON (dense.model_id, dense.id) = (chosen.id, term.id),
            unnest(vector) WITH ORDINALITY AS dimension (value, i)
        GROUP BY i HAVING count(*) = 3) AS summed;
    RETURN QUERY
    SELECT (row_number() OVER ())::integer, * FROM (
        SELECT spelling, near.score
        FROM lex_measure.dense_scores(request, query, ARRAY(
            SELECT alike.id FROM lex_space.word AS own JOIN lex_space.word AS alike USING (model_id, normalized)
            WHERE model_id = chosen.id AND own.id = ANY (given)), NULL, k) AS near
        ORDER BY lex_measure.sort_key(near.score, false), commonness DESC, spelling COLLATE "C" LIMIT k) AS top;
END $$;
COMMENT ON FUNCTION lex.analogy IS
    'a is to b as c is to what? The k words closest by cosine to b - a + c, in a vectors model.';

{% for verb, parameters, result in [
    ("similarity", "text, text", "float8"),
    ("similarities", "text[], text[]", "float8[]"),
    ("explain", "text, text", "lex_measure.explanation"),
    ("nearest", "text, integer", "TABLE (word text, pos text, score float8, tie_break float8[])"),
] %}
CREATE OR REPLACE FUNCTION lex_measure.dense_{{ verb }}(lex_measure.request, {{ parameters }}) RETURNS {{ result }}
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT {{ "* FROM" if verb == "nearest" }} lex_measure.space_{{ verb }}($1, $2, $3)
$$;
{% endfor %}
