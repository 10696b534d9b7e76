"""Dense vectors. A vector has the id of its word in lex_space.word."""

from lexstore.migrations.tables import REALS, model_table

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    model_table("lex_space.dense", vector=REALS)
