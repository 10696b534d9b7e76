"""Reads a table of word pairs, with any parts of speech, and keeps its other columns."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from lexstore.base.words import POS_NAMES

from .delimited import Row
from .numbers import is_missing
from .sources import Source
from .tables import Role, Table, with_columns

_STEMS = """word w term lemma synset concept sense item noun verb adjective phrase name label text
    sentence stimulus"""


def _headings(number: str, letter: str, ordinal: str, others: str) -> list[str]:
    forms = (f"{{}} {number}", f"{{}} {letter}", f"{ordinal} {{}}")
    numbered = [form.format(stem) for stem in _STEMS.split() for form in forms]
    return [*numbered, letter, ordinal, *others.split()]


_WORDS = (
    Role("first word", _headings("1", "a", "first", "left source cue prime stimulus")),
    Role("second word", _headings("2", "b", "second", "right target probe response associate")),
)
_POS = Role("part of speech", ("pos", "part of speech", "pos1", "pos a"), values=POS_NAMES)
_POS_B = Role("second part of speech", ("pos2", "pos b"), values=POS_NAMES)
_SUFFIXED = re.compile(r"(\D+)[-#]([nvajr])")


class Pair(NamedTuple):
    a: str
    b: str
    pos_a: str | None
    pos_b: str | None


class PairFile:
    """`pairs`, and the `rows` that they came from.

    Parts of speech may be in a column, or be suffixed to every word, as in `sun-n`. With a
    `rating`, a row that lacks it or a word is passed over: a total, a note or a missing value.
    """

    def __init__(
        self, source: Source, columns: Iterable[str] | None = None, rating: Role | None = None
    ) -> None:
        roles = [*with_columns(_WORDS, columns), *([rating] if rating else []), _POS, _POS_B]
        self.table = table = Table(source, roles)
        first, second = (table.places[role.name] for role in _WORDS)
        self.rows: list[Row] = []
        for row in table:
            has_words = row.cells[first] and row.cells[second]
            if rating and (not has_words or is_missing(row.cells[table.places[rating.name]])):
                table.pass_over(row.line)
            else:
                self.rows.append(row)
        if not self.rows:
            raise source.error("holds no pairs")
        self.header = table.header or [f"column{n + 1}" for n in range(table.width)]
        if table.header is None:
            self.header[first], self.header[second] = "a", "b"

        pos_place = table.places.get(_POS.name)
        pos_a = self._pos_reader(pos_place)
        pos_b = self._pos_reader(table.places.get(_POS_B.name, pos_place))
        self.pairs = [
            Pair(row.cells[first], row.cells[second], pos_a(row), pos_b(row)) for row in self.rows
        ]
        if all(_SUFFIXED.fullmatch(word) for pair in self.pairs for word in (pair.a, pair.b)):
            self.pairs = [
                Pair(a[:-2], b[:-2], POS_NAMES[a[-1]], POS_NAMES[b[-1]])
                for a, b, _, _ in self.pairs
            ]

    def _pos_reader(self, place: int | None) -> Callable[[Row], str | None]:
        def read(row: Row) -> str | None:
            if place is None or not (name := row.cells[place]):
                return None
            if name.lower() not in POS_NAMES:
                cause = f'unknown part of speech "{name}". Choose from: n, v, a, r.'
                raise self.table.source.error(cause, row.line)
            return POS_NAMES[name.lower()]

        return read
