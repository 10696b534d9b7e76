"""What an engine provides in Python, and the parts that all engines share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from lexstore.base.arrays import Array, Floats
from lexstore.base.numbering import Numbering
from lexstore.kernels import compiled
from lexstore.storage.catalog import Catalog

from .request import Request
from .results import Ranked
from .sets import combined
from .terms import text_of

_MAX_REMEMBERED = 2_000_000
_LEAST_FOR_A_KERNEL = 16_000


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
    def nearest(self, word: Any, k: int, names: bool = False) -> list[Ranked]:
        """The closest `k`, in the order of `closest`. `names` admits a wordnet's individuals."""

    def set_similarities(
        self, a: Sequence[Collection[Any]], b: Sequence[Collection[Any]], combination: int
    ) -> Floats:
        """The score of each pair of sets, by one of `COMBINATIONS`."""
        sign, combine = -1.0 if self.request.measure.is_distance else 1.0, compiled(combined)
        scores = np.full(len(a), np.nan)
        for place, (ours, theirs) in enumerate(zip(a, b, strict=True)):
            if ours and theirs:
                signed = np.fmax(sign * self.matrix(list(ours), list(theirs)), -np.inf)
                scores[place] = combine(signed, sign, combination)
        return scores

    def analogy(self, *words: Any, k: int) -> list[Ranked]:
        """As `lex.analogy`. Only vectors have any."""
        raise NotImplementedError

    def similarity(self, a: Any, b: Any) -> float | None:
        score = float(self.similarities([a], [b])[0])
        return None if math.isnan(score) else score

    def sort_keys(self, scores: Floats) -> Floats:
        """As `lex_measure.sort_key`."""
        return np.rint(scores * (1e9 if self.request.measure.is_distance else -1e9))

    def closest(
        self, scores: Floats, k: int, word_of: Callable[[int], str], tie_break: Callable[[int], Any]
    ) -> list[Ranked]:
        """The best `k` defined scores with their words, ordered as `lex.nearest` orders them."""
        sort_keys = self.sort_keys(scores)
        chosen = np.flatnonzero(~np.isnan(sort_keys))
        if 0 < k < len(chosen):
            defined = sort_keys[chosen]
            chosen = chosen[defined <= np.partition(defined, k - 1)[k - 1]]
        indices = chosen.tolist() if k else []
        keys = sort_keys[indices].tolist(), map(tie_break, indices), map(word_of, indices)
        ranked = sorted(zip(*keys, indices, strict=True))
        return [Ranked(word, float(scores[index])) for *_, word, index in ranked[:k]]


class TermIds(dict[Any, int]):
    """Remembers the number that `find` gives each word, so that a batch costs one lookup a word."""

    def __init__(self, find: Callable[[str], int], unknown: int = -1) -> None:
        super().__init__()
        self._find, self._unknown = find, unknown
        self._tables: list[tuple[Numbering, Array]] = []  # those that no thread is using

    def __missing__(self, term: Any) -> int:
        text = text_of(term)
        found = self._unknown if text is None else self._find(text)
        # Only text is remembered: 1, 1.0 and True are one key but three words.
        if isinstance(term, str) and len(self) < _MAX_REMEMBERED:
            self[term] = found
        return found

    def of(self, terms: Sequence[Any]) -> Array:
        if len(terms) >= _LEAST_FOR_A_KERNEL:
            with suppress(TypeError, ValueError):  # not all of them are plain text
                return self._of_texts(terms)
        try:
            return np.fromiter(map(self.__getitem__, terms), np.int64, len(terms))
        except TypeError:  # a term that cannot be a key, which `text_of` explains
            return np.fromiter(map(self.__getitem__, map(text_of, terms)), np.int64, len(terms))

    def _of_texts(self, texts: Sequence[str]) -> Array:
        """A dictionary waits on memory for each word in turn; a kernel over bytes does not."""
        try:
            numbering, ids = self._tables.pop()
        except IndexError:
            numbering, ids = Numbering(), np.empty(0, np.int64)
        numbers = numbering.of_plain_texts(texts)
        if new := numbering.texts[len(ids) :]:
            ids = np.append(ids, np.fromiter(map(self.__getitem__, new), np.int64, len(new)))
        if len(ids) < _MAX_REMEMBERED:
            self._tables.append((numbering, ids))
        return ids.take(numbers)
