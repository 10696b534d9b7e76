-- The walk engine. lexstore/wordnet/walks/ does the same in memory.

-- The synsets that a term's walk starts from, and how much.
CREATE OR REPLACE FUNCTION lex_measure.walk_origin(wordnet integer, lexicon integer, term text, of_pos text, exact boolean)
RETURNS TABLE (synset_id integer, weight float8)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 5 AS $$
    SELECT start.* FROM (SELECT lex_wordnet.find_synset(lexicon, term) IS NOT NULL AS is_synset OFFSET 0) AS named, LATERAL (
        SELECT unnest(lex_wordnet.synset_ids(lexicon, term, of_pos, exact)), 1::float8 WHERE is_synset
        UNION ALL
        SELECT synset_id, {{ to_sql(walks.start_weight, "tag_count", "sense_number", "(pos = 'n')::integer") }}
            * lex_wordnet.plausibility(lex.normalize(term), word)
        FROM unnest(lex_wordnet.sense_ids(lexicon, lex.normalize(term), of_pos, exact)) AS sense_id,
            LATERAL (SELECT * FROM lex_wordnet.sense WHERE model_id = lexicon AND id = sense_id LIMIT 1) AS sense
        WHERE NOT is_synset) AS start (synset_id, weight)
    WHERE (SELECT true FROM lex_wordnet.step WHERE model_id = wordnet AND id = synset_id)
$$;

-- The synsets that a term's walk visits, by rising id, and how much: without and with the signs that
-- antonyms give. The ancestors of the synsets that it starts from give `path`.
CREATE OR REPLACE FUNCTION lex_measure.walk_profile(
    wordnet integer, lexicon integer, term text, of_pos text, exact boolean,
    OUT squares float8, OUT signed_squares float8, OUT ancestor_ids integer[], OUT distances integer[],
    OUT ids integer[], OUT plain real[], OUT signed real[]
)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    WITH origin AS MATERIALIZED (
        SELECT * FROM lex_measure.walk_origin(wordnet, lexicon, term, of_pos, exact)
    ), after_0 (synset_id, mass, turned) AS MATERIALIZED (
        SELECT synset_id, sum(share), sum(share)
        FROM (SELECT synset_id, weight / sum(weight) OVER () AS share FROM origin) AS shared GROUP BY 1
{% for step in range(1, walks.STEP_WEIGHTS | length) %}
    ), after_{{ step }} (synset_id, mass, turned) AS MATERIALIZED (
        SELECT greatest(target, ~target), sum(mass / cost), sum(CASE WHEN target < 0 THEN -turned ELSE turned END / cost)
        FROM after_{{ step - 1 }}, LATERAL (
            SELECT unnest(target_ids[:taken]) AS target, unnest(costs[:taken]) AS cost
            FROM (SELECT target_ids, costs, width_bucket(mass / {{ walks.LEAST_FLOW }}::float8, costs::float8[]) AS taken
                  FROM lex_wordnet.step WHERE model_id = wordnet AND id = synset_id LIMIT 1) AS ways) AS way
        GROUP BY 1
{% endfor %}
    ), above AS MATERIALIZED (
        SELECT ancestor, min(distance) AS distance
        FROM after_0, LATERAL (SELECT unnest(own.ancestor_ids) AS ancestor, unnest(own.distances) AS distance
                               FROM lex_wordnet.ancestry AS own WHERE model_id = wordnet AND id = synset_id) AS up
        GROUP BY 1)
    SELECT sum(x::float8 * x), sum(y::float8 * y), ARRAY(SELECT ancestor FROM above), ARRAY(SELECT distance FROM above),
           array_agg(synset_id), array_agg(x), array_agg(y)
    INTO squares, signed_squares, ancestor_ids, distances, ids, plain, signed
    FROM (
        SELECT synset_id, ({{ to_sql(walks.profile_value, "mass") }})::real AS x, ({{ to_sql(walks.profile_value, "turned") }})::real AS y
        FROM (
            SELECT synset_id, sum(weight * mass) AS mass, sum(weight * turned) AS turned FROM (
{% for weight in walks.STEP_WEIGHTS %}
                SELECT *, {{ weight }}::float8 AS weight FROM after_{{ loop.index0 }}{{ " UNION ALL" if not loop.last }}
{% endfor %}
            ) AS visit GROUP BY synset_id) AS visits
        ORDER BY synset_id) AS profile;
END $$;

-- The same, from lex_index.walk if it is there. `stored` is then its id.
CREATE OR REPLACE FUNCTION lex_measure.walk_of(wordnet integer, lexicon integer, term text, of_pos text, exact boolean)
RETURNS TABLE (
    stored integer, squares float8, signed_squares float8, ancestor_ids integer[], distances integer[], ids integer[], plain real[], signed real[]
)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT walk.* FROM (
        SELECT (SELECT walk_id FROM lex_index.walked_word
                WHERE model_id = lexicon AND word = lex.normalize(term) AND NOT exact AND (of_pos IS NULL OR pos = of_pos)) AS walk_id
        OFFSET 0) AS known, LATERAL (
        SELECT id, squares, signed_squares, ancestor_ids, distances, ids, plain, signed
        FROM lex_index.walk WHERE model_id = wordnet AND id = walk_id
        UNION ALL
        (SELECT NULL, * FROM lex_measure.walk_profile(wordnet, lexicon, term, of_pos, exact) WHERE walk_id IS NULL OFFSET 0)) AS walk
$$;

{% macro profile(side, term) -%}
lex_measure.walk_of(request.wordnet_id, request.lexicon_{{ side }}, {{ term }}, request.pos_{{ side }}, request.exact)
{%- endmacro %}
{% set cells = "(SELECT unnest(%s.ids) AS id, unnest(%s.plain)::float8 AS plain, unnest(%s.signed)::float8 AS signed)" %}

-- The requests for the cosines in the models that a blend names.
CREATE OR REPLACE FUNCTION lex_measure.cosine_requests(request lex_measure.request) RETURNS SETOF lex_measure.request
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT lex_measure.resolve(
        'cosine', name,
{% for side in "ab" %}
        CASE WHEN has_pos OR key_style = 'tagged' THEN request.pos_{{ side }} END,
        CASE WHEN key_style = 'conceptnet' THEN (SELECT language_codes[1] FROM lex_catalog.model WHERE id = request.lexicon_{{ side }}) END,
{% endfor %}
        request.exact)
    FROM lex_catalog.visible WHERE id = ANY (request.other_ids)
$$;

{# Each pair's facts, given the SQL of a relation `products (related, aligned)` for the walks x and y. #}
{% macro facts_of_pairs(products, further_tables="") -%}
RETURN QUERY
        WITH pair AS (SELECT * FROM unnest(a, b) WITH ORDINALITY AS pair (term_a, term_b, i)),
{% for side in "ab" %}
        side_{{ side }} AS MATERIALIZED (
            SELECT *, CASE WHEN request.encoder_id IS NOT NULL
                THEN lex_measure.term_meaning(request, request.lexicon_{{ side }}, term_{{ side }}, request.pos_{{ side }}) END AS meaning
            FROM (SELECT term_{{ side }}, min(i)::integer AS number_{{ side }} FROM pair GROUP BY 1) AS term, {{ profile(side, "term_" ~ side) }}),
{% endfor %}
        {{ further_tables }}
        facts AS MATERIALIZED (
            SELECT i, CASE WHEN products.related > 1 THEN 1 ELSE products.related END AS related,
                CASE WHEN products.aligned > 1 THEN 1 ELSE products.aligned END AS aligned,
                CASE WHEN request.measure <> 'walk' THEN (
                    SELECT {{ to_sql(measure_named["path"].formula, distance="min(up + y.distances[array_position(y.ancestor_ids, ancestor)])",
                                     depth="NULL", taxonomy_depth="NULL", ic_a="NULL", ic_b="NULL", ic_lcs="NULL") }}
                    FROM (SELECT unnest(x.ancestor_ids), unnest(x.distances)) AS above (ancestor, up) WHERE ancestor = ANY (y.ancestor_ids)) END AS path,
                CASE WHEN request.other_ids IS NOT NULL THEN (
                    SELECT avg(lex_measure.space_similarity(other, term_a, term_b))
                    FROM lex_measure.cosine_requests(request) AS other) END AS cosine,
                CASE WHEN request.encoder_id IS NOT NULL THEN (
                    SELECT float8smaller(sum(p * q), 1) FROM (SELECT unnest(x.meaning) AS p, unnest(y.meaning) AS q) AS cells) END AS meaning
            FROM pair FULL JOIN side_a AS x USING (term_a) FULL JOIN side_b AS y USING (term_b) {{ products }}
            WHERE coalesce(i, 0) > 0)  -- full joins, which can never run as nested loops
        SELECT facts.related, facts.aligned, facts.path, facts.cosine, facts.meaning,
            {{ formula_of("walk", "request.measure", related="facts.related", aligned="facts.aligned",
                          path="facts.path", cosine="facts.cosine", meaning="facts.meaning") }}
        FROM facts ORDER BY i;
{%- endmacro %}

{% set as_cosines = "coalesce(shared, 0) / sqrt(x.squares * y.squares) AS related,
    coalesce(shared_signed, 0) / nullif(sqrt(x.signed_squares * y.signed_squares), 0) AS aligned" %}

{# Each of x's synsets is sought among y's by width_bucket, a binary search. #}
{% set by_arrays -%}
SELECT {{ as_cosines }} FROM (
    SELECT sum(x_plain[here]::float8 * y_plain[there]) AS shared, sum(x_signed[here]::float8 * y_signed[there]) AS shared_signed
    FROM (SELECT {% for side in "xy" %}{% for column in ("ids", "plain", "signed") %}{{ side }}.{{ column }}[:] AS {{ side }}_{{ column }}{{ ", " if not loop.last }}{% endfor %}{{ ", " if loop.first }}{% endfor %} OFFSET 0) AS in_memory,
        LATERAL (SELECT width_bucket(id, x_ids) AS here, width_bucket(id, y_ids) AS there
                 FROM (SELECT unnest(x_ids) AS id) AS own WHERE y_ids[width_bucket(id, y_ids)] = id OFFSET 0) AS matched) AS sums
{%- endset %}

{# Where most terms are paired with most others, one join on synsets serves all the pairs. #}
{% set all_against_all -%}
crossed AS MATERIALIZED (
    SELECT number_a, number_b, sum(x.plain * y.plain) AS shared, sum(x.signed * y.signed) AS shared_signed
    FROM {% for side, name in ("ax", "by") %}(SELECT number_{{ side }}, unnest(ids) AS id, unnest(plain)::float8 AS plain, unnest(signed)::float8 AS signed FROM side_{{ side }}) AS {{ name }}{{ " JOIN " if loop.first }}{% endfor %} USING (id)
    GROUP BY 1, 2),
{%- endset %}

CREATE OR REPLACE FUNCTION lex_measure.crossed_walk_facts(request lex_measure.request, a text[], b text[])
RETURNS TABLE (related float8, aligned float8, path float8, cosine float8, meaning float8, score float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_custom_plan SET enable_mergejoin = off SET enable_sort = off SET work_mem = '64MB' AS $$
BEGIN
    {{ facts_of_pairs("FULL JOIN crossed USING (number_a, number_b), LATERAL (SELECT " ~ as_cosines ~ ") AS products", all_against_all) }}
END $$;

-- Each distinct term takes one walk.
CREATE OR REPLACE FUNCTION lex_measure.walk_facts(request lex_measure.request, a text[], b text[])
RETURNS TABLE (related float8, aligned float8, path float8, cosine float8, meaning float8, score float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    is_crossed boolean := false;
BEGIN
    IF cardinality(a) > 100 THEN
        SELECT x * y <= 4 * cardinality(a)::bigint AND 5 * (x + y) <= cardinality(a) INTO is_crossed
        FROM {% for side, name in ("ax", "by") %}(SELECT count(*) FROM (SELECT FROM unnest({{ side }}) AS term GROUP BY term) AS terms) AS {{ side }}_terms ({{ name }}){{ ", " if loop.first }}{% endfor %};
    END IF;
    IF is_crossed THEN
        RETURN QUERY SELECT * FROM lex_measure.crossed_walk_facts(request, a, b);
{% if pgvector %}
    ELSIF lex_measure.has_pgvector() THEN
        {% set by_pgvector -%}
        , LATERAL (
            (SELECT CASE WHEN p.id = q.id THEN 1 ELSE {{ pgvector }}.inner_product(p.plain, q.plain) END AS related,
                    CASE WHEN p.id = q.id THEN 1 WHEN request.measure <> 'walk' OR cardinality(a) = 1 THEN {{ pgvector }}.inner_product(p.signed, q.signed) END AS aligned
             FROM lex_pgvector.walk AS p, lex_pgvector.walk AS q
             WHERE (p.model_id, p.id, q.model_id, q.id) = (request.wordnet_id, x.stored, request.wordnet_id, y.stored))
            UNION ALL ({{ by_arrays }}) LIMIT 1) AS products
        {%- endset %}
        {{ facts_of_pairs(by_pgvector) }}
{% endif %}
    ELSE
        {{ facts_of_pairs(", LATERAL (" ~ by_arrays ~ ") AS products") }}
    END IF;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.walk_similarity(request lex_measure.request, a text, b text) RETURNS float8
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT score FROM lex_measure.walk_facts(request, ARRAY[a], ARRAY[b])
$$;

CREATE OR REPLACE FUNCTION lex_measure.walk_similarities(request lex_measure.request, a text[], b text[]) RETURNS float8[]
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT ARRAY(SELECT score FROM lex_measure.walk_facts(request, a, b))
$$;

CREATE OR REPLACE FUNCTION lex_measure.walk_explain(request lex_measure.request, a text, b text)
RETURNS lex_measure.explanation
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    facts record;
    missing lex_measure.explanation;
    met integer[];
    senses integer[];
BEGIN
    SELECT * INTO facts FROM lex_measure.walk_facts(request, ARRAY[a], ARRAY[b]);
    IF facts.score IS NULL THEN
        missing := lex_measure.missing_word(request, a, b);
        RETURN CASE WHEN missing.status IS NOT NULL THEN missing
            ELSE lex_measure.undefined('These senses have no counterpart in the wordnet.') END;
    END IF;
    met := ARRAY(
        SELECT id FROM {{ profile("a", "a") }} AS one, {{ profile("b", "b") }} AS other,
            LATERAL {{ cells | replace("%s", "one") }} AS x JOIN LATERAL {{ cells | replace("%s", "other") }} AS y USING (id)
        ORDER BY x.plain * y.plain DESC, id);
    -- Of each word's senses, the one where the walks meet most, or else its first.
    senses := ARRAY(
        SELECT (SELECT id FROM unnest(ids) WITH ORDINALITY AS sense (id, place)
                ORDER BY array_position(met, id), place LIMIT 1)
        FROM (VALUES (lex_measure.ids_a(request, a)), (lex_measure.ids_b(request, b))) AS side (ids));
    RETURN ROW(
        facts.score, 'ok', lex_measure.synset_name(request, senses[1]), lex_measure.synset_name(request, senses[2]),
        jsonb_strip_nulls(to_jsonb(facts) - 'score' || jsonb_build_object(
            'meeting_points', ARRAY(SELECT lex_measure.synset_name(request, unnest(met[:5])))))
    )::lex_measure.explanation;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.walk_nearest(request lex_measure.request, query text, k integer)
RETURNS TABLE (neighbor text, neighbor_pos text, score float8, tie_break float8[])
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    most integer := {{ walks.LEAST_CANDIDATES }} + {{ walks.CANDIDATES_A_NEIGHBOR }} * least(k, 1e8);
    own record;
    ids integer[];
    visits float8[];
    words text[];
    classes text[];
    lemmas text[] := ARRAY(SELECT word FROM lex_wordnet.base_forms(request.lexicon_a, lex.normalize(query), request.pos_a));
BEGIN
    SELECT * INTO own FROM {{ profile("a", "query") }};
    IF own.ids IS NULL THEN
        SELECT array_agg(word), array_agg(pos) INTO words, classes FROM (
            SELECT DISTINCT ON (word) word, pos FROM lex_measure.cosine_requests(request) AS other, LATERAL (
                SELECT * FROM lex_measure.space_nearest(other, query, most) AS near (word, pos, cosine, tie)
                ORDER BY lex_measure.sort_key(cosine, false), tie, word COLLATE "C" LIMIT most) AS near) AS found;
    ELSE
        SELECT array_agg(id), array_agg(value) INTO ids, visits FROM (
            SELECT id, CASE request.measure WHEN 'walk' THEN plain ELSE signed END AS value
            FROM {{ cells | replace("%s", "own") }} AS cell
            WHERE (request.pos_b IS NULL OR request.pos_b = (
                SELECT pos FROM lex_wordnet.synset WHERE model_id = request.wordnet_id AND id = cell.id))
                AND (request.names OR NOT {{ is_individual("cell.id") }})
            ORDER BY 2 DESC, id LIMIT most) AS visited;
        SELECT array_agg(found.neighbor), array_agg(found.neighbor_pos) INTO words, classes
        FROM lex_measure.neighbors(request, query, ids, visits) AS found
        -- A form of the query, as running is of run, would score by the query's own senses.
        WHERE request.exact OR request.lexicon_a <> request.lexicon_b OR NOT EXISTS (
            SELECT FROM lex_wordnet.base_forms(request.lexicon_b, found.neighbor, NULL) AS base WHERE base.word = ANY (lemmas));
    END IF;
    -- A word is scored by all its senses, so ties go by the counts of them all.
    RETURN QUERY
    SELECT *, ARRAY[-coalesce(
        (SELECT sum(tag_count) FROM lex_wordnet.sense WHERE model_id = request.lexicon_b AND word = name), 0)::float8]
    FROM unnest(words, classes, lex_measure.batch(
        request, array_fill(query, ARRAY[coalesce(cardinality(words), 0)]), words)) AS scored (name, class, value);
END $$;
