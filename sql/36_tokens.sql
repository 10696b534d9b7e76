-- A text's words, each with its likeliest lemma and sense.

{% set before_nouns = "a an the my your his her its our their these those each every some any no another
    of in on at for with from by about into onto without".split() %}
{% set before_verbs = "i we you they he she can cannot could may might must shall should will would n't 'll 'd please do does did".split() %}

-- The noun lemma that some words spell, with the last of them in any form.
CREATE OR REPLACE FUNCTION lex_measure.noun_spelled(lexicon integer, words text[], is_english boolean) RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    start pg_catalog.text := array_to_string(words[:cardinality(words) - 1], ' ') || ' ';
    ending pg_catalog.text;
BEGIN
    PERFORM FROM lex_wordnet.word WHERE model_id = lexicon AND word > start AND word < rtrim(start) || '!' LIMIT 1;
    IF FOUND THEN
        FOREACH ending IN ARRAY lex_wordnet.candidate_forms(lexicon, words[cardinality(words)], 'n', is_english) LOOP
            PERFORM FROM lex_wordnet.sense WHERE model_id = lexicon AND word = start || ending AND pos = 'n' LIMIT 1;
            IF FOUND THEN
                RETURN start || ending;
            END IF;
        END LOOP;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.is_taxonomy(request lex_measure.request) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN EXISTS (SELECT FROM lex_catalog.model WHERE id = request.wordnet_id AND details -> 'is_taxonomy' = 'true');

-- The longest label of a taxonomy with which some words start, in any number or spelling, and how many
-- words it takes. Unlike a wordnet's phrases, its labels may be plural, and their words mean nothing alone.
CREATE OR REPLACE FUNCTION lex_measure.first_label(lexicon integer, words text[], OUT label text, OUT length integer)
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    start pg_catalog.text := split_part(words[1], '-', 1);
BEGIN
    FOR size IN REVERSE least(cardinality(words), (
        SELECT max(regexp_count(word COLLATE "C", '[ ,&/()-]')) + 1 FROM lex_wordnet.word
        WHERE model_id = lexicon AND word >= start AND word < start || chr(1114111) UNION ALL SELECT 0 ORDER BY 1 DESC NULLS LAST LIMIT 1))..2
    LOOP
        CONTINUE WHEN NOT lex_measure.is_word(words[size]);
        SELECT word, size INTO label, length FROM lex_wordnet.base_forms(lexicon, replace(array_to_string(words[:size], ' '), ' ,', ','), 'n') LIMIT 1;
        EXIT WHEN FOUND;
    END LOOP;
END $$;

-- The word before hints at an English word's part of speech. So does having no function word at all,
-- as in a product's name, which ends in a noun.
CREATE OR REPLACE FUNCTION lex.tokens(text text, model text DEFAULT NULL, lang text DEFAULT NULL)
RETURNS TABLE (i integer, token text, lemma text, pos text, is_stop boolean, synset text, lexname text)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 10 {{ as_owner }} SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    request lex_measure.request := lex_measure.in_wordnet(model, lang);
    family pg_catalog.text := coalesce(lex_measure.language_of(request), 'en');
    written pg_catalog.text[];
    words pg_catalog.text[];
    stops boolean[];
    is_label boolean;
    is_taxonomy boolean := lex_measure.is_taxonomy(request);
    place integer := 1;
    length integer;
    preferred pg_catalog.text;
    reading record;
BEGIN
    SELECT array_agg(own), array_agg(key), array_agg(lex_measure.is_stop_word(key, family)) INTO written, words, stops
    FROM lex_measure.tokens(replace($1, '_', ' ')) AS own, replace(lex.normalize(own), '’', '''') AS key;
    is_label := cardinality(words) <= 16 AND words[cardinality(words)] <> ALL ('{.,!,?}')
        AND NOT words && {{ text_array(before_verbs + "is are was were has have a an the my it".split()) }};
    i := 0;
    WHILE place <= cardinality(words) LOOP
        length := 1;
        IF lex_measure.is_word(words[place]) THEN
            is_stop := stops[place];
            preferred := CASE
                WHEN family <> 'en' THEN NULL
                WHEN words[place - 1] = ANY ({{ text_array(before_verbs) }}) THEN 'v'
                WHEN is_label OR pos = 'a' OR words[place - 1] = ANY ({{ text_array(before_nouns) }}) THEN
                    CASE WHEN coalesce(stops[place + 1] OR NOT lex_measure.is_word(words[place + 1]), true) AND cardinality(words) > 1 THEN 'n' ELSE 'na' END END;
            lemma := NULL;
            IF is_taxonomy AND NOT is_stop THEN
                SELECT own.label, coalesce(own.length, 1) INTO lemma, length
                FROM lex_measure.first_label(request.lexicon_a, words[place:place + {{ vocabulary.MAX_COLLOCATION_WORDS - 1 }}]) AS own;
            ELSIF NOT is_stop AND preferred IS DISTINCT FROM 'v' THEN
                FOR size IN REVERSE least(3, cardinality(words) - place + 1)..1 LOOP
                    CONTINUE WHEN stops[place + size - 1] OR size = 1 AND strpos(words[place], '-') = 0;
                    lemma := lex_measure.noun_spelled(
                        request.lexicon_a, string_to_array(translate(array_to_string(words[place:place + size - 1], ' '), '-', ' '), ' '), family = 'en');
                    length := CASE WHEN lemma IS NULL THEN 1 ELSE size END;
                    EXIT WHEN lemma IS NOT NULL;
                END LOOP;
            END IF;
            pos := CASE WHEN lemma IS NOT NULL THEN 'n' END;
            synset := NULL;
            lexname := NULL;
            IF is_stop THEN
                -- Among English function words only verbs inflect.
                lemma := (SELECT base FROM lex_wordnet.irregular_form AS own
                          WHERE model_id = request.lexicon_a AND form = words[place] AND own.pos = 'v' ORDER BY id LIMIT 1);
                lemma := coalesce(lemma, CASE WHEN words[place] IN ('does', 'doing') THEN 'do' WHEN words[place] = 'being' THEN 'be'
                                              WHEN words[place] = 'having' THEN 'have' END);
            ELSIF lemma IS NULL AND words[place] COLLATE "C" !~ '^[a-z][.]?$|^[0-9][0-9.,:]*$' AND written[place] COLLATE "C" !~ '^[IVXL]+$' THEN
                SELECT * INTO reading FROM lex_wordnet.weighed_forms(request.lexicon_a, words[place], NULL) AS own (word, kind, rank, frequency)
                ORDER BY strpos(preferred, kind) > 0 DESC, frequency DESC, rank LIMIT 1;
                lemma := reading.word;
                pos := reading.kind;
            END IF;
            IF pos IS NOT NULL THEN
                -- In lower case, a word is a name only if it has no other sense. The untagged senses of a
                -- phrase are in no order, so the one with most synonyms goes first: a hot dog is a sausage.
                SELECT chosen.name, chosen.lexname INTO synset, lexname
                FROM (SELECT synset_id FROM lex_wordnet.sense AS own WHERE model_id = request.lexicon_a AND word = tokens.lemma AND own.pos = tokens.pos
                      ORDER BY (written[place] = words[place] OR is_label) AND own.lemma COLLATE "C" ~ '^[A-Z]', tag_count DESC,
                          CASE WHEN word LIKE '% %' THEN (SELECT cardinality(lemmas) FROM lex_measure.synset(request, synset_id)) END DESC, id LIMIT 1) AS first,
                    lex_measure.synset(request, synset_id) AS chosen;
            END IF;
            i := i + 1;
            token := array_to_string(written[place:place + length - 1], ' ');
            lemma := coalesce(lemma, words[place]);
            RETURN NEXT;
        ELSE
            pos := NULL;
        END IF;
        place := place + length;
    END LOOP;
END $$;
COMMENT ON FUNCTION lex.tokens IS
    'A text''s words, each with its likeliest lemma, sense and lexicographer file. A noun of several words is one row, and a function word has no sense.';
