"""What an engine provides in Python, and the parts that all engines share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lexstore.arrays import Array, Floats
from lexstore.catalog import Catalog

from .request import Request
from .results import Neighbor
from .terms import text_of

_MAX_REMEMBERED = 2_000_000


class Scorer(ABC):
    """Answers one request from arrays in memory. It is shared between threads.

    Words arrive as the caller gave them: pass them through a `TermIds`, or through `text_of`.
    """

    def __init__(self, catalog: Catalog, request: Request) -> None:
        self.catalog, self.request = catalog, request

    @abstractmethod
    def similarities(self, a: Sequence[Any], b: Sequence[Any]) -> Floats:
        """The score of each pair, or NaN."""

    @abstractmethod
    def matrix(self, rows: Sequence[Any], columns: Sequence[Any]) -> Floats:
        """The score of each row's word with each column's."""

    @abstractmethod
    def nearest(self, word: Any, k: int) -> list[Neighbor]:
        """The closest `k`, in the order of `closest`."""

    def similarity(self, a: Any, b: Any) -> float | None:
        score = float(self.similarities([a], [b])[0])
        return None if math.isnan(score) else score

    def closest(self, scores: Floats, k: int, word_of: Callable[[int], str]) -> list[Neighbor]:
        """The best `k` defined scores with their words, ordered as `lex.nearest` orders them."""
        remoteness = np.rint(scores * (1e9 if self.request.measure.is_distance else -1e9))
        chosen = np.flatnonzero(~np.isnan(remoteness))
        if 0 < k < len(chosen):
            defined = remoteness[chosen]
            chosen = chosen[defined <= np.partition(defined, k - 1)[k - 1]]
        indices = chosen.tolist() if k else []
        ranked = sorted(
            zip(remoteness[indices].tolist(), map(word_of, indices), indices, strict=True)
        )
        return [Neighbor(word, float(scores[index])) for _, word, index in ranked[:k]]


class TermIds(dict[Any, int]):
    """Remembers the number that `find` gives each word, so that a batch costs one lookup a word."""

    def __init__(self, find: Callable[[str], int], unknown: int = -1) -> None:
        super().__init__()
        self._find, self._unknown = find, unknown

    def __missing__(self, term: Any) -> int:
        text = text_of(term)
        found = self._unknown if text is None else self._find(text)
        # Only text is remembered: 1, 1.0 and True are one key but three words.
        if isinstance(term, str) and len(self) < _MAX_REMEMBERED:
            self[term] = found
        return found

    def of(self, terms: Sequence[Any]) -> Array:
        return np.fromiter(map(self.__getitem__, terms), np.int64, len(terms))
