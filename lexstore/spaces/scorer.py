"""The `space` engine in memory."""

import math
import threading
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lexstore.arrays import Array, Floats
from lexstore.catalog import Catalog
from lexstore.kernels import in_blocks
from lexstore.scoring.request import Request
from lexstore.scoring.results import Neighbor
from lexstore.scoring.scorer import Scorer
from lexstore.scoring.terms import text_of

from .matching import Matcher
from .space import Rows, Vectors, Words
from .thesaurus import Thesaurus, space_of
from .traversal import for_measure, score_against_all, score_pairs

_PAIRS_A_BLOCK = 5000
_ROWS_A_BLOCK = 16


class SpaceScorer(Scorer):
    """A term may stand for several rows, and a pair of terms takes its best pair of rows."""

    def __init__(self, catalog: Catalog, request: Request) -> None:
        super().__init__(catalog, request)
        self._space = space_of(catalog, request.model)
        self._words = catalog.load(Words, self._space)
        self._a = Matcher(catalog, request, self._words, request.pos_a)
        self._b = Matcher(catalog, request, self._words, request.pos_b)
        self._best = np.fmin if request.measure.is_distance else np.fmax
        self._score_pairs = for_measure(score_pairs, request.measure)
        self._score_against_all = for_measure(score_against_all, request.measure)
        self._scratch = threading.local()
        self._thesaurus = Thesaurus.serving(catalog, request)
        if request.model == self._space:
            self._vectors  # noqa: B018

    @cached_property
    def _vectors(self) -> Vectors:
        on_probabilities = getattr(self.request.engine, "on_probabilities", False)
        return self.catalog.load(Vectors, self._space, on_probabilities)

    def similarity(self, a: Any, b: Any) -> float | None:
        pairs = [(row_a, row_b) for row_a in self._a.rows(a) for row_b in self._b.rows(b)]
        if not pairs:
            return None
        scores = self._pair_scores(*np.array(pairs).T.copy())
        score = float(scores[0] if len(pairs) == 1 else self._best.reduce(scores))
        return None if math.isnan(score) else score

    def similarities(self, a: Sequence[Any], b: Sequence[Any]) -> Floats:
        rows_a, rows_b = self._a.rows_of(a), self._b.rows_of(b)
        partners = rows_b.take(rows_a.owners())
        owners = partners.owners()
        first, second = rows_a.values[owners], partners.values
        order = np.argsort(np.minimum(first, second))
        scores = np.empty(len(order))

        def work(block: slice) -> None:
            scores[order[block]] = self._pair_scores(first[order[block]], second[order[block]])

        in_blocks(work, len(order), _PAIRS_A_BLOCK)
        return self._best_of(scores, partners.starts[rows_a.starts], 0)

    def matrix(self, rows: Sequence[Any], columns: Sequence[Any]) -> Floats:
        rows_a, rows_b = self._a.rows_of(rows), self._b.rows_of(columns)
        vectors = self._vectors
        reverse = Rows.of(vectors.matrix[rows_b.values].T.tocsr())
        totals = np.ascontiguousarray(vectors.totals[:, rows_b.values])
        scores = np.empty((len(rows_a.values), len(rows_b.values)))

        def work(block: slice) -> None:
            words, out = rows_a.values[block], scores[block]
            self._score_against_all(vectors.rows, vectors.totals, words, reverse, totals, out)

        in_blocks(work, len(scores), _ROWS_A_BLOCK)
        return self._best_of(self._best_of(scores, rows_a.starts, 0), rows_b.starts, 1)

    def nearest(self, word: Any, k: int) -> list[Neighbor]:
        rows = self._a.rows(word)
        if not rows:
            return []
        if self._a.is_synset(word):
            return self._nearest_synsets(word, k)
        row, texts = rows[0], self._words.texts
        pos = self.request.pos_b or self._words.pos[row]
        if self._thesaurus and self._thesaurus.answers(k) and pos == self._words.pos[row]:
            return [Neighbor(texts[other], score) for other, score in self._thesaurus.of(row, k)]
        vectors, scores = self._vectors, np.empty((1, len(texts)))
        self._score_against_all(
            vectors.rows, vectors.totals, np.array([row]), vectors.reverse, vectors.totals, scores
        )
        if pos:
            scores[0, self._words.classes != pos] = np.nan
        scores[0, row] = np.nan
        return self.closest(scores[0], k, texts.__getitem__)

    def _nearest_synsets(self, synset: Any, k: int) -> list[Neighbor]:
        """Left to the server, which has the index from words to synsets."""
        request = self.request
        options = [request.measure.name, str(request.model), request.pos_a, request.pos_b]
        rows = self.catalog.database.query(
            "SELECT word, score FROM lex.nearest(%s, %s, %s, %s, pos_b => %s, k => %s)",
            [text_of(synset), *options, min(k, 2**31 - 1)],
        )
        return [Neighbor(*row) for row in rows]

    def _pair_scores(self, a: Array, b: Array) -> Floats:
        vectors, scores = self._vectors, np.empty(len(a))
        if not hasattr(self._scratch, "spread"):
            self._scratch.spread = np.zeros(vectors.matrix.shape[1], vectors.matrix.dtype)
        self._score_pairs(vectors.rows, vectors.totals, a, b, self._scratch.spread, scores)
        return scores

    def _best_of(self, scores: Floats, starts: Array, axis: int) -> Floats:
        """The best score in each group along an axis, and NaN for an empty group."""
        sizes = np.diff(starts)
        if (sizes == 1).all():
            return scores
        best = np.full((*scores.shape[:axis], len(sizes), *scores.shape[axis + 1 :]), np.nan)
        if scores.size:
            filled = (slice(None),) * axis + (sizes > 0,)
            best[filled] = self._best.reduceat(scores, starts[:-1][sizes > 0], axis)
        return best
