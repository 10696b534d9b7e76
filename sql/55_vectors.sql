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

-- The product is spelled out term by term, which is several times faster than unnesting each row.
CREATE OR REPLACE FUNCTION lex_measure.dense_products(model integer, query float8[])
RETURNS TABLE (id integer, shared float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET extra_float_digits = 1 {{ pinned }} AS $$
DECLARE
    product text := (
        SELECT string_agg(terms, ' + ') FROM (
            SELECT '(' || string_agg(format('v[%s] * %L::float8', i, x), ' + ') || ')' AS terms
            FROM unnest(query) WITH ORDINALITY AS dimension (x, i) GROUP BY i / 64 ORDER BY i / 64) AS part);
BEGIN
    RETURN QUERY EXECUTE format($query$
        SELECT id, %s FROM (SELECT id, vector[:] AS v FROM lex_space.dense WHERE model_id = $1 OFFSET 0) AS stored
    $query$, product) USING model;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.dense_scores(request lex_measure.request, model integer, row_a integer, of_pos text)
RETURNS TABLE (word_id integer, spelling text, class text, score float8, commonness float8)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT b.id, b.word, b.pos, {{ dense_score("request.measure") }}, b.frequency
    FROM lex_space.word AS a, lex_space.word AS b JOIN lex_measure.dense_products(
        model, (SELECT vector FROM lex_space.dense WHERE model_id = model AND id = row_a)) USING (id)
    WHERE (a.model_id, a.id, b.model_id) = (model, row_a, model) AND a.squares > 0 AND b.squares > 0
        AND (of_pos IS NULL OR coalesce(b.pos, of_pos) = of_pos)
        AND (request.keys_b IS NULL OR b.normalized LIKE ANY (ARRAY(SELECT replace(unnest(request.keys_b), '%s', '%'))))
$$;

CREATE OR REPLACE FUNCTION lex.analogy(a text, b text, c text, model text DEFAULT NULL, k integer DEFAULT 10)
RETURNS TABLE (rank integer, word text, score double precision)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 10 {{ as_owner }} SET jit = off AS $$
DECLARE
    chosen lex_catalog.visible := lex_catalog.model_of_kind(model, 'vectors');
    given integer[] := ARRAY(
        SELECT (lex_measure.space_rows(
            chosen.id, chosen.wordnet_id, term, NULL, lex_measure.key_patterns(chosen, NULL, NULL), false)).ids[1]
        FROM unnest(ARRAY[a, b, c]) AS term);
    query float8[];
    length float8;
BEGIN
    PERFORM lex_measure.check_k(k);
    SELECT array_agg(x ORDER BY i), sqrt(sum(x * x)) INTO query, length FROM (
        SELECT i, sum(sign * value / sqrt(squares)) AS x
        FROM unnest(given, '{-1, 1, 1}'::float8[]) AS term (id, sign)
        JOIN lex_space.word AS own ON (own.model_id, own.id) = (chosen.id, term.id) AND squares > 0
        JOIN lex_space.dense ON (dense.model_id, dense.id) = (chosen.id, term.id),
            unnest(vector) WITH ORDINALITY AS dimension (value, i)
        GROUP BY i HAVING count(*) = 3) AS summed;
    RETURN QUERY
    SELECT (row_number() OVER ())::integer, * FROM (
        SELECT other.word::text, cosine
        FROM lex_space.word AS other JOIN lex_measure.dense_products(chosen.id, coalesce(query, '{0}')) USING (id),
            LATERAL (SELECT shared / nullif(sqrt(squares) * length, 0)) AS scored (cosine)
        WHERE length > 0 AND model_id = chosen.id AND squares > 0 AND normalized NOT IN (
            SELECT normalized FROM lex_space.word WHERE model_id = chosen.id AND id = ANY (given))
        ORDER BY lex_measure.sort_key(cosine, false), frequency DESC, other.word LIMIT k) AS top;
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
