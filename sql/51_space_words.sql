-- From a query's words to rows of a space. lexstore/spaces/matching.py does the same.

-- The model that holds the rows: a thesaurus's space, or else the model itself.
CREATE OR REPLACE FUNCTION lex_measure.space_id(of_model integer) RETURNS integer
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN coalesce(
        (SELECT parent_id FROM lex_catalog.lineage JOIN lex_catalog.model ON id = model_id
         WHERE id = of_model AND kind = 'thesaurus'),
        of_model);
END $$;

-- The rows that are spelled as a normalised word, or as one of its keys, or loosely so.
CREATE OR REPLACE FUNCTION lex_measure.rows_spelled(space integer, typed text, keys text[], loosely boolean)
RETURNS SETOF lex_space.word
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 2 SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    key pg_catalog.text;
BEGIN
    FOREACH key IN ARRAY '%s'::text || array_remove(keys, '%s') LOOP
        key := replace(key, '%s', typed);
        IF loosely THEN
            key := lex.loosen(key);
            RETURN QUERY SELECT * FROM {{ loosely_in("lex_space.word", "space", "normalized", "key") }};
        ELSE
            RETURN QUERY SELECT * FROM lex_space.word WHERE model_id = space AND normalized = key;
        END IF;
    END LOOP;
END $$;

-- A word's row in each part of speech, the best first: as spelled, or else its most frequent variant.
-- In a space of lemmas, a form's own row is often a tagger's slip, and yields to a commoner lemma.
CREATE OR REPLACE FUNCTION lex_measure.space_words(
    space integer, term text, of_pos text, keys text[], exact boolean, loosely boolean
) RETURNS integer[]
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    typed pg_catalog.text := lex.normalize(term);
    loose pg_catalog.text;
    match pg_catalog.record;
    ids integer[] := '{}';
    classes pg_catalog.text[] := '{}';
    lemma_ids integer[] := '{}';
    morphology integer;
    bonus integer;
BEGIN
    -- A corpus's curly apostrophes are counted as straight ones.
    IF strpos(typed, '’') > 0 THEN
        typed := CASE WHEN EXISTS (SELECT FROM lex_measure.rows_spelled(space, typed, keys, false))
            THEN typed ELSE replace(typed, '’', '''') END;
    END IF;
    -- The usual word is spared a call.
{% for rows in ("lex_space.word WHERE model_id = space AND normalized = typed", "lex_measure.rows_spelled(space, typed, keys, loosely)") %}
    {{ "IF keys IS NULL AND NOT loosely THEN" if loop.first else "ELSE" }}
        FOR match IN SELECT id, coalesce(pos, '') AS pos FROM {{ rows }} ORDER BY word <> term, id LOOP
            IF match.pos = coalesce(of_pos, match.pos) AND match.pos <> ALL (classes) THEN
                ids := ids || match.id;
                classes := classes || match.pos;
            END IF;
        END LOOP;
{% endfor %}
    END IF;
    IF loosely THEN
        loose := lex.loosen(typed);
        lemma_ids := ARRAY(SELECT word_id FROM {{ loosely_in("lex_space.form", "space", "form", "loose") }});
    ELSIF NOT exact THEN
        lemma_ids := ARRAY(SELECT word_id FROM lex_space.form WHERE model_id = space AND form = typed);
    END IF;
    IF lemma_ids = '{}' THEN
        RETURN ids;
    END IF;
    IF ids <> '{}' THEN
        morphology := lex_measure.morphology(space);
        bonus := CASE WHEN morphology IS NULL OR EXISTS (SELECT FROM lex_wordnet.word WHERE model_id = morphology AND word = typed)
            THEN {{ matching.OWN_ROW_BONUS }} ELSE 1 END;
    END IF;
    RETURN ARRAY(
        SELECT row_id FROM (
            SELECT DISTINCT ON (pos) row_id, weight
            FROM unnest(ids || lemma_ids) AS row_id, LATERAL (
                SELECT pos, frequency * CASE WHEN id = ANY (ids) THEN bonus ELSE 1 END AS weight
                FROM lex_space.word WHERE model_id = space AND id = row_id OFFSET 0) AS weighed
            WHERE of_pos IS NULL OR pos = of_pos
            ORDER BY pos, weight DESC, row_id) AS best
        ORDER BY weight DESC, row_id);
END $$;

-- The first row in each part of speech of a normalised lemma, whose own the space may lack.
CREATE OR REPLACE FUNCTION lex_measure.space_variants(space integer, lemma text, of_pos text, keys text[], loosely boolean)
RETURNS TABLE (id integer, pos text)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT min(id), pos FROM lex_measure.rows_spelled(space, lemma, keys, loosely)
    WHERE coalesce(pos = of_pos, true) GROUP BY pos
$$;

-- The wordnet whose morphology serves a space: its own, or for English the default.
CREATE OR REPLACE FUNCTION lex_measure.morphology(space integer) RETURNS integer
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT coalesce(wordnet_id, (
            SELECT wordnet.id FROM lex_catalog.visible AS wordnet
            WHERE wordnet.kind = 'wordnet' AND wordnet.is_default AND 'en' = ANY (wordnet.language_codes)
                AND 'en' = ANY (coalesce(model.language_codes, '{en}'))))
        FROM lex_catalog.model WHERE id = space);

-- A term's rows: as spelled, as a synset, which stands for its lemmas, as an inflected form, or loosely.
CREATE OR REPLACE FUNCTION lex_measure.space_rows(
    space integer, wordnet integer, term text, of_pos text, keys text[], exact boolean,
    OUT ids integer[], OUT synset_id integer, OUT is_loose boolean
)
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    morphology integer;
BEGIN
    is_loose := false;
    ids := lex_measure.space_words(space, term, of_pos, keys, exact, false);
    IF ids <> '{}' OR term IS NULL THEN
        RETURN;
    END IF;
    synset_id := CASE WHEN wordnet IS NOT NULL THEN lex_wordnet.find_synset(wordnet, term) END;
    IF synset_id IS NOT NULL THEN
        ids := ARRAY(
            SELECT DISTINCT variant.id
            FROM lex_wordnet.synset, unnest(lemmas) AS lemma,
                lex_measure.space_variants(space, lex.normalize(lemma), synset.pos, keys, false) AS variant
            WHERE model_id = wordnet AND synset.id = synset_id
                AND synset.pos = coalesce(of_pos, synset.pos)
            ORDER BY 1);
    END IF;
    IF synset_id IS NOT NULL OR exact THEN
        RETURN;
    END IF;
    morphology := coalesce(wordnet, lex_measure.morphology(space));
    FOREACH is_loose IN ARRAY ARRAY[false, true] LOOP
        IF is_loose THEN
            ids := lex_measure.space_words(space, term, of_pos, keys, false, true);
            EXIT WHEN ids <> '{}';
        END IF;
        ids := ARRAY(
            SELECT min(variant.id) FROM (
                SELECT unnest(lex_catalog.inflected(space, lex.normalize(term), is_loose)), of_pos
                UNION ALL
                SELECT * FROM lex_wordnet.base_forms(morphology, lex.normalize(term), of_pos, is_loose)
                WHERE morphology IS NOT NULL
            ) AS base (word, pos), lex_measure.space_variants(space, base.word, base.pos, keys, is_loose) AS variant
            GROUP BY variant.pos ORDER BY 1);
        EXIT WHEN ids <> '{}';
    END LOOP;
END $$;

-- These ask for jaccard's model, since cosine's may be vectors, which have no features.
CREATE OR REPLACE FUNCTION lex.word_features(
    word text, model text DEFAULT NULL, pos text DEFAULT NULL, exact boolean DEFAULT false
) RETURNS TABLE (
    word text, pos text, relation text, feature text, count double precision, weight double precision
)
LANGUAGE sql STABLE PARALLEL SAFE {{ as_owner }} SET jit = off AS $$
    SELECT own.word, own.pos, other.relation, other.feature, cell.count, cell.weight
    FROM lex_measure.resolve('jaccard', model, pos, NULL, NULL, NULL, exact) AS request,
        lex_measure.space_id(request.model_id) AS space,
        unnest(({{ space_rows("a", "word") }}).ids)
            AS row_id,
        LATERAL (SELECT * FROM lex_space.word WHERE model_id = space AND id = row_id OFFSET 0) AS own,
        LATERAL (
            SELECT unnest(ids) AS id, unnest(weights) AS weight,
                   unnest(small_counts::float8[] || other_counts) AS count
            FROM lex_space.word_vector WHERE model_id = space AND id = row_id) AS cell,
        LATERAL (SELECT * FROM lex_space.feature WHERE model_id = space AND id = cell.id OFFSET 0) AS other
$$;
COMMENT ON FUNCTION lex.word_features IS
    'A word''s rows of lex.features, with the word matched as lex.similarity matches it.';

-- As spelled, or else in lower case.
CREATE OR REPLACE FUNCTION lex_measure.feature_id(space integer, typed text) RETURNS integer
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    relation_part pg_catalog.text := coalesce(substring(typed FROM '^[^:]*:'), '');
BEGIN
    RETURN (SELECT id FROM lex_space.feature
            WHERE model_id = space AND feature = ANY (ARRAY[
                typed, lex.normalize(typed), lower(relation_part) || lex.normalize(substr(typed, length(relation_part) + 1))])
            ORDER BY feature <> typed, id LIMIT 1);
END $$;

CREATE OR REPLACE FUNCTION lex.association(
    word text, feature text, model text DEFAULT NULL, pos text DEFAULT NULL
) RETURNS double precision
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ as_owner }} AS $$
DECLARE
    request lex_measure.request := lex_measure.resolve('jaccard', model, pos, NULL, NULL, NULL, false);
    space integer := lex_measure.space_id(request.model_id);
    rows integer[] := ({{ space_rows("a", "word") }}).ids;
    column_id integer := lex_measure.feature_id(space, feature);
BEGIN
    RETURN CASE WHEN rows <> '{}' AND column_id IS NOT NULL THEN coalesce(
        (SELECT max(weights[array_position(ids, column_id)])
         FROM lex_space.word_vector WHERE model_id = space AND id = ANY (rows)), 0) END;
END $$;
COMMENT ON FUNCTION lex.association IS
    'The weight of a feature for a word: 0 if they never occur together, NULL if either is unknown.';

CREATE OR REPLACE FUNCTION lex.features(
    word text, model text DEFAULT NULL, pos text DEFAULT NULL, k integer DEFAULT 10,
    by text DEFAULT 'salience', reverse boolean DEFAULT false, exact boolean DEFAULT false
) RETURNS TABLE (
    word text, pos text, relation text, feature text, count double precision, weight double precision
)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT word, pos, relation, feature, count, weight FROM (
        SELECT *, row_number() OVER ranked AS rank, sum(count) OVER part AS relation_count,
               sum(count) OVER (PARTITION BY cell.pos) AS pos_count
        FROM (
            SELECT * FROM lex.word_features($1, $2, $3, exact) WHERE reverse IS NOT TRUE
            UNION ALL
            SELECT word, pos, relation, feature, count, weight FROM lex.feature_words AS having_it
            WHERE reverse AND feature = $1
                AND having_it.model = (SELECT name FROM lex_catalog.model_of_kind($2, 'space'))
                AND ($3 IS NULL OR having_it.pos = lex_measure.checked_pos($3))
        ) AS cell
        WINDOW part AS (PARTITION BY cell.pos, relation),
            ranked AS (part ORDER BY
                       -- The word itself and the function words around it tell nothing.
                       by = 'salience' AND (feature = cell.word OR CASE WHEN reverse THEN cell.word ELSE feature END
                           = ANY ({{ text_array(stop_words | sort) }})),
                       lex_measure.prominence(by, count, weight) DESC, count DESC,
                       feature COLLATE "C", cell.word COLLATE "C")
    ) AS cell
    WHERE k = 0 OR rank <= k
    ORDER BY pos_count DESC, cell.pos, relation_count DESC, relation COLLATE "C", rank
$$;
COMMENT ON FUNCTION lex.features IS
    'A word''s first k features in each relation, or with reverse a feature''s words. by is salience, weight or count.';

-- A weight alone favours what was seen once by chance, so salience also asks for a count.
CREATE OR REPLACE FUNCTION lex_measure.prominence(ordering text, count float8, weight float8) RETURNS float8
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    IF ordering IS NULL OR ordering NOT IN ('salience', 'weight', 'count') THEN
        {{ fail("InvalidOption", 'Unknown order "%s". Choose from: salience, weight, count.', "ordering") }};
    END IF;
    RETURN CASE ordering WHEN 'weight' THEN weight WHEN 'count' THEN count ELSE weight * ln(1 + count) END;
END $$;
