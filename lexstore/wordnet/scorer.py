"""What every engine that scores synsets shares. sql/33_synset_measures.sql does the same."""

import math
from abc import abstractmethod
from collections.abc import Callable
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

from .lexicon import Lexicon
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

    def nearest(self, word: Any, k: int, names: bool = False) -> list[Ranked]:
        text, ours, theirs = text_of(word), self.terms_a.lexicon, self.terms_b.lexicon
        if text is None or self.terms_a.ids[text] < 0:
            return []
        pos, exact, scores = self.request.pos_a, self.request.exact, self.against_all(text)
        if self.request.pos_b:
            scores[self._other_pos] = np.nan
        if not (names or ours.is_name(text, pos, exact)):
            scores[ours.is_individual] = np.nan
        if (synset := ours.find_synset(text)) is not None:
            scores[synset] = np.nan
            name_of = ours.synset_column("name").__getitem__
            return self.closest(scores, k, name_of, self._synset_tie_breaks.__getitem__)

        # Each word's score goes to its first sense.
        firsts, synsets = self._senses_by_word
        by_word = np.full(len(theirs.index.words), np.nan)
        best = np.fmin if self.request.measure.is_distance else np.fmax
        best.at(by_word, firsts, scores[synsets])
        if ours is theirs:
            forms = [] if exact else ours.base_forms(text, pos)
            for own_word in {normalize(text), *(form for form, _ in forms)} & ours.words:
                by_word[ours.index.first_sense[own_word]] = np.nan
        return self.closest(
            by_word, k, theirs.index.words.__getitem__, self._tie_break(text, scores)
        )

    def _tie_break(self, text: str, scores: Floats) -> Callable[[int], Any]:
        """Synonyms of the query's commonest senses go first, and then the commoner senses."""
        ours, theirs = self.terms_a.lexicon, self.terms_b.lexicon
        own = ours.index.senses(normalize(text), self.request.pos_a, self.request.exact)
        commonest = sorted(own, key=lambda sense: (-ours.tag_counts[sense], sense))
        places: dict[int, int] = {}
        for sense in commonest:
            places.setdefault(ours.sense_synsets[sense], len(places))
        sort_keys, numbers = self.sort_keys(scores), theirs.sense_column("sense_number")

        def of_word(first_sense: int) -> Any:
            _, *tie_break = min(
                (key, places.get(synset, len(places)), -theirs.tag_counts[sense], numbers[sense])
                for sense in theirs.index.own_senses(theirs.index.words[first_sense])
                if (synset := theirs.sense_synsets[sense]) < theirs.size
                and not math.isnan(key := sort_keys[synset])
            )
            return tie_break

        return of_word

    @cached_property
    def _synset_tie_breaks(self) -> Floats:
        wordnet = self.catalog.load(Lexicon, self.request.wordnet, self.request.wordnet)
        return -np.bincount(wordnet.sense_synsets, wordnet.tag_counts, wordnet.size).astype(float)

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
