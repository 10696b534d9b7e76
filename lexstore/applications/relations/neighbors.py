"""Looks up a word's neighbours with their relations."""

from typing import NamedTuple

from lexstore.database.pool import Database
from lexstore.scoring.terms import text_of


class TypedNeighbor(NamedTuple):
    """A row of `lex.typed_neighbors`."""

    rank: int
    neighbor: str
    score: float
    relation: str | None  # what the neighbour is to the word
    source: str | None  # the wordnet or patterns model that says so
    evidence: list[str]  # the patterns, with their counts


def typed_neighbors(
    database: Database, word: str, *options: str | int | None
) -> list[TypedNeighbor]:
    rows = database.query(
        "SELECT * FROM lex.typed_neighbors(%s, %s, %s, %s, %s, %s, %s)", [text_of(word), *options]
    )
    return list(map(TypedNeighbor._make, rows))
