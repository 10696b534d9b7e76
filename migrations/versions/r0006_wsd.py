"""Sense classifiers."""

import sqlalchemy as sa

from lexstore.migrations.tables import INTEGERS, REALS, TEXT, model_table

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    model_table(
        "lex_wsd.label",  # in order of word and part of speech, then the most frequent first
        indexes=["word"],
        count=sa.Double,
        word=TEXT,
        pos=TEXT,
        label=TEXT,  # a sense key, a synset's name, or a corpus's own label
        feature_keys=INTEGERS,  # hashes of what was seen around it, and how often
        feature_counts=INTEGERS,
        stem_ids=INTEGERS,  # of the words in its sentences, as in lex_wordnet.gloss_word
    )
    # The ranker's weights that are not zero, by rising place in its hash table.
    model_table("lex_wsd.weight", places=INTEGERS, weights=REALS)
    model_table("lex_wsd.rule", score=sa.Double, word=TEXT, collocation=TEXT, label=TEXT)
