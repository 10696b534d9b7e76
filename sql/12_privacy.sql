-- Changing whom a model belongs to, and who may see it.

-- A model's `audiences`, which are stored so that finding a model needs no recursion.
CREATE OR REPLACE FUNCTION lex_catalog.audiences_of(of_model integer) RETURNS jsonb
LANGUAGE sql STABLE
RETURN (SELECT jsonb_agg(id ORDER BY id) FROM lex_catalog.model
        WHERE id = ANY (of_model || lex_catalog.ancestors(of_model)) AND is_restricted);

CREATE OR REPLACE FUNCTION lex_catalog.role_named(role text) RETURNS oid
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname::text = role) THEN
        {{ fail("InvalidOption", 'The server has no role "%s". Check its spelling, or ask the administrator to create it.',
                "role") }};
    END IF;
    RETURN quote_ident(role)::regrole;
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.set_grantees(of_model integer, access text, roles oid[]) RETURNS void
LANGUAGE plpgsql {{ pinned }} AS $$
DECLARE
    privilege text := format('SELECT (%I) ON lex_access.model_%s', access, of_model);
    role regrole;
BEGIN
    FOREACH role IN ARRAY lex_catalog.grantees(of_model, access) LOOP
        EXECUTE format('REVOKE %s FROM %s', privilege, role);
    END LOOP;
    FOREACH role IN ARRAY coalesce(roles, '{}') LOOP
        EXECUTE format('GRANT %s TO %s', privilege, role);
    END LOOP;
END $$;

-- Makes a model private to its owner and these roles, or public if they are NULL.
CREATE OR REPLACE FUNCTION lex_catalog.restrict_to(target integer, readers oid[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE lex_catalog.model SET is_restricted = readers IS NOT NULL WHERE id = target;
    PERFORM lex_catalog.set_grantees(target, 'reader', readers);
    UPDATE lex_catalog.model SET audiences = lex_catalog.audiences_of(id)
    WHERE id = ANY (target || lex_catalog.dependents(target));
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.roles_named(roles text[]) RETURNS oid[]
LANGUAGE sql STABLE STRICT
RETURN ARRAY(SELECT lex_catalog.role_named(unnest(roles)));

CREATE OR REPLACE FUNCTION lex_catalog.set_readers(reference text, roles text[]) RETURNS void
LANGUAGE plpgsql {{ as_owner }} AS $$
DECLARE
    target lex_catalog.model;
BEGIN
    SELECT * INTO STRICT target FROM lex_catalog.model
    WHERE id = (SELECT id FROM lex_catalog.find_model(reference)) FOR NO KEY UPDATE;
    IF NOT lex_catalog.caller_may_change(target.id) THEN
        {{ fail("PermissionDenied", 'Model "%s" belongs to %s, who chooses its readers.',
                "target.name", "pg_get_userbyid(lex_catalog.owner_of(target.id))") }};
    END IF;
    PERFORM lex_catalog.restrict_to(target.id, lex_catalog.roles_named(roles));
    PERFORM lex_catalog.spare_defaults(ARRAY(SELECT id FROM lex_catalog.model WHERE audiences IS NOT NULL), 'hide');
    UPDATE lex_catalog.model SET is_default = false WHERE is_default AND audiences IS NOT NULL;
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.set_owner(reference text, role text) RETURNS void
LANGUAGE plpgsql {{ pinned }} AS $$
DECLARE
    target integer := id FROM lex_catalog.find_model(reference);
    heir oid := lex_catalog.role_named(role);
BEGIN
    PERFORM lex_catalog.require_owner('hand a model to another role');
    IF NOT lex_catalog.may_write(role) THEN
        {{ fail("InvalidOption", "%1$s may not own models. Run `lexstore grant %1$s --write` first.", "role") }};
    END IF;
    UPDATE lex_catalog.model SET is_retired = false WHERE id = target;
    -- The former owner stays a reader where it would else lose sight of its own models.
    IF EXISTS (SELECT FROM lex_catalog.model, unnest(lex_catalog.dependents(target)) AS made
               WHERE id = target AND is_restricted AND lex_catalog.owner_of(made) = lex_catalog.owner_of(target)) THEN
        PERFORM lex_catalog.restrict_to(target, lex_catalog.grantees(target, 'owner', 'reader'));
    END IF;
    PERFORM lex_catalog.set_grantees(target, 'owner', ARRAY[heir]);
END $$;
