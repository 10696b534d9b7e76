"""Looks up stored paraphrases."""

from typing import NamedTuple

from lexstore.database.pool import Database
from lexstore.scoring.terms import as_count, text_of


class Paraphrase(NamedTuple):
    """A row of `lex.paraphrases`."""

    pattern: str  # what was asked for, as the model spells it
    rank: int
    paraphrase: str
    score: float
    precision: float
    recall: float
    direction: str  # the paraphrase is "broader", "narrower" or "equivalent"
    shared_x: list[str]
    shared_y: list[str]


def find_paraphrases(
    database: Database, pattern: str, model: str | None, k: int
) -> list[Paraphrase]:
    arguments = [text_of(pattern), model, as_count(k)]
    rows = database.query("SELECT * FROM lex.paraphrases(%s, %s, %s)", arguments)
    return list(map(Paraphrase._make, rows))
