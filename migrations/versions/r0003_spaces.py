"""Sparse tables of words by features, and their thesauri."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from lexstore.migrations.tables import DOUBLES, INTEGERS, REALS, TEXT, model_table

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    model_table(
        "lex_space.word",  # the most frequent first
        indexes=["word", "normalized"],
        frequency=sa.Double,
        count=sa.Double,  # the sum of its counts
        squares=sa.Double,  # the sums of its weights as stored: squared, unsigned, and above zero
        magnitude=sa.Double,
        positive=sa.Double,
        features=sa.Integer,
        word=TEXT,
        normalized=TEXT,
        pos=TEXT,
    )
    model_table(
        "lex_space.feature",
        indexes=["feature"],
        frequency=sa.Double,  # of the word in it, if it has one
        count=sa.Double,
        feature=TEXT,
        relation=TEXT,
    )
    # A word's features, and a feature's words, by rising id. A row's counts are in one of two
    # arrays, and the other is empty. Where the counts are symmetric, a feature has only weights:
    # its ids and counts are those of the word with its id.
    for table in ("lex_space.word_vector", "lex_space.feature_vector"):
        model_table(
            table,
            ids=INTEGERS,
            small_counts=ARRAY(sa.SmallInteger),
            other_counts=DOUBLES,
            weights=REALS,
        )
    model_table("lex_space.form", indexes=["form"], word_id=sa.Integer, form=TEXT)
    # A thesaurus has a row for each word of the space that it was made from, closest first.
    model_table("lex_space.neighbor_list", word_ids=INTEGERS, scores=DOUBLES)
