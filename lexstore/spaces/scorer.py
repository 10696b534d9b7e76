"""The `space` engine in memory."""

import threading
from functools import cached_property

import numpy as np

from lexstore.base.arrays import Array, Floats
from lexstore.kernels import in_blocks
from lexstore.scoring.request import Request
from lexstore.scoring.results import Ranked
from lexstore.storage.catalog import Catalog

from .row_scorer import RowScorer
from .space import Rows, Vectors
from .thesaurus import Thesaurus, space_of
from .traversal import for_measure, score_against_all, score_pairs

_ROWS_A_BLOCK = 16


class SpaceScorer(RowScorer):
    def __init__(self, catalog: Catalog, request: Request) -> None:
        self._space = space_of(catalog, request.model)
        super().__init__(catalog, request, self._space)
        self._score_pairs = for_measure(score_pairs, request.measure)
        self._score_against_all = for_measure(score_against_all, request.measure)
        self._scratch = threading.local()
        self._thesaurus = Thesaurus.serving(catalog, request)
        if request.model == self._space:  # a named thesaurus may never need them
            self._vectors  # noqa: B018

    @cached_property
    def _vectors(self) -> Vectors:
        on_probabilities = getattr(self.request.engine, "on_probabilities", False)
        return self.catalog.load(Vectors, self._space, on_probabilities)

    def pair_scores(self, a: Array, b: Array) -> Floats:
        vectors, scores = self._vectors, np.empty(len(a))
        if not hasattr(self._scratch, "spread"):
            self._scratch.spread = np.zeros(vectors.matrix.shape[1], vectors.matrix.dtype)
        self._score_pairs(vectors.rows, vectors.totals, a, b, False, self._scratch.spread, scores)
        return scores

    def table(self, rows: Array, columns: Array) -> Floats:
        reverse = Rows.of(self._vectors.matrix[columns].T.tocsr())
        return self._against(rows, reverse, np.ascontiguousarray(self._vectors.totals[:, columns]))

    def neighbors(self, row: int, pos: str | None, k: int) -> list[Ranked]:
        if self._thesaurus and self._thesaurus.answers(k) and pos == self.words.pos[row]:
            others, scores = self._thesaurus.of(row, k)
            return self.closest_rows(scores, k, others)
        (scores,) = self._against(np.array([row]), self._vectors.reverse, self._vectors.totals)
        return self.closest_rows(self.rivals(scores, [row], pos), k, range(len(scores)))

    def _against(self, rows: Array, reverse: Rows, totals: Floats) -> Floats:
        vectors, scores = self._vectors, np.empty((len(rows), totals.shape[1]))

        def work(block: slice) -> None:
            words, out = rows[block], scores[block]
            self._score_against_all(vectors.rows, vectors.totals, words, reverse, totals, out)

        in_blocks(work, len(rows), _ROWS_A_BLOCK)
        return scores
