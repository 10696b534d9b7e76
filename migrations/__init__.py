"""Alembic revisions, for tables only."""
