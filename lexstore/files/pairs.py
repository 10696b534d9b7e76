"""Reads a table of word pairs, with any parts of speech, and keeps its other columns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexstore.errors import InvalidOption

from .sources import Source
from .tables import DelimitedTable, is_number

_STEMS = ("word", "w", "term", "lemma", "synset", "concept", "sense", "item", "")
_FIRST = [f"{stem}{end}" for stem in _STEMS for end in "1a" if stem or end == "a"]
_SECOND = [f"{stem}{end}" for stem in _STEMS for end in "2b" if stem or end == "b"]
_FIRST += ["first", "left", "source", "cue"]
_SECOND += ["second", "right", "target"]
_POS = ("pos", "part of speech", "pos1", "pos a")
_POS_B = ("pos2", "pos b")
_POS_NAMES = {
    name: pos
    for pos, names in {
        "n": "n noun propn nn nns nnp",
        "v": "v verb vb",
        "a": "a s j adj adjective jj",
        "r": "r adv adverb rb",
    }.items()
    for name in names.split()
}
_SUFFIXED = re.compile(r"(\D+)[-#]([nvajr])")


class Pair(NamedTuple):
    a: str
    b: str
    pos_a: str | None
    pos_b: str | None


class PairFile:
    """`pairs`, and for each the `rows` of cells and the `lines` that it came from.

    The words are in the `columns` named, or under headings such as word1 and word2, or else in the
    first two columns that hold no numbers. Their parts of speech may be in a column, or be suffixed
    to every word, as in `sun-n`.
    """

    def __init__(
        self, source: Source, columns: Sequence[str] | None = None, headings: Sequence[str] = ()
    ) -> None:
        if columns and len(columns) != 2:
            raise InvalidOption("Name two columns of words, as in --columns word1,word2.")
        known = [*(columns or ()), *_FIRST, *_SECOND, *_POS, *_POS_B, *headings]
        self.table = table = DelimitedTable(source, known)
        numbered = list(table)
        if not numbered:
            raise source.error("holds no pairs")
        self.lines, self.rows = [line for line, _ in numbered], [cells for _, cells in numbered]
        self.delimiter = table.delimiter.replace(" ", "\t")
        self.has_header = table.header is not None

        self.word_columns = first, second = self._word_columns(columns)
        self.header = table.header or [f"column{n + 1}" for n in range(table.width)]
        if not self.has_header:
            self.header[first], self.header[second] = "a", "b"
        pos_column = table.column(*_POS) if self.has_header else self._pos_column(first, second)
        pos_a = self._pos_values(pos_column)
        pos_b = self._pos_values(table.column(*_POS_B) or pos_column)
        self.pairs = [
            Pair(cells[first], cells[second], *kinds)
            for cells, *kinds in zip(self.rows, pos_a, pos_b, strict=True)
        ]
        if all(_SUFFIXED.fullmatch(word) for pair in self.pairs for word in pair[:2]):
            self.pairs = [
                Pair(a[:-2], b[:-2], _POS_NAMES[a[-1]], _POS_NAMES[b[-1]])
                for a, b, _, _ in self.pairs
            ]

    def _word_columns(self, columns: Sequence[str] | None) -> tuple[int, int]:
        table = self.table
        if columns:
            return table.require(columns[0]), table.require(columns[1])
        first, second = table.column(*_FIRST), table.column(*_SECOND)
        if first is not None and second is not None:
            return first, second
        sample = self.rows[:1000]
        textual = [
            column
            for column in range(table.width)
            if column != table.column(*_POS)
            and 2 * sum(is_number(cells[column]) for cells in sample) <= len(sample)
        ]
        if len(textual) < 2:
            raise table.source.error("needs two columns of words", self.lines[0])
        return textual[0], textual[1]

    def _pos_column(self, *word_columns: int) -> int | None:
        for column in range(self.table.width):
            values = {cells[column].lower() for cells in self.rows} - {""}
            if column not in word_columns and values and values <= _POS_NAMES.keys():
                return column
        return None

    def _pos_values(self, column: int | None) -> list[str | None]:
        if column is None:
            return [None] * len(self.rows)
        for line, cells in zip(self.lines, self.rows, strict=True):
            if cells[column] and cells[column].lower() not in _POS_NAMES:
                cause = f'unknown part of speech "{cells[column]}". Choose from: n, v, a, r.'
                raise self.table.source.error(cause, line)
        return [_POS_NAMES.get(cells[column].lower()) for cells in self.rows]
