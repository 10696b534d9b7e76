-- The twin of lexstore/corpus/tokenizer.py, whose patterns it uses. Most text is ASCII, and the
-- patterns for that alone are far quicker to compile.
{% set unicode = tokenizer.CharacterClasses().spelled_out() %}
{% set ascii = tokenizer.CharacterClasses().spelled_out(127) %}
{% macro anchored(classes) -%}
ARRAY[{% for each in tokenizer.token_patterns(classes) %}{{ ("^(?:" ~ each ~ ")") | literal }}{{ ", " if not loop.last }}{% endfor %}]
{%- endmacro %}

-- The words and punctuation marks of a text, as written.
CREATE OR REPLACE FUNCTION lex_measure.tokens(passage text) RETURNS SETOF text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE {{ pinned }} AS $tokens$
DECLARE
    rest text COLLATE "C";
    pattern text;
    token text;
BEGIN
    FOR rest IN SELECT (regexp_matches(
        passage COLLATE "C",
        {{ ("[" ~ tokenizer.UNSPACED ~ "]|[^" ~ tokenizer.WHITE_SPACE ~ tokenizer.UNSPACED ~ "]+") | literal }}, 'g'))[1]
    LOOP
        IF rest ~ '^[A-Za-z0-9]+$' THEN
            RETURN NEXT rest;
            CONTINUE;
        END IF;
        WHILE rest <> '' LOOP
            FOREACH pattern IN ARRAY CASE WHEN octet_length(rest) = length(rest)
                THEN {{ anchored(ascii) }}
                ELSE {{ anchored(unicode) }} END
            LOOP
                token := substring(rest FROM pattern);
                EXIT WHEN token IS NOT NULL;
            END LOOP;
            token := coalesce(token, left(rest, length(rest) - length(ltrim(rest, left(rest, 1)))));
            RETURN NEXT token;
            rest := substr(rest, length(token) + 1);
        END LOOP;
    END LOOP;
END $tokens$;

-- Whether a token holds a letter or digit.
CREATE OR REPLACE FUNCTION lex_measure.is_word(token text) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $tokens$
BEGIN
    RETURN token COLLATE "C" ~ '[A-Za-z0-9]' OR octet_length(token) > length(token) AND token COLLATE "C" ~ {{ ("[" ~ unicode.letter ~ unicode.digit ~ "]") | literal }};
END $tokens$;
