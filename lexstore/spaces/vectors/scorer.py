"""The `dense` engine in memory."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from lexstore.base.arrays import Array, Floats
from lexstore.base.on_arrays import on_arrays
from lexstore.measures.vector import VectorPair
from lexstore.scoring.request import Request
from lexstore.scoring.results import Ranked
from lexstore.spaces.row_scorer import RowScorer
from lexstore.storage.catalog import Catalog, Model

from .bounds import QuantisedVectors, single_precision_bounds

_SPARE_CANDIDATES = 20
SEARCHES_BEFORE_QUANTISING = 20  # which takes about as long as they do


class DenseVectors:
    """Get one with `catalog.load(DenseVectors, model)`."""

    def __init__(self, catalog: Catalog, model: Model) -> None:
        (vectors,) = catalog.read(model, "lex_space.dense", "vector")
        (squares,) = catalog.read(model, "lex_space.word", "squares")
        self.matrix: Array = vectors.values.reshape(len(squares), -1)
        self.squares: Floats = np.where(squares > 0, squares, np.nan)  # a zero vector has no scores
        self._lengths, self._searches = np.sqrt(self.squares), count()

    def product_bounds(self, query: Floats) -> Floats:
        """The most that each row's dot product with the query can be."""
        if next(self._searches) < SEARCHES_BEFORE_QUANTISING:
            return single_precision_bounds(self.matrix, self._lengths, query)
        return self._quantised.bounds(query)

    @cached_property
    def _quantised(self) -> QuantisedVectors:
        return QuantisedVectors.of(self.matrix, self._lengths)

    def units(self, rows: slice | Array) -> Array:
        """These rows at length 1. A zero vector stays as it is."""
        scaled: Array = self.matrix[rows] / np.nan_to_num(self._lengths[rows, None], nan=1)
        return scaled.astype(np.float32)

    def offsets(self, a: Any, b: Any, c: Any) -> Floats:
        """`b - a + c` for these rows, each at length 1."""
        units = [self.matrix[row] / np.sqrt(self.squares[row])[..., None] for row in (a, b, c)]
        offsets: Floats = units[1] - units[0] + units[2]
        return offsets


class DenseScorer(RowScorer):
    def __init__(self, catalog: Catalog, request: Request) -> None:
        super().__init__(catalog, request, request.model)
        self._vectors = catalog.load(DenseVectors, request.model)
        self._formula = on_arrays(request.measure.formula)

    def pair_scores(self, a: Array, b: Array) -> Floats:
        matrix, squares = self._vectors.matrix, self._vectors.squares
        products = np.einsum("ij,ij->i", matrix[a], matrix[b], dtype=np.float64)
        return self._scores(products, squares[a], squares[b])

    def table(self, rows: Array, columns: Array) -> Floats:
        a, b = (self._vectors.matrix[each].astype(np.float64) for each in (rows, columns))
        squares = self._vectors.squares
        return self._scores(a @ b.T, squares[rows, None], squares[columns])

    def neighbors(self, row: int, pos: str | None, k: int) -> list[Ranked]:
        return self._around(self._vectors.matrix[row].astype(np.float64), [row], pos, k)

    def analogy(self, *terms: Any, k: int) -> list[Ranked]:
        rows = [row for word in terms for row in self._a.rows(word)[:1]]
        if len(rows) < 3:
            return []
        words = self.words
        given = [each for row in rows for each in words.rows_spelled(words.normalized[row])]
        return self._around(self._vectors.offsets(*rows), given, None, k)

    def _around(
        self, query: Floats, left_out: Sequence[int], pos: str | None, k: int
    ) -> list[Ranked]:
        """Score exactly only the rows that could be among the closest `k`."""
        vectors, measure = self._vectors, self.request.measure
        if not (k and query @ query > 0):
            return []

        def exact(rows: Array) -> Floats:
            return self._scores(vectors.matrix[rows] @ query, query @ query, vectors.squares[rows])

        # Every measure of vectors finds them closer as their product grows.
        sign = 1 if measure.is_distance else -1
        best = self._scores(vectors.product_bounds(query), query @ query, vectors.squares)
        least_keys = self.rivals(sign * best, left_out, pos)
        last = min(k + _SPARE_CANDIDATES, len(least_keys) - 1)
        bar = np.nan_to_num(np.partition(least_keys, last)[last], nan=np.inf)
        likely = np.flatnonzero(least_keys <= bar)
        if len(likely) > k:
            bar = np.sort(sign * exact(likely))[k - 1]
            likely = np.flatnonzero(least_keys <= bar + 1e-9)
        return self.closest_rows(exact(likely), k, likely)

    def _scores(self, products: Array, squares_a: Any, squares_b: Any) -> Floats:
        facts: dict[str, Any] = dict.fromkeys(VectorPair._fields, np.nan)
        facts |= {"shared": products, "squares_a": squares_a, "squares_b": squares_b}
        scores: Floats = self._formula(VectorPair(**facts))
        return scores
