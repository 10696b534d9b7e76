-- The store's own objects, and which models were made from which.

CREATE OR REPLACE VIEW lex_catalog.schemas AS
SELECT oid, nspname AS name FROM pg_namespace
WHERE nspname ~ '^lex($|_)' AND nspname <> 'lex_access'
    AND nspowner = (SELECT nspowner FROM pg_namespace WHERE nspname = 'lex_catalog');

CREATE OR REPLACE VIEW lex_catalog.model_tables AS
SELECT format('%I.%I', schemas.name, relname) COLLATE "C" AS name
FROM pg_class JOIN lex_catalog.schemas ON schemas.oid = relnamespace
WHERE relkind = 'p'
    AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = pg_class.oid AND attname = 'model_id');

{% for name, near, far, comment in [
    ("dependents", "parent_id", "model_id", "Everything made from a model"),
    ("ancestors", "model_id", "parent_id", "Everything that a model was made from"),
] %}
-- {{ comment }}, directly or not.
CREATE OR REPLACE FUNCTION lex_catalog.{{ name }}(of_model integer) RETURNS integer[]
LANGUAGE sql STABLE
RETURN ARRAY(
    WITH RECURSIVE family (id) AS (
        SELECT of_model
        UNION SELECT {{ far }} FROM lex_catalog.lineage JOIN family ON {{ near }} = id
    )
    SELECT id FROM family WHERE id <> of_model);

{% endfor %}

-- Whether a table only speeds up queries, so that its rows may come after their model's.
CREATE OR REPLACE FUNCTION lex_catalog.is_index(model_table text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN split_part(model_table, '.', 1) IN ('lex_index', 'lex_pgvector');
