"""A table of counts on its way into the store, which need not fit in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexstore.base.arrays import Array, Floats, distinct

from .shards import Kept, Workspace

Matrix = csr_array  # with sorted columns in each row, and no duplicates

_BYTES_A_CELL = 100  # while it is merged, weighted and encoded
_BLOCK_CELLS = 1_000_000


class _Part(NamedTuple):
    starts: Kept
    columns: Kept
    values: Kept
    renumbering: Kept | None  # the table's number for each of this part's columns


class ShardedCounts:
    """The sum of several sparse matrices, to be read a block of rows at a time."""

    def __init__(self, workspace: Workspace, rows: int) -> None:
        self._workspace = workspace
        self._parts: list[_Part] = []
        self._cells = np.zeros(rows, np.int64)  # at most, in each row
        self.row_totals: Floats = np.zeros(rows)
        self.column_totals: Floats = np.zeros(0)
        self.keys = np.zeros(0, np.int64)  # what each column stands for, rising

    @classmethod
    def of(cls, workspace: Workspace, matrix: Matrix) -> "ShardedCounts":
        counts = cls(workspace, matrix.shape[0])
        counts.add(matrix, np.arange(matrix.shape[1]))
        return counts

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.row_totals), len(self.keys)

    def add(self, matrix: Matrix, keys: Array) -> None:
        """Add counts whose columns stand for these rising keys."""
        if not np.array_equal(keys, self.keys):
            united = distinct(np.append(self.keys, keys))
            totals = np.zeros(len(united))
            totals[np.searchsorted(united, self.keys)] = self.column_totals
            self.keys, self.column_totals = united, totals
        self._cells += np.diff(matrix.indptr)
        self.row_totals += matrix @ np.ones(matrix.shape[1], _wide(matrix))
        self.column_totals[np.searchsorted(self.keys, keys)] += (
            np.ones(matrix.shape[0], _wide(matrix)) @ matrix
        )
        arrays = matrix.indptr, matrix.indices, matrix.data, keys
        self._parts.append(_Part(*map(self._workspace.keep, arrays)))

    def blocks(self) -> list[slice]:
        """Consecutive rows, in blocks that are cheap to hold."""
        self._renumber()
        size = max(min(_BLOCK_CELLS, self._workspace.bytes_a_worker // _BYTES_A_CELL), 1)
        size *= min(len(self._parts), 2)  # the parts share many of their cells
        ends = np.cumsum(self._cells + 1)
        cuts = np.searchsorted(ends, np.arange(0, ends[-1], size)).tolist()
        return [slice(*bounds) for bounds in pairwise(sorted({*cuts, len(ends)}))]

    def rows(self, block: slice) -> Matrix:
        """The counts in one of `blocks`."""
        terms = [self._rows(part, block) for part in self._parts]
        while len(terms) > 1:
            terms = [*terms[2:], terms[0] + terms[1]]
        return terms[0]

    def parts(self) -> Iterator[Matrix]:
        self._renumber()
        return (self._rows(part, slice(0, self.shape[0])) for part in self._parts)

    def transposed(self) -> "ShardedCounts":
        turned = ShardedCounts(self._workspace, self.shape[1])
        for part in self.parts():
            turned.add(part.T.tocsr(), np.arange(self.shape[0]))
        return turned

    def _renumber(self) -> None:
        """Now that every key is known, give all parts the same columns."""
        for index, part in enumerate(self._parts):
            if part.renumbering is not None:
                keys, columns = part.renumbering[:], part.columns
                if len(keys) < len(self.keys):
                    numbers = np.searchsorted(self.keys, keys).astype(np.int32)
                    columns = self._workspace.keep(numbers[columns[:]])
                self._parts[index] = part._replace(columns=columns, renumbering=None)

    def _rows(self, part: _Part, block: slice) -> Matrix:
        starts = part.starts[block.start : block.stop + 1]
        cells = slice(int(starts[0]), int(starts[-1]))
        values = part.values[cells]
        if self.column_totals.max(initial=0) >= 2**31:
            values = values.astype(np.float64)
        shape = len(starts) - 1, len(self.keys)
        matrix = csr_array((values, part.columns[cells], starts - starts[0]), shape)
        matrix.has_canonical_format = True
        return matrix


def _wide(matrix: Matrix) -> type[np.generic]:
    """A type for the matrix's sums. Its own is the fastest, and a shard's counts fit in it."""
    return np.int32 if matrix.dtype == np.int32 else np.float64


@dataclass
class FeatureTable:
    """Everything that `write_space` stores. Words come most frequent first."""

    words: Sequence[str]
    features: Sequence[str]
    counts: ShardedCounts
    pos: Sequence[str | None] | None = None
    relations: Sequence[str | None] | None = None
    word_frequencies: Floats | None = None  # in the corpus; else the sums of the counts serve
    feature_frequencies: Floats | None = None
    tokens: int | None = None
    is_symmetric: bool = False  # the features are the words, and the counts mirror each other
    forms: Sequence[tuple[str, int]] = field(default=())  # inflected forms, with their words' ids
