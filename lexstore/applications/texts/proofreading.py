"""Finds real words that were typed for others (Hirst and Budanitsky 2005).

A word is suspect when one a single edit away fits its context far better. To suit any measure, a
fit is how seldom two words drawn by chance score as high as the word's best ties to its context.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.base.words import normalize
from lexstore.corpus.documents import sentences_in
from lexstore.corpus.stop_words import ENGLISH
from lexstore.errors import InvalidOption
from lexstore.files.sources import open_source
from lexstore.measures import find_measure
from lexstore.parameters import ModelRef
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.lexicon import Lexicon

from .alignment import WordScorer
from .options import PROOFREADING_MEASURE, PROOFREADING_THRESHOLD

_SHORTEST, _LONGEST = 3, 30  # letters in a word that is checked
_REACH = 30  # content words to each side
_TIES, _FREQUENCY_WEIGHT = 3, 0.5  # chosen, with the threshold, on Reuters
_CHANCE_WORDS, _CHANCE_PAIRS = 2000, 50_000
_SUSPECTS_AT_ONCE = 5000
_LEAST_KNOWN_SHARE = 0.5


class Flag(NamedTuple):
    line: int
    column: int
    word: str
    suggestion: str
    evidence: str  # the word nearby that the suggestion goes with
    strength: float  # how many powers of ten likelier the suggestion is


class _Word(NamedTuple):
    form: str
    normalized: str
    offset: int


def _is_checked(normalized: str) -> bool:
    is_plain = _SHORTEST <= len(normalized) <= _LONGEST and normalized.isalpha()
    return is_plain and normalized not in ENGLISH


class Spellings:
    """The forms that a wordnet's own glosses use. Get one with `catalog.load`."""

    def __init__(self, catalog: Catalog, wordnet: Model) -> None:
        self.index = catalog.load(Lexicon, wordnet, wordnet).index
        (words,) = catalog.read(wordnet, "lex_wordnet.gloss_word", "word")
        texts = catalog.read(wordnet, "lex_wordnet.gloss", "tokens", "example_tokens")
        counts = sum(np.bincount(abs(each.values), minlength=len(words)) for each in texts)
        self.frequencies = {
            word: count
            for word, count in zip(words, np.asarray(counts).tolist(), strict=True)
            if count > 1 and _is_checked(word) and self.index.senses(word)
        }
        self._letters = sorted(set("".join(self.frequencies)))
        self.variations = lru_cache(200_000)(self._find_variations)

    def lemmas(self, word: str) -> set[str]:
        return {lemma for lemma, _ in self.index.base_forms(word)}

    def _find_variations(self, word: str) -> list[str]:
        """Other words, one insertion, deletion, replacement or swap away."""
        edits = set()
        for head, tail in ((word[:at], word[at:]) for at in range(len(word) + 1)):
            edits |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
            edits |= {head + letter + rest for letter in self._letters for rest in (tail, tail[1:])}
        own = self.lemmas(word)
        return sorted(
            each for each in edits & self.frequencies.keys() if own.isdisjoint(self.lemmas(each))
        )


class Proofreader:
    def __init__(
        self, store: Session, measure: str = PROOFREADING_MEASURE, model: ModelRef | None = None
    ) -> None:
        self._scorer = WordScorer(store, measure, model)
        used = self._scorer.request().model
        self._wordnet = (
            store.catalog.by_id(used.wordnet_id)
            if used.wordnet_id
            else store.catalog.find(None, "wordnet")
        )
        self.spellings = store.catalog.load(Spellings, self._wordnet)
        self._sign = -1 if find_measure(measure).is_distance else 1
        frequencies = self.spellings.frequencies
        common = sorted(frequencies, key=frequencies.__getitem__)[-_CHANCE_WORDS:]
        if not common:
            raise InvalidOption(f"{self._wordnet.name} has no glosses to learn spellings from.")
        pairs = np.random.default_rng(0).integers(len(common), size=(2, _CHANCE_PAIRS))
        self._by_chance = np.sort(self._closeness(common, *pairs))

    def flags(self, text: str, threshold: float = PROOFREADING_THRESHOLD) -> list[Flag]:
        found, variations = self._known_words(text), self.spellings.variations
        numbers: dict[str, int] = {}

        def numbered(words: Iterable[str]) -> list[int]:
            return [numbers.setdefault(word, len(numbers)) for word in words]

        tokens = np.array(numbered(word.normalized for word in found), np.int64)
        # A word with a capital may be a name.
        suspects = [
            place
            for place, word in enumerate(found)
            if word.form.islower() and variations(word.normalized)
        ]
        line_starts, flags = [0, *(each.end() for each in re.finditer("\n", text))], []
        with progress.task("Proofreading", len(suspects)) as advance:
            for start in range(0, len(suspects), _SUSPECTS_AT_ONCE):
                places = suspects[start : start + _SUSPECTS_AT_ONCE]
                # Each suspect is read as it was typed, and then as each of its variations.
                typed = (found[place].normalized for place in places)
                readings = Ragged.of([numbered([w, *variations(w)]) for w in typed], np.int64)
                words = list(numbers)
                odds, ties = self._odds(words, tokens, np.array(places), readings)
                for place, (first, stop) in zip(places, pairwise(readings.starts), strict=True):
                    best = first + 1 + odds[first + 1 : stop].argmax()
                    if (strength := float(odds[best] - odds[first])) >= threshold:
                        word = found[place]
                        line = bisect_right(line_starts, word.offset)
                        column = word.offset - line_starts[line - 1] + 1
                        suggestion, evidence = words[readings.values[best]], words[ties[best]]
                        flags.append(Flag(line, column, word.form, suggestion, evidence, strength))
                advance(len(places))
        return flags

    def _known_words(self, text: str) -> list[_Word]:
        checked = [
            _Word(form, normalized, offset or 0)
            for sentence in sentences_in(text)
            for form, offset in zip(sentence.forms, sentence.offsets, strict=True)
            if _is_checked(normalized := normalize(form))
        ]
        known = set(filter(self.spellings.index.senses, {word.normalized for word in checked}))
        plain = [word.normalized in known for word in checked if word.form.islower()]
        if len(plain) >= 10 and sum(plain) < _LEAST_KNOWN_SHARE * len(plain):
            raise InvalidOption(
                f"{self._wordnet.name} lacks most of the text's words. Is it in another language?"
            )
        return [word for word in checked if word.normalized in known]

    def _closeness(self, words: list[str], a: Array, b: Array) -> Floats:
        scores = self._sign * self._scorer.scores(words, a, b)
        return np.where(np.isnan(scores), -np.inf, np.where(a == b, np.inf, scores))

    def _odds(
        self, words: list[str], tokens: Array, places: Array, readings: Ragged
    ) -> tuple[Floats, Array]:
        """For each reading of each place: the logarithm of its odds, and its best tie."""
        at = places[readings.owners()]
        around = at[:, None] + np.r_[-_REACH:0, 1 : _REACH + 1]
        inside, context = (around >= 0) & (around < len(tokens)), tokens.take(around, mode="clip")
        closeness = np.full(around.shape, -np.inf)
        closeness[inside] = self._closeness(
            words, np.repeat(readings.values, inside.sum(axis=1)), context[inside]
        )
        as_high = len(self._by_chance) - np.searchsorted(self._by_chance, closeness)
        fits = -np.log10((as_high + 2) / (len(self._by_chance) + 2))
        frequencies = np.array([self.spellings.frequencies.get(word, 1) for word in words])
        best = np.sort(fits, axis=1)[:, -_TIES:].mean(axis=1)
        ties = context[np.arange(len(at)), fits.argmax(axis=1)]
        return best + _FREQUENCY_WEIGHT * np.log10(frequencies[readings.values]), ties


def proofread(
    store: Session,
    text: str | Path,
    measure: str = PROOFREADING_MEASURE,
    model: ModelRef | None = None,
    *,
    threshold: float = PROOFREADING_THRESHOLD,
    encoding: str = "utf-8",
) -> list[Flag]:
    """The likely errors in a text, or in a file given as a `Path`."""
    if not isinstance(text, str):
        with open_source(text, encoding) as source:
            text = "".join(block for _, block in source.blocks())
    return Proofreader(store, measure, model).flags(text, threshold)
