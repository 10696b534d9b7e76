-- Finding models, as the role that is asking.

-- current_user changes inside SECURITY DEFINER functions; this does not.
CREATE OR REPLACE FUNCTION lex_catalog.caller() RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce(nullif(current_setting('role'), 'none'), session_user::text);

CREATE OR REPLACE FUNCTION lex_catalog.caller_is(role text) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce(pg_has_role(lex_catalog.caller(), to_regrole(quote_ident(role)), 'USAGE'), false);

CREATE OR REPLACE FUNCTION lex_catalog.caller_owns_store() RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT pg_has_role(lex_catalog.caller(), nspowner, 'USAGE')
        FROM pg_namespace WHERE nspname = 'lex_catalog');

-- What is made from a private model may reveal it, so the caller must be in every audience.
CREATE OR REPLACE FUNCTION lex_catalog.caller_is_in_all(audiences jsonb) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN NOT EXISTS (
        SELECT FROM jsonb_array_elements(audiences) AS audience
        WHERE NOT EXISTS (
            SELECT FROM jsonb_array_elements_text(audience) AS role WHERE lex_catalog.caller_is(role))
    ) OR lex_catalog.caller_owns_store();
END $$;

-- The few columns that queries need. Functions that run as the store's owner escape row-level
-- security, so they must find models here.
CREATE OR REPLACE VIEW lex_catalog.visible WITH (security_invoker) AS
SELECT id, name, kind, version, is_default, wordnet_id, has_pos, language_codes
FROM lex_catalog.model
WHERE version IS NOT NULL AND (audiences IS NULL OR lex_catalog.caller_is_in_all(audiences));

CREATE OR REPLACE FUNCTION lex_catalog.model_names(of_kind text DEFAULT NULL) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT coalesce(string_agg(name, ', ' ORDER BY name), 'none')
        FROM lex_catalog.visible WHERE kind = coalesce(of_kind, kind));

-- A reference is a name, or name@version.
CREATE OR REPLACE FUNCTION lex_catalog.find_model(reference text) RETURNS lex_catalog.visible
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    wanted pg_catalog.text := btrim(split_part(reference, '@', 1));
    model lex_catalog.visible;
BEGIN
    SELECT * INTO model FROM lex_catalog.visible WHERE name = wanted;
    IF NOT FOUND THEN
        {{ fail("UnknownModel", 'Unknown model "%s". Choose from: %s.',
                "wanted", "lex_catalog.model_names()") }};
    ELSIF NOT starts_with(model.version, btrim(split_part(reference, '@', 2))) THEN
        {{ fail("UnknownModel", 'Model "%s" has been replaced. Its version is now %s@%s.',
                "reference", "wanted", "left(model.version, 12)") }};
    END IF;
    RETURN model;
END $$;

-- The default model of a kind, or else the only one. `of_wordnet` narrows the choice.
CREATE OR REPLACE FUNCTION lex_catalog.default_model(of_kind text, of_wordnet integer DEFAULT NULL)
RETURNS lex_catalog.visible
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    model lex_catalog.visible;
    candidates lex_catalog.visible[];
BEGIN
    SELECT * INTO model FROM lex_catalog.visible WHERE kind = of_kind AND is_default;
    IF FOUND AND (of_wordnet IS NULL OR model.wordnet_id = of_wordnet) THEN
        RETURN model;
    END IF;
    IF of_kind = 'counts' AND of_wordnet IS NULL THEN
        of_wordnet := (lex_catalog.default_model('wordnet')).id;
    END IF;
    candidates := ARRAY(
        SELECT visible FROM lex_catalog.visible
        WHERE kind = of_kind AND (of_wordnet IS NULL OR wordnet_id = of_wordnet) ORDER BY name);
    IF cardinality(candidates) = 0 THEN
        {{ fail("UnknownModel", "The store has no %1$s model%2$s. Make one with `lexstore %3$s %1$s`%4$s.",
                "of_kind", "(SELECT ' for ' || name FROM lex_catalog.visible WHERE id = of_wordnet)",
                "CASE WHEN of_kind = 'thesaurus' THEN 'build' ELSE 'load' END",
                "CASE WHEN of_kind = 'counts' THEN ' or `lexstore build counts`' END") }};
    ELSIF cardinality(candidates) > 1 THEN
        {{ fail("UnknownModel", "No %s model is the default here. Name one of: %s.",
                "of_kind", "(SELECT string_agg(name, ', ') FROM unnest(candidates))") }};
    END IF;
    RETURN candidates[1];
END $$;

-- The named model, which must be of one of these kinds, or else the default of the first kind.
CREATE OR REPLACE FUNCTION lex_catalog.model_of_kind(reference text, VARIADIC kinds text[])
RETURNS lex_catalog.visible
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    model lex_catalog.visible;
BEGIN
    IF reference IS NULL THEN
        RETURN lex_catalog.default_model(kinds[1]);
    END IF;
    model := lex_catalog.find_model(reference);
    IF model.kind <> ALL (kinds) THEN
        {{ fail("InvalidOption", '"%s" is a %s model, and this needs a %s model. Choose from: %s.',
                "model.name", "model.kind", "kinds[1]", "lex_catalog.model_names(kinds[1])") }};
    END IF;
    RETURN model;
END $$;

{% call view(
    "models", "Everything that has been loaded or built: one row a model.",
    name="The name that queries use.",
    kind="What it holds, such as wordnet, counts or space.",
    version="The start of its content hash. name@version pins it.",
    is_default="Whether queries that name no model of this kind use it.",
    language="Its language, where known.",
    owner="The role that may replace or drop it.",
    created="When it was loaded.",
    options="The options that it was made with.",
    sources="The name, size and SHA-256 of each source file.",
    parents="The models that it was made from.",
    details="What was measured while loading it, such as its number of words.",
    size="The size of its data in bytes, without indexes.",
    licence="The licence that came with its source.",
    readers="The roles that it was made private to, besides its owner.",
    is_private="Whether it, or a model that it was made from, is private.",
    release="The release of lexstore that made it."
) %}
SELECT name, kind, left(version, 12) AS version, is_default, language_codes[1] AS language,
       owner, created, options, sources,
       ARRAY(SELECT parent.name
             FROM lex_catalog.lineage JOIN lex_catalog.model AS parent ON parent.id = parent_id
             WHERE model_id = model.id ORDER BY 1) AS parents,
       details, size, licence, readers, audiences IS NOT NULL AS is_private, release
FROM lex_catalog.model
WHERE version IS NOT NULL
{% endcall %}
