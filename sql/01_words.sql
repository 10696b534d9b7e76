-- lower() depends on the database's locale, so other scripts use Python's own table of letters.
CREATE OR REPLACE FUNCTION lex.normalize(word text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    folded pg_catalog.text COLLATE "C" := word;
BEGIN
    folded := lower(folded);
    IF ltrim(folded, 'etaoinsrlcdumphgbfywkvxzjq-0123456789.') = '' THEN
        RETURN folded;
    ELSIF octet_length(folded) = length(folded) THEN
        folded := translate(folded, E'_\t\n\x0b\f\r\x1c\x1d\x1e\x1f', repeat(' ', 10));
    ELSE
        folded := normalize(folded, NFC);
        IF folded ~ {{ ("[" ~ letter_folds | join ~ "]") | literal }} THEN
            folded := normalize(translate(
                folded,
                {{ letter_folds | join | literal }},
                {{ letter_folds.values() | join | literal }}
            ), NFC);
        END IF;
    END IF;
    RETURN btrim(CASE WHEN strpos(folded, '  ') > 0
        THEN regexp_replace(folded, ' +', ' ', 'g') ELSE folded END);
END $$;
COMMENT ON FUNCTION lex.normalize IS
    'The spelling under which a word is matched: lower case, composed, with spaces for underscores.';
