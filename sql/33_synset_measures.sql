-- What every engine that scores synsets shares.

-- The explanation for a word with no senses, or else NULL.
CREATE OR REPLACE FUNCTION lex_measure.missing_word(request lex_measure.request, a text, b text)
RETURNS lex_measure.explanation
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN lex_measure.ids_a(request, a) = '{}' THEN lex_measure.unknown_word(request, a, request.pos_a)
        WHEN lex_measure.ids_b(request, b) = '{}' THEN lex_measure.unknown_word(request, b, request.pos_b)
    END
$$;

-- The synset ids of both sides of each pair, in order. Each distinct term is looked up once.
CREATE OR REPLACE FUNCTION lex_measure.resolved_pairs(request lex_measure.request, a text[], b text[])
RETURNS TABLE (ids_a integer[], ids_b integer[])
LANGUAGE sql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
    WITH terms_a AS MATERIALIZED (
        SELECT x, lex_measure.ids_a(request, x) FROM (SELECT DISTINCT unnest(a)) AS term (x)
    ), terms_b AS MATERIALIZED (
        SELECT y, lex_measure.ids_b(request, y) FROM (SELECT DISTINCT unnest(b)) AS term (y)
    )
    SELECT ids_a, ids_b
    FROM unnest(a, b) WITH ORDINALITY AS pair (x, y, i) LEFT JOIN terms_a USING (x) LEFT JOIN terms_b USING (y)
    ORDER BY i
$$;

-- Turns scored synsets into the answers to a query: other synsets for a synset, and for a word
-- the other words, each with its best sense.
CREATE OR REPLACE FUNCTION lex_measure.neighbors(
    request lex_measure.request, query text, synset_ids integer[], scores float8[]
) RETURNS TABLE (neighbor text, neighbor_pos text, score float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_custom_plan {{ pinned }} AS $$
DECLARE
    spelled integer := lex_wordnet.find_synset(request.lexicon_a, query);
    own_words text[] := '{}';
BEGIN
    IF spelled IS NOT NULL THEN
        RETURN QUERY
        SELECT name, pos, scored.score
        FROM unnest(synset_ids, scores) AS scored (id, score) JOIN lex_wordnet.synset USING (id)
        WHERE model_id = request.wordnet_id AND id <> spelled AND pos = coalesce(request.pos_b, pos);
        RETURN;
    END IF;
    IF request.lexicon_a = request.lexicon_b THEN
        own_words := lex.normalize(query) || ARRAY(
            SELECT word FROM lex_wordnet.base_forms(request.lexicon_a, lex.normalize(query), request.pos_a)
            WHERE NOT request.exact);
    END IF;
    RETURN QUERY
    SELECT DISTINCT ON (word) word, pos, scored.score
    FROM unnest(synset_ids, scores) AS scored (synset_id, score) JOIN lex_wordnet.sense USING (synset_id)
    WHERE model_id = request.lexicon_b AND word <> ALL (own_words) AND pos = coalesce(request.pos_b, pos)
        AND scored.score IS NOT NULL
    ORDER BY word, lex_measure.sort_key(scored.score, request.is_distance), pos;
END $$;
