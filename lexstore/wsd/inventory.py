"""The senses that each target may have."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Ragged
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.lexicon import Lexicon

from .text import Text

_REMEMBERED_WORDS = 200_000


class Description(NamedTuple):
    pos: str | None
    sense_key: str | None
    synset: str | None
    definition: str | None


class Inventory:
    """A lexicon's senses. Get one with `catalog.load(Inventory, wordnet, lexicon)`."""

    def __init__(self, catalog: Catalog, wordnet: Model, lexicon: Model) -> None:
        self.catalog, self.lexicon = catalog, catalog.load(Lexicon, wordnet, lexicon)
        self.synsets: Array = self.lexicon.sense_column("synset_id")
        self.tag_counts: Array = self.lexicon.sense_column("tag_count")
        self.size = len(self.synsets)
        self.senses = lru_cache(_REMEMBERED_WORDS)(self._find_senses)
        self.description = lru_cache(_REMEMBERED_WORDS)(self._describe)

    def choices(self, text: Text) -> Ragged:
        """Each target's senses, the most frequent first."""
        return Ragged.of([self.senses(each.word, each.pos) for each in text.targets], np.int64)

    def label(self, sense: int) -> str:
        """Its sense key or, in a wordnet that has none, its synset's name."""
        key: str | None = self.lexicon.sense_column("sense_key")[sense]
        return key or self.lexicon.synset_column("name")[self.synsets[sense]]

    def find(self, word: str, pos: str | None, label: str) -> int | None:
        """The sense of a word that a sense key or synset stands for."""
        synset = self.lexicon.find_synset(label)
        synsets = self.lexicon.sense_synsets
        return next((each for each in self.senses(word, pos) if synsets[each] == synset), None)

    def _describe(self, sense: int) -> Description:
        senses, synsets, synset = (
            self.lexicon.sense_column,
            self.lexicon.synset_column,
            self.synsets[sense],
        )
        return Description(
            senses("pos")[sense],
            senses("sense_key")[sense],
            synsets("name")[synset],
            synsets("definition")[synset],
        )

    def linked(self, senses: Sequence[int]) -> Sequence[int]:
        """Those whose synsets are in the wordnet."""
        if self.lexicon.model is self.lexicon.wordnet:
            return senses
        return [each for each in senses if self.lexicon.sense_synsets[each] < self.lexicon.size]

    def _find_senses(self, word: str, pos: str | None) -> Sequence[int]:
        index = self.lexicon.index
        linked = self.linked((pos and index.own_senses(word, pos)) or index.senses(word, pos))
        # Within a part of speech, the wordnet's own order is that of frequency.
        return linked if pos else sorted(linked, key=lambda sense: -self.tag_counts[sense])
