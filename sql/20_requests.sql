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
    other_ids integer[],    -- named models of the engine's optional kinds, or an index of vectors
    keys_a text[],          -- how vectors with a `key_style` spell each side's words: %s is the word
    keys_b text[],
    names boolean,          -- whether `nearest` gives named individuals
    encoder_id integer      -- a named encoder, if the engine uses one
{% endcall %}

CREATE OR REPLACE FUNCTION lex_measure.checked_pos(pos text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    letter pg_catalog.text := {{ pos_names | tojson | literal }}::pg_catalog.jsonb ->> lower(pos);
BEGIN
    IF letter IS NULL THEN
        {{ fail("InvalidOption", 'Unknown part of speech "%s". Choose from: n, v, a, r.', "pos") }};
    END IF;
    RETURN letter;
END $$;

-- A language's code without region, script or variety: pt for pt-BR, and zh for cmn.
CREATE OR REPLACE FUNCTION lex_measure.language_family(lang text) RETURNS text
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN (SELECT coalesce({{ macrolanguages | tojson | literal }}::jsonb ->> base, base)
        FROM split_part(replace(lower(lang), '_', '-'), '-', 1) AS base);

CREATE OR REPLACE FUNCTION lex_measure.is_in_family(codes text[], lang text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lang IS NULL OR lex_measure.language_family(lang) IN (SELECT lex_measure.language_family(unnest(codes)));

-- With no option to go by, the list starts with the word alone, which any key fits.
CREATE OR REPLACE FUNCTION lex_measure.key_patterns(model lex_catalog.visible, pos text, lang text) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN model.key_style = 'tagged' THEN CASE lex_measure.checked_pos(pos)
{% for pos in "nvar" %}
            WHEN '{{ pos }}' THEN ARRAY[{% for tag in key_tags[pos] %}'%s {{ tag }}'{{ ", " if not loop.last }}{% endfor %}]
{% endfor %}
            ELSE ARRAY['%s'{% for tag in key_tags.values() | sum(start=[]) %}, '%s {{ tag }}'{% endfor %}] END
        WHEN model.key_style IS NULL THEN NULL
        WHEN lang IS NULL THEN ARRAY['%s', '/c/' || lex_measure.language_family(coalesce(model.language_codes[1], 'en')) || '/%s']
        ELSE ARRAY['/c/' || replace(lex_measure.language_family(lang), '%', '') || '/%s'] END
$$;

-- The measure of a query that names none: the usual one of the model that it names, or else blend.
CREATE OR REPLACE FUNCTION lex_measure.usual_measure(model text) RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    named lex_catalog.visible[] := ARRAY(
        SELECT lex_catalog.find_model(reference) FROM unnest(string_to_array(model, ',')) AS reference);
    kinds pg_catalog.text[] := ARRAY(SELECT kind FROM unnest(named));
BEGIN
    RETURN CASE
        WHEN kinds = '{}' AND NOT lex_catalog.has_default('wordnet')
            AND (lex_catalog.has_default('space') OR lex_catalog.has_default('vectors')) THEN 'cosine'
        WHEN 'counts' = ANY (kinds) THEN 'lin'
        WHEN kinds = '{thesaurus}' THEN (SELECT options ->> 'measure' FROM lex_catalog.model WHERE id = (named[1]).id)
        WHEN kinds = '{links}' THEN 'link_overlap'
        WHEN kinds IN ('{space}', '{vectors}', '{index}') THEN 'cosine'
        ELSE 'blend' END;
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
    variety pg_catalog.text;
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
        variety := language_codes[1] FROM lex_catalog.visible
            WHERE wordnet_id = of_wordnet AND kind IN ('wordnet', 'lemmas') AND lex_measure.is_in_family(language_codes, lang)
            ORDER BY id = ANY (named) IS NOT TRUE, NOT is_default, NOT lex_catalog.is_own(id), 1 LIMIT 1;
    END IF;
    IF variety IS NOT NULL THEN
        RETURN lex_measure.lexicon(of_wordnet, variety, named);
    ELSIF available IS NULL THEN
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

-- A call for each row resolves its options each time, so the usual ones take one look at the catalogue.
CREATE OR REPLACE FUNCTION lex_measure.resolve(
    measure text, model text, pos text, lang text, pos_b text, lang_b text, exact boolean
) RETURNS lex_measure.request
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    of_kind pg_catalog.text;
    engine pg_catalog.text;
    chosen integer;
    wordnet integer;
    named pg_catalog.text := coalesce(measure, CASE WHEN model IS NULL THEN 'blend' END);
BEGIN
{% set quick = measures | selectattr("engines.0.model_kind", "in", ("wordnet", "counts")) | rejectattr("engines.0.needs_a_space") | list %}
{% for variable, field in (("of_kind", "model_kind"), ("engine", "name")) %}
    {{ variable }} := CASE named COLLATE "C"{% for each in quick %} WHEN '{{ each.name }}' THEN '{{ each.engines[0][field] }}'{% endfor %} END;
{% endfor %}
    IF engine IS NOT NULL AND num_nonnulls(pos, lang, pos_b, lang_b) = 0 THEN
        IF model IS NULL THEN
            SELECT id, wordnet_id INTO chosen, wordnet FROM lex_catalog.model AS own WHERE kind = of_kind AND is_default;
        ELSE
            SELECT id, wordnet_id INTO chosen, wordnet FROM lex_catalog.model AS own
            WHERE name = model AND version IS NOT NULL AND kind = of_kind AND audiences IS NULL;
        END IF;
        IF FOUND THEN
            RETURN ROW(named, named = ANY ({{ text_array(quick | selectattr("is_distance") | map(attribute="name")) }}), engine,
                       chosen, wordnet, wordnet, wordnet, NULL, NULL, exact IS TRUE, NULL, NULL, NULL, false, NULL)::lex_measure.request;
        END IF;
    END IF;
    RETURN lex_measure.resolve_in_full(measure, model, pos, lang, pos_b, lang_b, exact);
END $$;

CREATE OR REPLACE FUNCTION lex_measure.resolve_in_full(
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
            "kinds": {{ each.engines | map(attribute="model_kind") | list | tojson }},
            "needs_a_space": {{ each.engines[0].needs_a_space | tojson }},
            "uses_an_encoder": {{ each.engines[0].uses_an_encoder | tojson }},
            "optional_kinds": {{ each.engines[0].optional_kinds | tojson }}
        }{{ "," if not loop.last }}
    {% endfor %}{{ "," if not loop.last }}{% endfor %}
    }$json$::jsonb -> lower(coalesce(measure, lex_measure.usual_measure(model)));
    uses_wordnet boolean := traits ->> 'usual_kind' IN ('wordnet', 'counts');
    reference pg_catalog.text;
    named lex_catalog.visible;
    chosen lex_catalog.visible;
    wordnet integer;
    lexicons integer[];
    others integer[];
    encoder integer;
    request lex_measure.request;
BEGIN
    IF traits IS NULL THEN
        {{ fail("UnknownMeasure", 'Unknown measure "%s". Choose from: %s.',
                "measure", "(SELECT string_agg(name, ', ' ORDER BY name) FROM lex.measures)") }};
    END IF;

    FOREACH reference IN ARRAY string_to_array(coalesce(model, ''), ',') LOOP
        named := lex_catalog.find_model(reference);
        IF named.kind = 'index' AND traits -> 'engine_by_kind' ? 'vectors' THEN
            others := others || named.id;
            SELECT visible.* INTO named FROM lex_catalog.visible JOIN lex_catalog.lineage ON parent_id = id WHERE model_id = named.id;
        END IF;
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
        ELSIF uses_wordnet AND named.kind = 'encoder' THEN
            IF encoder <> named.id THEN
                {{ fail("InvalidOption", "The models %s have two encoders. Name just one.", "model") }};
            END IF;
            encoder := named.id;
        ELSIF NOT uses_wordnet OR named.kind NOT IN ('wordnet', 'counts') THEN
            {{ fail("InvalidOption", '%s needs a %s model, and "%s" is %s. Choose from: %s.',
                    "traits ->> 'name'", "traits ->> 'usual_kind'", "named.name", "lex_catalog.a_model(named.kind)",
                    "lex_catalog.model_names(traits ->> 'usual_kind')") }};
        END IF;
        IF named.wordnet_id <> wordnet THEN
            {{ fail("InvalidOption", "The models %s belong to different wordnets. Name those of one.", "model") }};
        END IF;
        wordnet := named.wordnet_id;
    END LOOP;
    IF chosen.id IS NULL AND traits ->> 'usual_kind' = 'counts' THEN
        chosen := lex_catalog.default_counts(wordnet);
    ELSIF chosen.id IS NULL AND uses_wordnet THEN
        chosen := lex_catalog.default_model(traits ->> 'usual_kind', wordnet);
    ELSIF chosen.id IS NULL THEN
        chosen := lex_catalog.default_among(translate(traits ->> 'kinds', '[]', '{}')::text[]);
    END IF;

    IF traits -> 'needs_a_space' = 'true' THEN
        others := coalesce(others, ARRAY[(lex_catalog.default_model('space')).id]);
        IF cardinality(others) > 1 THEN
            {{ fail("InvalidOption", "%s uses one space. Name just one.", "traits ->> 'name'") }};
        END IF;
    END IF;

    wordnet := chosen.wordnet_id;
    request := ROW(traits ->> 'name', (traits -> 'is_distance')::boolean,
                   coalesce(traits -> 'engine_by_kind' ->> chosen.kind, traits -> 'engine_by_kind' ->> 'counts'), chosen.id, wordnet,
                   wordnet, wordnet, NULL, NULL, exact IS TRUE, others, NULL, NULL, false, CASE WHEN traits -> 'uses_an_encoder' = 'true' THEN encoder END);
    IF num_nonnulls(pos, lang, pos_b, lang_b, lexicons, chosen.key_style) = 0 THEN
        RETURN request;
    END IF;

    pos_b := coalesce(pos_b, pos);
    lang_b := coalesce(lang_b, lang);
    IF chosen.has_pos THEN
        request.pos_a := lex_measure.checked_pos(pos);
        request.pos_b := lex_measure.checked_pos(pos_b);
    ELSIF pos_b IS NOT NULL AND chosen.key_style IS DISTINCT FROM 'tagged' THEN
        {{ fail("InvalidOption", 'Model "%s" has no parts of speech. Leave out pos.', "chosen.name") }};
    END IF;
    IF uses_wordnet THEN
        IF num_nonnulls(lang_b, lexicons) > 0 THEN
            request.lexicon_a := lex_measure.lexicon(wordnet, lang, lexicons);
            request.lexicon_b := lex_measure.lexicon(wordnet, lang_b, lexicons);
        END IF;
        RETURN request;
    ELSIF chosen.key_style IS DISTINCT FROM 'conceptnet' AND NOT (
        lex_measure.is_in_family(chosen.language_codes, lang) AND lex_measure.is_in_family(chosen.language_codes, lang_b)
    ) THEN
        {{ fail("InvalidOption", 'The language of model "%s" is %s. Leave out lang, or name another model.',
                "chosen.name", "coalesce(chosen.language_codes[1], 'not recorded')") }};
    END IF;
    request.keys_a := lex_measure.key_patterns(chosen, pos, lang);
    request.keys_b := lex_measure.key_patterns(chosen, pos_b, lang_b);
    RETURN request;
END $$;

-- The names of the models behind a score.
CREATE OR REPLACE FUNCTION lex_measure.label(request lex_measure.request) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT string_agg(name, ',' ORDER BY id <> request.model_id, name)
    FROM lex_catalog.visible
    WHERE id = ANY (request.model_id || request.other_ids || request.encoder_id)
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

-- Sorts the closest first. Rounding lets scores that differ only by the order of their sums tie.
CREATE OR REPLACE FUNCTION lex_measure.sort_key(score float8, is_distance boolean) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN round(score * CASE WHEN is_distance THEN 1e9::float8 ELSE -1e9::float8 END);
