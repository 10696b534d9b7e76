-- Runs last, so that the rules of access cover all that the other files have made.

DO $$
DECLARE
    members lex.roles[] := ARRAY(SELECT roles FROM lex.roles WHERE access <> 'owner');
    routine regprocedure;
BEGIN
    -- A session compiles a PL/pgSQL function once, with the types that its search path finds then.
    -- A caller's own type named `text` must not reach code that later runs as the store's owner.
    -- Pinning the path costs a microsecond a call, which a busy function saves by declaring its
    -- variables as pg_catalog.text.
    FOR routine IN
        SELECT pg_proc.oid FROM pg_proc JOIN lex_catalog.schemas ON schemas.oid = pronamespace
        WHERE prosecdef OR EXISTS (
            SELECT FROM regexp_matches(
                prosrc, '(?:DECLARE|;)(?:\s|--[^\n]*)*\w+\s+(?:CONSTANT\s+)?(\w+)', 'gi') AS declared
            JOIN pg_type ON typname = lower(declared[1]) AND typnamespace = 'pg_catalog'::regnamespace)
    LOOP
        EXECUTE format('ALTER ROUTINE %s SET search_path = pg_catalog, pg_temp', routine);
    END LOOP;

    -- New functions are open to everyone, and new objects to those with default privileges.
    PERFORM lex_catalog.remove_privileges(role) FROM (
        SELECT 'public'
        UNION
        SELECT rolname::text FROM pg_default_acl, aclexplode(defaclacl), pg_roles
        WHERE pg_get_userbyid(defaclrole) = current_user AND defaclnamespace = 0
            AND pg_roles.oid = grantee AND grantee <> defaclrole
    ) AS unasked (role);
    PERFORM lex_catalog.add_privileges(role, access) FROM unnest(members);
END $$;
