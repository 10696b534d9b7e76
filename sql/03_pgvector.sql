-- Copies of vectors in pgvector's types, where the database has that extension. Nothing outside the
-- schema lex_pgvector depends on it, so a dump restores without it. Each vector has length 1.

{% set tables = dict(
    dense="vector %s.halfvec",
    sparse="word_id integer, vector %s.sparsevec",
    walk="plain %s.sparsevec, signed %s.sparsevec") %}

-- Whether the copies are there now, and not turned off. Dropping the extension takes their columns.
CREATE OR REPLACE FUNCTION lex_measure.has_pgvector() RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN {{ pgvector is not none }} AND pg_catalog.current_setting('lexstore.pgvector', true) IS DISTINCT FROM 'off' AND EXISTS (
        SELECT FROM pg_catalog.pg_attribute WHERE attrelid = pg_catalog.to_regclass('lex_pgvector.dense') AND attname = 'vector');
END $$;

DO $$
BEGIN
    IF lex_measure.has_pgvector() THEN
        RETURN;
    END IF;
    DROP TABLE IF EXISTS {% for name in tables %}lex_pgvector.{{ name }}{{ ", " if not loop.last else ";" }}{% endfor %}

{% if pgvector %}
    CREATE SCHEMA IF NOT EXISTS lex_pgvector;
{% for name, columns in tables.items() %}
    CREATE TABLE lex_pgvector.{{ name }} (model_id integer, id integer, {{ columns | replace("%s", pgvector) }}, PRIMARY KEY (model_id, id))
        PARTITION BY LIST (model_id);
    CREATE TABLE lex_pgvector.{{ name }}_rows PARTITION OF lex_pgvector.{{ name }} DEFAULT
        WITH (toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0, toast.autovacuum_vacuum_scale_factor = 0);
    -- So that autovacuum never loads the extension, which may be turned off because it would crash.
    ALTER TABLE lex_pgvector.{{ name }} {{ "ALTER plain SET STATISTICS 0, ALTER signed" if name == "walk" else "ALTER vector" }} SET STATISTICS 0;
{% endfor %}
    -- A row of a space with more values than a sparsevec holds is cut into several.
    CREATE INDEX ON lex_pgvector.sparse (model_id, word_id);
{% endif %}
END $$;
