-- Stored corpora: their views, and the documents and tokens that a query names.
-- lexstore/corpus/stored/layout.py describes how they are packed.

-- A field of the token at this place, from 0, among a sentence's packed tokens.
{% macro token_field(name) -%}
{% set kind, offset = layout.TOKEN.fields[name] %}
CREATE OR REPLACE FUNCTION lex_text.token_{{ name }}(tokens bytea, place integer) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ({% for byte in range(kind.itemsize) %}(get_byte(tokens, {{ layout.TOKEN.itemsize }} * place + {{ offset + byte }}) << {{ 32 - 8 * (kind.itemsize - byte) }}){{ " | " if not loop.last }}{% endfor %}) >> {{ 32 - 8 * kind.itemsize }};
{%- endmacro %}
{% for name in layout.TOKEN.names %}
{{ token_field(name) }}
{% endfor %}

{% call view(
    "documents", "The documents of each corpus.",
    model="The corpus.",
    document="Its name: its own id, or its file's name.",
    number="Its place in the corpus, from 1.",
    sentences="How many sentences it has.",
    tokens="How many tokens it has, with punctuation.",
    metadata="Its fields, each as text."
) %}
SELECT model.name AS model, document.name AS document, document.id + 1 AS number, sentences, tokens,
       jsonb_object(fields, field_values) AS metadata
FROM lex_text.document JOIN lex_catalog.model ON model.id = model_id
{% endcall %}

{% set sentences -%}
lex_catalog.model
JOIN lex_text.document ON document.model_id = model.id
JOIN lex_text.sentence ON sentence.model_id = model.id AND sentence.id BETWEEN first_position AND last_position
    AND document_id = document.id
{%- endset %}
{% call view(
    "sentences", "The sentences of each corpus.",
    model="The corpus.",
    document="The document's name.",
    sentence="Its place in the document, from 1.",
    text="As it was written, with one space for any white space."
) %}
SELECT model.name AS model, document.name AS document, number AS sentence,
       replace(pieces, {{ layout.PIECE_SEPARATOR | literal }}, '') COLLATE "default" AS text
FROM {{ sentences }}
{% endcall %}

{% call view(
    "corpus_tokens", "The tokens of each corpus, with what its files or its parser say of each.",
    model="The corpus.",
    document="The document's name.",
    sentence="The sentence's place in the document, from 1.",
    i="The token's place in the sentence, from 1.",
    token="As it is spelled.",
    lemma="Its lemma, if one was given.",
    tag="Its tag, which in CoNLL-U is UPOS.",
    pos="n, v, a or r, for a content word that has a tag.",
    head="The i of its head, or 0 for the root.",
    relation="Its relation to its head."
) %}
SELECT model.name AS model, document.name AS document, number AS sentence, place + 1 AS i,
       entry.form AS token, entry.lemma, coalesce(entry.tag, entry.fine_tag) AS tag, entry.pos,
       CASE WHEN lex_text.token_head(sentence.tokens, place) <> 0 THEN place + 1 + lex_text.token_head(sentence.tokens, place)
            WHEN relation.name <> '_' THEN 0 END AS head,
       nullif(relation.name, '_') AS relation
FROM {{ sentences }}
CROSS JOIN LATERAL generate_series(0, length(sentence.tokens) / {{ layout.TOKEN.itemsize }} - 1) AS place
JOIN lex_text.entry ON (entry.model_id, entry.id) = (model.id, lex_text.token_entry(sentence.tokens, place))
JOIN lex_text.relation ON (relation.model_id, relation.id) = (model.id, lex_text.token_relation(sentence.tokens, place))
{% endcall %}

-- The corpus that a model is, or was made from.
CREATE OR REPLACE FUNCTION lex_measure.corpus_of(chosen lex_catalog.visible) RETURNS integer
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    IF chosen.kind = 'corpus' THEN
        RETURN chosen.id;
    END IF;
    RETURN (SELECT id FROM lex_catalog.model WHERE id = ANY (lex_catalog.ancestors(chosen.id)) AND kind = 'corpus' LIMIT 1);
END $$;

-- The model of a kind that answers for a corpus: one made from all of it, by the caller or by the
-- corpus's owner. Dependencies go before other contexts, and then the earliest.
CREATE OR REPLACE FUNCTION lex_measure.made_from(corpus integer, of_kind text) RETURNS lex_catalog.visible
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    made lex_catalog.visible;
BEGIN
    SELECT visible.* INTO made
    FROM lex_catalog.lineage JOIN lex_catalog.visible ON id = model_id JOIN lex_catalog.model USING (id)
    WHERE parent_id = corpus AND visible.kind = of_kind AND NOT options ? 'filter'
        AND (visible.is_default OR lex_catalog.owner_of(id) IN (lex_catalog.caller_role(), lex_catalog.owner_of(corpus)))
    ORDER BY options ->> 'context' = 'dependency' DESC, visible.is_default DESC, id LIMIT 1;
    RETURN made;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.as_number(value text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN value COLLATE "C" ~ '^-?[0-9]{1,30}([.][0-9]{1,30})?$' THEN value::numeric END;

-- Whether a normalised value compares so with another. Numbers go by size, and a date such as
-- 2001-05-09 is compared with 2001 by its year.
CREATE OR REPLACE FUNCTION lex_measure.compares(value text, operator text, wanted text) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    difference integer := sign(lex_measure.as_number(value) - lex_measure.as_number(wanted));
BEGIN
    IF operator = '~' THEN
        RETURN strpos(value, wanted) > 0;
    ELSIF operator <> '=' AND (value || ' ' || wanted) COLLATE "C" ~ '(^| )[0-9]{1,2}[./-][0-9]{1,2}[./-][0-9]{2}' THEN
        {{ fail("InvalidOption", 'Cannot tell the order of "%s" and "%s". Write dates as 2001-05-09, in the filter and in the metadata.',
                "left(value, 40)", "left(wanted, 40)") }};
    ELSIF value COLLATE "C" ~ '^[0-9]{4}-[0-9]{2}' AND wanted COLLATE "C" ~ '^[0-9]{4}($|-)' THEN
        value := left(value, length(wanted));
    ELSIF difference IS NULL AND operator <> '=' AND lex_measure.as_number(wanted) IS NOT NULL THEN
        RETURN false;
    END IF;
    difference := coalesce(difference, CASE WHEN value COLLATE "C" < wanted THEN -1 WHEN value = wanted THEN 0 ELSE 1 END);
    RETURN strpos(operator, CASE difference WHEN -1 THEN '<' WHEN 0 THEN '=' ELSE '>' END) > 0;
END $$;

-- Every field of every document, with its name as the field `document`.
CREATE OR REPLACE FUNCTION lex_measure.document_fields(corpus integer)
RETURNS TABLE (id integer, tokens integer, field text, value text)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT id, tokens, unnest('document'::text || fields), unnest(name || field_values)
    FROM lex_text.document WHERE model_id = corpus
$$;

-- The documents that meet every condition of a filter, such as "genre=news|blog; year>=2000".
CREATE OR REPLACE FUNCTION lex_measure.filtered(corpus integer, filter text) RETURNS SETOF integer
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    known text[] := ARRAY(SELECT DISTINCT field FROM lex_measure.document_fields(corpus) ORDER BY 1);
    picked integer[] := ARRAY(SELECT id FROM lex_text.document WHERE model_id = corpus);
    condition text;
    parts text[];
    names text[];
    choices text[];
    is_negated boolean;
BEGIN
    FOREACH condition IN ARRAY regexp_split_to_array(btrim(filter, ' ;'), '\s*;\s*|\s+(?:and|AND)\s+(?=[^\s=<>~]+\s*[!=<>~])') LOOP
        parts := regexp_match(condition, '^([^=<>~!]+)(!=|<>|!~|<=|>=|==|[=<>~])(.+)$');
        names := ARRAY(SELECT name FROM unnest(known) AS name WHERE lex.normalize(name) = lex.normalize(parts[1]));
        IF parts IS NULL THEN
            {{ fail("InvalidOption", '"%s" is no condition. Write a field, one of = != < <= > >= ~ and a value, as genre=news.', "left(condition, 100)") }};
        ELSIF names = '{}' THEN
            {{ fail("InvalidOption", 'No document has the field "%s". Choose from: %s.', "btrim(left(parts[1], 100))", "array_to_string(known[:50], ', ')") }};
        END IF;
        is_negated := parts[2] IN ('!=', '<>', '!~');
        parts[2] := CASE WHEN parts[2] = '!~' THEN '~' WHEN is_negated OR parts[2] = '==' THEN '=' ELSE parts[2] END;
        choices := ARRAY(SELECT lex.normalize(btrim(choice, ' "''')) FROM string_to_table(parts[3], '|') AS choice);
        picked := ARRAY(
            WITH by_value AS (
                SELECT value, array_agg(id) AS ids FROM lex_measure.document_fields(corpus)
                WHERE field = ANY (names) GROUP BY value
            ), meeting AS (
                SELECT unnest(ids) AS id FROM by_value
                WHERE EXISTS (SELECT FROM string_to_table(value, '|') AS one, unnest(choices) AS wanted
                              WHERE lex_measure.compares(lex.normalize(one), parts[2], wanted))
            )
            (SELECT unnest(picked) WHERE is_negated EXCEPT SELECT id FROM meeting)
            UNION ALL
            (SELECT unnest(picked) WHERE NOT is_negated INTERSECT SELECT id FROM meeting));
    END LOOP;
    RETURN QUERY SELECT unnest(picked);
END $$;

CREATE OR REPLACE FUNCTION lex_measure.require_documents(corpus integer, filter text) RETURNS void
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM lex_measure.filtered(corpus, filter)) THEN
        {{ fail("InvalidOption", 'No document of %1$s has "%2$s". Put | between alternatives. `lexstore metadata --model %1$s` lists the values.',
                "lex_catalog.names_of(ARRAY[corpus])", "left(filter, 200)") }};
    END IF;
END $$;

CREATE OR REPLACE FUNCTION lex.metadata(model text DEFAULT NULL, field text DEFAULT NULL, k integer DEFAULT 20)
RETURNS TABLE (field text, value text, documents bigint, tokens bigint, distinct_values bigint)
LANGUAGE sql STABLE PARALLEL SAFE {{ as_owner }} AS $$
    SELECT field, value, documents, tokens, distinct_values FROM lex_measure.check_k(k), (
        SELECT own.field, value, count(*) AS documents, sum(tokens) AS tokens, count(*) OVER (PARTITION BY own.field) AS distinct_values,
               row_number() OVER (PARTITION BY own.field ORDER BY sum(tokens) DESC, value COLLATE "C") AS rank
        FROM lex_catalog.model_of_kind(model, 'corpus') AS corpus, lex_measure.document_fields(corpus.id) AS own
        WHERE coalesce(lex.normalize(own.field) = lex.normalize($2), own.field <> 'document')
        GROUP BY 1, 2) AS counted
    WHERE k = 0 OR rank <= k ORDER BY field COLLATE "C", rank
$$;
COMMENT ON FUNCTION lex.metadata IS 'The fields of a corpus''s documents, each with its k commonest values.';

CREATE OR REPLACE FUNCTION lex_measure.folded_key(normalized text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN translate(normalized, '’ё', '''е');

CREATE OR REPLACE FUNCTION lex_measure.token_key(word text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lex_measure.folded_key(lex.normalize(word));

-- A corpus's distinct tokens that are spelled as a key or have it as their lemma, or else loosely so.
CREATE OR REPLACE FUNCTION lex_measure.entries(corpus integer, key text, exact boolean) RETURNS lex_text.entry[]
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    matches lex_text.entry[] := ARRAY(
        SELECT entry FROM lex_text.entry WHERE model_id = corpus AND form_key = key
        UNION ALL
        SELECT entry FROM lex_text.entry WHERE model_id = corpus AND lemma_key = key AND form_key <> key AND NOT exact);
    loose pg_catalog.text;
BEGIN
    IF matches <> '{}' OR exact OR key COLLATE "C" ~ '[ ''-]' THEN
        RETURN matches;
    END IF;
    loose := nullif(lex.loosen(key), '');
    RETURN ARRAY(
        SELECT ROW(alike.*)::lex_text.entry FROM {{ loosely_in("lex_text.entry", "corpus", "form_key", "loose") }}
        UNION
        SELECT ROW(alike.*)::lex_text.entry FROM {{ loosely_in("lex_text.entry", "corpus", "lemma_key", "loose") }});
END $$;

-- A phrase as the keys of the tokens that this corpus would cut it into: a contraction's words, or
-- else its parts between spaces, tokens or hyphens. A part that is a token stays whole.
CREATE OR REPLACE FUNCTION lex_measure.phrase_keys(corpus integer, key text, is_part boolean DEFAULT false) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    parts pg_catalog.text[] := (
        SELECT own.parts FROM lex_text.contraction AS own WHERE model_id = corpus AND own.key = phrase_keys.key LIMIT 1);
BEGIN
    IF parts IS NOT NULL THEN
        RETURN parts;
    ELSIF strpos(key, ' ') > 0 THEN
        parts := string_to_array(key, ' ');
    ELSIF key COLLATE "C" ~ '[^a-z]' AND NOT (is_part AND lex_measure.entries(corpus, key, false) <> '{}') THEN
        parts := ARRAY(SELECT lex_measure.tokens(key));
        IF cardinality(parts) = 1 THEN
            parts := ARRAY(SELECT (regexp_matches(key, '-|[^-]+', 'g'))[1]);
        END IF;
    END IF;
    IF cardinality(parts) > 1 THEN
        RETURN ARRAY(SELECT unnest(lex_measure.phrase_keys(corpus, part, true)) FROM unnest(parts) AS part);
    END IF;
    RETURN ARRAY[key];
END $$;
