-- The engines of hso and gloss_vector. Each scores some synsets against some others.

CREATE OR REPLACE FUNCTION lex_measure.link_direction(relation text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
{% for direction, relations in relatedness.DIRECTIONS.items() %}
    WHEN relation IN ({{ relations | map("literal") | join(", ") }}) THEN '{{ direction }}'
{% endfor %}
END;

{% macro links_from(synset_id) -%}
LATERAL (SELECT target_id, lex_measure.link_direction(relation) FROM lex_wordnet.relation
                 WHERE model_id = request.wordnet_id AND source_id = {{ synset_id }} OFFSET 0) AS link (target_id, direction)
{%- endmacro %}

-- With no `b`, every synset that an allowed path reaches. Paths grow a link at a time.
CREATE OR REPLACE FUNCTION lex_measure.chain_scores(request lex_measure.request, a integer[], b integer[])
RETURNS TABLE (a_id integer, b_id integer, score float8)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    WITH RECURSIVE chain (origin, id, shape, length) AS (
        SELECT origin, origin, '', 0 FROM unnest(a) AS origin
        UNION
        SELECT origin, target_id, after, length + 1
        FROM chain, {{ links_from("chain.id") }}, (VALUES
{% for move in relatedness.MOVES %}
            ({{ move | map("literal") | join(", ") }}){{ "," if not loop.last }}
{% endfor %}
        ) AS move (before, direction, after)
        WHERE before = shape AND move.direction = link.direction AND length < {{ relatedness.MOST_LINKS }}
            AND (length < {{ relatedness.MOST_LINKS - 1 }} OR b IS NULL OR target_id = ANY (b))
    )
    SELECT origin, id, max(CASE
        WHEN length >= {{ relatedness.FEWEST_LINKS }} THEN {{ to_sql(relatedness.hso, "(length + length(shape) - 1)") }}
        WHEN shape IN ('', 'H') OR EXISTS (
            SELECT FROM lex_wordnet.synset AS one, lex_wordnet.synset AS other, unnest(one.lemmas) AS x, unnest(other.lemmas) AS y,
                concat(' ', lex.normalize(x), ' ') AS ours, concat(' ', lex.normalize(y), ' ') AS theirs
            WHERE (one.model_id, one.id, other.model_id, other.id) = (request.wordnet_id, origin, request.wordnet_id, chain.id)
                AND strpos(ours, theirs) + strpos(theirs, ours) > 0
        ) THEN {{ relatedness.STRONG }} END)::float8
    FROM chain WHERE b IS NULL OR id = ANY (b) GROUP BY origin, id
    UNION ALL SELECT a[1], b[1], 0 WHERE a[1] + b[1] IS NOT NULL
$$;

-- A word of a gloss takes the space's rows that are spelled as it is, or else as its base form.
CREATE OR REPLACE FUNCTION lex_measure.gloss_vectors(request lex_measure.request, synset_ids integer[])
RETURNS TABLE (synset_id integer, feature_id integer, weight float8)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 10000 AS $$
    WITH used AS (
        SELECT synset_id, count(*), coalesce(
{% for word_id in ("own.id", "own.stem_id") %}
            (SELECT array_agg(id) FROM lex_space.word WHERE model_id = request.other_ids[1] AND normalized = (
                SELECT word FROM lex_wordnet.gloss_word WHERE model_id = request.wordnet_id AND id = {{ word_id }})){{ "," if loop.first }}
{% endfor %}
        ) AS row_ids
        FROM lex_measure.extended_glosses(request.wordnet_id, synset_ids), unnest(tokens) AS token,
            LATERAL (SELECT id, stem_id FROM lex_wordnet.gloss_word WHERE model_id = request.wordnet_id AND id = token OFFSET 0) AS own
        GROUP BY synset_id, own.id, own.stem_id
    )
    SELECT synset_id, feature_id, sum(count * weight::float8)
    FROM used, unnest(row_ids) AS row_id, LATERAL (
        SELECT unnest(ids), unnest(weights) FROM lex_space.word_vector WHERE model_id = request.other_ids[1] AND id = row_id
    ) AS cell (feature_id, weight)
    GROUP BY synset_id, feature_id
$$;

-- With no `b`, the query's relatives, and the synsets whose definitions share the most words.
CREATE OR REPLACE FUNCTION lex_measure.gloss_vector_scores(request lex_measure.request, a integer[], b integer[])
RETURNS TABLE (a_id integer, b_id integer, score float8)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    WITH extended AS (
        SELECT * FROM lex_measure.extended_glosses(request.wordnet_id, a)
    ), x AS (
        SELECT * FROM lex_measure.gloss_vectors(request, a)
    ), y AS (
        SELECT * FROM lex_measure.gloss_vectors(request, coalesce(b, ARRAY(
            SELECT gloss_id FROM extended
            UNION (SELECT other_id FROM (SELECT DISTINCT unnest(tokens) FROM extended) AS word (token), LATERAL (
                       SELECT unnest(synset_ids) FROM lex_wordnet.gloss_word WHERE model_id = request.wordnet_id AND id = token
                   ) AS uses (other_id)
                   GROUP BY other_id ORDER BY count(*) DESC, other_id LIMIT {{ relatedness.GLOSS_CANDIDATES }}))))
    )
    SELECT x_id, y_id, greatest(-1, least(1, coalesce(product, 0) / (x_length * y_length)))
    FROM (SELECT synset_id, sqrt(sum(weight * weight)) FROM x GROUP BY 1) AS ours (x_id, x_length)
    CROSS JOIN (SELECT synset_id, sqrt(sum(weight * weight)) FROM y GROUP BY 1) AS theirs (y_id, y_length)
    LEFT JOIN (SELECT x.synset_id, y.synset_id, sum(x.weight * y.weight) FROM x JOIN y USING (feature_id) GROUP BY 1, 2)
        AS shared (x_id, y_id, product) USING (x_id, y_id)
    WHERE x_length * y_length > 0
$$;

{% for engine in ("chain", "gloss_vector") %}
CREATE OR REPLACE FUNCTION lex_measure.{{ engine }}_explain(request lex_measure.request, a text, b text)
RETURNS lex_measure.explanation
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} SET jit = off AS $$
DECLARE
    {{ glossed_senses }}
    best record;
BEGIN
    IF missing.status IS NOT NULL THEN
        RETURN missing;
    END IF;
    SELECT * INTO best FROM lex_measure.{{ engine }}_scores(request, ids_a, ids_b) WHERE score IS NOT NULL
    ORDER BY lex_measure.sort_key(score, false), array_position(ids_a, a_id), array_position(ids_b, b_id) LIMIT 1;
    IF NOT FOUND THEN
        RETURN lex_measure.undefined('These senses have no counterpart in the wordnet{{
            ", or no word of their definitions is in the space" if engine == "gloss_vector" }}.');
    END IF;
    RETURN ROW(best.score, 'ok', lex_measure.synset_name(request, best.a_id), lex_measure.synset_name(request, best.b_id),
               '{}'::jsonb)::lex_measure.explanation;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.{{ engine }}_similarity(request lex_measure.request, a text, b text) RETURNS float8
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT (lex_measure.{{ engine }}_explain(request, a, b)).score
$$;

CREATE OR REPLACE FUNCTION lex_measure.{{ engine }}_similarities(request lex_measure.request, a text[], b text[])
RETURNS float8[]
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT ARRAY(SELECT lex_measure.{{ engine }}_similarity(request, x, y) FROM unnest(a, b) AS pair (x, y))
$$;

CREATE OR REPLACE FUNCTION lex_measure.{{ engine }}_nearest(request lex_measure.request, query text, k integer)
RETURNS TABLE (neighbor text, neighbor_pos text, score float8, tie_break float8[])
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT near.* FROM (
        SELECT array_agg(b_id), array_agg(best) FROM (
            SELECT b_id, max(score) AS best
            FROM lex_measure.{{ engine }}_scores(request, lex_measure.glossed(request, lex_measure.ids_a(request, query)), NULL)
            GROUP BY b_id) AS by_synset
    ) AS scored (ids, scores), lex_measure.neighbors(request, query, ids, scores) AS near
$$;

{% endfor %}
