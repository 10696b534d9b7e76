"""A stored sparse table in memory: its rows as arrays."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.storage.catalog import Catalog, Model

from .counts import Matrix

# The rows of `Vectors.totals`. The last holds 0, or NaN for a word with no features and no scores.
SQUARES, MAGNITUDE, POSITIVE, BLANK = range(4)


class Rows(NamedTuple):
    """Sparse rows as kernels take them: with unsigned indices, which need no check for a sign."""

    starts: Array
    ids: Array
    values: Array

    @classmethod
    def of(cls, matrix: Matrix) -> "Rows":
        ids = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
        return cls(matrix.indptr.astype(np.uint64), ids, matrix.data)


class Vectors:
    """What a measure compares. Get one with `catalog.load(Vectors, model, on_probabilities)`."""

    def __init__(self, catalog: Catalog, model: Model, on_probabilities: bool) -> None:
        squares, magnitude, positive, count = catalog.read(
            model, "lex_space.word", "squares", "magnitude", "positive", "count"
        )
        self.matrix = (
            read_counts(catalog, model) if on_probabilities else read_weights(catalog, model)
        )
        if on_probabilities:
            self.matrix.data /= np.repeat(count, np.diff(self.matrix.indptr))
        self.matrix.eliminate_zeros()
        self.rows = Rows.of(self.matrix)
        blank = np.where(np.diff(self.matrix.indptr) > 0, 0.0, np.nan)
        self.totals: Floats = np.array([squares, magnitude, positive, blank])

    @cached_property
    def reverse(self) -> Rows:
        """Each feature's words."""
        return Rows.of(self.matrix.T.tocsr())


def read_weights(catalog: Catalog, model: Model) -> Matrix:
    ids, weights = catalog.read(model, "lex_space.word_vector", "ids", "weights")
    return _matrix(model, ids, weights.values)


def read_counts(catalog: Catalog, model: Model) -> Matrix:
    ids, small, other = catalog.read(
        model, "lex_space.word_vector", "ids", "small_counts", "other_counts"
    )
    is_small = np.repeat(np.diff(small.starts) > 0, np.diff(ids.starts))
    counts = np.empty(len(is_small))
    counts[is_small], counts[~is_small] = small.values, other.values
    return _matrix(model, ids, counts)


def _matrix(model: Model, ids: Ragged, values: Array) -> Matrix:
    starts = ids.starts.astype(np.int32) if ids.starts[-1] < 2**31 else ids.starts
    return csr_array((values, ids.values, starts), (len(starts) - 1, model.details["features"]))
