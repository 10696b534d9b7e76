-- The engine of dense vectors. It matches words and ranks them through the functions of spaces,
-- which call dense_pair and dense_scores. lexstore/vectors/scorer.py does the same.

{% macro dense_score(measure) -%}
{{ formula_of("dense", measure, shared="shared", shared_b="NULL", squares_a="a.squares", squares_b="b.squares",
              magnitude_a="NULL", magnitude_b="NULL", positive_a="NULL", positive_b="NULL", words="NULL") }}
{%- endmacro %}

CREATE FUNCTION lex_measure.dense_pair(measure text, model integer, row_a integer, row_b integer)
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
CREATE FUNCTION lex_measure.dense_scores(measure text, model integer, row_a integer, of_pos text)
RETURNS TABLE (word_id integer, spelling text, class text, score float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET extra_float_digits = 1 AS $$
DECLARE
    product text := (
        SELECT string_agg(terms, ' + ') FROM (
            SELECT '(' || string_agg(format('v[%s] * %L::float8', i, x::float8), ' + ') || ')' AS terms
            FROM lex_space.dense, unnest(vector) WITH ORDINALITY AS dimension (x, i)
            WHERE model_id = model AND id = row_a GROUP BY i / 64 ORDER BY i / 64) AS part);
BEGIN
    RETURN QUERY EXECUTE format($query$
        SELECT b.id, b.word::text, b.pos::text, {{ dense_score("$1") }}
        FROM lex_space.word AS a, lex_space.word AS b JOIN (
            SELECT id, %s AS shared
            FROM (SELECT id, vector[:] AS v FROM lex_space.dense WHERE model_id = $2 OFFSET 0) AS stored
            OFFSET 0) AS sums USING (id)
        WHERE (a.model_id, a.id, b.model_id) = ($2, $3, $2) AND a.squares > 0 AND b.squares > 0
            AND ($4 IS NULL OR coalesce(b.pos, $4) = $4)
    $query$, product) USING measure, model, row_a, of_pos;
END $$;

{% for verb, parameters, result in [
    ("similarity", "text, text", "float8"),
    ("similarities", "text[], text[]", "float8[]"),
    ("explain", "text, text", "lex_measure.explanation"),
    ("nearest", "text, integer", "TABLE (word text, pos text, score float8)"),
] %}
CREATE FUNCTION lex_measure.dense_{{ verb }}(lex_measure.request, {{ parameters }}) RETURNS {{ result }}
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT {{ "* FROM" if verb == "nearest" }} lex_measure.space_{{ verb }}($1, $2, $3)
$$;
{% endfor %}
