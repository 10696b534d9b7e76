"""Words and synsets as single numbers that a kernel can unpack into synset ids.

A synset is its own id. A word is its number of senses, shifted left, plus where they start in a
pool. An unknown term is negative.
"""

import threading
from collections.abc import Sequence
from typing import Any
from uuid import UUID

import numpy as np

from lexstore.base.arrays import Array, Ragged, starts_of
from lexstore.scoring.scorer import TermIds
from lexstore.storage.catalog import Catalog, Model

from .lexicon import Lexicon

_SHIFT = 32


def sense_count(term: int) -> int:
    return 0 if term < 0 else max(term >> _SHIFT, 1)


def sense_at(pool: Array, term: int, place: int) -> int:
    return term if term >> _SHIFT == 0 else pool[(term & 0xFFFFFFFF) + place]


class SynsetIds(np.ndarray[Any, np.dtype[np.int64]]):
    """Synsets resolved once by `Wordnet.ids`, for any number of batches. -1 is an unknown one."""

    wordnet_uuid: UUID | None

    def __array_finalize__(self, source: Any) -> None:
        self.wordnet_uuid = getattr(source, "wordnet_uuid", None)


class Terms:
    """One side's terms. Get one with `catalog.load(Terms, wordnet, lexicon, pos, exact)`."""

    def __init__(
        self, catalog: Catalog, wordnet: Model, lexicon: Model, pos: str | None, exact: bool
    ) -> None:
        self.lexicon = catalog.load(Lexicon, wordnet, lexicon)
        self.pos, self.exact = pos, exact
        self.ids = TermIds(self._find)
        # The pool is replaced as it grows, so read it after the terms that point into it.
        self.pool = np.empty(1024, np.int32)
        self._used = 0
        self._pooled: dict[tuple[int, ...], int] = {}
        self._lock = threading.Lock()

    def of(self, terms: Sequence[Any] | Array) -> Array:
        if not isinstance(terms, SynsetIds):
            return self.ids.of(terms)  # type: ignore[arg-type]
        ids = self.lexicon.checked_ids(terms)
        if self.pos is None:
            return ids
        pos = np.array(self.lexicon.synset_column("pos"))
        return np.where(pos[ids.clip(0)] == self.pos, ids, -1)

    def senses(self, terms: Sequence[Any] | Array) -> Ragged:
        """The synset ids of each term."""
        packed = self.of(terms)
        counts = np.where(packed < 0, 0, np.maximum(packed >> _SHIFT, 1))
        starts = starts_of(counts)
        each = np.repeat(packed, counts)
        places = np.arange(len(each)) - np.repeat(starts[:-1], counts) + (each & 0xFFFFFFFF)
        pooled = self.pool.take(places, mode="clip")
        return Ragged(starts, np.where(each >> _SHIFT == 0, each, pooled))

    def _find(self, text: str) -> int:
        found = self.lexicon.synset_ids(text, self.pos, self.exact)
        synsets = tuple(synset for synset in found if synset < self.lexicon.size)
        if len(synsets) < 2:
            return synsets[0] if synsets else -1
        with self._lock:
            if synsets not in self._pooled:
                start, self._used = self._used, self._used + len(synsets)
                if self._used > len(self.pool):
                    self.pool = np.resize(self.pool, 2 * self._used)
                self.pool[start : self._used] = synsets
                self._pooled[synsets] = len(synsets) << _SHIFT | start
            return self._pooled[synsets]
