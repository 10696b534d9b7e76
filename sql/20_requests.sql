-- Turns a query's measure, model and options into the engine and models that answer it.

{% call view(
    "measures", "The measures that similarity, explain and nearest accept.",
    name="The name that queries use.",
    model_kind="The kind of model that it uses when none is named.",
    is_distance="True where a lower score means more alike.",
    description="What it computes.",
    is_symmetric="True where the order of the two words does not matter.",
    model_kinds="Every kind of model that it works on."
) %}
SELECT * FROM (VALUES
{% for each in measures %}
    ('{{ each.name }}', '{{ each.engines[0].model_kind }}', {{ each.is_distance }},
     {{ each.description | literal }}, {{ each.symmetric }},
     ARRAY{{ each.engines | map(attribute="model_kind") | list }}){{ "," if not loop.last }}
{% endfor %}
) AS measure (name, model_kind, is_distance, description, is_symmetric, model_kinds)
{% endcall %}

{% call composite("request") %}
    measure text,
    is_distance boolean,
    engine text,
    model_id integer,       -- the model that the engine traverses
    wordnet_id integer,     -- that model's wordnet, if it has one
    lexicon_a integer,      -- the wordnet or lemmas model whose words each side uses
    lexicon_b integer,
    pos_a text,
    pos_b text,
    exact boolean,
    other_ids integer[]     -- named models of the engine's optional kinds
{% endcall %}

CREATE OR REPLACE FUNCTION lex_measure.checked_pos(pos text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
BEGIN
    IF lower(pos) NOT IN ('n', 'v', 'a', 's', 'r') THEN
        {{ fail("InvalidOption", 'Unknown part of speech "%s". Choose from: n, v, a, r.', "pos") }};
    END IF;
    RETURN replace(lower(pos), 's', 'a');
END $$;

CREATE OR REPLACE FUNCTION lex_measure.check_k(k integer) RETURNS void
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    IF k IS NULL OR k < 0 THEN
        {{ fail("InvalidOption", "k is the number of answers, and cannot be %s.", "coalesce(k::text, 'NULL')") }};
    END IF;
END $$;

-- The model that holds a wordnet's words in a language: one that the query named, the wordnet
-- itself, the language's default, or else the caller's own.
CREATE OR REPLACE FUNCTION lex_measure.lexicon(of_wordnet integer, lang text, named integer[]) RETURNS integer
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    candidates integer[];
    available integer[];
BEGIN
    SELECT coalesce(
               array_agg(id) FILTER (WHERE id = ANY (named) AND kind = 'lemmas'),
               array_agg(id) FILTER (WHERE kind = 'wordnet'),
               array_agg(id) FILTER (WHERE is_default AND language_codes[1] = lower(lang)),
               array_agg(id) FILTER (WHERE is_default)),
           array_agg(id)
    INTO candidates, available
    FROM lex_catalog.visible
    WHERE wordnet_id = of_wordnet AND kind IN ('wordnet', 'lemmas')
        AND (lang IS NULL OR lower(lang) = ANY (language_codes));
    IF candidates IS NULL THEN
        candidates := array_agg(id) FROM unnest(available) AS id WHERE lex_catalog.is_own(id);
    END IF;
    IF available IS NULL THEN
        {{ fail("InvalidOption", 'The wordnet has no words in language "%s". Choose from: %s, or add them with `lexstore load lemmas`.',
                "lang", "(SELECT string_agg(DISTINCT language_codes[1], ', ') FROM lex_catalog.visible
                          WHERE wordnet_id = of_wordnet AND kind IN ('wordnet', 'lemmas'))") }};
    ELSIF candidates IS NULL THEN
        {{ fail("InvalidOption", 'Language "%s" has no default. Name one of: %s, or ask the store\'s owner to run `lexstore default` on it.',
                "lang", "lex_catalog.names_of(available)") }};
    ELSIF cardinality(candidates) > 1 THEN
        {{ fail("InvalidOption", "Several models could supply the words: %s. Name just one, or give a language for each side.",
                "lex_catalog.names_of(candidates)") }};
    END IF;
    RETURN candidates[1];
END $$;

CREATE OR REPLACE FUNCTION lex_measure.resolve(
    measure text, model text, pos text, lang text, pos_b text, lang_b text, exact boolean
) RETURNS lex_measure.request
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    traits pg_catalog.jsonb := $json${
    {% for each in measures %}{% for spelling in (each.name,) + each.aliases %}
        "{{ spelling }}": {
            "name": "{{ each.name }}", "is_distance": {{ each.is_distance | tojson }},
            "usual_kind": "{{ each.engines[0].model_kind }}",
            "engine_by_kind": {
                {%- for engine in each.engines %}"{{ engine.model_kind }}": "{{ engine.name }}"{{ ", " if not loop.last }}{% endfor -%}
            },
            "optional_kinds": {{ each.engines[0].optional_kinds | tojson }}
        }{{ "," if not loop.last }}
    {% endfor %}{{ "," if not loop.last }}{% endfor %}
    }$json$::jsonb -> lower(measure);
    uses_wordnet boolean := traits ->> 'usual_kind' IN ('wordnet', 'counts');
    reference pg_catalog.text;
    named lex_catalog.visible;
    chosen lex_catalog.visible;
    wordnet integer;
    lexicons integer[];
    others integer[];
BEGIN
    IF traits IS NULL THEN
        {{ fail("UnknownMeasure", 'Unknown measure "%s". Choose from: %s.',
                "measure", "(SELECT string_agg(name, ', ' ORDER BY name) FROM lex.measures)") }};
    END IF;

    FOREACH reference IN ARRAY string_to_array(coalesce(model, ''), ',') LOOP
        named := lex_catalog.find_model(reference);
        IF traits -> 'optional_kinds' ? named.kind THEN
            others := others || named.id;
            CONTINUE;
        ELSIF traits -> 'engine_by_kind' ? named.kind AND chosen.id IS NULL THEN
            chosen := named;
        ELSIF traits -> 'engine_by_kind' ? named.kind THEN
            {{ fail("InvalidOption", "%s uses one of %s and %s, not both. Name just one.",
                    "traits ->> 'name'", "chosen.name", "named.name") }};
        ELSIF uses_wordnet AND named.kind = 'lemmas' THEN
            lexicons := lexicons || named.id;
        ELSIF NOT uses_wordnet OR named.kind NOT IN ('wordnet', 'counts') THEN
            {{ fail("InvalidOption", '%s needs a %s model, and "%s" is a %s model. Choose from: %s.',
                    "traits ->> 'name'", "traits ->> 'usual_kind'", "named.name", "named.kind",
                    "lex_catalog.model_names(traits ->> 'usual_kind')") }};
        END IF;
        IF named.wordnet_id <> wordnet THEN
            {{ fail("InvalidOption", "The models %s belong to different wordnets. Name those of one.", "model") }};
        END IF;
        wordnet := named.wordnet_id;
    END LOOP;
    IF chosen.id IS NULL THEN
        chosen := lex_catalog.default_model(traits ->> 'usual_kind', wordnet);
    END IF;

    wordnet := chosen.wordnet_id;
    IF num_nonnulls(pos, lang, pos_b, lang_b, lexicons) = 0 THEN
        RETURN ROW(traits ->> 'name', (traits -> 'is_distance')::boolean,
                   traits -> 'engine_by_kind' ->> chosen.kind, chosen.id, wordnet,
                   wordnet, wordnet, NULL, NULL, exact IS TRUE, others)::lex_measure.request;
    ELSIF coalesce(pos, pos_b) IS NOT NULL AND NOT chosen.has_pos THEN
        {{ fail("InvalidOption", 'Model "%s" has no parts of speech. Leave out pos.', "chosen.name") }};
    ELSIF NOT uses_wordnet
        AND NOT coalesce(chosen.language_codes, '{}') @> array_remove(ARRAY[lower(lang), lower(lang_b)], NULL) THEN
        {{ fail("InvalidOption", 'The language of model "%s" is %s. Leave out lang, or name another model.',
                "chosen.name", "coalesce(chosen.language_codes[1], 'not recorded')") }};
    END IF;
    uses_wordnet := uses_wordnet AND num_nonnulls(lang, lang_b, lexicons) > 0;
    RETURN ROW(
        traits ->> 'name', (traits -> 'is_distance')::boolean,
        traits -> 'engine_by_kind' ->> chosen.kind, chosen.id, wordnet,
        CASE WHEN uses_wordnet THEN lex_measure.lexicon(wordnet, lang, lexicons) ELSE wordnet END,
        CASE WHEN uses_wordnet THEN lex_measure.lexicon(wordnet, coalesce(lang_b, lang), lexicons) ELSE wordnet END,
        lex_measure.checked_pos(pos), lex_measure.checked_pos(coalesce(pos_b, pos)),
        exact IS TRUE, others)::lex_measure.request;
END $$;

-- The names of the models behind a score.
CREATE OR REPLACE FUNCTION lex_measure.label(request lex_measure.request) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT string_agg(name, ',' ORDER BY id <> request.model_id, name)
    FROM lex_catalog.visible
    WHERE id = ANY (request.model_id || request.other_ids)
        OR kind = 'lemmas' AND id IN (request.lexicon_a, request.lexicon_b)
$$;

-- What an engine says of one pair. The status is ok, unknown_word or undefined.
{% call composite("explanation") %}
    score float8, status text, sense_a text, sense_b text, details jsonb
{% endcall %}

CREATE OR REPLACE FUNCTION lex_measure.undefined(reason text) RETURNS lex_measure.explanation
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT NULL::float8, 'undefined', NULL, NULL, jsonb_build_object('reason', reason)
$$;

CREATE OR REPLACE FUNCTION lex_measure.unknown_word(request lex_measure.request, word text, pos text)
RETURNS lex_measure.explanation
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT NULL::float8, 'unknown_word', NULL, NULL, jsonb_build_object(
        'word', word,
        'reason', format('"%s" is not in %s%s. Check its spelling, or name another model.',
                         word, lex_measure.label(request), ' as part of speech ' || pos))
$$;

-- Sorts the closest first. Rounding lets scores that differ only by the order of their sums tie.
CREATE OR REPLACE FUNCTION lex_measure.sort_key(score float8, is_distance boolean) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN round(score * CASE WHEN is_distance THEN 1e9::float8 ELSE -1e9::float8 END);
