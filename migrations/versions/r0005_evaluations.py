"""Stored evaluation runs."""

import sqlalchemy as sa

from lexstore.migrations.tables import DOUBLES, TEXT, model_table

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    statistics = ["spearman", "spearman_low", "spearman_high", "spearman_common"]
    statistics += ["pearson", "pearson_low", "pearson_high"]
    model_table(
        "lex_evaluation.result",
        **dict.fromkeys(("pairs", "covered", "common"), sa.Integer),
        **dict.fromkeys(statistics, sa.Double),
        **dict.fromkeys(("dataset", "measure", "models", "unknown"), TEXT),
        ratings=DOUBLES,  # of the pairs that have scores
        scores=DOUBLES,
    )
