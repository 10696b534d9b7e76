"""The further ids of a taxonomy's concepts."""

import sqlalchemy as sa

from lexstore.migrations.tables import TEXT, model_table

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    # `key` is what a query must spell: see `lexstore.wordnet.vocabulary.alias_key`.
    model_table("lex_wordnet.alias", indexes=["key"], synset_id=sa.Integer, key=TEXT, alias=TEXT)
