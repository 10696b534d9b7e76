"""Owners and readers as PostgreSQL's own grants, a default for each language, and the columns
that each checksum was taken of."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0008"
down_revision = "0007"

# A role that the server no longer has gets no grant, which leaves its models to the store's owner.
_GRANT = """
DO $$
DECLARE
    model record;
    command text;
BEGIN
    FOR model IN SELECT id, owner, readers FROM lex_catalog.model LOOP
        EXECUTE format(
            'CREATE VIEW lex_access.model_%s AS SELECT true AS owner, true AS reader', model.id);
        FOR command IN
            SELECT format('GRANT SELECT (%s) ON lex_access.model_%s TO %I', access, model.id, role)
            FROM (SELECT 'owner', model.owner UNION ALL SELECT 'reader', unnest(model.readers))
                AS named (access, role)
            WHERE role IN (SELECT rolname FROM pg_roles)
        LOOP
            EXECUTE command;
        END LOOP;
    END LOOP;
END $$"""
_AUDIENCES = """
    UPDATE lex_catalog.model SET audiences = (
        WITH RECURSIVE family (id) AS (
            SELECT model.id
            UNION SELECT parent_id FROM lex_catalog.lineage JOIN family ON model_id = family.id)
        SELECT jsonb_agg(id ORDER BY id) FROM family JOIN lex_catalog.model AS member USING (id)
        WHERE member.is_restricted)"""
_COLUMNS = """
    UPDATE lex_catalog.model SET checksum_columns = (
        SELECT jsonb_object_agg(name, ARRAY(
            SELECT attname FROM pg_attribute
            WHERE attrelid = name::regclass AND attnum > 0 AND attname <> 'model_id'
            ORDER BY attnum))
        FROM jsonb_object_keys(checksums) AS name)"""
_LANGUAGE_DEFAULTS = """
    UPDATE lex_catalog.model SET may_be_default = true, is_default = id IN (
        SELECT min(id) FROM lex_catalog.model
        WHERE kind = 'lemmas' AND audiences IS NULL AND owner = current_user
        GROUP BY wordnet_id, language_codes[1])
    WHERE kind = 'lemmas'"""
# Analysts' views may depend on lex.models, so it stays, and sql/ gives it a new definition.
_FREE_THE_NAME_COLUMNS = """
    DROP FUNCTION IF EXISTS lex_catalog.audiences_of CASCADE;
    CREATE SCHEMA IF NOT EXISTS lex;
    CREATE OR REPLACE VIEW lex.models WITH (security_invoker) AS
    SELECT name, kind, version, is_default, language_codes[1] AS language, name AS owner, created,
        options, sources, ARRAY[name] AS parents, details, size, licence, '{}'::text[] AS readers,
        true AS is_private, release
    FROM lex_catalog.model"""


def upgrade() -> None:
    # Without this, a publication of all tables forbids every update.
    op.execute("ALTER TABLE lex_catalog.store REPLICA IDENTITY FULL")
    for flag, comment in {
        "is_restricted": "Whether its owner made it private.",
        "is_retired": "Dropped by its owner, and kept only for another role's model.",
    }.items():
        column = sa.Column(
            flag, sa.Boolean, nullable=False, server_default="false", comment=comment
        )
        op.add_column("model", column, schema="lex_catalog")
    comment = "For each table, the columns that its checksum was taken of."
    op.add_column(
        "model", sa.Column("checksum_columns", JSONB, comment=comment), schema="lex_catalog"
    )
    op.execute("""
        COMMENT ON COLUMN lex_catalog.model.audiences IS
            'The ids of the restricted models among it and its ancestors.';
        DROP INDEX lex_catalog.model_default;
        CREATE UNIQUE INDEX model_default ON lex_catalog.model (kind)
            WHERE is_default AND kind <> 'lemmas';
        CREATE UNIQUE INDEX language_default ON lex_catalog.model (wordnet_id, (language_codes[1]))
            WHERE is_default AND kind = 'lemmas';
        CREATE SCHEMA lex_access;
        UPDATE lex_catalog.model SET is_restricted = readers IS NOT NULL""")
    for statement in (_GRANT, _AUDIENCES, _COLUMNS, _LANGUAGE_DEFAULTS, _FREE_THE_NAME_COLUMNS):
        op.execute(statement)
    op.execute("ALTER TABLE lex_catalog.model DROP COLUMN owner, DROP COLUMN readers")
