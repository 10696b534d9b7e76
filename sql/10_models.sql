-- Finding models, as the role that is asking.

-- The few columns that queries need. Functions that run as the store's owner escape row-level
-- security, so they must find models here.
CREATE OR REPLACE VIEW lex_catalog.visible WITH (security_invoker) AS
SELECT id, name, kind, version, is_default, wordnet_id, has_pos, language_codes, chosen, key_style
FROM lex_catalog.model
WHERE version IS NOT NULL AND (audiences IS NULL OR lex_catalog.caller_is_in_all(audiences));

CREATE OR REPLACE FUNCTION lex_catalog.model_names(of_kind text DEFAULT NULL) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT coalesce(string_agg(name, ', ' ORDER BY name), 'none')
        FROM lex_catalog.visible WHERE kind = coalesce(of_kind, kind));

CREATE OR REPLACE FUNCTION lex_catalog.names_of(ids integer[]) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT string_agg(coalesce(name, 'a private model'), ', ' ORDER BY name)
        FROM unnest(ids) AS id LEFT JOIN lex_catalog.visible USING (id));

CREATE OR REPLACE FUNCTION lex_catalog.a_model(kind text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN left(kind, 1) IN ('a', 'e', 'i', 'o') THEN 'an ' ELSE 'a ' END || kind || ' model';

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

-- The model that answers when none is named: the default of its kind, or else the caller's only
-- one, so that no role's load changes what another's query means. A wordnet that is named brings
-- the first of its own owner's models along.
CREATE OR REPLACE FUNCTION lex_catalog.default_model(of_kind text, of_wordnet integer DEFAULT NULL)
RETURNS lex_catalog.visible
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    model lex_catalog.visible;
    wordnet integer := of_wordnet;
    available integer[];
    candidates integer[];
BEGIN
    SELECT * INTO model FROM lex_catalog.visible WHERE kind = of_kind AND is_default;
    IF FOUND AND (of_wordnet IS NULL OR model.wordnet_id = of_wordnet) THEN
        RETURN model;
    END IF;
    IF of_kind = 'counts' AND of_wordnet IS NULL THEN
        wordnet := (lex_catalog.default_model('wordnet')).id;
    END IF;
    SELECT array_agg(id), array_agg(id) FILTER (WHERE lex_catalog.is_own(id)) INTO available, candidates
    FROM lex_catalog.visible WHERE kind = of_kind AND (wordnet IS NULL OR wordnet_id = wordnet);
    IF candidates IS NULL AND of_wordnet IS NOT NULL THEN
        candidates := ARRAY(
            SELECT id FROM unnest(available) AS id
            WHERE lex_catalog.owner_of(id) = lex_catalog.owner_of(of_wordnet) ORDER BY id LIMIT 1);
    END IF;
    IF available IS NULL THEN
        {{ fail("UnknownModel", "The store has no %1$s model%2$s. Make one with `lexstore %3$s %1$s`%4$s.",
                "of_kind", "(SELECT ' for ' || name FROM lex_catalog.visible WHERE id = wordnet)",
                "CASE WHEN of_kind = 'thesaurus' THEN 'build' ELSE 'load' END",
                "CASE WHEN of_kind = 'counts' THEN ' or `lexstore build counts`' END") }};
    ELSIF cardinality(candidates) IS DISTINCT FROM 1 THEN
        {{ fail("UnknownModel", "No %s model is the default here. Name one of: %s.",
                "of_kind", "lex_catalog.names_of(available)") }};
    END IF;
    SELECT * INTO model FROM lex_catalog.visible WHERE id = candidates[1];
    RETURN model;
END $$;

-- The same for counts, where a wordnet with information content of its own needs none.
CREATE OR REPLACE FUNCTION lex_catalog.default_counts(of_wordnet integer) RETURNS lex_catalog.visible
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    found_model lex_catalog.visible;
    wordnet integer;
BEGIN
    SELECT * INTO found_model FROM lex_catalog.visible WHERE kind = 'counts' AND is_default;
    IF FOUND AND (of_wordnet IS NULL OR found_model.wordnet_id = of_wordnet) THEN
        RETURN found_model;
    END IF;
    wordnet := coalesce(of_wordnet, (lex_catalog.default_model('wordnet')).id);
    SELECT * INTO found_model FROM lex_catalog.visible
    WHERE id = (SELECT id FROM lex_catalog.model WHERE id = wordnet AND details ? 'has_ic');
    RETURN CASE WHEN FOUND THEN found_model ELSE lex_catalog.default_model('counts', of_wordnet) END;
END $$;

-- The same, for a query that can use several kinds. The first is its usual one, and another answers
-- if the store's owner made that a default later, or if there is none of the first.
CREATE OR REPLACE FUNCTION lex_catalog.default_among(kinds text[]) RETURNS lex_catalog.visible
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    model lex_catalog.visible;
BEGIN
    SELECT * INTO model FROM lex_catalog.visible WHERE kind = ANY (kinds) AND is_default
    ORDER BY chosen DESC NULLS LAST, array_position(kinds, kind) LIMIT 1;
    IF FOUND AND (model.kind = kinds[1] OR model.chosen IS NOT NULL OR NOT lex_catalog.has_default(kinds[1])) THEN
        RETURN model;
    END IF;
    RETURN lex_catalog.default_model(kinds[1]);
END $$;

-- Whether `default_model` has any to choose from, for queries that can also do without one.
CREATE OR REPLACE FUNCTION lex_catalog.has_default(of_kind text) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN EXISTS (SELECT FROM lex_catalog.visible WHERE kind = of_kind AND (is_default OR lex_catalog.is_own(id)));

-- The named model, which must be of one of these kinds, or else the default among them.
CREATE OR REPLACE FUNCTION lex_catalog.model_of_kind(reference text, VARIADIC kinds text[])
RETURNS lex_catalog.visible
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    model lex_catalog.visible;
BEGIN
    IF reference IS NULL THEN
        RETURN lex_catalog.default_among(kinds);
    END IF;
    model := lex_catalog.find_model(reference);
    IF model.kind <> ALL (kinds) THEN
        {{ fail("InvalidOption", '"%s" is %s, and this needs %s. Choose from: %s.',
                "model.name", "lex_catalog.a_model(model.kind)", "lex_catalog.a_model(kinds[1])", "lex_catalog.model_names(kinds[1])") }};
    END IF;
    RETURN model;
END $$;

{% call view(
    "models", "Everything that has been loaded or built: one row a model.",
    name="The name that queries use.",
    kind="What it holds, such as wordnet, counts or space.",
    version="The start of its content hash. name@version pins it.",
    is_default="Whether queries that name no model of this kind, or of this language, use it.",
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
       pg_get_userbyid(lex_catalog.owner_of(id))::text AS owner, created, options, sources,
       ARRAY(SELECT parent.name
             FROM lex_catalog.lineage JOIN lex_catalog.model AS parent ON parent.id = parent_id
             WHERE model_id = model.id ORDER BY 1) AS parents,
       details, size, licence,
       CASE WHEN is_restricted THEN ARRAY(
           SELECT pg_get_userbyid(role)::text FROM unnest(lex_catalog.grantees(id, 'reader')) AS role ORDER BY 1
       ) END COLLATE "default" AS readers,
       audiences IS NOT NULL AS is_private, release
FROM lex_catalog.model
WHERE version IS NOT NULL
{% endcall %}
