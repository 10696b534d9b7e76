-- Adding the rows that speed up a published model's queries. See lexstore/build/indexes.py.

-- The model's id, once it is sure to stay until this transaction ends.
CREATE OR REPLACE FUNCTION lex_catalog.model_to_index(reference uuid, index_table text) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
    target integer := id FROM lex_catalog.model WHERE uuid = reference AND id IN (SELECT id FROM lex_catalog.visible) FOR KEY SHARE;
BEGIN
    IF target IS NULL THEN
        {{ fail("UnknownModel", "The model has been replaced or dropped.") }};
    ELSIF NOT (lex_catalog.caller_may_change(target) AND lex_catalog.is_index(index_table)
               AND index_table IN (TABLE lex_catalog.model_tables)) THEN
        {{ fail("PermissionDenied", "Only a model's owner can index it.") }};
    END IF;
    PERFORM pg_advisory_xact_lock(hashtext('lexstore index'), target);
    RETURN target;
END $$;

-- Takes away any earlier rows, and names the table to COPY into. As in a load, a writer gets a staging table.
CREATE OR REPLACE FUNCTION lex_catalog.begin_index(reference uuid, index_table text) RETURNS text
LANGUAGE plpgsql {{ as_owner }} AS $$
DECLARE
    target integer := lex_catalog.model_to_index(reference, index_table);
    staged text := format('lex_catalog.staged_%s_%s', target, replace(index_table, '.', '_'));
BEGIN
    EXECUTE format('DELETE FROM %s WHERE model_id = %s', index_table, target);
    IF lex_catalog.caller_owns_store() THEN
        RETURN index_table || '_rows';
    END IF;
    EXECUTE format('DROP TABLE IF EXISTS %1$s; CREATE UNLOGGED TABLE %1$s (LIKE %2$s INCLUDING STORAGE); GRANT INSERT ON %1$s TO %3$I',
                   staged, index_table, lex_catalog.caller());
    RETURN staged;
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.end_index(reference uuid, index_table text) RETURNS void
LANGUAGE plpgsql {{ as_owner }} SET default_statistics_target = 5 AS $$
DECLARE
    target integer := lex_catalog.model_to_index(reference, index_table);
    staged regclass := to_regclass(format('lex_catalog.staged_%s_%s', target, replace(index_table, '.', '_')));
BEGIN
    IF staged IS NOT NULL THEN
        EXECUTE format('INSERT INTO %1$s_rows SELECT * FROM %2$s WHERE model_id = %3$s; DROP TABLE %2$s', index_table, staged, target);
    END IF;
    EXECUTE format('ANALYZE (SKIP_LOCKED) %s (model_id, id)', index_table);
END $$;
