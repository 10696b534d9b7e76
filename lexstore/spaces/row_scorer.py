"""What sparse and dense models share in memory: from words to rows, and from rows to answers."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lexstore.base.arrays import Array, Floats
from lexstore.kernels import in_blocks
from lexstore.scoring.request import Request
from lexstore.scoring.results import Ranked
from lexstore.scoring.scorer import Scorer
from lexstore.scoring.terms import text_of
from lexstore.storage.catalog import Catalog, Model

from .matching import Matcher, Words

_PAIRS_A_BLOCK = 5000


class RowScorer(Scorer):
    """A term may stand for several rows, and a pair of terms takes its best pair of rows."""

    def __init__(self, catalog: Catalog, request: Request, model: Model) -> None:
        """`model` is the one whose words are in `lex_space.word`."""
        super().__init__(catalog, request)
        self.words = catalog.load(Words, model)
        self._a = Matcher(catalog, request, self.words, request.pos_a, request.keys_a)
        self._b = Matcher(catalog, request, self.words, request.pos_b, request.keys_b)
        self._best = np.fmin if request.measure.is_distance else np.fmax

    @abstractmethod
    def pair_scores(self, a: Array, b: Array) -> Floats:
        """The score of rows `a[i]` and `b[i]`."""

    @abstractmethod
    def table(self, rows: Array, columns: Array) -> Floats:
        """The score of each of `rows` with each of `columns`."""

    @abstractmethod
    def neighbors(self, row: int, pos: str | None, k: int) -> list[Ranked]:
        """The closest other rows, among those with this part of speech if one is given."""

    def rivals(self, scores: Floats, left_out: Sequence[int], pos: str | None) -> Floats:
        """Blank the scores of the rows that cannot be neighbours."""
        if pos:
            scores[self.words.classes != pos] = np.nan
        if self.request.keys_b and "%s" not in self.request.keys_b:
            scores[self._other_keys] = np.nan
        scores[list(left_out)] = np.nan
        return scores

    def closest_rows(self, scores: Floats, k: int, rows: Sequence[int] | Array) -> list[Ranked]:
        """`closest`, for the scores of these rows."""
        texts, tie_breaks = self.words.texts, self.words.tie_breaks
        return self.closest(scores, k, lambda at: texts[rows[at]], lambda at: tie_breaks[rows[at]])

    @cached_property
    def _other_keys(self) -> Array:
        """The rows whose keys name another language or part of speech than the request does."""
        affixes = [key.split("%s") for key in self.request.keys_b]
        return np.array(
            [
                not any(word.startswith(start) and word.endswith(end) for start, end in affixes)
                for word in self.words.normalized
            ]
        )

    def similarity(self, a: Any, b: Any) -> float | None:
        pairs = [(row_a, row_b) for row_a in self._a.rows(a) for row_b in self._b.rows(b)]
        if not pairs:
            return None
        scores = self.pair_scores(*np.array(pairs).T.copy())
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
            scores[order[block]] = self.pair_scores(first[order[block]], second[order[block]])

        in_blocks(work, len(order), _PAIRS_A_BLOCK)
        return self._best_of(scores, partners.starts[rows_a.starts], 0)

    def matrix(self, rows: Sequence[Any], columns: Sequence[Any]) -> Floats:
        rows_a, rows_b = self._a.rows_of(rows), self._b.rows_of(columns)
        scores = self.table(rows_a.values, rows_b.values)
        return self._best_of(self._best_of(scores, rows_a.starts, 0), rows_b.starts, 1)

    def nearest(self, word: Any, k: int, names: bool = False) -> list[Ranked]:
        rows = self._a.rows(word)
        if not rows:
            return []
        if self._a.is_synset(word):
            return self._nearest_synsets(word, k)
        pos = self.request.pos_b or self.words.pos[rows[0]]
        return [each._replace(pos=pos) for each in self.neighbors(rows[0], pos, k)]

    def _nearest_synsets(self, synset: Any, k: int) -> list[Ranked]:
        """Left to the server, which has the index from words to synsets."""
        request = self.request
        options = [request.measure.name, str(request.model), request.pos_a, request.pos_b]
        rows = self.catalog.database.query(
            "SELECT word, score, pos FROM lex.nearest(%s, %s, %s, %s, pos_b => %s, k => %s)",
            [text_of(synset), *options, k],
        )
        return [Ranked(*row) for row in rows]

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
