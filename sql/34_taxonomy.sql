-- The taxonomy engine. A pair of synsets takes its best score over their common ancestors.
-- PostgreSQL prepares every branch of a CASE at each run, so each measure has its own statement.

{# The ancestors that two rows of lex_wordnet.ancestry share. #}
{% set shared = "(SELECT unnest(x.ancestor_ids)) AS up (ancestor) WHERE ancestor = ANY (y.ancestor_ids)" %}
{% set at_x = "[array_position(x.ancestor_ids, ancestor)]" %}
{% set at_y = "[array_position(y.ancestor_ids, ancestor)]" %}
{% set facts = dict(
    distance="x.distances" ~ at_x ~ " + y.distances" ~ at_y, depth="x.ancestor_depths" ~ at_x,
    taxonomy_depth="x.taxonomy_depth", ic_a="x.ic", ic_b="y.ic", ic_lcs="x.ancestor_ics" ~ at_x) %}
{% macro best(measure) %}{{ "min" if measure.is_distance else "max" }}({{ to_sql(measure.formula, **facts) }}){% endmacro %}

{# The score of two rows, and that of two arrays of synset ids. #}
{% macro of_rows(measure) %}(SELECT {{ best(measure) }} FROM {{ shared }}){% endmacro %}
{% macro of_senses(measure, a, b) -%}
(SELECT {{ best(measure) }}
            FROM lex_wordnet.ancestry AS x, lex_wordnet.ancestry AS y, LATERAL {{ shared }}
                AND x.model_id = request.model_id AND x.id = ANY ({{ a }})
                AND y.model_id = request.model_id AND y.id = ANY ({{ b }}))
{%- endmacro %}

CREATE OR REPLACE FUNCTION lex_measure.taxonomy_similarity(request lex_measure.request, a text, b text)
RETURNS float8
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    maybe_names boolean := a LIKE '%.__' AND b LIKE '%.__' AND request.pos_a IS NULL AND request.pos_b IS NULL;
    score pg_catalog.float8;
    ids_a integer[];
    ids_b integer[];
BEGIN
    CASE request.measure
{% for measure in measures_of("taxonomy") %}
    WHEN '{{ measure.name }}' THEN
        IF maybe_names THEN
            SELECT {{ best(measure) }} INTO score
            FROM lex_wordnet.ancestry AS x, lex_wordnet.ancestry AS y, LATERAL {{ shared }}
                AND x.model_id = request.model_id AND x.name = a
                AND y.model_id = request.model_id AND y.name = b;
        END IF;
        IF score IS NULL THEN
            ids_a := lex_measure.ids_a(request, a);
            ids_b := lex_measure.ids_b(request, b);
            score := {{ of_senses(measure, "ids_a", "ids_b") }};
        END IF;
{% endfor %}
    END CASE;
    RETURN score;
END $$;

-- Under the batch's setting, each of this function's statements would be planned for every pair.
CREATE OR REPLACE FUNCTION lex_measure.one_score(request lex_measure.request, a text, b text) RETURNS float8
LANGUAGE sql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
    SELECT lex_measure.taxonomy_similarity(request, a, b)
$$;

CREATE OR REPLACE FUNCTION lex_measure.taxonomy_similarities(request lex_measure.request, a text[], b text[])
RETURNS float8[]
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_custom_plan SET work_mem = '64MB' AS $$
DECLARE
    by_name boolean := a[1] LIKE '%.__' AND request.pos_a IS NULL AND request.pos_b IS NULL;
BEGIN
    CASE request.measure
{% for measure in measures_of("taxonomy") %}
    WHEN '{{ measure.name }}' THEN
        IF by_name THEN RETURN ARRAY(
            SELECT CASE WHEN x.id + y.id IS NOT NULL THEN {{ of_rows(measure) }}
                ELSE lex_measure.one_score(request, pair.a, pair.b) END
            FROM unnest(a, b) WITH ORDINALITY AS pair (a, b, i)
            LEFT JOIN lex_wordnet.ancestry AS x ON x.model_id = request.model_id AND x.name = pair.a COLLATE "C"
            LEFT JOIN lex_wordnet.ancestry AS y ON y.model_id = request.model_id AND y.name = pair.b COLLATE "C"
            ORDER BY i);
        END IF;
        RETURN ARRAY(
            SELECT {{ of_senses(measure, "ids_a", "ids_b") }}
            FROM lex_measure.resolved_pairs(request, a, b));
{% endfor %}
    END CASE;
END $$;

-- Each common ancestor of each pair of the two terms' senses.
CREATE OR REPLACE FUNCTION lex_measure.common_ancestors(request lex_measure.request, a text, b text)
RETURNS TABLE (
    score float8, a_id integer, b_id integer, ancestor_id integer, place integer[],
    {% for fact in facts %}{{ fact }} float8{{ ", " if not loop.last }}{% endfor %}
)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT {{ formula_of("taxonomy", "request.measure", **facts) }}, x.id, y.id, ancestor,
        ARRAY[sense_a.place, sense_b.place]::integer[], {{ facts.values() | join(", ") }}
    FROM unnest(lex_measure.ids_a(request, a)) WITH ORDINALITY AS sense_a (id, place),
        unnest(lex_measure.ids_b(request, b)) WITH ORDINALITY AS sense_b (id, place),
        LATERAL (SELECT * FROM lex_wordnet.ancestry WHERE model_id = request.model_id AND id = sense_a.id LIMIT 1) AS x,
        LATERAL (SELECT * FROM lex_wordnet.ancestry WHERE model_id = request.model_id AND id = sense_b.id LIMIT 1) AS y,
        LATERAL {{ shared }}
$$;

-- The names on a shortest route up from a synset to one of its ancestors.
CREATE OR REPLACE FUNCTION lex_measure.climb(request lex_measure.request, start integer, goal integer) RETURNS text[]
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    WITH RECURSIVE route (id) AS (
        SELECT start
        UNION ALL
        SELECT (SELECT up.id FROM lex_measure.parents(request, route.id) AS up (id),
                    LATERAL (SELECT distances[array_position(ancestor_ids, goal)] FROM lex_wordnet.ancestry
                             WHERE model_id = request.wordnet_id AND id = up.id LIMIT 1) AS rest (edges)
                WHERE edges IS NOT NULL ORDER BY edges, up.id LIMIT 1)
        FROM route
        -- Below the virtual root, the climb ends at a top verb.
        WHERE id <> goal AND NOT EXISTS (
            SELECT FROM lex_wordnet.ancestry
            WHERE model_id = request.wordnet_id AND id = route.id
                AND lex_measure.synset_name(request, goal) IS NULL
                AND distances[array_position(ancestor_ids, goal)] = 1)
    )
    SELECT array_agg(lex_measure.synset_name(request, id)) FROM route WHERE id IS NOT NULL
$$;

CREATE OR REPLACE FUNCTION lex_measure.taxonomy_explain(request lex_measure.request, a text, b text)
RETURNS lex_measure.explanation
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    missing lex_measure.explanation := lex_measure.missing_word(request, a, b);
    best record;
BEGIN
    IF missing.status IS NOT NULL THEN
        RETURN missing;
    END IF;
    SELECT * INTO best FROM lex_measure.common_ancestors(request, a, b)
    ORDER BY score * CASE WHEN request.is_distance THEN 1 ELSE -1 END, place, distance, depth DESC, ancestor_id
    LIMIT 1;
    IF best.score IS NULL THEN
        RETURN lex_measure.undefined(CASE
            WHEN NOT FOUND THEN 'No two senses share an ancestor. Only two nouns, or two verbs, can.'
            WHEN request.model_id = request.wordnet_id THEN 'The hierarchy has no depth.'
            ELSE format('%s has no count for these senses. Use counts with smoothing.', lex_measure.label(request))
        END);
    END IF;
    RETURN ROW(
        best.score, 'ok', lex_measure.synset_name(request, best.a_id), lex_measure.synset_name(request, best.b_id),
        jsonb_strip_nulls(jsonb_build_object(
            'subsumer', coalesce(lex_measure.synset_name(request, best.ancestor_id), CASE
                WHEN lex_measure.synset_name(request, best.a_id) LIKE '%.v.%' THEN '(root of all verbs)' ELSE '(root)' END),
            'distance', best.distance, 'depth', best.depth,
            'ic_a', best.ic_a, 'ic_b', best.ic_b, 'ic_lcs', best.ic_lcs,
            'path_a', lex_measure.climb(request, best.a_id, best.ancestor_id),
            'path_b', lex_measure.climb(request, best.b_id, best.ancestor_id)))
    )::lex_measure.explanation;
END $$;

-- Each ancestor of the query bounds the scores of the synsets that it leads down to. Ancestors are
-- opened in order of that bound, until the rest cannot change the first k.
CREATE OR REPLACE FUNCTION lex_measure.taxonomy_nearest(request lex_measure.request, query text, k integer)
RETURNS TABLE (neighbor text, neighbor_pos text, score float8, tie_break float8[])
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_custom_plan {{ pinned }} AS $$
DECLARE
    senses integer[] := lex_measure.ids_a(request, query);
    direction integer := CASE WHEN request.is_distance THEN -1 ELSE 1 END;
    opened record;
    ids integer[] := '{}';
    scores float8[] := '{}';
    -- Names are looked up only for scores that no unopened ancestor can beat.
    settled_ids integer[];
    settled_scores float8[];
BEGIN
    FOR opened IN
        SELECT *, lead(bound) OVER (ORDER BY bound) AS next_bound FROM (
            SELECT ancestor, distance, depth, taxonomy_depth, ic_a, ic_lcs, lex_measure.sort_key(
                {{ formula_of("taxonomy", "request.measure", distance="distance", depth="depth",
                              taxonomy_depth="taxonomy_depth", ic_a="ic_a", ic_lcs="ic_lcs",
                              ic_b="coalesce((SELECT least_ic_below FROM lex_corpus.concept
                                              WHERE model_id = request.model_id AND id = ancestor), 0)") }},
                request.is_distance) AS bound
            FROM (
                SELECT ancestor, min(distance) AS distance, depth, taxonomy_depth, min(ic) AS ic_a, ic_lcs
                FROM lex_wordnet.ancestry,
                    unnest(ancestor_ids, distances, ancestor_depths, ancestor_ics) AS up (ancestor, distance, depth, ic_lcs)
                WHERE model_id = request.model_id AND id = ANY (senses)
                GROUP BY ancestor, depth, taxonomy_depth, ic_lcs) AS ancestors) AS bounded
        WHERE bound IS NOT NULL ORDER BY bound
    LOOP
        SELECT ids || array_agg(below.id), scores || array_agg(
            {{ formula_of("taxonomy", "request.measure", distance="opened.distance + below.distance",
                          depth="opened.depth", taxonomy_depth="opened.taxonomy_depth",
                          ic_a="opened.ic_a", ic_b="concept.ic", ic_lcs="opened.ic_lcs") }})
        INTO ids, scores
        FROM unnest(
            (SELECT descendant_ids FROM lex_wordnet.descent WHERE model_id = request.wordnet_id AND id = opened.ancestor),
            (SELECT distances FROM lex_wordnet.descent WHERE model_id = request.wordnet_id AND id = opened.ancestor)
        ) AS below (id, distance)
        LEFT JOIN lex_corpus.concept ON concept.model_id = request.model_id AND concept.id = below.id;
        CONTINUE WHEN opened.next_bound = opened.bound;

        SELECT array_agg(id), array_agg(best) INTO settled_ids, settled_scores FROM (
            SELECT id, direction * max(direction * scored.score) FROM unnest(ids, scores) AS scored (id, score)
            WHERE lex_measure.sort_key(scored.score, request.is_distance) < opened.next_bound
                OR opened.next_bound IS NULL
            GROUP BY id) AS settled (id, best);
        RETURN QUERY
        SELECT counted.neighbor, counted.neighbor_pos, counted.score, counted.tie_break FROM (
            SELECT near.*, count(*) OVER () FROM lex_measure.neighbors(request, query, settled_ids, settled_scores) AS near
        ) AS counted WHERE count >= k OR opened.next_bound IS NULL;
        EXIT WHEN FOUND;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION lex.lcs(a text, b text, model text DEFAULT NULL) RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ as_owner }} AS $$
DECLARE
    has_counts boolean := CASE WHEN model IS NULL
        THEN EXISTS (SELECT FROM lex_catalog.visible WHERE kind = 'counts' AND is_default)
        ELSE (lex_catalog.find_model(model)).kind = 'counts' END;
    request lex_measure.request := lex_measure.resolve(
        CASE WHEN has_counts THEN 'res' ELSE 'path' END, model, NULL, NULL, NULL, NULL, false);
BEGIN
    RETURN (SELECT name FROM lex_measure.common_ancestors(request, a, b), lex_measure.synset_name(request, ancestor_id) AS name
            WHERE name IS NOT NULL ORDER BY ic_lcs DESC, depth DESC, distance, name COLLATE "C" LIMIT 1);
END $$;
COMMENT ON FUNCTION lex.lcs IS
    'The subsumer: the common ancestor with the highest IC or, given a wordnet, the deepest.';

CREATE OR REPLACE FUNCTION lex.ic(synset text, model text DEFAULT NULL) RETURNS double precision
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ as_owner }} AS $$
DECLARE
    request lex_measure.request := lex_measure.resolve('res', model, NULL, NULL, NULL, NULL, false);
    first_sense integer := (lex_measure.listed_ids(request, synset))[1];
BEGIN
    RETURN (SELECT ic FROM lex_corpus.concept WHERE model_id = request.model_id AND id = first_sense);
END $$;
COMMENT ON FUNCTION lex.ic IS 'The information content of a synset, or of a word''s first sense.';

CREATE OR REPLACE FUNCTION lex.shortest_path(a text, b text, model text DEFAULT NULL) RETURNS text[]
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT ARRAY(
        SELECT name FROM (
            SELECT name, 1, i FROM jsonb_array_elements_text(details -> 'path_a') WITH ORDINALITY AS up (name, i)
            UNION ALL
            SELECT name, 2, -i FROM jsonb_array_elements_text(details -> 'path_b') WITH ORDINALITY AS down (name, i)
            WHERE name <> details ->> 'subsumer'
            ORDER BY 2, 3) AS steps)
    FROM lex.explain(a, b, 'path', model) WHERE status = 'ok'
$$;
COMMENT ON FUNCTION lex.shortest_path IS
    'The synsets from a up to a common ancestor and down to b. The verbs'' virtual root is left out.';
