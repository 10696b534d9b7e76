"""Paraphrase rules and lexical patterns."""

import sqlalchemy as sa

from lexstore.migrations.tables import INTEGERS, REALS, TEXT, model_table

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    model_table(
        "lex_paraphrase.pattern",  # the most frequent first
        indexes=["pattern"],
        frequency=sa.Integer,
        pattern=TEXT,
        # Its paraphrases, closest first. `~id` stands for a pattern with X and Y swapped.
        paraphrase_ids=INTEGERS,
        scores=REALS,
        precisions=REALS,
        recalls=REALS,
    )
    # Row 2i is the X of pattern i, and row 2i + 1 its Y. So `id # 1` is a slot's partner.
    model_table("lex_paraphrase.slot", filler_ids=INTEGERS, counts=INTEGERS, weights=REALS)
    model_table("lex_paraphrase.filler", word=TEXT)
    model_table("lex_paraphrase.form", indexes=["form"], form=TEXT, lemma=TEXT)
    model_table(
        "lex_pattern.pair",
        indexes=["x, y", "y, x"],
        count=sa.Integer,
        x=TEXT,
        y=TEXT,
        pattern=TEXT,
        relation=TEXT,  # what y is to x
    )
