-- Words for a full-text search: a word's forms, and the words for its kinds.

-- An English word's regular forms, with the ending that each stands for.
CREATE OR REPLACE FUNCTION lex_measure.regular_forms(lemma text, pos text) RETURNS TABLE (form text, ending text)
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN ending = 's' AND pos = 'n' AND lemma ~ '(^|[^u])man$' THEN left(lemma, -3) || 'men'
        WHEN ending = 's' AND (lemma ~ '([sxz]|[cs]h)$' OR pos = 'v' AND lemma ~ '[^aeiou]o$') THEN lemma || 'es'
        WHEN ending <> 'ing' AND lemma ~ '[^aeiou]y$' THEN left(lemma, -1) || CASE WHEN ending = 's' THEN 'ies' ELSE 'i' || ending END
        WHEN ending = 'ing' AND lemma ~ 'ie$' THEN left(lemma, -2) || 'ying'
        WHEN ending = 'ing' AND lemma ~ '..[^eoy]e$|^.[^eoy]e$' OR ending ~ '^e' AND lemma ~ 'e$' THEN left(lemma, -1) || ending
        WHEN ending <> 's' AND lemma ~ '^[^aeiou]*[aeiou][^aeiouwxy]$' THEN lemma || right(lemma, 1) || ending
        ELSE lemma || ending END, ending
    FROM unnest(CASE pos WHEN 'n' THEN '{s}' WHEN 'v' THEN '{s,ed,ing}' WHEN 'a' THEN '{er,est}' END::text[]) AS ending
$$;

-- A lemma and its forms. An English regular form counts if no irregular one takes its place, or if
-- the glosses use it, as they do "learned". A verb's phrase inflects at its start, and a noun's at its end.
CREATE OR REPLACE FUNCTION lex_measure.inflections(request lex_measure.request, lemma text, of_pos text) RETURNS SETOF text
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    head text := CASE of_pos WHEN 'v' THEN split_part(lemma, ' ', 1) ELSE coalesce(substring(lemma FROM '^([^ ]+) of '), split_part(lemma, ' ', -1)) END;
    at integer := CASE WHEN starts_with(lemma, head || ' ') THEN 1 ELSE length(lemma) - length(head) + 1 END;
    listed text[] := ARRAY(SELECT form FROM lex_wordnet.irregular_form WHERE model_id = request.lexicon_a AND base = head AND pos = of_pos ORDER BY id);
BEGIN
    RETURN NEXT lemma;
    IF lex_measure.language_of(request) IS DISTINCT FROM 'en' THEN
        RETURN QUERY SELECT form::text COLLATE "default" FROM lex_catalog.inflection WHERE model_id = request.lexicon_a AND word = lemma
            UNION SELECT unnest(listed) WHERE head = lemma ORDER BY 1;
        RETURN;
    END IF;
    RETURN QUERY
    SELECT overlay(lemma PLACING form FROM at FOR length(head)) FROM (
        SELECT form FROM lex_measure.regular_forms(head, of_pos)
        WHERE EXISTS (SELECT FROM lex_wordnet.gloss_word WHERE model_id = request.wordnet_id AND word = form)
                AND NOT (ending = 'ed' AND listed <> '{}' AND (head || right(head, 1) || 'ing' = ANY (listed)
                    OR EXISTS (SELECT FROM lex_wordnet.sense WHERE model_id = request.lexicon_a AND word = form AND pos = 'n')))
                AND NOT (of_pos = 'a' AND EXISTS (SELECT FROM lex_wordnet.sense WHERE model_id = request.lexicon_a AND word = form AND pos = 'n' AND tag_count > 3))
                AND (of_pos <> 'v' OR head NOT IN ('be', 'have') OR ending = 'ing')
            OR of_pos <> 'a' AND head <> ALL ({{ text_array(vocabulary.UNCHANGED_NOUNS + ["be", "have"]) }}) AND NOT EXISTS (
                SELECT FROM unnest(listed) AS own
                WHERE of_pos = 'n' OR CASE ending WHEN 'ed' THEN own !~ '(s|ing)$' OR own = head || right(head, 1) || 'ing' ELSE own LIKE '%' || ending END)
        UNION ALL SELECT unnest(listed)) AS found
    WHERE form <> head;
END $$;

CREATE OR REPLACE FUNCTION lex.forms(word text, model text DEFAULT NULL, pos text DEFAULT NULL, lang text DEFAULT NULL)
RETURNS TABLE (form text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 5 {{ as_owner }} AS $$
    WITH readings AS MATERIALIZED (
        SELECT request, reading.*, first_value(lemma) OVER likeliest_first AS likeliest, max(frequency) OVER () AS most, row_number() OVER likeliest_first AS rank
        FROM lex_measure.in_wordnet(model, lang, pos) AS request, lex_wordnet.weighed_forms(request.lexicon_a, lex.normalize(word), request.pos_a) AS reading
        WINDOW likeliest_first AS (ORDER BY frequency DESC, place))
    SELECT form FROM readings, lex_measure.inflections(request, lemma, kind) WITH ORDINALITY AS own (form, number)
    WHERE lemma = likeliest AND frequency * 200 > most GROUP BY form ORDER BY min(rank * 1000 + number)
$$;
COMMENT ON FUNCTION lex.forms IS 'A word''s likeliest lemma, and then its inflected forms.';

CREATE OR REPLACE FUNCTION lex_measure.search_configuration(request lex_measure.request) RETURNS regconfig
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT ('pg_catalog.' || coalesce({{ dict(snowball_names, en="english") | tojson | literal }}::jsonb ->> lex_measure.language_of(request), 'simple'))::regconfig
$$;

{% set prior = "(tag_count + CASE sense_number WHEN 1 THEN 0.75 ELSE 0.5 END)" %}
-- How much of what a search for this word would find has one of these senses. It finds every word with the
-- same stem, as "privateer" does "private", and forms of other words, as "rose". A derived word counts for neither side.
CREATE OR REPLACE FUNCTION lex_measure.share_in_senses(request lex_measure.request, lemma text, synsets integer[], configuration regconfig)
RETURNS float8
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan {{ pinned }} AS $$
DECLARE
    stems text[] := tsvector_to_array(to_tsvector(configuration, lemma));
    start text := rtrim(stems[1], 'i');
    found_words text[] := ARRAY[lemma];
BEGIN
    IF stems = '{}' THEN
        RETURN 0;
    ELSIF cardinality(stems) = 1 THEN
        found_words := found_words || ARRAY(
            SELECT word FROM (SELECT word FROM lex_wordnet.word WHERE model_id = request.lexicon_a AND word >= start AND word < start || chr(1114111)
                                  AND length(word) <= length(start) + 8 AND word !~ '[ -]' OFFSET 0) AS near
            WHERE tsvector_to_array(to_tsvector(configuration, word)) = stems);
    END IF;
    RETURN (
        SELECT sum(weight) FILTER (WHERE is_wanted) / sum(weight) FILTER (WHERE is_wanted OR NOT EXISTS (
            SELECT FROM lex_wordnet.relation WHERE model_id = request.wordnet_id AND source_id = synset_id AND relation = 'derivation'
                AND synsets[width_bucket(target_id, synsets)] = target_id OFFSET 0))
        FROM (SELECT unnest(found_words), 1 UNION SELECT base, {{ vocabulary.SHARE_OF_A_FORM }} FROM lex_wordnet.irregular_form
              WHERE model_id = request.lexicon_a AND form = lemma AND base <> lemma) AS rival (spelling, share),
            LATERAL (SELECT synset_id, share * {{ prior }} AS weight, (synsets[width_bucket(synset_id, synsets)] = synset_id) IS TRUE AS is_wanted
                     FROM lex_wordnet.sense WHERE model_id = request.lexicon_a AND word = spelling OFFSET 0) AS senses);
END $$;

CREATE OR REPLACE FUNCTION lex_measure.expanded(
    typed text, model text, of_pos text, lang text, depth integer, min_share float8, names boolean, configuration regconfig
) RETURNS TABLE (word text, pos text, synset text, distance integer, share float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ as_owner }} SET jit = off SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    request lex_measure.request := lex_measure.in_wordnet(model, lang, of_pos);
    tops integer[] := array_remove(ARRAY[lex_wordnet.find_synset(request.lexicon_a, typed)], NULL);
    own record;
BEGIN
    configuration := coalesce(configuration, lex_measure.search_configuration(request));
    -- What has kinds is a noun, so that reading goes first unless it is a rare one.
    SELECT lemma, kind INTO own FROM lex_wordnet.weighed_forms(request.lexicon_a, lex.normalize(typed), request.pos_a)
    WHERE tops = '{}' ORDER BY frequency * CASE kind WHEN 'n' THEN 4 ELSE 1 END DESC, place LIMIT 1;
    tops := tops || ARRAY(
        SELECT synset_id FROM (SELECT synset_id, tag_count, row_number() OVER (ORDER BY id) AS rank, max(tag_count) OVER () AS most FROM lex_wordnet.sense
                               WHERE model_id = request.lexicon_a AND word = own.lemma AND pos = own.kind) AS senses
        WHERE rank = 1 OR 2 * tag_count > most OR most = 0);
    RETURN QUERY
    WITH below AS MATERIALIZED (
        SELECT id, min(distance) AS distance FROM (
            SELECT unnest(tops), 0
            UNION ALL
            SELECT unnest(descendant_ids), unnest(distances) FROM lex_wordnet.descent WHERE model_id = request.wordnet_id AND id = ANY (tops)
            UNION ALL
            -- An adjective has no kinds, but a head has its satellites.
            SELECT target_id, 1 FROM lex_wordnet.relation
            WHERE model_id = request.wordnet_id AND source_id = ANY (tops) AND relation = 'similar' AND lex_measure.synset_name(request, target_id) ~ '[.]s[.][0-9]+$'
        ) AS reached (id, distance) GROUP BY id
    ), synsets AS MATERIALIZED (SELECT ARRAY(SELECT id FROM below ORDER BY id)
    ), words AS MATERIALIZED (
        SELECT * FROM (
            SELECT DISTINCT ON (word) word, pos, below.id, distance, tag_count FROM below,
                LATERAL (SELECT * FROM lex_wordnet.sense WHERE model_id = request.lexicon_a AND synset_id = below.id OFFSET 0) AS sense
            WHERE distance <= coalesce(depth, distance) AND (names OR distance = 0 OR NOT {{ is_individual("below.id") }})
            ORDER BY word, tag_count DESC, distance, sense.id) AS each_once
        ORDER BY distance > 0, tag_count DESC, distance, word LIMIT {{ 2 * texts.MOST_EXPANSIONS }}
    ), judged AS MATERIALIZED (
        SELECT *, lex_measure.share_in_senses(request, word, (TABLE synsets), configuration) AS share FROM words)
    SELECT word COLLATE "default", pos COLLATE "default", lex_measure.synset_name(request, id), distance, share FROM judged
    WHERE word = own.lemma OR share >= coalesce(min_share, 0)
        -- A wordnet's rare abbreviations, such as "ut", are mostly something else in a text.
        AND (min_share = 0 OR word COLLATE "C" !~ '^[a-z0-9.]{1,2}$' OR tag_count > 0 OR lex_measure.is_taxonomy(request))
    ORDER BY word = own.lemma DESC, distance > 0, tag_count DESC, distance, judged.word LIMIT {{ texts.MOST_EXPANSIONS }};
END $$;

{% set options = "model text DEFAULT NULL, pos text DEFAULT NULL, lang text DEFAULT NULL, depth integer DEFAULT NULL,
    min_share double precision DEFAULT 0.5, names boolean DEFAULT false, configuration regconfig DEFAULT NULL" %}
CREATE OR REPLACE FUNCTION lex.expansions(word text, {{ options }})
RETURNS TABLE (word text, pos text, synset text, distance integer, share double precision)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT * FROM lex_measure.expanded(word, model, pos, lang, depth, min_share, names, configuration)
$$;
COMMENT ON FUNCTION lex.expansions IS
    'The words of lex.expand: a word''s synonyms and kinds, each with the share of its uses that have such a sense.';

CREATE OR REPLACE FUNCTION lex.expand(word text, {{ options }}) RETURNS tsquery
LANGUAGE plpgsql STABLE PARALLEL SAFE COST 1000000 {{ as_owner }} AS $$
DECLARE
    request lex_measure.request := lex_measure.in_wordnet(model, lang, pos);
    stemmed boolean;
BEGIN
    configuration := coalesce(configuration, lex_measure.search_configuration(request));
    stemmed := lex_measure.language_of(request) <> 'en' AND configuration <> 'simple'::regconfig;
    -- A stemmer does not know that mice are a mouse, and `simple` does not know that cats are a cat.
    RETURN coalesce((
        SELECT string_agg('(' || part || ')', ' | ' ORDER BY rank, part)::tsquery FROM (
            SELECT phraseto_tsquery(configuration, form)::text AS part, min(rank) AS rank
            FROM lex.expansions(word, model, pos, lang, depth, min_share, names, configuration) WITH ORDINALITY AS own (lemma, kind, synset, distance, share, rank),
                LATERAL (SELECT lemma UNION SELECT * FROM (SELECT lex_measure.inflections(request, lemma, kind) WHERE NOT stemmed OR rank <= 20) AS inflected) AS forms (form)
            WHERE to_tsvector(configuration, form) <> ''
                AND (form = lemma OR distance = 0 OR NOT EXISTS (SELECT FROM lex_wordnet.sense WHERE model_id = request.lexicon_a AND sense.word = form AND tag_count > 0))
            GROUP BY 1) AS parts),
        phraseto_tsquery(configuration, word));
END $$;
COMMENT ON FUNCTION lex.expand IS
    'A full-text query for a word, its synonyms and its kinds, of those words that usually have the sense.';
