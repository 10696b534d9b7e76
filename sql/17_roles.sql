-- Which roles may use the store. PostgreSQL's own privileges are the only record of that.

CREATE OR REPLACE FUNCTION lex_catalog.may_write(role text) RETURNS boolean
LANGUAGE sql STABLE
RETURN has_function_privilege(role, 'lex_catalog.publish_model(jsonb)'::regprocedure, 'EXECUTE');

-- These two only explain a refusal that PostgreSQL would make anyway.
CREATE OR REPLACE FUNCTION lex_catalog.require_writer() RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF NOT lex_catalog.may_write(current_user) THEN
        {{ fail("PermissionDenied", "Your role may only read this store. Ask its owner to run `lexstore grant %s --write`.",
                "current_user") }};
    END IF;
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.require_owner(action text) RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF NOT lex_catalog.caller_owns_store() THEN
        {{ fail("PermissionDenied", "Only the store's owner, %s, can %s.",
                "pg_get_userbyid(lex_catalog.store_owner())",
                "action") }};
    END IF;
END $$;

-- A role is known by its privileges on columns, which ALTER DEFAULT PRIVILEGES never gives.
{% call view(
    "roles", "The store's owner, and the roles that have been granted access.",
    role="The role's name. Its members have the same access.",
    access="owner, write or read."
) %}
SELECT pg_get_userbyid(nspowner)::text AS role, 'owner' AS access
FROM pg_namespace WHERE nspname = 'lex_catalog'
UNION ALL
SELECT coalesce(rolname::text, 'public'),
       CASE WHEN bool_or(privilege_type <> 'SELECT') THEN 'write' ELSE 'read' END
FROM pg_attribute
JOIN pg_class ON pg_class.oid = attrelid
JOIN lex_catalog.schemas ON schemas.oid = relnamespace
CROSS JOIN aclexplode(attacl)
LEFT JOIN pg_roles ON pg_roles.oid = grantee
GROUP BY rolname
HAVING bool_or(attrelid = 'lex_catalog.store'::regclass)
{% endcall %}

-- What each kind of access consists of, found afresh so that it covers every subject's objects.
CREATE OR REPLACE VIEW lex_catalog.privileges (access, privilege) AS
SELECT 'read', format('USAGE ON SCHEMA %I', name) COLLATE "C" FROM lex_catalog.schemas
UNION ALL
VALUES ('read', 'SELECT (release, digest, filled) ON lex_catalog.store'),
       ('read', 'SELECT ON lex_catalog.revision'),
       ('write', 'REFERENCES (release) ON lex_catalog.store')  -- marks a writer in lex.roles
UNION ALL
SELECT 'read', format('SELECT ON %I.%I', name, relname)
FROM pg_class JOIN lex_catalog.schemas ON schemas.oid = relnamespace
WHERE relkind = 'v' OR relrowsecurity AND NOT relispartition
UNION ALL
-- Only a volatile function that runs as the owner can do more than its caller could.
SELECT CASE WHEN prosecdef AND provolatile = 'v' THEN 'write' ELSE 'read' END,
       format('EXECUTE ON ROUTINE %s', pg_proc.oid::regprocedure)
FROM pg_proc JOIN lex_catalog.schemas ON schemas.oid = pronamespace
WHERE prorettype <> 'trigger'::regtype;

CREATE OR REPLACE FUNCTION lex_catalog.add_privileges(role text, wanted text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE (SELECT string_agg(format('GRANT %s TO %I', privilege, role), '; ')
             FROM lex_catalog.privileges WHERE access IN ('read', wanted));
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.remove_privileges(role text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE (SELECT string_agg(format('REVOKE ALL ON %s %I FROM %I CASCADE', objects, name, role), '; ')
             FROM lex_catalog.schemas, unnest(ARRAY[
                 'SCHEMA', 'ALL TABLES IN SCHEMA', 'ALL SEQUENCES IN SCHEMA', 'ALL ROUTINES IN SCHEMA'
             ]) AS objects);
END $$;

-- Gives a role read or write access in place of what it had, or none if `wanted` is NULL.
CREATE OR REPLACE FUNCTION lex_catalog.set_access(member text, wanted text) RETURNS void
LANGUAGE plpgsql {{ pinned }} AS $$
DECLARE
    had text := access FROM lex.roles WHERE role = member ORDER BY access <> 'owner' LIMIT 1;
BEGIN
    PERFORM lex_catalog.require_owner('grant or revoke access');
    PERFORM lex_catalog.role_named(member) WHERE member <> 'public';
    IF had = 'owner' THEN
        {{ fail("InvalidOption", "%s owns the store, and always has every right.", "member") }};
    ELSIF coalesce(wanted, had) IS NULL THEN
        {{ fail("InvalidOption", "%s has no grant of its own. `lexstore roles` lists those that have.", "member") }};
    END IF;
    PERFORM lex_catalog.remove_privileges(member);
    IF wanted IS NOT NULL THEN
        PERFORM lex_catalog.add_privileges(member, wanted);
    END IF;
END $$;
