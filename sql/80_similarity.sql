-- The verbs that serve every measure. Each hands the request to its engine's function.

{% macro dispatch(verb, arguments) -%}
CASE request.engine
{% for engine in engines %}
        WHEN '{{ engine }}' THEN lex_measure.{{ engine }}_{{ verb }}(request, {{ arguments }})
{% endfor %}
    END
{%- endmacro %}

CREATE OR REPLACE FUNCTION lex.similarity(a text, b text, {{ options }})
RETURNS double precision
LANGUAGE plpgsql STABLE PARALLEL SAFE COST 2000 {{ as_owner }}
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    request lex_measure.request := lex_measure.resolve({{ passed }});
BEGIN
    RETURN {{ dispatch("similarity", "a, b") }};
END $$;
COMMENT ON FUNCTION lex.similarity IS
    'How alike two words or synsets are. NULL for an unknown word or an undefined score.';

CREATE OR REPLACE FUNCTION lex_measure.part_of_batch(request lex_measure.request, a text[], b text[], INOUT part integer, OUT scores float8[])
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ costly }} AS $$
BEGIN
    a := {{ part_of("a", "part") }};
    b := {{ part_of("b", "part") }};
    scores := {{ dispatch("similarities", "a, b") }};
END $$;

CREATE OR REPLACE FUNCTION lex_measure.parts_of_batch(request lex_measure.request, a text[], b text[])
RETURNS TABLE (part integer, scores float8[])
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN QUERY {{ in_parts("lex_measure.part_of_batch(request, a, b, %s)") }};
END $$;

-- The scores of many pairs, on several cores where that repays starting the workers.
CREATE OR REPLACE FUNCTION lex_measure.batch(request lex_measure.request, a text[], b text[]) RETURNS float8[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    joined pg_catalog.float8[];
    part pg_catalog.float8[];
BEGIN
    IF coalesce(cardinality(a), 0) < (CASE request.engine WHEN 'taxonomy' THEN 3000 ELSE 150 END)
        OR current_setting('max_parallel_workers_per_gather') = '0' THEN
        RETURN {{ dispatch("similarities", "a, b") }};
    END IF;
    FOR part IN SELECT scores FROM lex_measure.parts_of_batch(request, ARRAY(SELECT unnest(a)), ARRAY(SELECT unnest(b))) AS done ORDER BY done.part LOOP
        joined := joined || part;
    END LOOP;
    RETURN joined;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.scores(a text[], b text[], {{ options }})
RETURNS double precision[]
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ as_owner }} SET jit = off AS $$
DECLARE
    request lex_measure.request := lex_measure.resolve({{ passed }});
BEGIN
    IF coalesce(cardinality(a), 0) <> coalesce(cardinality(b), 0) THEN
        {{ fail("InvalidOption", "The two lists hold %s and %s words. Give one word in each for every pair.",
                "coalesce(cardinality(a), 0)", "coalesce(cardinality(b), 0)") }};
    END IF;
    RETURN lex_measure.batch(request, a, b);
END $$;

CREATE OR REPLACE FUNCTION lex.similarities(a text[], b text[], {{ options }})
RETURNS TABLE (i bigint, a text, b text, score double precision)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT pair.i, pair.a, pair.b, pair.score
    FROM unnest(a, b, lex_measure.scores(a, b, {{ passed }}))
        WITH ORDINALITY AS pair (a, b, score, i)
$$;
COMMENT ON FUNCTION lex.similarities IS
    'lex.similarity of a[i] and b[i] for each i, much faster than a call a pair.';

CREATE OR REPLACE FUNCTION lex_measure.explained(
    a text, b text, {{ options }}, OUT label text, OUT said lex_measure.explanation
)
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ as_owner }} SET jit = off AS $$
DECLARE
    request lex_measure.request := lex_measure.resolve({{ passed }});
BEGIN
    label := lex_measure.label(request);
    said := {{ dispatch("explain", "a, b") }};
    IF said.status = 'ok' AND request.engine NOT IN ('space', 'dense') THEN
{% for side in "ab" %}
        said.details := said.details || jsonb_strip_nulls(jsonb_build_object(
            'match_{{ side }}',
            lex_measure.match_of(request.wordnet_id, request.lexicon_{{ side }}, {{ side }}, request.pos_{{ side }}, said.sense_{{ side }}),
            -- A walk starts from every sense at once.
            'pos_{{ side }}', (SELECT synset.pos FROM lex_wordnet.synset
                      WHERE model_id = request.wordnet_id AND name = said.sense_{{ side }} AND request.engine <> 'walk' LIMIT 1)));
{% endfor %}
    END IF;
END $$;

CREATE OR REPLACE FUNCTION lex.explain(a text, b text, {{ options }})
RETURNS TABLE (
    score double precision, status text, model text, sense_a text, sense_b text, details jsonb
)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT (said).score, (said).status, label, (said).sense_a, (said).sense_b, (said).details
    FROM lex_measure.explained(a, b, {{ passed }})
$$;
COMMENT ON FUNCTION lex.explain IS
    'A score with the senses and values behind it, or the reason why there is none.';

-- An engine returns at least the k nearest, and all that tie with them, in any order.
CREATE OR REPLACE FUNCTION lex_measure.ranked(query text, k integer, {{ options }}, names boolean DEFAULT false)
RETURNS TABLE (rank integer, neighbor text, neighbor_pos text, score double precision)
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ as_owner }} SET jit = off AS $$
DECLARE
    request lex_measure.request := lex_measure.resolve({{ passed }});
BEGIN
    IF k IS NULL OR k < 0 THEN
        PERFORM lex_measure.check_k(k);
    END IF;
    IF request.engine NOT IN ('space', 'dense') THEN
        request.names := names IS TRUE OR lex_measure.is_name(request, query);
    END IF;
    CASE request.engine
{% for engine in engines %}
    WHEN '{{ engine }}' THEN
        RETURN QUERY
        SELECT (row_number() OVER ())::integer, * FROM (
            SELECT near.word, near.pos, near.score
            FROM lex_measure.{{ engine }}_nearest(request, query, k) AS near (word, pos, score, tie_break)
            WHERE near.score IS NOT NULL
            ORDER BY lex_measure.sort_key(near.score, request.is_distance), near.tie_break,
                     near.word COLLATE "C", near.pos COLLATE "C"
            LIMIT k) AS top;
{% endfor %}
    END CASE;
END $$;

CREATE OR REPLACE FUNCTION lex.nearest(
    word text, measure text DEFAULT NULL, model text DEFAULT NULL, pos text DEFAULT NULL, lang text DEFAULT NULL,
    k integer DEFAULT 10, lang_b text DEFAULT NULL, exact boolean DEFAULT false, pos_b text DEFAULT NULL,
    names boolean DEFAULT false
) RETURNS TABLE (rank integer, word text, pos text, score double precision)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 10 AS $$
    SELECT * FROM lex_measure.ranked(word, k, {{ passed }}, names)
$$;
COMMENT ON FUNCTION lex.nearest IS
    'The k words closest to a word, or synsets to a synset, closest first. A wordnet gives named individuals only for a name, or with names.';
