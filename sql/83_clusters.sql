-- Groups words by average linkage. Python sends its own scores here, so ties fall alike everywhere.

-- Each word in the order of the tree's leaves, with the distance at which it joins the one before.
-- `distances` is a square of n by n, row after row. The merges follow a chain of nearest neighbours.
CREATE OR REPLACE FUNCTION lex_measure.average_linkage(distances float8[], n integer)
RETURNS TABLE (leaf integer, height float8)
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    -- A cluster goes by its first leaf.
    open integer[] := ARRAY(SELECT generate_series(1, n));
    last_leaves integer[] := open;
    next_leaves integer[] := array_fill(NULL::integer, ARRAY[n]);
    sizes integer[] := array_fill(1, ARRAY[n]);
    heights float8[] := array_fill(NULL::float8, ARRAY[n]);
    chain integer[] := '{}';
    top integer;
    previous integer;
    nearest integer;
    other integer;
    least_distance float8;
    mean float8;
BEGIN
    WHILE cardinality(open) > 1 LOOP
        chain := CASE WHEN chain = '{}' THEN open[:1] ELSE chain END;
        top := chain[cardinality(chain)];
        previous := chain[cardinality(chain) - 1];
        nearest := previous;
        least_distance := coalesce(distances[(top - 1) * n + previous], 'Infinity');
        FOREACH other IN ARRAY open LOOP
            IF distances[(top - 1) * n + other] < least_distance AND other <> top THEN
                nearest := other;
                least_distance := distances[(top - 1) * n + other];
            END IF;
        END LOOP;
        IF nearest IS DISTINCT FROM previous THEN
            chain := chain || nearest;
            CONTINUE;
        END IF;
        chain := chain[:cardinality(chain) - 2];
        nearest := greatest(top, previous);
        top := least(top, previous);
        open := array_remove(open, nearest);
        FOREACH other IN ARRAY open LOOP
            mean := (sizes[top] * distances[(top - 1) * n + other] + sizes[nearest] * distances[(nearest - 1) * n + other])
                / (sizes[top] + sizes[nearest]);
            distances[(top - 1) * n + other] := mean;
            distances[(other - 1) * n + top] := mean;
        END LOOP;
        sizes[top] := sizes[top] + sizes[nearest];
        heights[nearest] := least_distance;
        next_leaves[last_leaves[top]] := nearest;
        last_leaves[top] := last_leaves[nearest];
    END LOOP;
    leaf := open[1];
    WHILE leaf IS NOT NULL LOOP
        height := heights[leaf];
        RETURN NEXT;
        leaf := next_leaves[leaf];
    END LOOP;
END $$;

-- How much nearer each word is to its own cluster than to the next, on average (Rousseeuw 1987).
CREATE OR REPLACE FUNCTION lex_measure.silhouette(distances float8[], labels integer[]) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT avg(coalesce((outside - inside) / nullif(greatest(inside, outside), 0), 0)) FROM (
        SELECT min(mean) FILTER (WHERE label = labels[i]) AS inside, min(mean) FILTER (WHERE label <> labels[i]) AS outside
        FROM (
            SELECT i, labels[j] AS label, avg(distance) AS mean
            FROM unnest(distances) WITH ORDINALITY AS cell (distance, place),
                LATERAL (SELECT (place - 1) / cardinality(labels) + 1, (place - 1) % cardinality(labels) + 1) AS pair (i, j)
            WHERE i <> j GROUP BY 1, 2) AS means
        GROUP BY i) AS words
$$;

-- `scores` is a square, row after row. A pair with no score is as far apart as any.
CREATE OR REPLACE FUNCTION lex_measure.clustered(words text[], scores float8[], is_distance boolean, clusters integer)
RETURNS TABLE (word text, cluster integer, score float8)
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE {{ pinned }} SET jit = off AS $$
DECLARE
    size integer := cardinality(words);
    sign integer := CASE WHEN is_distance THEN 1 ELSE -1 END;
    known integer[];
    closest float8;
    farthest float8;
    distances float8[];
    leaves integer[];
    heights float8[];
BEGIN
    IF clusters < 1 THEN
        {{ fail("InvalidOption", "There must be at least 1 cluster, and not %s.", "clusters") }};
    END IF;
    SELECT array_agg(DISTINCT (place - 1) / size + 1) FILTER (WHERE value <> 'NaN' AND (size = 1 OR (place - 1) % (size + 1) <> 0)),
           coalesce(min(sign * value) FILTER (WHERE abs(value) < 'Infinity'), 0), coalesce(max(sign * value) FILTER (WHERE abs(value) < 'Infinity'), 0)
    INTO known, closest, farthest FROM unnest(scores) WITH ORDINALITY AS cell (value, place);
    -- Rounding lets the two engines' scores tie in the same places.
    distances := ARRAY(
        WITH cells AS MATERIALIZED (
            SELECT (place - 1) / size + 1 AS i, (place - 1) % size + 1 AS j,
                   greatest(coalesce(sign * nullif(value, 'NaN'), farthest), closest) - closest AS distance
            FROM unnest(scores) WITH ORDINALITY AS cell (value, place))
        SELECT round(avg(distance) * 1e6) / 1e6
        FROM (TABLE cells UNION ALL SELECT j, i, distance FROM cells) AS both_ways
        WHERE i IN (SELECT unnest(known)) AND j IN (SELECT unnest(known)) GROUP BY i, j ORDER BY i, j);
    SELECT array_agg(leaf), array_agg(height) INTO leaves, heights
    FROM lex_measure.average_linkage(distances, coalesce(cardinality(known), 0));
    RETURN QUERY
    WITH gaps AS MATERIALIZED (
        SELECT leaf, height, place, row_number() OVER (ORDER BY height DESC, place) AS rank
        FROM unnest(leaves, heights) WITH ORDINALITY AS tree (leaf, height, place)
    ), cuts AS MATERIALIZED (
        SELECT parts, leaf, height, place, (count(*) FILTER (WHERE rank <= parts) OVER (PARTITION BY parts ORDER BY place))::integer AS label
        FROM gaps, generate_series(coalesce(clusters, 2), coalesce(clusters, greatest(2, least(cardinality(known) / 2, ceil(sqrt(cardinality(known)))::integer + 2, {{ clustering.MOST_CHOSEN }})))) AS parts
    ), best AS (
        SELECT parts FROM cuts GROUP BY parts
        ORDER BY CASE WHEN clusters IS NULL THEN lex_measure.silhouette(distances, array_agg(label ORDER BY leaf)) END DESC, parts LIMIT 1)
    SELECT words[known[leaf]], label, sign * (height + closest) + 0 FROM cuts JOIN best USING (parts) ORDER BY place;
    RETURN QUERY
    SELECT words[i], NULL::integer, NULL::float8 FROM generate_series(1, size) AS i WHERE i <> ALL (coalesce(known, '{}'));
END $$;

-- A word's own row in a space. Its neighbours are compared as spelled, and in its part of speech.
CREATE OR REPLACE FUNCTION lex_measure.row_to_cluster(of_model integer, word text, pos text) RETURNS SETOF lex_space.word
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT own.* FROM lex_catalog.visible AS space, lex_measure.commonest_row(space, word, pos, false) AS own
    WHERE space.id = lex_measure.space_id(of_model) AND kind IN ('space', 'vectors') AND key_style IS NULL AND own.id IS NOT NULL
$$;

-- Each word once. One word alone stands for itself and its k neighbours.
CREATE OR REPLACE FUNCTION lex.cluster(
    words text[], measure text DEFAULT NULL, model text DEFAULT NULL, pos text DEFAULT NULL, lang text DEFAULT NULL,
    k integer DEFAULT 25, clusters integer DEFAULT NULL
) RETURNS TABLE (word text, cluster integer, score double precision)
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ as_owner }} AS $$
DECLARE
    request lex_measure.request := lex_measure.resolve(measure, model, pos, lang, NULL, NULL, false);
    size integer;
    own lex_space.word;
BEGIN
    words := ARRAY(SELECT given FROM unnest(words) WITH ORDINALITY AS listed (given, place)
                   WHERE btrim(given) <> '' GROUP BY given ORDER BY min(place));
    IF cardinality(words) = 1 THEN
        SELECT * INTO own FROM lex_measure.row_to_cluster(request.model_id, words[1], pos);
        words[1] := coalesce(own.word, words[1]);
        pos := coalesce(own.pos, pos);
        words := words || ARRAY(SELECT near.word FROM lex.nearest(words[1], measure, model, pos, lang, k) AS near GROUP BY 1 ORDER BY min(rank));
    END IF;
    size := cardinality(words);
    IF size > {{ clustering.MOST_WORDS }} THEN
        {{ fail("LimitExceeded", "Up to %s words can be clustered, and these are %s.", clustering.MOST_WORDS, "size") }};
    END IF;
    RETURN QUERY SELECT * FROM lex_measure.clustered(words, ARRAY(
        SELECT scored.score FROM lex.similarities(
            ARRAY(SELECT words[place / size + 1] FROM generate_series(0, size * size - 1) AS place),
            ARRAY(SELECT words[place % size + 1] FROM generate_series(0, size * size - 1) AS place),
            measure, model, pos, lang, exact => own.id IS NOT NULL) AS scored), request.is_distance, clusters);
END $$;
COMMENT ON FUNCTION lex.cluster IS
    'Words, or one word and its k neighbours, in the order of a tree by average linkage. score is where each joins those above.';
