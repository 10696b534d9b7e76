CREATE SCHEMA IF NOT EXISTS lex;
COMMENT ON SCHEMA lex IS 'lexstore: views and functions over every model.';

CREATE SCHEMA IF NOT EXISTS lex_default;
COMMENT ON SCHEMA lex_default IS 'lexstore: the views of lex, over the default models only.';

CREATE SCHEMA IF NOT EXISTS lex_measure;
COMMENT ON SCHEMA lex_measure IS 'lexstore: internal functions, remade by every upgrade.';

-- No view depends on lex_measure, so its functions and types are free to change their signatures.
DO $$
DECLARE
    command text;
BEGIN
    FOR command IN
        SELECT format('DROP FUNCTION %s', oid::regprocedure)
        FROM pg_proc WHERE pronamespace = 'lex_measure'::regnamespace
        UNION ALL
        SELECT format('DROP TYPE %s', oid::regclass)
        FROM pg_class WHERE relnamespace = 'lex_measure'::regnamespace AND relkind = 'c'
        ORDER BY 1
    LOOP
        EXECUTE command;
    END LOOP;
END $$;
