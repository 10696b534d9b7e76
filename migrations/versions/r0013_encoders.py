"""What sentence encoders give for a wordnet, for sense-tagged text and for a corpus's passages."""

import sqlalchemy as sa

from lexstore.migrations.tables import REALS, TEXT, model_table

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    """`lexstore.encoders.stored` explains the vectors."""
    model_table("lex_encoder.synset", gloss=sa.LargeBinary, meaning=sa.LargeBinary)
    model_table("lex_encoder.sense", vector=sa.LargeBinary)
    model_table("lex_encoder.word", indexes=["word"], word=TEXT, vector=sa.LargeBinary)
    model_table("lex_encoder.matrix", name=TEXT, numbers=REALS)
    # Of a wsd model: the mean of a sense's uses.
    model_table("lex_encoder.use", sense_id=sa.Integer, vector=sa.LargeBinary)
    # The ids are those of its first and last sentences.
    model_table(
        "lex_encoder.passage", first_id=sa.Integer, last_id=sa.Integer, vector=sa.LargeBinary
    )
