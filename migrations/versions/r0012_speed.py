"""The stored walks of common words, and approximate indexes of vectors."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, BIT

from lexstore.migrations.tables import INTEGERS, REALS, TEXT, model_table

revision = "0012"
down_revision = "0011"

_BITS = BIT(varying=True)


def upgrade() -> None:
    model_table(
        "lex_index.walk",  # as `lex_measure.walk_profile` gives it
        squares=sa.Double,
        signed_squares=sa.Double,
        ancestor_ids=INTEGERS,
        distances=INTEGERS,
        ids=INTEGERS,
        plain=REALS,
        signed=REALS,
    )
    # `pos` is the part of speech of all the word's senses, if they have but one.
    model_table("lex_index.walked_word", indexes=["word"], walk_id=sa.Integer, word=TEXT, pos=TEXT)
    op.execute("CREATE INDEX ON lex_wordnet.irregular_form (model_id, base)")
    # A vector's code has a bit for each threshold, which says whether its value there is greater.
    model_table("lex_space.index_level", thresholds=REALS)
    model_table("lex_space.index_list", centre=_BITS, word_ids=INTEGERS, codes=ARRAY(_BITS))
