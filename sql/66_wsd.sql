{% call view(
    "sense_counts", "How often each wsd model met each sense of a word.",
    model="The wsd model.",
    word="The lemma, normalised.",
    pos="Its part of speech.",
    sense="A sense key, or the corpus's own label.",
    count="How many instances it had or, in a model of predominant senses, its share of the prevalence."
) %}
SELECT model.name AS model, word, pos, label AS sense, count
FROM lex_wsd.label JOIN lex_catalog.model ON model.id = model_id
{% endcall %}

{% call view(
    "sense_rules", "The decision lists of Yarowsky models. The first rule that matches decides.",
    model="The wsd model.",
    word="The ambiguous word.",
    rank="1 for the strongest rule.",
    collocation="left:WORDS, right:WORDS, or near:WORD for one in the same sentence.",
    sense="The sense that it points to.",
    score="The log-likelihood ratio of that sense against the others."
) %}
SELECT model.name AS model, word, rule.id + 1 AS rank, collocation, label AS sense, score
FROM lex_wsd.rule JOIN lex_catalog.model ON model.id = model_id
{% endcall %}

-- lexstore/wsd/overlap.py finds a stem in the same way.
CREATE OR REPLACE FUNCTION lex_measure.stem_id(wordnet integer, typed text) RETURNS integer
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN coalesce(
        (SELECT stem_id FROM lex_wordnet.gloss_word WHERE model_id = wordnet AND word = typed),
        (SELECT stem_id FROM lex_wordnet.base_forms(wordnet, typed, NULL) WITH ORDINALITY AS base (form, pos, place),
            LATERAL (SELECT stem_id FROM lex_wordnet.gloss_word WHERE model_id = wordnet AND word = form LIMIT 1) AS known
         ORDER BY place LIMIT 1),
        0);
END $$;

CREATE OR REPLACE FUNCTION lex.disambiguate(
    word text, context text, method text DEFAULT 'simple_lesk', model text DEFAULT NULL,
    pos text DEFAULT NULL, lang text DEFAULT NULL
) RETURNS TABLE (rank integer, synset text, sense_key text, definition text, score double precision)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 5 {{ as_owner }} SET jit = off AS $$
#variable_conflict use_column
DECLARE
    request lex_measure.request := lex_measure.in_wordnet(model, lang, pos);
    wordnet integer := request.wordnet_id;
    typed text := lex.normalize(word);
    stems integer[] := '{}';
BEGIN
    IF lower(method) IS DISTINCT FROM 'first' THEN
        IF lower(method) IS DISTINCT FROM 'simple_lesk' THEN
            {{ fail("InvalidOption", 'Unknown method "%s" in SQL. Choose from: first, simple_lesk.', "method") }};
        END IF;
        stems := ARRAY(
            SELECT lex_measure.stem_id(wordnet, part) FROM (
                SELECT DISTINCT unnest(string_to_array(CASE
                    WHEN spelling ~ '^{{ vocabulary.HYPHENATED_PATTERN }}$'
                        AND NOT EXISTS (SELECT FROM lex_wordnet.base_forms(request.lexicon_a, spelling, NULL))
                    THEN replace(spelling, '-', ' ') ELSE spelling END, ' '))
                FROM lex_measure.tokens(context) AS token, lex.normalize(token) AS spelling
            ) AS split (part)
            EXCEPT SELECT lex_measure.stem_id(wordnet, unnest(string_to_array(typed, ' ')))
            EXCEPT SELECT 0);
    END IF;
    RETURN QUERY
    SELECT (row_number() OVER (ORDER BY overlap DESC, tag_count DESC, place))::integer,
        own.name::text, sense_key::text, coalesce(
            own.definition, (SELECT definition FROM lex_wordnet.synset WHERE model_id = wordnet AND id = synset_id)),
        overlap::float8
    FROM unnest(lex_wordnet.listed_sense_ids(request.lexicon_a, typed, request.pos_a, false))
            WITH ORDINALITY AS found (sense_id, place),
        LATERAL (SELECT synset_id, sense_key, tag_count FROM lex_wordnet.sense
                 WHERE model_id = request.lexicon_a AND id = sense_id LIMIT 1) AS sense,
        lex_measure.synset(request, synset_id) AS own,
        LATERAL (
            SELECT count(DISTINCT stem_id) AS overlap FROM (
                SELECT unnest(tokens) FROM lex_measure.extended_glosses(wordnet, ARRAY[synset_id])
                UNION SELECT unnest(example_tokens) FROM lex_wordnet.gloss WHERE model_id = wordnet AND id = synset_id
            ) AS signature (token),
                LATERAL (SELECT stem_id FROM lex_wordnet.gloss_word WHERE model_id = wordnet AND id = token LIMIT 1) AS stem
            WHERE stems <> '{}' AND stem_id = ANY (stems)) AS shared
    ORDER BY 1;
END $$;
COMMENT ON FUNCTION lex.disambiguate IS
    'A word''s senses, the likeliest in this context first, by the method first or simple_lesk.';
