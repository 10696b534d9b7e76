-- Dropping models. No role's drop takes another role's model with it.

-- What other roles have made from a model.
CREATE OR REPLACE FUNCTION lex_catalog.foreign_dependents(target integer) RETURNS integer[]
LANGUAGE sql STABLE
RETURN ARRAY(SELECT id FROM unnest(lex_catalog.dependents(target)) AS id
             WHERE lex_catalog.owner_of(id) <> lex_catalog.owner_of(target));

CREATE OR REPLACE FUNCTION lex_catalog.check_removable(target integer, with_dependents boolean)
RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    model lex_catalog.model := model FROM lex_catalog.model WHERE id = target;
    theirs integer[] := lex_catalog.foreign_dependents(target);
    ours integer[] := ARRAY(SELECT unnest(lex_catalog.dependents(target)) EXCEPT SELECT unnest(theirs));
    -- A role that can no longer see the model has no say in it.
    in_use integer[] := ARRAY(
        SELECT id FROM lex_catalog.model AS made
        WHERE id = ANY (theirs) AND NOT is_retired
            AND lex_catalog.is_in_all(lex_catalog.owner_of(id), model.audiences));
BEGIN
    IF NOT lex_catalog.caller_may_change(target) THEN
        {{ fail("PermissionDenied", 'Model "%s" belongs to another role. Choose another name, or ask its owner.',
                "model.name") }};
    ELSIF in_use <> '{}' OR model.is_retired AND theirs <> '{}' THEN
        {{ fail("PermissionDenied", 'Models of other roles were made from "%s" (%s). Ask their owners to drop them first.',
                "model.name", "lex_catalog.names_of(theirs)") }};
    END IF;
    PERFORM lex_catalog.spare_defaults(target || ours, 'replace or drop');
    IF ours <> '{}' AND NOT with_dependents THEN
        {{ fail("ModelInUse", 'These models were made from "%1$s": %2$s. `lexstore drop %1$s --yes` drops them with it.',
                "model.name", "lex_catalog.names_of(ours)") }};
    END IF;
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.erase(doomed integer[]) RETURNS void
LANGUAGE plpgsql {{ pinned }} AS $$
DECLARE
    model_table text;
    model integer;
BEGIN
    FOR model_table IN SELECT name FROM lex_catalog.model_tables LOOP
        EXECUTE format('DELETE FROM %s WHERE model_id = ANY ($1)', model_table) USING doomed;
    END LOOP;
    FOREACH model IN ARRAY doomed LOOP
        EXECUTE format('DROP VIEW lex_access.model_%s', model);
    END LOOP;
    DELETE FROM lex_catalog.lineage WHERE model_id = ANY (doomed);
    DELETE FROM lex_catalog.model WHERE id = ANY (doomed);
END $$;

-- Frees a model's name, and hides it from all but the store's owner.
CREATE OR REPLACE FUNCTION lex_catalog.retire(target integer) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE lex_catalog.model SET is_retired = true, name = left(name, 40) || '-dropped-' || left(uuid::text, 8)
    WHERE id = target;
    PERFORM lex_catalog.set_grantees(target, 'owner', NULL);
    PERFORM lex_catalog.restrict_to(target, '{}');
END $$;

-- A model that another role's hidden model was made from is retired, and goes when that one does.
CREATE OR REPLACE FUNCTION lex_catalog.remove(target integer, with_dependents boolean)
RETURNS text[]
LANGUAGE plpgsql {{ pinned }} AS $$
DECLARE
    theirs integer[];
    ours integer[];
    names text[];
BEGIN
    -- Waits for loads that are building on these models, so that the check below sees them.
    PERFORM FROM lex_catalog.model
    WHERE id = ANY (target || lex_catalog.dependents(target)) ORDER BY id FOR UPDATE;
    PERFORM lex_catalog.check_removable(target, with_dependents);
    theirs := lex_catalog.foreign_dependents(target);
    SELECT array_agg(id), array_agg(name ORDER BY id) INTO ours, names FROM lex_catalog.model
    WHERE id = ANY (target || lex_catalog.dependents(target)) AND id <> ALL (theirs);
    PERFORM lex_catalog.retire(id) FROM unnest(ours) AS id WHERE lex_catalog.dependents(id) && theirs;
    UPDATE lex_catalog.model SET is_retired = true WHERE id = ANY (ours);
    PERFORM lex_catalog.erase(ARRAY(
        SELECT id FROM lex_catalog.model WHERE is_retired AND lex_catalog.dependents(id) <@ ARRAY(
            SELECT id FROM lex_catalog.model WHERE is_retired)));
    RETURN names;
END $$;

-- Returns the names of all that it dropped. A role finds its own model even once that is hidden.
CREATE OR REPLACE FUNCTION lex_catalog.drop_model(reference text, with_dependents boolean)
RETURNS text[]
LANGUAGE plpgsql {{ as_owner }} AS $$
DECLARE
    target integer := id FROM lex_catalog.model 
        WHERE reference IN (name, name || '@' || left(version, 12)) AND lex_catalog.caller_may_change(id);
BEGIN
    IF target IS NULL THEN
        target := id FROM lex_catalog.find_model(reference);
    END IF;
    RETURN lex_catalog.remove(target, with_dependents);
END $$;
