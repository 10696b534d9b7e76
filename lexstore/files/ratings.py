"""Reads word pairs with the ratings that people gave them."""

from collections.abc import Sequence
from typing import NamedTuple

from .pairs import Pair, PairFile
from .sources import Source
from .tables import is_number

_HEADINGS = (
    *("score", "rating", "similarity", "sim", "relatedness", "human mean", "human", "gold"),
    *("mean", "average", "mean score", "average score", "simlex999"),
)


class Ratings(NamedTuple):
    name: str
    pairs: list[Pair]
    values: list[float]


def read_ratings(
    source: Source, columns: Sequence[str] | None = None, score_column: str | None = None
) -> Ratings:
    """The ratings are in the column named, or under a usual heading, or else in the first column
    of numbers after the words."""
    file = PairFile(source, columns, [score_column] if score_column else _HEADINGS)
    table, sample = file.table, file.rows[:1000]
    column = table.require(score_column) if score_column else table.column(*_HEADINGS)
    if column is None:
        numeric = [
            each
            for each in range(table.width)
            if 2 * sum(is_number(row[each]) for row in sample) > len(sample)
        ]
        after = [each for each in numeric if each > max(file.word_columns)]
        if not after and len(numeric) != 1:
            cause = "has no column of ratings after its words. Name one with --score-column."
            raise source.error(cause, file.lines[0])
        column = (after or numeric)[0]
    # A row without both words is a total or a note.
    rows = [
        each for each in zip(file.pairs, file.rows, file.lines, strict=True) if all(each[0][:2])
    ]
    values = [table.number(cells[column], line) for _, cells, line in rows]
    return Ratings(source.name, [pair for pair, _, _ in rows], values)
