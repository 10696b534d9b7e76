-- Adding, replacing and dropping models. A load is one transaction: begin_model, COPY, publish_model.

CREATE OR REPLACE VIEW lex_catalog.schemas AS
SELECT oid, nspname AS name FROM pg_namespace
WHERE nspname ~ '^lex($|_)'
    AND nspowner = (SELECT nspowner FROM pg_namespace WHERE nspname = 'lex_catalog');

CREATE OR REPLACE VIEW lex_catalog.model_tables AS
SELECT format('%I.%I', schemas.name, relname) COLLATE "C" AS name
FROM pg_class JOIN lex_catalog.schemas ON schemas.oid = relnamespace
WHERE relkind = 'p'
    AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = pg_class.oid AND attname = 'model_id');

-- Fills in model_id. Only begin_model moves the sequence, so a session cannot name another model.
CREATE OR REPLACE FUNCTION lex_catalog.loading_model() RETURNS integer
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN pg_catalog.currval('lex_catalog.model_id_seq');
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.require_loading() RETURNS trigger
LANGUAGE plpgsql {{ as_owner }} AS $$
BEGIN
    -- An unpublished model is never committed, so one that is visible is this transaction's.
    IF NOT EXISTS (SELECT FROM lex_catalog.model
                   WHERE version IS NULL AND id = lex_catalog.loading_model()) THEN
        {{ fail("PermissionDenied", "A model never changes once it is loaded. Replace it instead.") }};
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.require_published() RETURNS trigger
LANGUAGE plpgsql {{ as_owner }} AS $$
BEGIN
    IF EXISTS (SELECT FROM lex_catalog.model WHERE id = NEW.id AND version IS NULL) THEN
        {{ fail("InvalidOption", 'Model "%s" was begun but not published.', "NEW.name") }};
    END IF;
    RETURN NULL;
END $$;

{% for name, near, far, comment in [
    ("dependents", "parent_id", "model_id", "Everything made from a model"),
    ("ancestors", "model_id", "parent_id", "Everything that a model was made from"),
] %}
-- {{ comment }}, directly or not.
CREATE OR REPLACE FUNCTION lex_catalog.{{ name }}(of_model integer) RETURNS integer[]
LANGUAGE sql STABLE
RETURN ARRAY(
    WITH RECURSIVE family (id) AS (
        SELECT of_model
        UNION SELECT {{ far }} FROM lex_catalog.lineage JOIN family ON {{ near }} = id
    )
    SELECT id FROM family WHERE id <> of_model);

{% endfor %}
-- A model's `audiences`, which are stored so that finding a model needs no recursion.
CREATE OR REPLACE FUNCTION lex_catalog.audiences_of(of_model integer) RETURNS jsonb
LANGUAGE sql STABLE
RETURN (SELECT jsonb_agg(owner || readers ORDER BY id) FROM lex_catalog.model
        WHERE id = ANY (of_model || lex_catalog.ancestors(of_model)) AND readers IS NOT NULL);

CREATE OR REPLACE FUNCTION lex_catalog.checked_role(role text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname::text = role) THEN
        {{ fail("InvalidOption", 'The server has no role "%s". Check its spelling, or ask the administrator to create it.',
                "role") }};
    END IF;
    RETURN role;
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.check_removable(target integer, with_dependents boolean)
RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    model lex_catalog.model := model FROM lex_catalog.model WHERE id = target;
    dependents integer[] := lex_catalog.dependents(target);
    names text := (
        SELECT string_agg(coalesce(name, 'a private model'), ', ' ORDER BY name)
        FROM unnest(dependents) AS id LEFT JOIN lex_catalog.visible USING (id));
BEGIN
    IF NOT (lex_catalog.caller_is(model.owner) OR lex_catalog.caller_owns_store()) THEN
        {{ fail("PermissionDenied", 'Model "%s" belongs to another role. Choose another name, or ask its owner.',
                "model.name") }};
    ELSIF EXISTS (SELECT FROM lex_catalog.model AS made
                  WHERE id = ANY (dependents) AND made.owner <> model.owner) THEN
        {{ fail("PermissionDenied", 'Models of other roles were made from "%s" (%s). Ask their owners to drop them first.',
                "model.name", "names") }};
    ELSIF names IS NOT NULL AND NOT with_dependents THEN
        {{ fail("ModelInUse", 'These models were made from "%1$s": %2$s. `lexstore drop %1$s --yes` drops them with it.',
                "model.name", "names") }};
    END IF;
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.remove(target integer, with_dependents boolean)
RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
    doomed integer[];
    names text[];
    model_table text;
BEGIN
    -- Waits for loads that are building on these models, so that the check below sees them.
    PERFORM FROM lex_catalog.model
    WHERE id = ANY (target || lex_catalog.dependents(target)) ORDER BY id FOR UPDATE;
    PERFORM lex_catalog.check_removable(target, with_dependents);
    doomed := target || lex_catalog.dependents(target);
    names := ARRAY(SELECT name FROM lex_catalog.model WHERE id = ANY (doomed) ORDER BY id);
    FOR model_table IN SELECT name FROM lex_catalog.model_tables LOOP
        EXECUTE format('DELETE FROM %s WHERE model_id = ANY ($1)', model_table) USING doomed;
    END LOOP;
    DELETE FROM lex_catalog.lineage WHERE model_id = ANY (doomed);
    DELETE FROM lex_catalog.model WHERE id = ANY (doomed);
    RETURN names;
END $$;

-- Returns the names of all that it dropped.
CREATE OR REPLACE FUNCTION lex_catalog.drop_model(reference text, with_dependents boolean)
RETURNS text[]
LANGUAGE sql {{ as_owner }}
RETURN lex_catalog.remove((lex_catalog.find_model(reference)).id, with_dependents);

CREATE OR REPLACE FUNCTION lex_catalog.begin_model(
    new_name text, new_kind text, replace boolean, parents uuid[], private_to text[] DEFAULT NULL
) RETURNS void
LANGUAGE plpgsql {{ as_owner }} AS $$
DECLARE
    existing integer;
    parent_ids integer[];
    new_id integer;
BEGIN
    IF new_name !~ '^[^[:space:][:cntrl:],@/\\-][^[:space:][:cntrl:],@/\\]{0,62}$' THEN
        {{ fail("InvalidOption", '"%s" cannot name a model. Use up to 63 characters, with no spaces, commas, slashes or @.',
                "new_name") }};
    ELSIF NOT pg_try_advisory_xact_lock(hashtext('lexstore model'), hashtext(new_name)) THEN
        {{ fail("NameInUse", 'Another load of "%s" is under way. Wait for it, or choose another name.',
                "new_name") }};
    END IF;

    parent_ids := ARRAY(
        SELECT id FROM lex_catalog.model
        WHERE uuid = ANY (parents) AND id IN (SELECT id FROM lex_catalog.visible) FOR KEY SHARE);
    existing := id FROM lex_catalog.model WHERE name = new_name;
    IF cardinality(parent_ids) < cardinality(parents) THEN
        {{ fail("UnknownModel", 'A model that "%s" is made from has just been replaced. Try again.',
                "new_name") }};
    ELSIF existing IS NOT NULL AND NOT replace THEN
        {{ fail("NameInUse", 'A model named "%s" exists. Choose another name, or give --replace.',
                "new_name") }};
    ELSIF existing = ANY (parent_ids) THEN
        {{ fail("ModelInUse", '"%s" cannot replace a model that it is made from. Choose another name.',
                "new_name") }};
    ELSIF existing IS NOT NULL THEN
        PERFORM lex_catalog.check_removable(existing, false);
    END IF;

    PERFORM lex_catalog.checked_role(role) FROM unnest(private_to) AS role;
    WHILE new_id IS NULL LOOP  -- in a freshly copied database, a crash can turn the sequence back
        INSERT INTO lex_catalog.model (name, kind, owner, readers)
        VALUES (new_name, new_kind, lex_catalog.caller(), private_to)
        ON CONFLICT (id) DO NOTHING RETURNING id INTO new_id;
    END LOOP;
    INSERT INTO lex_catalog.lineage SELECT new_id, unnest(parent_ids);
END $$;

-- `facts` holds the model's remaining columns by name.
CREATE OR REPLACE FUNCTION lex_catalog.publish_model(facts jsonb) RETURNS void
LANGUAGE plpgsql {{ as_owner }} SET default_statistics_target = 20 AS $$
DECLARE
    given lex_catalog.model := jsonb_populate_record(NULL::lex_catalog.model, facts);
    new lex_catalog.model;
    old lex_catalog.model;
    model_table text;
BEGIN
    SELECT * INTO STRICT new FROM lex_catalog.model
    WHERE id = lex_catalog.loading_model() AND version IS NULL;
    SELECT * INTO old FROM lex_catalog.model
    WHERE name = new.name AND version IS NOT NULL FOR UPDATE;
    IF FOUND THEN
        PERFORM lex_catalog.remove(old.id, false);
    END IF;

    FOR model_table IN SELECT name FROM lex_catalog.model_tables WHERE given.checksums ? name LOOP
        EXECUTE format('ANALYZE (SKIP_LOCKED) %s', model_table);
    END LOOP;

    -- A replacement keeps the owner and the privacy of the model that it replaces.
    UPDATE lex_catalog.model
    SET (version, may_be_default, has_pos, language_codes, release, size) = (
            given.version, given.may_be_default, given.has_pos, given.language_codes,
            given.release, given.size),
        (options, sources, details, checksums, licence) = (
            given.options, given.sources, given.details, given.checksums, given.licence),
        owner = coalesce(old.owner, new.owner),
        readers = coalesce(new.readers, old.readers),
        wordnet_id = CASE WHEN new.kind = 'wordnet' THEN new.id ELSE (
            SELECT min(parent.wordnet_id)
            FROM lex_catalog.lineage JOIN lex_catalog.model AS parent ON parent.id = parent_id
            WHERE model_id = new.id) END
    WHERE id = new.id;
    -- With this lock, a change to an ancestor's readers either is seen here or sees this model.
    PERFORM FROM lex_catalog.model
    WHERE id = ANY (lex_catalog.ancestors(new.id)) ORDER BY id FOR SHARE;
    UPDATE lex_catalog.model SET audiences = lex_catalog.audiences_of(id)
    WHERE id = new.id RETURNING * INTO new;
    IF NOT lex_catalog.caller_is_in_all(new.audiences) THEN
        {{ fail("PermissionDenied", 'A model that "%s" is made from has just become private. Ask its owner for access.',
                "new.name") }};
    END IF;
    ANALYZE (SKIP_LOCKED) lex_catalog.model;

    -- The store's owner's first model of a kind becomes its default, and a replacement stays so.
    IF new.may_be_default AND new.audiences IS NULL
        AND (old.is_default AND old.kind = new.kind OR lex_catalog.caller_owns_store()) THEN
        PERFORM pg_advisory_xact_lock(hashtext('lexstore defaults'));
        UPDATE lex_catalog.model SET is_default = true
        WHERE id = new.id
            AND NOT EXISTS (SELECT FROM lex_catalog.model WHERE kind = new.kind AND is_default)
            AND (kind <> 'counts' OR wordnet_id IN (SELECT id FROM lex_catalog.model WHERE is_default));
    END IF;
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.set_default(reference text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    chosen lex_catalog.model :=
        model FROM lex_catalog.model WHERE id = (SELECT id FROM lex_catalog.find_model(reference));
    wordnet lex_catalog.visible := visible FROM lex_catalog.visible WHERE id = chosen.wordnet_id;
BEGIN
    PERFORM lex_catalog.require_owner('change a default');
    IF NOT chosen.may_be_default THEN
        {{ fail("InvalidOption", "A %s model cannot be a default. Choose it in your queries instead.", "chosen.kind") }};
    ELSIF chosen.audiences IS NOT NULL THEN
        {{ fail("InvalidOption", 'A default is for everyone, and "%s" is private. Name it in your queries instead.',
                "chosen.name") }};
    ELSIF chosen.kind = 'counts' AND NOT wordnet.is_default THEN
        {{ fail("InvalidOption", '"%1$s" belongs to the wordnet %2$s. Run `lexstore default %2$s` first.',
                "chosen.name", "wordnet.name") }};
    END IF;

    PERFORM pg_advisory_xact_lock(hashtext('lexstore defaults'));
    UPDATE lex_catalog.model SET is_default = false WHERE kind = chosen.kind AND is_default;
    UPDATE lex_catalog.model SET is_default = true WHERE id = chosen.id;
    IF chosen.kind = 'wordnet' AND NOT chosen.is_default THEN
        UPDATE lex_catalog.model SET is_default = false WHERE kind = 'counts' AND is_default;
        UPDATE lex_catalog.model SET is_default = true
        WHERE id = (SELECT min(id) FROM lex_catalog.model
                    WHERE kind = 'counts' AND wordnet_id = chosen.id AND audiences IS NULL);
    END IF;
END $$;
