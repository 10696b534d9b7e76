"""Array types shared by the kernels and the database layer."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]


class Ragged(NamedTuple):
    """Rows of different lengths: row `i` is `values[starts[i]:starts[i + 1]]`."""

    starts: Array
    values: Array

    @classmethod
    def of(cls, rows: Sequence[Sequence[float]], dtype: DTypeLike) -> "Ragged":
        """Pack lists of numbers."""
        starts = starts_of(np.fromiter(map(len, rows), np.int64, len(rows)))
        return cls(starts, np.fromiter(chain.from_iterable(rows), dtype, starts[-1]))

    @classmethod
    def grouped(cls, keys: Array, values: Array, size: int) -> "Ragged":
        """Put each value in the row that its key names, keeping their order."""
        lengths = np.bincount(keys, minlength=size)
        return cls(starts_of(lengths), values[np.argsort(keys, kind="stable")])

    @classmethod
    def of_sets(cls, keys: Array, values: Array, size: int, dtype: DTypeLike) -> "Ragged":
        """Put each 32-bit value in the row that its key names, once and in ascending order."""
        cells = distinct(keys.astype(np.int64, copy=False) << 32 | values)
        return cls(starts_of(np.bincount(cells >> 32, minlength=size)), cells.astype(dtype))

    def row(self, index: int) -> Array:
        return self.values[self.starts[index] : self.starts[index + 1]]

    def owners(self) -> Array:
        """For each value, the row that holds it."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    def positions(self, rows: Array) -> "Ragged":
        """For each of these rows, where its values are in `values`."""
        firsts = self.starts[rows].astype(np.int64)
        lengths = self.starts[rows + 1].astype(np.int64) - firsts
        starts = starts_of(lengths)
        return Ragged(starts, np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], lengths))

    def take(self, rows: Array) -> "Ragged":
        """These rows, in this order."""
        starts, positions = self.positions(rows)
        return Ragged(starts, self.values[positions])


def starts_of(lengths: Array) -> Array:
    """The `starts` of rows with these lengths."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def distinct(values: Array) -> Array:
    """Each value once, in order. On many integers, `np.unique` takes several times as long."""
    ordered = np.sort(values)
    return np.delete(ordered, np.flatnonzero(ordered[1:] == ordered[:-1]))
