-- Runs last, so that the rules of access cover all that the other files have made.

DO $$
DECLARE
    members lex.roles[] := ARRAY(SELECT roles FROM lex.roles WHERE access <> 'owner');
BEGIN
    -- New functions are open to everyone, and new objects to those with default privileges.
    PERFORM lex_catalog.remove_privileges(role) FROM (
        SELECT 'public'
        UNION
        SELECT role FROM unnest(members)
        UNION
        SELECT rolname::text FROM pg_default_acl, aclexplode(defaclacl), pg_roles
        WHERE pg_get_userbyid(defaclrole) = current_user AND defaclnamespace = 0
            AND pg_roles.oid = grantee AND grantee <> defaclrole
    ) AS unasked (role);
    PERFORM lex_catalog.add_privileges(role, access) FROM unnest(members);
END $$;
