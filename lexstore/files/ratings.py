"""Reads word pairs with the ratings that people gave them."""

from collections.abc import Iterable
from typing import NamedTuple

from .pairs import Pair, PairFile
from .sources import Source
from .tables import Role

_HEADINGS = (
    *("score", "rating", "similarity", "sim", "relatedness", "human mean", "human", "gold"),
    *("mean", "average", "mean score", "average score", "simlex999"),
)


class Ratings(NamedTuple):
    name: str
    pairs: list[Pair]
    values: list[float]


def read_ratings(
    source: Source, columns: Iterable[str] | None = None, score_column: str | None = None
) -> Ratings:
    rating = Role("rating", _HEADINGS, "--score-column", score_column, is_number=True)
    file = PairFile(source, columns, rating)
    place = file.table.places[rating.name]
    values = [file.table.number(cells[place], line) for line, cells in file.rows]
    return Ratings(source.name, file.pairs, values)
