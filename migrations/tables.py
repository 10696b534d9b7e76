"""The shape that every table of model data has, and other steps that revisions share."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY

# Sorting and matching must not depend on the database's locale.
TEXT = sa.Text(collation="C")
TEXTS = ARRAY(sa.Text)
INTEGERS = ARRAY(sa.Integer)
REALS = ARRAY(sa.REAL)
DOUBLES = ARRAY(sa.Double)

# By default, a dropped model's space is freed only once a fifth of the whole table is dead.
_PROMPT_VACUUM = "autovacuum_vacuum_scale_factor = 0, toast.autovacuum_vacuum_scale_factor = 0"


def model_table(table: str, indexes: Sequence[str] = (), **columns: Any) -> None:
    """Create `schema.name` with these columns, keyed by model and row number.

    Readers use the table, whose policy hides private models. Loads write to its one partition,
    `schema.name_rows`, which only the store's owner can read.
    Each of `indexes` is a column list, such as "word, pos", that follows `model_id`.
    """
    schema, name = table.split(".")
    op.execute(f"CREATE SCHEMA IF NOT EXISTS {schema}")
    op.create_table(
        name,
        sa.Column("model_id", sa.Integer, primary_key=True),
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(column, kind) for column, kind in columns.items()),
        schema=schema,
        postgresql_partition_by="LIST (model_id)",
    )
    op.execute(f"CREATE TABLE {table}_rows PARTITION OF {table} DEFAULT WITH ({_PROMPT_VACUUM})")
    for index in indexes:
        keys, where, condition = index.partition(" WHERE ")
        op.execute(f"CREATE INDEX ON {table} (model_id, {keys}){where}{condition}")
    for column, kind in columns.items():
        if isinstance(kind, ARRAY) or kind is sa.LargeBinary:
            # Compressing arrays slows COPY severalfold, and their statistics help no plan.
            op.execute(f'ALTER TABLE {table} ALTER "{column}" SET STORAGE EXTERNAL')
            op.execute(f'ALTER TABLE {table} ALTER "{column}" SET STATISTICS 0')


def retire_function(name: str, revision: str) -> None:
    """Make way for a function of the schema `lex` that gains parameters.

    An analyst's view is bound to the old one, which then stays for it under another name.
    """
    op.execute(f"""
        DO $$
        BEGIN
            DROP FUNCTION IF EXISTS lex.{name};
        EXCEPTION WHEN dependent_objects_still_exist THEN
            ALTER FUNCTION lex.{name} RENAME TO {name}_before_{revision};
        END $$""")
