-- The engine of the vector measures. lexstore/spaces/scorer.py and traversal.py do the same.

{% set space_measures = measures_of("space") %}
{# Dense vectors have their own arithmetic, and share all the rest. #}
{% set branch = "(CASE request.engine WHEN 'dense' THEN 'dense' ELSE request.measure END)" %}
{% set planned_once = "SET plan_cache_mode = force_generic_plan" %}

{# A vector's values, which are divided by the word's count if they are to be probabilities. #}
{% macro values_of(measure) -%}
{{ "(small_counts::float8[] || other_counts)" if measure.engines[0].on_probabilities else "weights" }}
{%- endmacro %}

{% macro scaled(measure, value, word) -%}
{{ value }}{{ " / " ~ word ~ ".count" if measure.engines[0].on_probabilities }}
{%- endmacro %}

{# Whether a row of lex_space.word has anything to compare. #}
{% macro is_filled(measure, word) -%}
{{ word }}.{{ "count" if measure.engines[0].on_probabilities else "magnitude" }} > 0
{%- endmacro %}

{% macro sums(measure) -%}
sum({{ to_sql(measure.terms[0], "x", "y") }}) AS shared,
{{ "sum(" ~ to_sql(measure.terms[1], "x", "y") ~ ")" if measure.terms[1:] else "0" }} AS shared_b
{%- endmacro %}

{# The score of the words a and b, given those sums. #}
{% macro score_of(measure) -%}
{{ to_sql(measure.formula, shared="coalesce(shared, 0)", shared_b="coalesce(shared_b, 0)",
          squares_a="a.squares", squares_b="b.squares", magnitude_a="a.magnitude",
          magnitude_b="b.magnitude", positive_a="a.positive", positive_b="b.positive",
          words="SELECT max(id) + 1 FROM lex_space.word WHERE model_id = a.model_id") }}
{%- endmacro %}

{# The features (id, x, y) that the words a and b share. Each of the shorter vector's is sought in
   the longer by width_bucket, a binary search. Slicing reads a stored array into memory once. #}
{% macro shared_features(measure) -%}
SELECT id, {{ scaled(measure, "CASE WHEN a_is_short THEN own ELSE theirs END", "a") }} AS x,
       {{ scaled(measure, "CASE WHEN a_is_short THEN theirs ELSE own END", "b") }} AS y
FROM (
    SELECT ids[:] AS long_ids, {{ values_of(measure) }}[:] AS long_values FROM lex_space.word_vector
    WHERE model_id = a.model_id AND id = CASE WHEN a_is_short THEN b.id ELSE a.id END OFFSET 0
) AS long, LATERAL (
    SELECT id, own, long_values[place] AS theirs
    FROM (
        SELECT id, own, width_bucket(id, long_ids) AS place
        FROM (SELECT unnest(ids) AS id, unnest({{ values_of(measure) }}) AS own FROM lex_space.word_vector
              WHERE model_id = a.model_id AND id = CASE WHEN a_is_short THEN a.id ELSE b.id END) AS short
        WHERE own <> 0 OFFSET 0
    ) AS sought
    WHERE long_ids[place] = id OFFSET 0
) AS matched
{%- endmacro %}

-- The best pair of rows, and its score. pgvector sums in single precision, which `in_full` rules out.
CREATE OR REPLACE FUNCTION lex_measure.space_best(
    request lex_measure.request, space integer, rows_a integer[], rows_b integer[], in_full boolean DEFAULT false,
    OUT score float8, OUT row_a integer, OUT row_b integer
)
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ planned_once }} AS $$
DECLARE
    a pg_catalog.record;
    b pg_catalog.record;
    a_is_short boolean;
    candidate pg_catalog.float8;
BEGIN
    FOR i IN 1..coalesce(cardinality(rows_a), 0) LOOP
        SELECT * INTO a FROM lex_space.word WHERE model_id = space AND id = rows_a[i];
        FOR j IN 1..coalesce(cardinality(rows_b), 0) LOOP
            SELECT * INTO b FROM lex_space.word WHERE model_id = space AND id = rows_b[j];
            a_is_short := a.features <= b.features;
            CASE {{ branch }}
            WHEN 'dense' THEN
                candidate := lex_measure.dense_pair(request.measure, space, a.id, b.id);
{% for each in space_measures %}
            WHEN '{{ each.name }}' THEN
                CONTINUE WHEN NOT ({{ is_filled(each, "a") }} AND {{ is_filled(each, "b") }});
                candidate := NULL;
{% if pgvector and each.name == "cosine" %}
                IF a.id <> b.id AND NOT in_full AND lex_measure.has_pgvector() THEN
                    SELECT float8smaller(sum({{ pgvector }}.inner_product(x.vector, y.vector)), 1) INTO candidate
                    FROM lex_pgvector.sparse AS x, lex_pgvector.sparse AS y
                    WHERE (x.model_id, x.word_id, y.model_id, y.word_id) = (space, a.id, space, b.id);
                END IF;
{% endif %}
                IF candidate IS NULL THEN
                    SELECT {{ score_of(each) }} INTO candidate
                    FROM (SELECT {{ sums(each) }} FROM ({{ shared_features(each) }}) AS feature) AS sums;
                END IF;
{% endfor %}
            END CASE;
            IF score IS NULL OR (CASE WHEN request.is_distance THEN candidate < score ELSE candidate > score END) THEN
                score := candidate;
                row_a := a.id;
                row_b := b.id;
            END IF;
        END LOOP;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.space_similarity(request lex_measure.request, a text, b text)
RETURNS float8
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    space integer := lex_measure.space_id(request.model_id);
BEGIN
    RETURN (lex_measure.space_best(
        request, space,
        ({{ space_rows("a", "a") }}).ids, ({{ space_rows("b", "b") }}).ids)).score;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.space_similarities(request lex_measure.request, a text[], b text[])
RETURNS float8[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    space integer := lex_measure.space_id(request.model_id);
BEGIN
    RETURN ARRAY(
        WITH pair AS (SELECT * FROM unnest(a, b) WITH ORDINALITY AS pair (term_a, term_b, i)),
{% for side in "ab" %}
        side_{{ side }} AS MATERIALIZED (
            SELECT term_{{ side }}, ({{ space_rows(side, "term_" ~ side) }}).ids
            FROM pair GROUP BY term_{{ side }}){{ "," if loop.first }}
{% endfor %}
        SELECT (lex_measure.space_best(request, space, side_a.ids, side_b.ids)).score
        FROM pair FULL JOIN side_a USING (term_a) FULL JOIN side_b USING (term_b)
        WHERE coalesce(i, 0) > 0  -- full joins, which can never run as nested loops
        ORDER BY i);
END $$;

CREATE OR REPLACE FUNCTION lex_measure.space_explain(request lex_measure.request, term_a text, term_b text)
RETURNS lex_measure.explanation
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    space integer := lex_measure.space_id(request.model_id);
    match_a record := {{ space_rows("a", "term_a") }};
    match_b record := {{ space_rows("b", "term_b") }};
    best record := lex_measure.space_best(request, space, match_a.ids, match_b.ids, true);
    a record;
    b record;
    a_is_short boolean;
    details jsonb;
BEGIN
    IF match_a.ids = '{}' THEN
        RETURN lex_measure.unknown_word(request, space, term_a, request.pos_a);
    ELSIF match_b.ids = '{}' THEN
        RETURN lex_measure.unknown_word(request, space, term_b, request.pos_b);
    ELSIF best.score IS NULL THEN
        RETURN lex_measure.undefined(format(
            '"%s" or "%s" has no feature with a weight that %s can use.', term_a, term_b, request.measure));
    END IF;
    SELECT * INTO a FROM lex_space.word WHERE model_id = space AND id = best.row_a;
    SELECT * INTO b FROM lex_space.word WHERE model_id = space AND id = best.row_b;
    a_is_short := a.features <= b.features;
    CASE {{ branch }}
    WHEN 'dense' THEN
        details := '{}';
{% for each in space_measures %}
    WHEN '{{ each.name }}' THEN
        SELECT jsonb_strip_nulls(jsonb_build_object(
            'shared', coalesce(max(shared), 0),
            'features', jsonb_agg((SELECT feature FROM lex_space.feature WHERE model_id = space AND id = top.id)),
            'fractions', jsonb_agg(part / whole), 'weights_a', jsonb_agg(x), 'weights_b', jsonb_agg(y)))
        INTO details
        FROM (
            SELECT *, count(*) OVER () AS shared, sum(abs(part)) OVER () AS whole
            FROM (SELECT *, {% for term in each.terms %}{{ to_sql(term, "x", "y") }}{{ " + " if not loop.last }}{% endfor %} AS part
                  FROM ({{ shared_features(each) }}) AS feature) AS term
            WHERE part <> 0 ORDER BY abs(part) DESC, id LIMIT 10
        ) AS top;
{% endfor %}
    END CASE;
{% for side in "ab" %}
    details := details || jsonb_strip_nulls(jsonb_build_object('pos_{{ side }}', {{ side }}.pos, 'match_{{ side }}', CASE
        WHEN match_{{ side }}.synset_id IS NOT NULL THEN 'synset'
        WHEN match_{{ side }}.is_loose THEN 'loose'
        WHEN {{ side }}.id = ANY (lex_measure.space_words(space, term_{{ side }}, NULL, request.keys_{{ side }}, true, false)) THEN 'spelled'
        ELSE 'inflected' END));
{% endfor %}
    RETURN ROW(best.score, 'ok', concat_ws('/', a.word, a.pos), concat_ws('/', b.word, b.pos), details)
        ::lex_measure.explanation;
END $$;

-- A measure's sums for one word with every other, through the words of a share of its features.
CREATE OR REPLACE FUNCTION lex_measure.shared_sums(measure text, a lex_space.word, part integer, parts integer)
RETURNS TABLE (id integer, shared float8, shared_b float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ costly }} ROWS 30000 SET enable_sort = off AS $$
#variable_conflict use_column
BEGIN
    CASE measure
{% for each in space_measures %}
    WHEN '{{ each.name }}' THEN
        RETURN QUERY
        SELECT id, shared::float8, shared_b::float8 FROM (
            SELECT id, {{ sums(each) }}
            FROM (
                SELECT cell.id, {{ scaled(each, "own", "a") }} AS x, {{ scaled(each, "theirs", "b") }} AS y
                FROM (SELECT unnest(ids) AS feature_id, unnest({{ values_of(each) }}) AS own
                      FROM lex_space.word_vector WHERE model_id = a.model_id AND id = a.id) AS feature,
                    LATERAL (SELECT unnest(ids) AS id, unnest({{ values_of(each) }}) AS theirs
                             FROM lex_space.whole_feature_vector
                             WHERE model_id = a.model_id AND id = feature_id) AS cell
{% if each.engines[0].on_probabilities %}
                    , LATERAL (SELECT (SELECT array_agg(count ORDER BY id) FROM lex_space.word
                                       WHERE model_id = a.model_id)[cell.id + 1] AS count) AS b
{% endif %}
                WHERE own <> 0 AND feature_id % parts = part
            ) AS feature
            GROUP BY id) AS sums;
{% endfor %}
    END CASE;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.all_shared_sums(measure text, a lex_space.word)
RETURNS TABLE (id integer, shared float8, shared_b float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 50000 AS $$
BEGIN
    IF a.features < 300 THEN
        RETURN QUERY SELECT * FROM lex_measure.shared_sums(measure, a, 0, 1);
    ELSE
        RETURN QUERY {{ in_parts("lex_measure.shared_sums(measure, a, %s, " ~ PARTS ~ ")") }};
    END IF;
END $$;

{% if pgvector %}
-- The cosine of each part of each row with a query, in single precision.
CREATE OR REPLACE FUNCTION lex_measure.rough_cosines(space integer, row_a integer) RETURNS TABLE (row_b integer, cosine float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_custom_plan SET parallel_tuple_cost = 0 AS $$
DECLARE
    query {{ pgvector }}.sparsevec;
BEGIN
    -- Going through text brings it into memory, or every row would fetch it again.
    FOR query IN SELECT vector::pg_catalog.text FROM lex_pgvector.sparse WHERE model_id = space AND word_id = row_a LOOP
        RETURN QUERY SELECT word_id, {{ pgvector }}.inner_product(vector, query) FROM lex_pgvector.sparse WHERE model_id = space;
    END LOOP;
END $$;
{% endif %}

-- One word's score with every word, or with those that may be among its closest k.
CREATE OR REPLACE FUNCTION lex_measure.space_scores(
    request lex_measure.request, space integer, row_a integer, of_pos text, k integer DEFAULT NULL
)
RETURNS TABLE (word_id integer, spelling text, class text, score float8, commonness float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET enable_sort = off {{ pinned }} AS $$
DECLARE
    a lex_space.word;
BEGIN
    SELECT * INTO a FROM lex_space.word WHERE model_id = space AND id = row_a;
{% if pgvector %}
    IF request.engine = 'space' AND request.measure = 'cosine' AND k <= 100 AND lex_measure.has_pgvector() THEN
        RETURN QUERY
        WITH rough AS MATERIALIZED (
            SELECT b.id, b.word, b.pos, b.frequency, cosine
            FROM (SELECT row_b AS id, sum(cosine) AS cosine FROM lex_measure.rough_cosines(space, row_a) GROUP BY 1) AS summed
            FULL JOIN (SELECT * FROM lex_space.word WHERE model_id = space) AS b USING (id)
            WHERE coalesce(cosine, 0) > 0 AND id <> row_a AND (of_pos IS NULL OR coalesce(b.pos, of_pos) = of_pos))
        SELECT id, word, pos, (lex_measure.space_best(request, space, ARRAY[row_a], ARRAY[id], true)).score, frequency
        FROM rough WHERE cosine + 1e-5 >= (SELECT cosine FROM rough ORDER BY 1 DESC OFFSET greatest(k - 1, 0) LIMIT 1);
        IF FOUND THEN
            RETURN;
        END IF;
    END IF;
{% endif %}
    CASE {{ branch }}
    WHEN 'dense' THEN
        RETURN QUERY SELECT * FROM lex_measure.dense_scores(
            request, (SELECT vector FROM lex_space.dense WHERE model_id = space AND id = row_a), CASE WHEN k >= 0 THEN ARRAY[row_a] ELSE '{}' END, of_pos, k);
{% for each in space_measures %}
    WHEN '{{ each.name }}' THEN
        RETURN QUERY
        SELECT b.id, b.word, b.pos, {{ score_of(each) }}, b.frequency
        FROM (SELECT * FROM lex_space.word WHERE model_id = space) AS b
        FULL JOIN (  -- which can never run as a nested loop
            SELECT id, sum(shared) AS shared, sum(shared_b) AS shared_b FROM lex_measure.all_shared_sums(request.measure, a) GROUP BY id
        ) AS sums USING (id)
        WHERE {{ is_filled(each, "a") }} AND coalesce({{ is_filled(each, "b") }}, false)
            AND (of_pos IS NULL OR coalesce(b.pos, of_pos) = of_pos);
{% endfor %}
    END CASE;
END $$;

-- The thesaurus that is named, or the longest that gives a space's exact answers. Someone else's
-- is trusted only if they own the space.
CREATE OR REPLACE FUNCTION lex_measure.thesaurus_for(of_model integer, measure text, k integer) RETURNS integer
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ planned_once }} {{ pinned }} AS $$
DECLARE
    named record;
BEGIN
    SELECT kind, options ->> 'measure' AS measure INTO named
    FROM lex_catalog.model WHERE id = of_model;
    IF named.kind = 'thesaurus' THEN
        RETURN CASE WHEN named.measure = measure THEN of_model END;
    END IF;
    RETURN (
        SELECT id FROM lex_catalog.model JOIN lex_catalog.lineage ON model_id = id
        WHERE parent_id = of_model AND kind = 'thesaurus' AND version IS NOT NULL
            AND options ->> 'measure' = measure AND options ->> 'prune' IS NULL AND options -> 'k' >= to_jsonb(k)
            AND (lex_catalog.owner_of(id) = lex_catalog.owner_of(of_model) AND NOT is_restricted
                 OR lex_catalog.is_own(id))
        ORDER BY options -> 'k' DESC LIMIT 1);
END $$;

CREATE OR REPLACE FUNCTION lex_measure.space_nearest(request lex_measure.request, query text, k integer)
RETURNS TABLE (neighbor text, neighbor_pos text, neighbor_score float8, tie_break float8[])
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ planned_once }} {{ pinned }} AS $$
DECLARE
    space integer := lex_measure.space_id(request.model_id);
    match record := {{ space_rows("a", "query") }};
    thesaurus integer := lex_measure.thesaurus_for(request.model_id, request.measure, k);
    own_pos text;
BEGIN
    IF match.ids = '{}' THEN
        RETURN;
    ELSIF match.synset_id IS NOT NULL THEN
        RETURN QUERY SELECT * FROM lex_measure.space_nearest_synsets(request, space, match.ids, match.synset_id);
        RETURN;
    END IF;
    own_pos := pos FROM lex_space.word WHERE model_id = space AND id = match.ids[1];
    IF thesaurus IS NOT NULL AND coalesce(request.pos_b = own_pos, true) THEN
        RETURN QUERY
        SELECT word::text, own_pos, score, ARRAY[-frequency]
        FROM (SELECT unnest(word_ids[:k]) AS id, unnest(scores[:k]) AS score
              FROM lex_space.neighbor_list WHERE model_id = thesaurus AND id = match.ids[1]) AS near,
            LATERAL (SELECT word, frequency FROM lex_space.word WHERE model_id = space AND id = near.id OFFSET 0) AS other;
    ELSE
        RETURN QUERY
        SELECT spelling, class, score, ARRAY[-commonness]
        FROM lex_measure.space_scores(request, space, match.ids[1], coalesce(request.pos_b, own_pos), k)
        WHERE word_id <> match.ids[1] AND score IS NOT NULL
        ORDER BY lex_measure.sort_key(score, request.is_distance), commonness DESC, spelling COLLATE "C" LIMIT k;
    END IF;
END $$;

-- Every other synset of the same part of speech, by its best lemma.
CREATE OR REPLACE FUNCTION lex_measure.space_nearest_synsets(
    request lex_measure.request, space integer, rows_a integer[], own_synset integer
) RETURNS TABLE (neighbor text, neighbor_pos text, neighbor_score float8, tie_break float8[])
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    of_pos text := coalesce(request.pos_b, (
        SELECT pos FROM lex_wordnet.synset WHERE model_id = request.wordnet_id AND id = own_synset));
BEGIN
    RETURN QUERY
    SELECT synset.name::text, of_pos, CASE WHEN request.is_distance THEN min(score) ELSE max(score) END,
        ARRAY[-sum(tag_count)::float8]
    FROM (SELECT (scored).*
          FROM (SELECT lex_measure.space_scores(request, space, unnest(rows_a), of_pos) AS scored)
              AS each_lemma) AS scored
    JOIN (SELECT min(id) AS word_id, normalized FROM lex_space.word
          WHERE model_id = space AND coalesce(pos, of_pos) = of_pos GROUP BY normalized) AS lemma USING (word_id)
    JOIN lex_wordnet.sense ON sense.model_id = request.wordnet_id AND sense.word = normalized
    JOIN lex_wordnet.synset ON synset.model_id = request.wordnet_id AND synset.id = synset_id
    WHERE sense.pos = of_pos AND synset_id <> own_synset
    GROUP BY synset.name;
END $$;
