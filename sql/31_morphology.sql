-- From any spelling to synset ids. lexstore/wordnet/morphology.py and lexicon.py do the same.
-- A "lexicon" is the id of a wordnet, or of a lemmas model laid over one.

-- The form as typed, then its listed base forms or else what the suffix rules give.
CREATE OR REPLACE FUNCTION lex_wordnet.candidate_forms(
    lexicon integer, typed text, of_pos text, is_english boolean
) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    listed pg_catalog.text[] := ARRAY(
        SELECT base FROM lex_wordnet.irregular_form
        WHERE model_id = lexicon AND form = typed AND pos = of_pos ORDER BY id);
BEGIN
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

-- The lemmas that a normalised word may be a form of. Only if it is no form of any are the words
-- of a collocation inflected, and then other punctuation tried.
CREATE OR REPLACE FUNCTION lex_wordnet.base_forms(lexicon integer, typed text, of_pos text)
RETURNS TABLE (word text, pos text)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 2 AS $$
DECLARE
    is_english boolean;
    kinds pg_catalog.text[] := string_to_array(coalesce(of_pos, '{{ vocabulary.POS_ORDER }}'), NULL);
    forms pg_catalog.text[];
    any_found boolean := false;
BEGIN
    SELECT 'en' = ANY (language_codes) IS TRUE INTO is_english FROM lex_catalog.model WHERE id = lexicon;
    FOR attempt IN 1..CASE WHEN typed ~ '[ .-]' THEN 3 ELSE 1 END LOOP
        FOREACH pos IN ARRAY kinds LOOP
            forms := CASE attempt
                WHEN 1 THEN lex_wordnet.candidate_forms(lexicon, typed, pos, is_english)
                WHEN 2 THEN lex_wordnet.collocation_forms(lexicon, typed, pos, is_english)
                ELSE lex_wordnet.candidate_forms(lexicon, replace(typed, '-', ' '), pos, is_english)
                    || lex_wordnet.candidate_forms(lexicon, replace(typed, ' ', '-'), pos, is_english)
                    || lex_wordnet.candidate_forms(lexicon, replace(typed, '.', ''), pos, is_english)
                END;
            FOR i IN 1..cardinality(forms) LOOP
                word := forms[i];
                CONTINUE WHEN array_position(forms, word) < i;
                PERFORM FROM lex_wordnet.sense
                WHERE sense.model_id = lexicon AND sense.word = base_forms.word AND sense.pos = base_forms.pos
                LIMIT 1;
                IF FOUND THEN
                    any_found := true;
                    RETURN NEXT;
                END IF;
            END LOOP;
        END LOOP;
        EXIT WHEN any_found;
    END LOOP;
END $$;

-- The synset with this name, offset, sense key or id, if the text spells one.
CREATE OR REPLACE FUNCTION lex_wordnet.find_synset(lexicon integer, spelling text) RETURNS integer
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    wordnet integer;
    key pg_catalog.text;
    parts pg_catalog.text[];
BEGIN
    IF spelling !~ '[0-9]' THEN
        RETURN NULL;
    END IF;
    wordnet := wordnet_id FROM lex_catalog.model WHERE id = lexicon;
    key := replace(lex.normalize(spelling), ' ', '_');
    IF key LIKE '%\%%:%' THEN
        RETURN (SELECT synset_id FROM lex_wordnet.sense
                WHERE model_id IN (wordnet, lexicon) AND sense_key = key
                ORDER BY model_id DESC, id DESC LIMIT 1);
    ELSIF key ~ '.\.[a-z]\.[0-9]{1,6}$' THEN
        parts := ARRAY[split_part(key, '.', -2), split_part(key, '.', -1)];
        RETURN coalesce(
            (SELECT id FROM lex_wordnet.synset WHERE model_id = wordnet AND name = key LIMIT 1),
            (SELECT synset_id FROM lex_wordnet.sense
             WHERE model_id = wordnet AND word = lex.normalize(left(key, -length(parts[2]) - 3))
                AND (pos = parts[1] OR parts[1] = 's' AND is_satellite) AND parts[2]::integer > 0
             ORDER BY id OFFSET greatest(parts[2]::integer - 1, 0) LIMIT 1));
    ELSIF key ~ '^[0-9]{1,8}-[nvars]$' THEN
        key := lpad(replace(key, 's', 'a'), 10, '0');
        RETURN (SELECT max(id) FROM lex_wordnet.synset WHERE model_id = wordnet AND offset_id = key);
    END IF;
    RETURN (SELECT id FROM lex_wordnet.synset
            WHERE model_id IN (wordnet, lexicon) AND source_id = spelling
                AND source_id IS DISTINCT FROM offset_id
            ORDER BY model_id DESC LIMIT 1);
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

-- The synset that a term spells, or else the synsets of its senses.
CREATE OR REPLACE FUNCTION lex_wordnet.synset_ids(lexicon integer, term text, of_pos text, exact boolean)
RETURNS integer[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    typed pg_catalog.text;
    ids integer[];
    letters pg_catalog.text;
BEGIN
    IF term ~ '[0-9]' THEN
        ids := ARRAY[lex_wordnet.find_synset(lexicon, term)];
        IF ids[1] IS NOT NULL AND of_pos IS NULL THEN
            RETURN ids;
        ELSIF ids[1] IS NOT NULL THEN
            PERFORM FROM lex_wordnet.synset
            WHERE model_id = (SELECT wordnet_id FROM lex_catalog.model WHERE id = lexicon)
                AND id = ids[1] AND pos <> of_pos;
            RETURN CASE WHEN FOUND THEN '{}' ELSE ids END;
        END IF;
    END IF;

    typed := lex.normalize(term);
    IF exact IS NOT TRUE THEN
        SELECT synset_ids, pos INTO ids, letters
        FROM lex_wordnet.word WHERE model_id = lexicon AND word = typed;
        IF FOUND AND of_pos IS NULL THEN
            RETURN ids;
        ELSIF strpos(letters, of_pos) > 0 THEN
            RETURN ids[strpos(letters, of_pos) : length(letters) + 1 - strpos(reverse(letters), of_pos)];
        END IF;
    END IF;
    RETURN ARRAY(
        SELECT (SELECT synset_id FROM lex_wordnet.sense WHERE model_id = lexicon AND id = sense_id)
        FROM unnest(lex_wordnet.sense_ids(lexicon, typed, of_pos, exact)) AS sense_id);
END $$;
