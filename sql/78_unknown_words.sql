-- What to say of a word that a model lacks: how it may be spelled, and which models have it.

-- The spellings that are one slip of the fingers away.
CREATE OR REPLACE FUNCTION lex_measure.slips(typed text, letters text[]) RETURNS SETOF text
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 500 AS $$
    SELECT DISTINCT slip
    FROM generate_series(0, length(typed)) AS place, left(typed, place) AS before, substr(typed, place + 1) AS after,
        unnest(letters) AS letter,
        unnest(ARRAY[
            before || substr(after, 2), before || letter || after, before || letter || substr(after, 2),
            before || reverse(left(after, 2)) || substr(after, 3)]) AS slip
$$;

-- Roughly how an English word sounds, which several slips of spelling leave the same.
CREATE OR REPLACE FUNCTION lex_measure.sound(word text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_replace(translate(replace(word, 'ph', 'f'), 'ckqzaeiouyh', 'ssss'), '(.)\1+', '\1', 'g');

CREATE OR REPLACE FUNCTION lex_measure.suggestions(model lex_catalog.visible, typed text) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    letters text[] := string_to_array('abcdefghijklmnopqrstuvwxyz', NULL);
    sounds text[] := ARRAY[lex_measure.sound(typed), lex_measure.sound(regexp_replace(typed, '(s|ed|ing)$', ''))];
    found text[];
BEGIN
    IF length(typed) NOT BETWEEN 3 AND 40 THEN
        RETURN '{}';
    END IF;
{% for table, column, frequency in (("lex_wordnet.sense", "word", "tag_count + 0.3"), ("lex_space.word", "normalized", "coalesce(frequency, -id)")) %}
    {{ "IF model.kind IN ('wordnet', 'lemmas') THEN" if loop.first else "ELSE" }}
        -- The words that sort after it show its script's alphabet.
        letters := ARRAY(
            SELECT unnest(letters) UNION SELECT unnest(string_to_array({{ column }}, NULL)) FROM (
                SELECT {{ column }} FROM {{ table }} WHERE model_id = model.id AND {{ column }} >= left(typed, 1)
                    AND octet_length(typed) > length(typed) ORDER BY 1 LIMIT 300) AS sample
            LIMIT 100);
        found := ARRAY(
            SELECT word FROM (
                SELECT slip AS word, (SELECT sum({{ frequency }}) FROM {{ table }} WHERE model_id = model.id AND {{ column }} = slip)
                FROM lex_measure.slips(typed, letters) AS slip
                UNION ALL
                SELECT word, sum(frequency) FROM (
                    SELECT {{ column }} AS word, {{ frequency }} AS frequency FROM {{ table }}
                    WHERE model_id = model.id AND {{ column }} BETWEEN left(typed, 2) AND left(typed, 2) || chr(1114111)
                        AND abs(length({{ column }}) - length(typed)) <= 2 AND typed ~ '^[a-z]{6,}$'
                    LIMIT 20000) AS alike
                WHERE lex_measure.sound(word) = ANY (sounds) GROUP BY word
            ) AS near (word, frequency)
            WHERE frequency IS NOT NULL AND word <> typed
            GROUP BY word
            ORDER BY count(*) DESC, lex_measure.sound(word) <> sounds[1], left(word, 1) <> left(typed, 1), max(frequency) DESC, word
            LIMIT 3);
{% endfor %}
    END IF;
    RETURN found;
END $$;

-- The parts of speech in which a model has a word, or NULL if it has none.
CREATE OR REPLACE FUNCTION lex_measure.classes_in(model lex_catalog.visible, term text) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    IF model.kind IN ('wordnet', 'lemmas') THEN
        RETURN (SELECT array_agg(DISTINCT pos) FROM lex_wordnet.base_forms(model.id, lex.normalize(term), NULL));
    END IF;
    RETURN (SELECT array_agg(DISTINCT pos) FROM lex_space.word WHERE model_id = model.id AND id = ANY (ARRAY(SELECT unnest((
        lex_measure.space_rows(model.id, model.wordnet_id, term, NULL, lex_measure.key_patterns(model, NULL, NULL), false)).ids))));
END $$;

-- `holder` is the model whose words were searched.
CREATE OR REPLACE FUNCTION lex_measure.unknown_word(request lex_measure.request, holder integer, word text, pos text)
RETURNS lex_measure.explanation
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    model lex_catalog.visible := visible FROM lex_catalog.visible WHERE id = holder;
    typed text := lex.normalize(word);
    classes text[] := lex_measure.classes_in(model, word);
    suggestions text[] := '{}';
    others text[] := '{}';
    advice text;
BEGIN
    IF classes IS NULL AND typed <> '' THEN
        suggestions := lex_measure.suggestions(model, typed);
        others := ARRAY(
            SELECT name FROM (
                SELECT other, name FROM lex_catalog.visible AS other
                WHERE kind IN ('wordnet', 'lemmas', 'space', 'vectors', 'links') AND id <> holder
                ORDER BY kind NOT IN ('wordnet', 'lemmas'), NOT is_default, name LIMIT 50) AS searched
            WHERE lex_measure.classes_in(other, word) IS NOT NULL LIMIT 3);
    END IF;
    advice := concat_ws(' ',
        CASE WHEN classes IS NULL THEN NULL
            WHEN pos <> ALL (classes) THEN format('It has it only as %s.', array_to_string(classes, ', '))
            WHEN request.exact THEN 'It has another form or spelling of it, which exact rules out.'
            ELSE 'It has it only in another part of speech or language.' END,
        'Did you mean ' || nullif(array_to_string(suggestions, ', '), '') || '?',
        'It is in ' || nullif(array_to_string(others, ', '), '') || ': name one as the model.',
        CASE WHEN classes IS NULL AND typed LIKE '% %' THEN 'For phrases, use `lexstore compare` or text_similarity.' END);
    RETURN ROW(NULL, 'unknown_word', NULL, NULL, jsonb_build_object(
        'word', word, 'suggestions', suggestions, 'models', others,
        'reason', format('"%s" is not in %s%s. %s', word, model.name, ' as part of speech ' || pos,
                         coalesce(nullif(advice, ''), 'Check its spelling, or name another model.'))
    ))::lex_measure.explanation;
END $$;
