-- What every engine that scores synsets shares.

-- The explanation for a word with no senses, or else NULL.
CREATE OR REPLACE FUNCTION lex_measure.missing_word(request lex_measure.request, a text, b text)
RETURNS lex_measure.explanation
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN lex_measure.ids_a(request, a) = '{}' THEN lex_measure.unknown_word(request, request.lexicon_a, a, request.pos_a)
        WHEN lex_measure.ids_b(request, b) = '{}' THEN lex_measure.unknown_word(request, request.lexicon_b, b, request.pos_b)
    END
$$;

-- `ids_a` in the order of `lex.lookup`.
CREATE OR REPLACE FUNCTION lex_measure.listed_ids(request lex_measure.request, term text) RETURNS integer[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    IF lex_wordnet.find_synset(request.lexicon_a, term) IS NOT NULL THEN
        RETURN lex_measure.ids_a(request, term);
    END IF;
    RETURN ARRAY(
        SELECT (SELECT synset_id FROM lex_wordnet.sense WHERE model_id = request.lexicon_a AND id = sense_id)
        FROM unnest(lex_wordnet.listed_sense_ids(request.lexicon_a, lex.normalize(term), request.pos_a, request.exact))
            AS sense_id);
END $$;

-- The synset ids of both sides of each pair, in order. Each distinct term is looked up once.
CREATE OR REPLACE FUNCTION lex_measure.resolved_pairs(request lex_measure.request, a text[], b text[])
RETURNS TABLE (ids_a integer[], ids_b integer[])
LANGUAGE sql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
    WITH terms_a AS MATERIALIZED (
        SELECT x, {{ ids_of("a", "x") }} AS ids_a FROM (SELECT DISTINCT unnest(a)) AS term (x)
    ), terms_b AS MATERIALIZED (
        SELECT y, {{ ids_of("b", "y") }} AS ids_b FROM (SELECT DISTINCT unnest(b)) AS term (y)
    )
    SELECT ids_a, ids_b
    FROM unnest(a, b) WITH ORDINALITY AS pair (x, y, i) LEFT JOIN terms_a USING (x) LEFT JOIN terms_b USING (y)
    ORDER BY i
$$;

-- How a term led to one of its synsets: synset, spelled, inflected or loose.
CREATE OR REPLACE FUNCTION lex_measure.match_of(wordnet integer, lexicon integer, term text, of_pos text, synset_name text)
RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    typed pg_catalog.text := lex.normalize(term);
    synset integer := id FROM lex_wordnet.synset WHERE model_id = wordnet AND name = synset_name LIMIT 1;
BEGIN
    RETURN CASE
        WHEN synset IS NULL THEN NULL
        WHEN lex_wordnet.find_synset(lexicon, term) IS NOT NULL THEN 'synset'
        WHEN synset = ANY (lex_wordnet.synset_ids(lexicon, term, of_pos, true)) THEN 'spelled'
        WHEN EXISTS (SELECT FROM lex_wordnet.base_forms(lexicon, typed, of_pos, false)) THEN 'inflected'
        ELSE 'loose' END;
END $$;

-- A query is a name if its first sense is an individual, or any is and it has a capital.
CREATE OR REPLACE FUNCTION lex_measure.is_name(request lex_measure.request, query text) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT EXISTS (
        SELECT FROM unnest(lex_measure.listed_ids(request, query)) WITH ORDINALITY AS sense (id, place)
        WHERE (place = 1 OR left(lex.normalize(query), 1) <> left(btrim(query), 1)) AND {{ is_individual("sense.id") }})
$$;

-- Turns scored synsets into the answers to a query: other synsets for a synset, and for a word
-- the other words, each with its best sense. Ties go to the synonyms of the query's commonest
-- senses, and then to the neighbour's commoner sense.
CREATE OR REPLACE FUNCTION lex_measure.neighbors(
    request lex_measure.request, query text, synset_ids integer[], scores float8[]
) RETURNS TABLE (neighbor text, neighbor_pos text, score float8, tie_break float8[])
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_custom_plan {{ pinned }} AS $$
DECLARE
    spelled integer := lex_wordnet.find_synset(request.lexicon_a, query);
    typed text := lex.normalize(query);
    own_words text[] := '{}';
    own_synsets integer[];
BEGIN
    IF NOT request.names THEN
        SELECT array_agg(id), array_agg(value) INTO synset_ids, scores
        FROM unnest(synset_ids, scores) AS scored (id, value) WHERE NOT {{ is_individual("scored.id") }};
    END IF;
    IF spelled IS NOT NULL THEN
        RETURN QUERY
        SELECT name, pos, scored.score, ARRAY[-coalesce((
            SELECT sum(tag_count) FROM lex_wordnet.sense WHERE model_id = request.wordnet_id AND synset_id = synset.id), 0)::float8]
        FROM unnest(synset_ids, scores) AS scored (id, score) JOIN lex_wordnet.synset USING (id)
        WHERE model_id = request.wordnet_id AND id <> spelled AND pos = coalesce(request.pos_b, pos);
        RETURN;
    END IF;
    IF request.lexicon_a = request.lexicon_b THEN
        own_words := typed || ARRAY(
            SELECT word FROM lex_wordnet.base_forms(request.lexicon_a, typed, request.pos_a) WHERE NOT request.exact);
    END IF;
    own_synsets := ARRAY(
        SELECT synset_id FROM lex_wordnet.sense
        WHERE model_id = request.lexicon_a
            AND id = ANY (ARRAY(SELECT unnest(lex_wordnet.sense_ids(request.lexicon_a, typed, request.pos_a, request.exact))))
        ORDER BY tag_count DESC, id);
    RETURN QUERY
    SELECT DISTINCT ON (word) word, pos, scored.score, tie
    FROM unnest(synset_ids, scores) AS scored (synset_id, score) JOIN lex_wordnet.sense USING (synset_id),
        LATERAL (SELECT ARRAY[coalesce(array_position(own_synsets, synset_id)::float8, 'Infinity'), -tag_count, sense_number])
            AS broken (tie)
    WHERE model_id = request.lexicon_b AND word <> ALL (own_words) AND pos = coalesce(request.pos_b, pos)
        AND scored.score IS NOT NULL
    ORDER BY word, lex_measure.sort_key(scored.score, request.is_distance), tie, pos;
END $$;
