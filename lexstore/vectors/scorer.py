"""The `dense` engine in memory."""

from typing import Any

import numpy as np

from lexstore.arrays import Array, Floats
from lexstore.catalog import Catalog, Model
from lexstore.measures.vector import VectorPair
from lexstore.scoring.request import Request
from lexstore.scoring.results import Neighbor
from lexstore.spaces.formulas import on_arrays
from lexstore.spaces.row_scorer import RowScorer

# Scores in single precision are quick to find. So many more than were asked for are scored again.
_SPARE_CANDIDATES = 50


class DenseVectors:
    """Get one with `catalog.load(DenseVectors, model)`."""

    def __init__(self, catalog: Catalog, model: Model) -> None:
        (vectors,) = catalog.read(model, "lex_space.dense", "vector")
        (squares,) = catalog.read(model, "lex_space.word", "squares")
        self.matrix: Array = vectors.values.reshape(len(squares), -1)
        self.squares: Floats = np.where(squares > 0, squares, np.nan)  # a zero vector has no scores


class DenseScorer(RowScorer):
    def __init__(self, catalog: Catalog, request: Request) -> None:
        super().__init__(catalog, request, request.model)
        self._vectors = catalog.load(DenseVectors, request.model)
        self._formula = on_arrays(request.measure.formula)

    def pair_scores(self, a: Array, b: Array) -> Floats:
        matrix = self._vectors.matrix
        return self._scores(np.einsum("ij,ij->i", matrix[a], matrix[b], dtype=np.float64), a, b)

    def table(self, rows: Array, columns: Array) -> Floats:
        a, b = (self._vectors.matrix[each].astype(np.float64) for each in (rows, columns))
        return self._scores(a @ b.T, rows[:, None], columns)

    def neighbors(self, row: int, pos: str | None, k: int) -> list[Neighbor]:
        matrix = self._vectors.matrix
        rough = self.rivals(self._scores(matrix @ matrix[row], row, slice(None)), row, pos)
        remoteness = rough if self.request.measure.is_distance else -rough
        last = min(k + _SPARE_CANDIDATES, len(rough) - 1)
        near = np.flatnonzero(
            ~np.isnan(rough) & ~(remoteness > np.partition(remoteness, last)[last])
        )
        scores = self.pair_scores(np.full(len(near), row), near)
        return self.closest(scores, k, lambda index: self.words.texts[near[index]])

    def _scores(self, products: Array, a: Any, b: Any) -> Floats:
        squares = self._vectors.squares
        facts = dict.fromkeys(VectorPair._fields, np.nan)
        known: dict[str, Any] = {
            "shared": products,
            "squares_a": squares[a],
            "squares_b": squares[b],
        }
        scores: Floats = self._formula(VectorPair(**facts | known))
        return scores
