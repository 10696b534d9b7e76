"""Alembic's entry point. `lexstore.store.schema` supplies the connection and commits."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"],
    version_table="revision",
    version_table_schema="lex_catalog",
)
context.run_migrations()
