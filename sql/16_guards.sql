-- Every model table shows only the models that the reader may see, and takes rows only for the
-- model that this transaction is loading.

DROP TRIGGER IF EXISTS require_published ON lex_catalog.model;
CREATE CONSTRAINT TRIGGER require_published AFTER INSERT ON lex_catalog.model
INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION lex_catalog.require_published();

ALTER TABLE lex_catalog.model ENABLE ROW LEVEL SECURITY;
DROP POLICY IF EXISTS visible ON lex_catalog.model;
CREATE POLICY visible ON lex_catalog.model FOR SELECT
USING (audiences IS NULL OR lex_catalog.caller_is_in_all(audiences));

DO $$
DECLARE
    name text;
BEGIN
    FOR name IN TABLE lex_catalog.model_tables UNION ALL SELECT 'lex_catalog.lineage' LOOP
        EXECUTE format($sql$
            ALTER TABLE %1$s ENABLE ROW LEVEL SECURITY;
            DROP POLICY IF EXISTS visible ON %1$s;
            CREATE POLICY visible ON %1$s FOR SELECT
            USING (model_id IN (SELECT id FROM lex_catalog.model));
        $sql$, name);
    END LOOP;
    FOR name IN TABLE lex_catalog.model_tables LOOP
        -- With no policy, the partition shows nothing even to a member of pg_read_all_data.
        EXECUTE format('ALTER TABLE %s_rows ENABLE ROW LEVEL SECURITY', name);
        CONTINUE WHEN lex_catalog.is_index(name);
        EXECUTE format($sql$
            ALTER TABLE %1$s_rows ALTER model_id SET DEFAULT lex_catalog.loading_model();
            CREATE OR REPLACE TRIGGER require_loading BEFORE INSERT ON %1$s_rows
            FOR EACH STATEMENT EXECUTE FUNCTION lex_catalog.require_loading();
        $sql$, name);
    END LOOP;
END $$;
