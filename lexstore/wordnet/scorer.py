"""What every engine that scores synsets shares. sql/33_synset_measures.sql does the same."""

from abc import abstractmethod
from functools import cached_property
from typing import Any

import numpy as np

from lexstore.base.arrays import Array, Floats
from lexstore.base.words import normalize
from lexstore.scoring.request import Request
from lexstore.scoring.results import Ranked
from lexstore.scoring.scorer import Scorer
from lexstore.scoring.terms import text_of
from lexstore.storage.catalog import Catalog

from .terms import Terms


class WordnetScorer(Scorer):
    """A word takes its best sense. `terms_a` and `terms_b` resolve the two sides."""

    def __init__(self, catalog: Catalog, request: Request) -> None:
        super().__init__(catalog, request)
        wordnet, exact = request.wordnet, request.exact
        self.terms_a = catalog.load(Terms, wordnet, request.lexicon_a, request.pos_a, exact)
        self.terms_b = catalog.load(Terms, wordnet, request.lexicon_b, request.pos_b, exact)

    @abstractmethod
    def against_all(self, word: Any) -> Floats:
        """A word's score with each synset of the wordnet, in an array of its own."""

    def nearest(self, word: Any, k: int) -> list[Ranked]:
        text, ours, theirs = text_of(word), self.terms_a.lexicon, self.terms_b.lexicon
        if text is None or self.terms_a.ids[text] < 0:
            return []
        scores = self.against_all(text)
        if self.request.pos_b:
            scores[self._other_pos] = np.nan
        if (synset := ours.find_synset(text)) is not None:
            scores[synset] = np.nan
            return self.closest(scores, k, ours.synset_column("name").__getitem__)

        # Each word's score goes to its first sense.
        firsts, synsets = self._senses_by_word
        by_word = np.full(len(theirs.index.words), np.nan)
        best = np.fmin if self.request.measure.is_distance else np.fmax
        best.at(by_word, firsts, scores[synsets])
        if ours is theirs:
            forms = [] if self.request.exact else ours.base_forms(text, self.request.pos_a)
            for own_word in {normalize(text), *(form for form, _ in forms)} & ours.words:
                by_word[ours.index.first_sense[own_word]] = np.nan
        return self.closest(by_word, k, theirs.index.words.__getitem__)

    @cached_property
    def _other_pos(self) -> Array:
        return np.flatnonzero(
            np.array(self.terms_b.lexicon.synset_column("pos")) != self.request.pos_b
        )

    @cached_property
    def _senses_by_word(self) -> tuple[Array, Array]:
        lexicon = self.terms_b.lexicon
        firsts = np.fromiter(map(lexicon.index.first_sense.get, lexicon.index.words), np.int64)
        synsets = lexicon.sense_column("synset_id")
        inside = synsets < lexicon.size
        return firsts[inside], synsets[inside].astype(np.int64)
