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

-- A word's row in each part of speech: as spelled, else its most frequent variant, else its lemma.
-- The best match comes first.
CREATE OR REPLACE FUNCTION lex_measure.space_words(space integer, term text, of_pos text, exact boolean)
RETURNS integer[]
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    key pg_catalog.text := lex.normalize(term);
    match pg_catalog.record;
    ids integer[] := '{}';
    classes pg_catalog.text[] := '{}';
BEGIN
    -- A corpus's curly apostrophes are counted as straight ones.
    IF strpos(key, '’') > 0 THEN
        key := coalesce((SELECT normalized FROM lex_space.word WHERE model_id = space AND normalized = key LIMIT 1),
                        replace(key, '’', ''''));
    END IF;
    FOR match IN
        SELECT id, pos FROM lex_space.word WHERE model_id = space AND normalized = key
        ORDER BY word <> term, id
    LOOP
        IF match.pos IS NULL AND of_pos IS NULL THEN
            RETURN ARRAY[match.id];
        ELSIF match.pos = coalesce(of_pos, match.pos) AND match.pos <> ALL (classes) THEN
            ids := ids || match.id;
            classes := classes || match.pos;
        END IF;
    END LOOP;
    IF exact THEN
        RETURN ids;
    END IF;
    RETURN ids || ARRAY(
        SELECT word_id
        FROM lex_space.form, LATERAL (
            SELECT coalesce(pos, '') AS pos FROM lex_space.word
            WHERE model_id = space AND id = word_id OFFSET 0) AS lemma
        WHERE model_id = space AND form = key AND pos = coalesce(of_pos, pos) AND pos <> ALL (classes)
        ORDER BY word_id);
END $$;

-- The rows of a wordnet's normalised lemma, whose part of speech the space may lack.
CREATE OR REPLACE FUNCTION lex_measure.space_variants(space integer, lemma text, of_pos text)
RETURNS TABLE (id integer, pos text)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT id, pos FROM lex_space.word
    WHERE model_id = space AND normalized = lemma AND coalesce(pos, of_pos) = of_pos
    ORDER BY id LIMIT 1
$$;

-- What a space lacks may be an inflected form, or a synset, which stands for its lemmas.
CREATE OR REPLACE FUNCTION lex_measure.space_rows(
    space integer, wordnet integer, term text, of_pos text, exact boolean,
    OUT ids integer[], OUT synset_id integer
)
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    ids := lex_measure.space_words(space, term, of_pos, exact);
    IF ids <> '{}' OR wordnet IS NULL OR term IS NULL THEN
        RETURN;
    END IF;
    synset_id := lex_wordnet.find_synset(wordnet, term);
    IF synset_id IS NOT NULL THEN
        ids := ARRAY(
            SELECT DISTINCT variant.id
            FROM lex_wordnet.synset, unnest(lemmas) AS lemma,
                lex_measure.space_variants(space, lex.normalize(lemma), synset.pos) AS variant
            WHERE model_id = wordnet AND synset.id = synset_id
                AND synset.pos = coalesce(of_pos, synset.pos)
            ORDER BY 1);
    ELSIF NOT exact THEN
        ids := ARRAY(
            SELECT min(variant.id)
            FROM lex_wordnet.base_forms(wordnet, lex.normalize(term), of_pos) AS base,
                lex_measure.space_variants(space, base.word, base.pos) AS variant
            GROUP BY variant.pos ORDER BY 1);
    END IF;
END $$;

CREATE OR REPLACE FUNCTION lex.word_features(
    word text, model text DEFAULT NULL, pos text DEFAULT NULL, exact boolean DEFAULT false
) RETURNS TABLE (
    word text, pos text, relation text, feature text, count double precision, weight double precision
)
LANGUAGE sql STABLE PARALLEL SAFE {{ as_owner }} SET jit = off AS $$
    SELECT own.word, own.pos, other.relation, other.feature, cell.count, cell.weight
    FROM lex_measure.resolve('cosine', model, pos, NULL, NULL, NULL, exact) AS request,
        lex_measure.space_id(request.model_id) AS space,
        unnest((lex_measure.space_rows(space, request.wordnet_id, word, request.pos_a, request.exact)).ids)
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

CREATE OR REPLACE FUNCTION lex.association(
    word text, feature text, model text DEFAULT NULL, pos text DEFAULT NULL
) RETURNS double precision
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ as_owner }} AS $$
DECLARE
    request lex_measure.request := lex_measure.resolve('cosine', model, pos, NULL, NULL, NULL, false);
    space integer := lex_measure.space_id(request.model_id);
    rows integer[] := (lex_measure.space_rows(space, request.wordnet_id, word, request.pos_a, false)).ids;
    column_id integer := (
        SELECT id FROM lex_space.feature AS known
        WHERE model_id = space AND known.feature IN (association.feature, lex.normalize(association.feature))
        ORDER BY known.feature <> association.feature LIMIT 1);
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
            ranked AS (part ORDER BY lex_measure.prominence(by, count, weight) DESC, count DESC,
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
