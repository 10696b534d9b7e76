"""Finds real words that were typed for others (Hirst and Budanitsky 2005).

A word is suspect when one a single edit away fits its context far better. To suit any measure, a
fit is how seldom two words drawn by chance score as high as the word's best ties to its context.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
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
from lexstore.encoders.stored import StoredEncoder
from lexstore.errors import InvalidOption
from lexstore.files.sources import open_source
from lexstore.measures import find_measure
from lexstore.parameters import ModelRef
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.lexicon import Lexicon

from . import oddness
from .alignment import WordScorer
from .options import PROOFREADING_MEASURE, PROOFREADING_THRESHOLD

_SHORTEST, _LONGEST = 3, 30  # letters in a word that is checked
_REACH = 30  # content words to each side
_TIES, _FREQUENCY_WEIGHT = 3, 0.5  # chosen, with the threshold, on Reuters
_CHANCE_WORDS, _CHANCE_PAIRS = 2000, 50_000
_SUSPECTS_AT_ONCE = 5000
_LEAST_KNOWN_SHARE = 0.5
_CHARACTERS_AROUND = 200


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
    sentence: tuple[int, int]  # where that starts and ends

    def in_sentence(self, text: str) -> oddness.Suspect:
        """A long sentence is cut, so that the word is within the encoder's reach."""
        (first, last), end = self.sentence, self.offset + len(self.form)
        if last - first > 2 * _CHARACTERS_AROUND:
            first = max(first, self.offset - _CHARACTERS_AROUND)
            last = min(last, end + _CHARACTERS_AROUND)
        return oddness.Suspect(text[first : self.offset], self.form, text[end:last])


class Weighed(NamedTuple):
    """Some suspects, whose variations are `[starts[i]:starts[i + 1]]` of each list after that."""

    suspects: list[_Word]
    starts: Array
    variations: list[str]
    ties: list[str]  # the word nearby that each goes with best
    gains: Floats  # how many powers of ten likelier its ties make it than the typed word
    facts: oddness.Facts | None = None  # where an encoder is named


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
        line_starts, flags = [0, *(each.end() for each in re.finditer("\n", text))], []
        for block in self.weighed(text):
            strengths = block.gains if block.facts is None else oddness.strengths(block.facts)
            for word, (first, stop) in zip(block.suspects, pairwise(block.starts), strict=True):
                best = first + strengths[first:stop].argmax()
                if (strength := float(strengths[best])) >= threshold:
                    line = bisect_right(line_starts, word.offset)
                    column = word.offset - line_starts[line - 1] + 1
                    suggestion, evidence = block.variations[best], block.ties[best]
                    flags.append(Flag(line, column, word.form, suggestion, evidence, strength))
        return flags

    def weighed(self, text: str) -> Iterator[Weighed]:
        """The words that have variations, a block at a time."""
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
        with progress.task("Proofreading", len(suspects)) as advance:
            for start in range(0, len(suspects), _SUSPECTS_AT_ONCE):
                places = suspects[start : start + _SUSPECTS_AT_ONCE]
                # Each suspect is read as it was typed, and then as each of its variations.
                typed = (found[place].normalized for place in places)
                readings = Ragged.of([numbered([w, *variations(w)]) for w in typed], np.int64)
                words, firsts = np.array(list(numbers), object), readings.starts[:-1]
                odds, ties = self._odds(list(numbers), tokens, np.array(places), readings)
                others = np.delete(np.arange(len(odds)), firsts)
                block = Weighed(
                    suspects=[found[place] for place in places],
                    starts=readings.starts - np.arange(len(readings.starts)),
                    variations=words[readings.values[others]].tolist(),
                    ties=words[ties[others]].tolist(),
                    gains=odds[others] - odds[firsts[readings.owners()[others]]],
                )
                yield block._replace(facts=self._encoded_facts(text, block))
                advance(len(places))

    def _encoded_facts(self, text: str, block: Weighed) -> oddness.Facts | None:
        encoder = self._scorer.request().encoder
        if encoder is None or "oddness" not in encoder.details:
            return None
        owners, frequencies = Ragged(block.starts, block.gains).owners(), self.spellings.frequencies
        typed = np.array([frequencies.get(word.normalized, 1) for word in block.suspects])
        return oddness.with_oddness(
            self._scorer.store.catalog.load(StoredEncoder, encoder),
            [word.in_sentence(text) for word in block.suspects],
            owners,
            block.variations,
            block.gains,
            commonness=np.log10([frequencies[each] for each in block.variations] / typed[owners]),
        )

    def _known_words(self, text: str) -> list[_Word]:
        checked = [
            _Word(
                form,
                normalized,
                offset or 0,
                (sentence.offsets[0] or 0, (sentence.offsets[-1] or 0) + len(sentence.forms[-1])),
            )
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
