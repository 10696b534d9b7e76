-- Whom a model belongs to, and who may see it.

CREATE OR REPLACE FUNCTION lex_catalog.refresh_audiences(changed integer) RETURNS void
LANGUAGE sql
BEGIN ATOMIC
    UPDATE lex_catalog.model SET audiences = lex_catalog.audiences_of(id)
    WHERE id = ANY (changed || lex_catalog.dependents(changed));
END;

-- Makes a model private to its owner and these roles, or public if they are NULL.
CREATE OR REPLACE FUNCTION lex_catalog.set_readers(reference text, roles text[]) RETURNS void
LANGUAGE plpgsql {{ as_owner }} AS $$
DECLARE
    target lex_catalog.model;
    defaults text[];
BEGIN
    SELECT * INTO STRICT target FROM lex_catalog.model
    WHERE id = (SELECT id FROM lex_catalog.find_model(reference)) FOR NO KEY UPDATE;
    IF NOT (lex_catalog.caller_is(target.owner) OR lex_catalog.caller_owns_store()) THEN
        {{ fail("PermissionDenied", 'Model "%s" belongs to %s, who chooses its readers.',
                "target.name", "target.owner") }};
    END IF;
    PERFORM lex_catalog.checked_role(role) FROM unnest(roles) AS role;
    UPDATE lex_catalog.model SET readers = roles WHERE id = target.id;
    PERFORM lex_catalog.refresh_audiences(target.id);

    defaults := ARRAY(SELECT name FROM lex_catalog.model WHERE is_default AND audiences IS NOT NULL);
    IF defaults <> '{}' AND NOT lex_catalog.caller_owns_store() THEN
        {{ fail("PermissionDenied", "That would hide a default (%s), which only the store's owner can change.",
                "array_to_string(defaults, ', ')") }};
    END IF;
    UPDATE lex_catalog.model SET is_default = false WHERE name = ANY (defaults);
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.set_owner(reference text, role text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    target integer := id FROM lex_catalog.find_model(reference);
BEGIN
    PERFORM lex_catalog.require_owner('hand a model to another role');
    IF NOT lex_catalog.may_write(lex_catalog.checked_role(role)) THEN
        {{ fail("InvalidOption", "%1$s may not own models. Run `lexstore grant %1$s --write` first.", "role") }};
    END IF;
    UPDATE lex_catalog.model SET owner = role WHERE id = target;
    PERFORM lex_catalog.refresh_audiences(target);
END $$;
