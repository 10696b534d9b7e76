-- A threshold join. Each engine that can says which pairs may reach the threshold, by a bound that
-- never loses one, and only those are scored.

{# A sparse vector of the term at place i, by rising id. #}
{% call composite("term_vector") %}
    i integer, ids integer[], weights real[], norm float8
{% endcall %}

-- The pairs of terms with at least this cosine, for a part of the first ones. A vector's rarest and
-- heaviest cells are joined to all others', and its remaining cells could add at most their length.
-- `holders` says how many vectors have each id, from 0.
CREATE OR REPLACE FUNCTION lex_measure.part_of_close_vectors(given lex_measure.term_vector[], holders integer[], least_cosine float8, part integer)
RETURNS TABLE (a integer, b integer)
LANGUAGE sql STABLE PARALLEL SAFE {{ costly }} SET enable_mergejoin = off SET enable_nestloop = off SET work_mem = '256MB'
SET plan_cache_mode = force_generic_plan AS $$
    WITH vectors AS MATERIALIZED (
        SELECT number::integer, i, ids, weights, norm FROM unnest(given) WITH ORDINALITY AS listed (i, ids, weights, norm, number)
    ), prefixes AS MATERIALIZED (
        SELECT number, i, prefix.* FROM vectors, LATERAL (
            SELECT id, x, sqrt(greatest(1 - sum(x * x) OVER (), 0)) AS rest FROM (
                SELECT id, x, sum(x * x) OVER (ORDER BY holders[id + 1] / (x * x) ROWS UNBOUNDED PRECEDING) - x * x AS before
                FROM (SELECT unnest(ids) AS id, unnest(weights) / norm AS x) AS cells WHERE x <> 0) AS ranked
            WHERE before < 1 - (0.8 * least_cosine) ^ 2) AS prefix
        WHERE number % {{ PARTS }} = part
    ), candidates AS MATERIALIZED (
        SELECT prefixes.number AS a, cells.number AS b
        FROM prefixes JOIN (SELECT number, i, unnest(ids) AS id, unnest(weights) / norm AS y FROM vectors) AS cells USING (id)
        WHERE prefixes.i < cells.i GROUP BY 1, 2
        HAVING sum(x * y) + max(rest) * sqrt(greatest(1 - sum(y * y), 0)) >= least_cosine - 1e-4)
    SELECT ours.i, theirs.i FROM candidates JOIN vectors AS ours ON ours.number = a JOIN vectors AS theirs ON theirs.number = b
    WHERE least_cosine - 1e-4 <= (
        SELECT sum(x * theirs.weights[width_bucket(id, theirs.ids)]) / ours.norm / theirs.norm
        FROM (SELECT unnest(ours.ids) AS id, unnest(ours.weights)::float8 AS x) AS own
        WHERE theirs.ids[width_bucket(id, theirs.ids)] = id)
$$;

CREATE OR REPLACE FUNCTION lex_measure.close_vectors(vectors lex_measure.term_vector[], least_cosine float8) RETURNS TABLE (a integer, b integer)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    holders integer[] := ARRAY(
        WITH counted AS MATERIALIZED (SELECT unnest(ids) AS id, count(*) FROM unnest(vectors) GROUP BY 1)
        SELECT coalesce(count, 0) FROM generate_series(0, (SELECT max(id) FROM counted)) AS id FULL JOIN counted USING (id) ORDER BY id);
BEGIN
    RETURN QUERY {{ in_parts("lex_measure.part_of_close_vectors(vectors, holders, least_cosine, %s)") }};
END $$;

CREATE OR REPLACE FUNCTION lex_measure.part_of_walks(request lex_measure.request, terms text[], part integer)
RETURNS TABLE (i integer, ids integer[], weights real[], squares float8, senses integer[])
LANGUAGE sql STABLE PARALLEL SAFE {{ costly }} AS $$
    SELECT i::integer, ids, CASE request.measure WHEN 'walk' THEN plain ELSE signed END,
           CASE request.measure WHEN 'walk' THEN squares ELSE signed_squares END,
           ARRAY(SELECT ancestor FROM unnest(ancestor_ids, distances) AS up (ancestor, distance) WHERE distance = 0)
    FROM (SELECT * FROM unnest(terms) WITH ORDINALITY AS given (term, i) WHERE i % {{ PARTS }} = part OFFSET 0) AS own,
        lex_measure.walk_of(request.wordnet_id, request.lexicon_a, term, request.pos_a, request.exact)
    WHERE signed_squares > 0
$$;

CREATE OR REPLACE FUNCTION lex_measure.walks_of(request lex_measure.request, terms text[])
RETURNS TABLE (i integer, ids integer[], weights real[], squares float8, senses integer[])
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN QUERY {{ in_parts("lex_measure.part_of_walks(request, terms, %s)") }};
END $$;

{% set facts = dict(distance="distance", depth="depth", taxonomy_depth="taxonomy_depth", ic_a="ic", ic_lcs="ic_lcs",
    ic_b="coalesce((SELECT least_ic_below FROM lex_corpus.concept WHERE model_id = request.model_id AND id = ancestor), 0)") %}
-- The places of the terms that may reach the threshold, the earlier first. A pair may come twice.
CREATE OR REPLACE FUNCTION lex_measure.candidate_pairs(request lex_measure.request, terms text[], threshold float8)
RETURNS TABLE (a integer, b integer)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_custom_plan SET work_mem = '256MB' AS $$
#variable_conflict use_column
DECLARE
    -- Words that share no synset have a path of a half at most, and where they have none the walk stands in.
    -- An encoder adds its share at most.
    least_plain pg_catalog.float8 := CASE WHEN request.encoder_id IS NULL THEN threshold
        WHEN request.measure = 'blend' THEN (threshold - {{ walks.BLEND_MEANING_SHARE }}) / {{ 1 - walks.BLEND_MEANING_SHARE }}
        ELSE greatest((sqrt(greatest(threshold, 0)) - {{ walks.WALK_MEANING_SHARE }}) / {{ 1 - walks.WALK_MEANING_SHARE }}, 0) ^ 2 END;
    least_cosine pg_catalog.float8 := CASE WHEN request.measure <> 'blend' THEN least_plain
        ELSE greatest(least(least_plain, (least_plain - {{ walks.PATH_SHARE / 2 }}) / {{ 1 - walks.PATH_SHARE }}), 0) ^ 2 END;
    space integer := lex_measure.space_id(request.model_id);
BEGIN
    IF request.engine = 'walk' AND request.other_ids IS NULL AND least_cosine > 0.001 THEN
        RETURN QUERY
        WITH walks AS MATERIALIZED (SELECT * FROM lex_measure.walks_of(request, terms)),
        senses AS MATERIALIZED (SELECT i, unnest(senses) AS synset_id FROM walks)
        SELECT * FROM lex_measure.close_vectors(ARRAY(SELECT (i, ids, weights, sqrt(squares))::lex_measure.term_vector FROM walks), least_cosine)
        UNION ALL
        SELECT x.i, y.i FROM senses AS x JOIN senses AS y USING (synset_id) WHERE x.i < y.i;
    ELSIF request.engine = 'space' AND request.measure = 'cosine' AND least_cosine > 0.001 THEN
        RETURN QUERY
        SELECT * FROM lex_measure.close_vectors(ARRAY(
            SELECT (i, ids, weights, sqrt(squares))::lex_measure.term_vector
            FROM unnest(terms) WITH ORDINALITY AS given (term, i), unnest(({{ space_rows("a", "term") }}).ids) AS row_id, LATERAL (
                SELECT ids, weights, squares FROM lex_space.word_vector JOIN lex_space.word USING (model_id, id)
                WHERE model_id = space AND id = row_id AND squares > 0 OFFSET 0) AS own), least_cosine);
    ELSIF request.engine = 'taxonomy' THEN
        -- No synset below an ancestor scores better with a term than the bound that `nearest` uses.
        RETURN QUERY
        WITH promising AS MATERIALIZED (
            SELECT DISTINCT i::integer, ancestor
            FROM unnest(terms) WITH ORDINALITY AS given (term, i), unnest(lex_measure.ids_a(request, term)) AS sense_id,
                LATERAL (SELECT * FROM lex_wordnet.ancestry WHERE model_id = request.model_id AND id = sense_id OFFSET 0) AS own,
                unnest(ancestor_ids, distances, ancestor_depths, ancestor_ics) AS up (ancestor, distance, depth, ic_lcs)
            WHERE lex_measure.sort_key({{ formula_of("taxonomy", "request.measure", **facts) }}, request.is_distance)
                <= lex_measure.sort_key(threshold, request.is_distance))
        SELECT x.i, y.i FROM promising AS x JOIN promising AS y USING (ancestor) WHERE x.i < y.i GROUP BY 1, 2;
    ELSE
        RETURN QUERY SELECT x, generate_series(x + 1, cardinality(terms)) FROM generate_series(1, cardinality(terms)) AS x;
    END IF;
END $$;

-- The places of the terms that do reach it, with their scores. A measure that is not symmetric gives both orders.
CREATE OR REPLACE FUNCTION lex_measure.close_terms(request lex_measure.request, terms text[], threshold float8)
RETURNS TABLE (a integer, b integer, score float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_custom_plan {{ pinned }} AS $$
#variable_conflict use_column
DECLARE
    block record;
BEGIN
    FOR block IN
        WITH numbered AS MATERIALIZED (SELECT i::integer, term FROM unnest(terms) WITH ORDINALITY AS given (term, i)),
        pairs AS MATERIALIZED (SELECT DISTINCT * FROM lex_measure.candidate_pairs(request, terms, threshold))
        SELECT array_agg(a) AS a, array_agg(b) AS b, array_agg(x.term) AS xs, array_agg(y.term) AS ys
        FROM (SELECT *, row_number() OVER (ORDER BY a, b) / 500000 AS number FROM (
            TABLE pairs UNION ALL SELECT b, a FROM pairs WHERE NOT (SELECT is_symmetric FROM lex.measures WHERE name = request.measure)) AS both_ways) AS blocked
        JOIN numbered AS x ON x.i = a JOIN numbered AS y ON y.i = b GROUP BY number
    LOOP
        RETURN QUERY SELECT * FROM unnest(block.a, block.b, lex_measure.batch(request, block.xs, block.ys)) AS scored (a, b, score)
        WHERE CASE WHEN request.is_distance THEN score <= threshold ELSE score >= threshold END;
    END LOOP;
END $$;

-- The places of the texts that may reach it, where the model lacks one. If words with a match under 2t - 1
-- hold over half of two texts' weight, their mean match is under t. So only better matches are sought.
CREATE OR REPLACE FUNCTION lex_measure.candidate_texts(request lex_measure.request, texts text[], is_lacked boolean[], threshold float8)
RETURNS TABLE (a integer, b integer)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_custom_plan SET work_mem = '256MB' AS $$
#variable_conflict use_column
DECLARE
    low pg_catalog.float8 := 2 * threshold - 1;
    -- Where the only texts are unknown words, there are no close words to seek.
    is_any_known boolean := EXISTS (
        SELECT FROM lex_measure.text_units(request, ARRAY(SELECT own FROM unnest(texts, is_lacked) AS given (own, is_text) WHERE is_text))
        WHERE lex_measure.has_term(request, word));
BEGIN
    IF low <= 0 THEN
        RETURN QUERY SELECT x, y FROM generate_series(1, cardinality(texts)) AS x, generate_series(x + 1, cardinality(texts)) AS y
        WHERE is_lacked[x] OR is_lacked[y];
        RETURN;
    END IF;
    RETURN QUERY
    WITH units AS MATERIALIZED (
        SELECT row_number() OVER () AS unit, *, sum(weight) OVER (PARTITION BY i) AS total
        FROM (SELECT *, {{ to_sql(texts.word_weight, "rarity", "is_number::integer", "is_verb::integer") }} AS weight FROM lex_measure.text_units(request, texts)) AS weighed
    ), words AS MATERIALIZED (
        SELECT row_number() OVER (ORDER BY word) AS number, word FROM units GROUP BY word
    ), close AS MATERIALIZED (
        SELECT x.word AS x, y.word AS y
        FROM lex_measure.close_terms(request, ARRAY(SELECT word FROM words WHERE is_any_known ORDER BY number), least({{ texts.CHANCE_SCORE }} + {{ 1 - texts.CHANCE_SCORE }} * low, 1) - 1e-5)
        JOIN words AS x ON x.number = a JOIN words AS y ON y.number = b
        UNION
        SELECT x.word, y.word FROM words AS x JOIN words AS y ON left(x.word, {{ texts.LEAST_PREFIX }}) = left(y.word, {{ texts.LEAST_PREFIX }})
        WHERE x.word = y.word OR lex_measure.begin_alike(x.word, y.word)
        UNION
        SELECT word, unnest(antonyms) FROM units
    ), sought AS MATERIALIZED (
        SELECT i, unit, weight, total, y AS word FROM (TABLE close UNION SELECT y, x FROM close) AS both_ways JOIN units ON word = x
    ), matched AS MATERIALIZED (
        SELECT DISTINCT least(x.i, y.i) AS a, greatest(x.i, y.i) AS b, x.unit, x.weight, x.total + y.total AS total
        FROM sought AS x JOIN units AS y USING (word) WHERE x.i <> y.i AND (is_lacked[x.i] OR is_lacked[y.i]))
    SELECT a, b FROM matched GROUP BY a, b HAVING sum(weight) >= max(total) / 2 - 1e-9;
END $$;

-- Whether the model has a term. To try every form of a long phrase would take longer than the join.
CREATE OR REPLACE FUNCTION lex_measure.has_term(request lex_measure.request, term text) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    exact boolean := request.exact OR regexp_count(lex.normalize(term) COLLATE "C", '[ -]') >= 3;
BEGIN
    IF request.engine IN ('space', 'dense') THEN
        RETURN (lex_measure.space_rows(lex_measure.space_id(request.model_id), request.wordnet_id, term, NULL, request.keys_a, exact)).ids <> '{}';
    END IF;
    RETURN lex_wordnet.synset_ids(request.lexicon_a, term, NULL, exact) <> '{}' OR EXISTS (
        SELECT FROM lex_measure.cosine_requests(request) AS other WHERE request.other_ids IS NOT NULL AND lex_measure.has_term(other, term));
END $$;

CREATE OR REPLACE FUNCTION lex.similar_pairs(
    terms text[], threshold double precision, measure text DEFAULT NULL, model text DEFAULT NULL, pos text DEFAULT NULL,
    lang text DEFAULT NULL, exact boolean DEFAULT false, phrases boolean DEFAULT true
) RETURNS TABLE (a text, b text, score double precision)
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ as_owner }} SET jit = off SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
DECLARE
    request lex_measure.request := lex_measure.resolve(measure, model, pos, lang, NULL, NULL, exact);
    of_texts lex_measure.request;
    is_lacked boolean[];
BEGIN
    terms := ARRAY(SELECT DISTINCT term FROM unnest(terms) AS term WHERE term IS NOT NULL ORDER BY 1);
    IF threshold IS NULL OR threshold = 'NaN' THEN
        {{ fail("InvalidOption", "The threshold must be a number.") }};
    ELSIF cardinality(terms) > {{ texts.MOST_TERMS }} THEN
        {{ fail("LimitExceeded", "Up to %s terms can be joined, and these are %s. Join them in groups, as by category.", texts.MOST_TERMS, "cardinality(terms)") }};
    END IF;
    IF phrases AND request.measure = ANY ({{ text_array(texts.bounded_measures()) }}) THEN
        of_texts := lex_measure.text_request(measure, model, lang);
        is_lacked := ARRAY(SELECT NOT lex_measure.has_term(request, term) FROM unnest(terms) AS term);
    END IF;
    RETURN QUERY
    WITH numbered AS MATERIALIZED (SELECT i::integer, term FROM unnest(terms) WITH ORDINALITY AS given (term, i)),
    blocks AS MATERIALIZED (
        SELECT array_agg(a) AS a, array_agg(b) AS b
        FROM (SELECT *, row_number() OVER (ORDER BY a, b) / 200000 AS number
              FROM lex_measure.candidate_texts(of_texts, terms, is_lacked, threshold) WHERE true = ANY (is_lacked)) AS candidates
        GROUP BY number
    ), found AS MATERIALIZED (
        SELECT * FROM lex_measure.close_terms(
            request, ARRAY(SELECT CASE WHEN is_text IS NOT TRUE THEN term END FROM unnest(terms, is_lacked) AS given (term, is_text)), threshold)
        UNION ALL
        SELECT close.* FROM blocks, LATERAL (
            SELECT first::integer, second::integer, score FROM unnest(a, b) WITH ORDINALITY AS pair (first, second, n)
            FULL JOIN lex_measure.aligned(of_texts, terms, a, b) USING (n) OFFSET 0) AS close
        -- An unknown word alone has no meaning to compare, but may be another's copy.
        WHERE score >= threshold AND (score = 1 OR lex.normalize(terms[first] || terms[second]) LIKE '% %'))
    SELECT x.term, y.term, score FROM found JOIN numbered AS x ON x.i = a JOIN numbered AS y ON y.i = b
    ORDER BY lex_measure.sort_key(score, request.is_distance), x.i, y.i;
END $$;
COMMENT ON FUNCTION lex.similar_pairs IS
    'The pairs of terms that reach a threshold, closest first. A word or phrase that the model lacks is scored as by lex.text_similarity.';
