-- Adding and replacing models. A load is one transaction: begin_model, COPY, publish_model.

-- Fills in model_id. Only begin_model moves the sequence, so a session cannot name another model.
CREATE OR REPLACE FUNCTION lex_catalog.loading_model() RETURNS integer
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN pg_catalog.currval('lex_catalog.model_id_seq');
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.check_loading() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    -- An unpublished model is never committed, so one that is visible is this transaction's.
    IF NOT EXISTS (SELECT FROM lex_catalog.model
                   WHERE version IS NULL AND id = lex_catalog.loading_model()) THEN
        {{ fail("PermissionDenied", "A model never changes once it is loaded. Replace it instead.") }};
    END IF;
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.require_loading() RETURNS trigger
LANGUAGE plpgsql {{ as_owner }} AS $$
BEGIN
    PERFORM lex_catalog.check_loading();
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

-- Hidden models take up their names too.
CREATE OR REPLACE FUNCTION lex_catalog.is_taken(wanted text) RETURNS boolean
LANGUAGE sql VOLATILE {{ as_owner }}
RETURN EXISTS (SELECT FROM lex_catalog.model WHERE name = wanted);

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

    WHILE new_id IS NULL LOOP  -- in a freshly copied database, a crash can turn the sequence back
        INSERT INTO lex_catalog.model (name, kind) VALUES (new_name, new_kind)
        ON CONFLICT (id) DO NOTHING RETURNING id INTO new_id;
    END LOOP;
    INSERT INTO lex_catalog.lineage SELECT new_id, unnest(parent_ids);
    EXECUTE format('CREATE VIEW lex_access.model_%s AS SELECT true AS owner, true AS reader', new_id);
    PERFORM lex_catalog.set_grantees(new_id, 'owner', ARRAY[lex_catalog.caller_role()]);
    PERFORM lex_catalog.restrict_to(new_id, lex_catalog.roles_named(private_to));
END $$;

-- COPY is refused under row-level security, which binds all but the store's owner. So a writer
-- copies each batch into a staging table, which no other transaction ever sees.
CREATE OR REPLACE FUNCTION lex_catalog.staging_table(model_table text) RETURNS text
LANGUAGE sql STABLE
RETURN (SELECT format('lex_catalog.staged_%s_%s', lex_catalog.loading_model(), replace(name, '.', '_'))
        FROM lex_catalog.model_tables WHERE name = model_table);

CREATE OR REPLACE FUNCTION lex_catalog.copy_target(model_table text) RETURNS text
LANGUAGE plpgsql {{ as_owner }} AS $$
DECLARE
    staged text := lex_catalog.staging_table(model_table);
BEGIN
    PERFORM lex_catalog.check_loading();
    IF lex_catalog.caller_owns_store() THEN
        RETURN model_table || '_rows';
    END IF;
    EXECUTE format(
        'CREATE UNLOGGED TABLE %1$s (LIKE %2$s INCLUDING STORAGE);
         ALTER TABLE %1$s DROP model_id;
         GRANT INSERT ON %1$s TO %3$I', staged, model_table::regclass, lex_catalog.caller());
    RETURN staged;
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.store_staged(model_table text) RETURNS void
LANGUAGE plpgsql {{ as_owner }} AS $$
DECLARE
    staged regclass := to_regclass(lex_catalog.staging_table(model_table));
BEGIN
    IF staged IS NOT NULL THEN
        EXECUTE format('INSERT INTO %1$s_rows SELECT lex_catalog.loading_model(), * FROM %2$s; TRUNCATE %2$s',
                       model_table, staged);
    END IF;
END $$;

-- Restricts a model to the roles that are in all of these audiences.
CREATE OR REPLACE FUNCTION lex_catalog.restrict_within(target integer, audiences jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lex_catalog.restrict_to(target, ARRAY(
        SELECT role
        FROM jsonb_array_elements(audiences) AS restricted,
            unnest(lex_catalog.grantees(restricted::integer, 'owner', 'reader')) AS role
        WHERE lex_catalog.is_in_all(role, audiences) AND role <> lex_catalog.owner_of(target)));
END $$;

-- Settles a new model's owner and readers, where it was given none of its own. `old` is the model
-- that it replaces, if any.
CREATE OR REPLACE FUNCTION lex_catalog.inherit_access(new lex_catalog.model, old lex_catalog.model, has_sources boolean)
RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    inherited pg_catalog.jsonb := coalesce(lex_catalog.audiences_of(new.id), '[]');
BEGIN
    -- What the store's owner loads as private is not handed to the role that had the name.
    IF old.id IS NOT NULL AND NOT (new.is_restricted AND lex_catalog.caller_owns_store()) THEN
        PERFORM lex_catalog.set_grantees(new.id, 'owner', ARRAY[lex_catalog.owner_of(old.id)]);
    END IF;
    IF new.is_restricted THEN
        RETURN;
    ELSIF NOT inherited @> coalesce(old.audiences, '[]') THEN
        PERFORM lex_catalog.restrict_within(new.id, old.audiences);
    -- Another role's choice to share its own model must not show the files that this one holds.
    ELSIF has_sources AND EXISTS (
        SELECT FROM jsonb_array_elements(inherited) AS restricted
        WHERE lex_catalog.owner_of(restricted::integer) <> lex_catalog.owner_of(new.id)
    ) THEN
        PERFORM lex_catalog.restrict_within(new.id, inherited);
    END IF;
END $$;

-- `facts` holds the model's remaining columns by name.
CREATE OR REPLACE FUNCTION lex_catalog.publish_model(facts jsonb) RETURNS void
LANGUAGE plpgsql {{ as_owner }} SET default_statistics_target = 20 AS $$
DECLARE
    given lex_catalog.model := jsonb_populate_record(NULL::lex_catalog.model, facts);
    new lex_catalog.model;
    old lex_catalog.model;
    model_table text;
    staged regclass;
BEGIN
    SELECT * INTO STRICT new FROM lex_catalog.model
    WHERE id = lex_catalog.loading_model() AND version IS NULL;
    FOR model_table, staged IN
        SELECT name, to_regclass(lex_catalog.staging_table(name)) FROM lex_catalog.model_tables
    LOOP
        IF staged IS NOT NULL THEN
            EXECUTE format('DROP TABLE %s', staged);
        END IF;
        IF given.checksums ? model_table OR model_table = 'lex_catalog.inflection' AND given.language_codes[1] <> 'en' THEN
            EXECUTE format('ANALYZE (SKIP_LOCKED) %s', model_table);
        END IF;
    END LOOP;

    IF new.kind = 'space' THEN
        given.id := new.id;
        PERFORM lex_catalog.index_space(given);
    END IF;

    -- With this lock, a change to an ancestor's readers either is seen here or sees this model.
    PERFORM FROM lex_catalog.model
    WHERE id = ANY (lex_catalog.ancestors(new.id)) ORDER BY id FOR SHARE;
    SELECT * INTO old FROM lex_catalog.model
    WHERE name = new.name AND version IS NOT NULL FOR UPDATE;
    PERFORM lex_catalog.inherit_access(new, old, given.sources <> '[]');
    IF old.id IS NOT NULL THEN
        PERFORM lex_catalog.remove(old.id, false);
    END IF;

    UPDATE lex_catalog.model
    SET (version, has_pos, language_codes, key_style, release, size, chosen) = (
            given.version, given.has_pos, given.language_codes, given.key_style, given.release, given.size, old.chosen),
        (options, sources, details, checksums, checksum_columns, licence) = (
            given.options, given.sources, given.details, given.checksums, given.checksum_columns, given.licence),
        -- Archives of release 0.1.0 say that no language can have a default.
        may_be_default = given.may_be_default OR kind = 'lemmas',
        audiences = lex_catalog.audiences_of(id),
        wordnet_id = CASE WHEN new.kind = 'wordnet' THEN new.id ELSE (
            SELECT coalesce(max(parent.id) FILTER (WHERE parent.kind = 'wordnet'), min(parent.wordnet_id))
            FROM lex_catalog.lineage JOIN lex_catalog.model AS parent ON parent.id = parent_id
            WHERE model_id = new.id) END
    WHERE id = new.id RETURNING * INTO new;
    IF NOT lex_catalog.caller_is_in_all(new.audiences) THEN
        {{ fail("PermissionDenied", 'A model that "%s" is made from has just become private. Ask its owner for access.',
                "new.name") }};
    END IF;
    ANALYZE (SKIP_LOCKED) lex_catalog.model;

    -- The store's owner's first model of a kind becomes its default, and a replacement stays so.
    IF lex_catalog.caller_owns_store() AND (old.is_default OR lex_catalog.is_own(new.id)) THEN
        PERFORM lex_catalog.fill_default(new.id);
    END IF;
END $$;
