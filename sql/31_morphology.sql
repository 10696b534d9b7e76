-- From any spelling to synset ids. lexstore/wordnet/morphology.py and lexicon.py do the same.
-- A "lexicon" is the id of a wordnet, or of a lemmas model laid over one.

-- The form as typed, then its listed base forms or else what the suffix rules give. A NULL lexicon
-- saves the search of its list.
CREATE OR REPLACE FUNCTION lex_wordnet.candidate_forms(
    lexicon integer, typed text, of_pos text, is_english boolean
) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    listed pg_catalog.text[] := '{}';
BEGIN
    IF lexicon IS NOT NULL THEN
        listed := ARRAY(SELECT base FROM lex_wordnet.irregular_form
                        WHERE model_id = lexicon AND form = typed AND pos = of_pos ORDER BY id);
    END IF;
    IF listed <> '{}' OR NOT is_english
        OR of_pos = 'n' AND (length(typed) <= 2 OR typed LIKE '%ss') THEN
        RETURN typed || listed;
    END IF;
    RETURN array_remove(typed || CASE of_pos
{% for pos, rules in vocabulary.SUFFIX_RULES.items() %}
        WHEN '{{ pos }}' THEN ARRAY[
{% for suffix, ending in rules %}
            CASE WHEN typed LIKE '%{{ suffix }}' THEN left(typed, -{{ suffix | length }}) || '{{ ending }}' END{{ "," if not loop.last else "]" }}
{% endfor %}
{% endfor %}
    END, NULL);
END $$;

-- Every way to take the words of a collocation to their base forms.
CREATE OR REPLACE FUNCTION lex_wordnet.collocation_forms(
    lexicon integer, typed text, of_pos text, is_english boolean
) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    parts text[] := ARRAY(SELECT (regexp_matches(typed, '[ -]|[^ -]+', 'g'))[1]);
    part text;
    forms text[] := '{""}';
BEGIN
    IF regexp_count(typed, '[ -]') NOT BETWEEN 1 AND {{ vocabulary.MAX_COLLOCATION_WORDS - 1 }} THEN
        RETURN '{}';
    END IF;
    FOREACH part IN ARRAY parts LOOP
        forms := ARRAY(
            SELECT start || form
            FROM unnest(forms) WITH ORDINALITY AS so_far (start, i),
                unnest(lex_wordnet.candidate_forms(lexicon, part, of_pos, is_english))
                    WITH ORDINALITY AS next (form, j)
            ORDER BY i, j);
    END LOOP;
    RETURN forms;
END $$;

-- The words that a model's lemmatiser gives for a form, as it is spelled or else loosely.
CREATE OR REPLACE FUNCTION lex_catalog.inflected(of_model integer, typed text, loosely boolean) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    IF NOT loosely THEN
        RETURN ARRAY(SELECT word FROM lex_catalog.inflection WHERE model_id = of_model AND form = typed ORDER BY word);
    END IF;
    typed := lex.loosen(typed);
    RETURN ARRAY(SELECT DISTINCT word FROM {{ loosely_in("lex_catalog.inflection", "of_model", "form", "typed") }} ORDER BY 1);
END $$;

-- The lemmas that are loosely the same as any of these spellings.
CREATE OR REPLACE FUNCTION lex_wordnet.respelled(lexicon integer, spellings text[]) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    loose pg_catalog.text;
    lemmas pg_catalog.text[] := '{}';
BEGIN
    FOR i IN 1..coalesce(cardinality(spellings), 0) LOOP
        loose := lex.loosen(spellings[i]);
        lemmas := lemmas || ARRAY(
            SELECT word FROM {{ loosely_in("lex_wordnet.word", "lexicon", "word", "loose") }}
            ORDER BY word <> loose, word);
    END LOOP;
    RETURN lemmas;
END $$;

-- The lemmas that a normalised word may be a form of, by part of speech. The form as typed and
-- those that the wordnet's morphology gives go together. Each further attempt is made only if those
-- before it found nothing.
CREATE OR REPLACE FUNCTION lex_wordnet.base_forms(lexicon integer, typed text, of_pos text, loosely boolean DEFAULT true)
RETURNS TABLE (word text, pos text)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 2 AS $$
DECLARE
    is_english boolean;
    is_lemma boolean;
    listing integer;  -- the lexicon, if it lists the word as an irregular form
    kinds pg_catalog.text[] := string_to_array(coalesce(of_pos, '{{ vocabulary.POS_ORDER }}'), NULL);
    attempt pg_catalog.text;
    in_any_pos pg_catalog.text[];
    forms pg_catalog.text[];
    any_found boolean := false;
BEGIN
    SELECT 'en' = ANY (language_codes) IS TRUE,
        EXISTS (SELECT FROM lex_wordnet.word AS own WHERE model_id = lexicon AND own.word = typed),
        (SELECT model_id FROM lex_wordnet.irregular_form WHERE model_id = lexicon AND form = typed LIMIT 1)
    INTO is_english, is_lemma, listing FROM lex_catalog.model WHERE id = lexicon;
    FOREACH attempt IN ARRAY ARRAY['candidates', 'collocations', 'lemmatised', 'respelled', 'respelled forms'] LOOP
        EXIT WHEN any_found OR attempt = 'respelled' AND NOT loosely;
        CONTINUE WHEN attempt = 'collocations' AND typed !~ '[ -]' OR attempt = 'lemmatised' AND is_english;
        in_any_pos := CASE
            WHEN attempt = 'lemmatised' THEN lex_catalog.inflected(lexicon, typed, false)
            WHEN attempt = 'respelled' THEN lex_wordnet.respelled(lexicon, ARRAY[typed])
            WHEN attempt = 'respelled forms' AND NOT is_english THEN lex_catalog.inflected(lexicon, typed, true)
            ELSE '{}' END;
        CONTINUE WHEN in_any_pos = '{}' AND attempt IN ('lemmatised', 'respelled');
        FOREACH pos IN ARRAY kinds LOOP
            IF attempt = 'candidates' THEN
                forms := lex_wordnet.candidate_forms(listing, typed, pos, is_english);
            ELSIF attempt = 'collocations' THEN
                forms := lex_wordnet.collocation_forms(lexicon, typed, pos, is_english);
            ELSIF attempt = 'respelled forms' AND strpos('nvar', pos) > 0 THEN
                forms := (lex_wordnet.candidate_forms(listing, typed, pos, is_english))[2:];
                IF typed COLLATE "C" ~ '[^a-z]' THEN
                    forms := forms || (lex_wordnet.candidate_forms(lexicon, lex.loosen(typed), pos, is_english))[2:]
                        || lex_wordnet.collocation_forms(lexicon, typed, pos, is_english);
                END IF;
                forms := lex_wordnet.respelled(lexicon, forms) || in_any_pos;
            ELSE
                forms := in_any_pos;
            END IF;
            FOR i IN 1..cardinality(forms) LOOP
                word := forms[i];
                CONTINUE WHEN array_position(forms, word) < i OR word = typed AND NOT is_lemma;
                PERFORM FROM lex_wordnet.sense
                WHERE sense.model_id = lexicon AND sense.word = base_forms.word AND sense.pos = base_forms.pos
                LIMIT 1;
                IF FOUND THEN
                    any_found := true;
                    RETURN NEXT;
                END IF;
            END LOOP;
        END LOOP;
    END LOOP;
END $$;

-- 1, or next to nothing if English spelling never makes this form of this lemma.
CREATE OR REPLACE FUNCTION lex_wordnet.plausibility(typed text, lemma text) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN typed <> lemma AND lemma || ' ' || typed ~ {{ vocabulary.FALSE_FORM_PATTERN | literal }}
    THEN {{ vocabulary.SHARE_OF_A_FALSE_FORM }} ELSE 1 END;

-- A normalised word's base forms, with about how often it stands for each.
CREATE OR REPLACE FUNCTION lex_wordnet.weighed_forms(lexicon integer, typed text, of_pos text)
RETURNS TABLE (lemma text, kind text, place bigint, frequency float8)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 2 AS $$
    SELECT * FROM lex_wordnet.base_forms(lexicon, typed, of_pos) WITH ORDINALITY AS base (lemma, kind, place), LATERAL (
        SELECT (sum(tag_count) + {{ vocabulary.COUNT_FOR_A_SENSE }}::float8 * count(*))
            * CASE WHEN base.lemma = typed THEN 1 ELSE {{ vocabulary.SHARE_OF_A_FORM }} * lex_wordnet.plausibility(typed, base.lemma) END AS frequency
        FROM lex_wordnet.sense WHERE model_id = lexicon AND sense.word = base.lemma AND sense.pos = kind) AS counted
$$;

-- The same, the likeliest first.
CREATE OR REPLACE FUNCTION lex_wordnet.readings(lexicon integer, typed text, of_pos text)
RETURNS TABLE (word text, pos text)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 2 AS $$
BEGIN
    RETURN QUERY
    SELECT lemma, kind FROM lex_wordnet.weighed_forms(lexicon, typed, of_pos)
    ORDER BY CASE
        WHEN max(frequency) OVER ()
            > {{ vocabulary.FAR_LIKELIER }} * coalesce(max(frequency) FILTER (WHERE lemma = typed) OVER (),
                                                       max(frequency) FILTER (WHERE place = 1) OVER ()) THEN -frequency
        ELSE (lemma <> typed)::integer END, place;
END $$;

-- The synset with this name, offset, sense key or id, if the text spells one.
CREATE OR REPLACE FUNCTION lex_wordnet.find_synset(lexicon integer, spelling text) RETURNS integer
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    wordnet integer;
    key pg_catalog.text;
    parts pg_catalog.text[];
    numbered integer;
BEGIN
    SELECT wordnet_id, (
        SELECT synset_id FROM lex_wordnet.alias
        WHERE model_id = wordnet_id AND alias.key = CASE WHEN strpos(spelling, ':') + strpos(spelling, '>') > 0
            THEN lex.normalize(replace(spelling, '>', ' > ')) ELSE spelling END LIMIT 1)
    INTO wordnet, numbered FROM lex_catalog.model WHERE id = lexicon;
    IF numbered IS NOT NULL OR spelling !~ '[0-9]' THEN
        RETURN numbered;
    END IF;
    key := replace(lex.normalize(spelling), ' ', '_');
    IF key LIKE '%\%%:%' THEN
        RETURN (SELECT synset_id FROM lex_wordnet.sense
                WHERE model_id IN (wordnet, lexicon) AND sense_key = key
                ORDER BY model_id DESC, id DESC LIMIT 1);
    ELSIF key ~ '.[.#][a-z][.#][0-9]{1,6}$' THEN
        parts := regexp_match(key, '[.#]([a-z])[.#]([0-9]+)$');
        RETURN coalesce(
            (SELECT id FROM lex_wordnet.synset WHERE model_id = wordnet AND name = key LIMIT 1),
            (SELECT synset_id FROM lex_wordnet.sense
             WHERE model_id = wordnet AND word = lex.normalize(left(key, -length(parts[2]) - 3))
                AND (pos = parts[1] OR parts[1] = 's' AND is_satellite) AND parts[2]::integer > 0
             ORDER BY id OFFSET greatest(parts[2]::integer - 1, 0) LIMIT 1));
    ELSIF key ~ '^{{ vocabulary.OFFSET_PATTERN }}$' THEN
        key := replace(replace(key, 'wn:', ''), 's', 'a');
        key := lpad(btrim(key, 'nvar-'), 8, '0') || '-' || btrim(key, '0123456789-');
        numbered := max(id) FROM lex_wordnet.synset WHERE model_id = wordnet AND offset_id = key;
    ELSIF key ~ '^(ili:)?i[0-9]+$' THEN
        numbered := max(id) FROM lex_wordnet.synset WHERE model_id = wordnet AND ili = replace(key, 'ili:', '');
    END IF;
    RETURN coalesce(numbered, (
        SELECT id FROM lex_wordnet.synset
        WHERE model_id IN (wordnet, lexicon) AND source_id = spelling AND source_id IS DISTINCT FROM offset_id
        ORDER BY model_id DESC LIMIT 1));
END $$;

-- A normalised word's senses, in order.
CREATE OR REPLACE FUNCTION lex_wordnet.sense_ids(lexicon integer, typed text, of_pos text, exact boolean)
RETURNS integer[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    IF exact THEN
        RETURN ARRAY(SELECT id FROM lex_wordnet.sense
                     WHERE model_id = lexicon AND word = typed AND pos = coalesce(of_pos, pos)
                     ORDER BY id);
    END IF;
    RETURN ARRAY(
        SELECT unnest(lex_wordnet.sense_ids(lexicon, word, pos, true))
        FROM lex_wordnet.base_forms(lexicon, typed, of_pos));
END $$;

-- The same as people are shown them: those of the likeliest reading first.
CREATE OR REPLACE FUNCTION lex_wordnet.listed_sense_ids(lexicon integer, typed text, of_pos text, exact boolean)
RETURNS integer[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN CASE WHEN exact THEN lex_wordnet.sense_ids(lexicon, typed, of_pos, true) ELSE ARRAY(
        SELECT unnest(lex_wordnet.sense_ids(lexicon, word, pos, true))
        FROM lex_wordnet.readings(lexicon, typed, of_pos)) END;
END $$;

-- The synset that a term spells, or else the synsets of its senses.
CREATE OR REPLACE FUNCTION lex_wordnet.synset_ids(lexicon integer, term text, of_pos text, exact boolean)
RETURNS integer[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    typed pg_catalog.text;
    ids integer[];
    letters pg_catalog.text;
BEGIN
    -- An id with no digit is never a lemma too, so the usual word needs no search for one.
    IF exact IS NOT TRUE AND term !~ '[0-9]' THEN
        typed := lex.normalize(term);
        SELECT synset_ids, pos INTO ids, letters
        FROM lex_wordnet.word WHERE model_id = lexicon AND word = typed;
        IF FOUND AND of_pos IS NULL THEN
            RETURN ids;
        ELSIF strpos(letters, of_pos) > 0 THEN
            RETURN ids[strpos(letters, of_pos) : length(letters) + 1 - strpos(reverse(letters), of_pos)];
        END IF;
    END IF;

    ids := ARRAY[lex_wordnet.find_synset(lexicon, term)];
    IF ids[1] IS NOT NULL AND of_pos IS NULL THEN
        RETURN ids;
    ELSIF ids[1] IS NOT NULL THEN
        PERFORM FROM lex_wordnet.synset
        WHERE model_id = (SELECT wordnet_id FROM lex_catalog.model WHERE id = lexicon)
            AND id = ids[1] AND pos <> of_pos;
        RETURN CASE WHEN FOUND THEN '{}' ELSE ids END;
    END IF;
    typed := coalesce(typed, lex.normalize(term));
    RETURN ARRAY(
        SELECT (SELECT synset_id FROM lex_wordnet.sense WHERE model_id = lexicon AND id = sense_id)
        FROM unnest(lex_wordnet.sense_ids(lexicon, typed, of_pos, exact)) AS sense_id);
END $$;
