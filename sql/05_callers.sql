-- Who is asking, and whose each model is.
--
-- A model's owner and readers are the grantees of two columns of its view in lex_access. So they
-- follow a role that is renamed, go with one that is dropped, and travel in a dump by name. Grants
-- on columns serve because ALTER DEFAULT PRIVILEGES never gives them.

-- current_user changes inside SECURITY DEFINER functions; this does not.
CREATE OR REPLACE FUNCTION lex_catalog.caller() RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce(nullif(current_setting('role'), 'none'), session_user::text);

CREATE OR REPLACE FUNCTION lex_catalog.caller_role() RETURNS oid
LANGUAGE sql STABLE PARALLEL SAFE
RETURN to_regrole(quote_ident(lex_catalog.caller()));

CREATE OR REPLACE FUNCTION lex_catalog.store_owner() RETURNS oid
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT nspowner FROM pg_namespace WHERE nspname = 'lex_catalog');

CREATE OR REPLACE FUNCTION lex_catalog.caller_owns_store() RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN pg_has_role(lex_catalog.caller(), lex_catalog.store_owner(), 'USAGE');

-- Each `access` is owner or reader.
CREATE OR REPLACE FUNCTION lex_catalog.grantees(of_model integer, VARIADIC access text[]) RETURNS oid[]
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
BEGIN
    RETURN ARRAY(
        SELECT grantee
        FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid, aclexplode(attacl)
        WHERE relname = ('model_' || of_model)::name AND relnamespace = 'lex_access'::regnamespace
            AND attname::text = ANY (access));
END $$;

-- A model whose role is gone falls to the store's owner.
CREATE OR REPLACE FUNCTION lex_catalog.owner_of(of_model integer) RETURNS oid
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce((lex_catalog.grantees(of_model, 'owner'))[1], lex_catalog.store_owner());

-- Strictly the caller's: an administrator who is a member of every role does not own their models.
CREATE OR REPLACE FUNCTION lex_catalog.is_own(of_model integer) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN lex_catalog.owner_of(of_model) = lex_catalog.caller_role();

CREATE OR REPLACE FUNCTION lex_catalog.caller_may_change(of_model integer) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN pg_has_role(lex_catalog.caller(), lex_catalog.owner_of(of_model), 'USAGE')
    OR lex_catalog.caller_owns_store();

-- What is made from a private model may reveal it, so a role must be in every audience.
CREATE OR REPLACE FUNCTION lex_catalog.is_in_all(role oid, audiences jsonb) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
BEGIN
    RETURN pg_has_role(role, lex_catalog.store_owner(), 'USAGE') OR NOT EXISTS (
        SELECT FROM jsonb_array_elements(audiences) AS restricted
        WHERE NOT EXISTS (
            SELECT FROM unnest(lex_catalog.grantees(restricted::integer, 'owner', 'reader')) AS admitted
            WHERE pg_has_role(role, admitted, 'USAGE')));
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.caller_is_in_all(audiences jsonb) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN lex_catalog.is_in_all(lex_catalog.caller_role(), audiences);
END $$;
