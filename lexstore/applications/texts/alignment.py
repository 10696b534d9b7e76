"""Matches each word with the closest in another text. sql/85_texts.sql does the same."""

import re
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.base.on_arrays import on_arrays
from lexstore.base.words import normalize
from lexstore.corpus.stop_words import ENGLISH
from lexstore.corpus.tokenizer import is_word
from lexstore.encoders.stored import StoredEncoder, blocks
from lexstore.errors import InvalidOption, LimitExceeded
from lexstore.measures import Measure
from lexstore.measures import texts as formulas
from lexstore.parameters import ModelRef
from lexstore.scoring.request import Request
from lexstore.scoring.session import Session
from lexstore.scoring.terms import passage_of, text_of
from lexstore.storage.catalog import Model
from lexstore.wordnet.encoded_texts import glosses_of
from lexstore.wordnet.lexicon import Lexicon

from .polarity import NEGATED, are_opposed

_PAIRS_AT_ONCE = 2_000_000
_TEXTS_AT_ONCE = 20_000
_NUMBER = re.compile(formulas.NUMBER_PATTERN)
_UNITS = "SELECT * FROM lex_measure.units_of(%s::text[], %s, %s, %s)"
_IDF_SPACE = "SELECT name FROM lex_measure.idf_space(lex_measure.text_request(%s, %s, %s))"


class Units(NamedTuple):
    """The words of some texts, told apart by the marks of the clauses that they stand in."""

    words: Array  # each unit's number among the spellings
    weights: Floats
    marks: Array
    antonyms: Array  # a negated word's number times the spellings', plus that of an antonym

    @classmethod
    def of_words(cls, weights: Floats) -> "Units":
        """Each word once, with no marks."""
        size = len(weights)
        return cls(np.arange(size), weights, np.zeros(size, np.int64), np.zeros(0, np.int64))


class Analysis(NamedTuple):
    spellings: list[str]
    units: Units
    texts: Ragged  # each text's units
    vectors: Array | None = None  # of each whole text, where an encoder is named


class WordScorer(NamedTuple):
    """A measure with its options."""

    store: Session
    measure: str | None
    model: ModelRef | None = None
    lang: str | None = None

    def scores(self, words: Sequence[str], a: Array, b: Array) -> Floats:
        """Of `words[a[i]]` and `words[b[i]]`, with each distinct pair scored once."""
        pairs, places = np.unique(a.astype(np.int64) * len(words) + b, return_inverse=True)
        texts = np.array(words, object)
        sides = (texts[side] for side in np.divmod(pairs, max(len(words), 1)))
        return self.store.similarities(
            next(sides), next(sides), self.measure, self.model, lang=self.lang
        )[places]

    def request(self) -> Request:
        return self.store.request(self.measure, self.model, lang=self.lang)

    def label(self) -> str:
        """All the models behind the similarity of two texts."""
        label, spaces = self.request().label, self.store.database.query(_IDF_SPACE, self._options)
        return f"{label} (IDF from {spaces[0][0]})" if spaces and spaces != [(label,)] else label

    def analysis(self, texts: Iterable[Any]) -> Analysis:
        """The server finds the words, so that both engines have the same."""
        passages, rows = list(map(passage_of, texts)), list[tuple[Any, ...]]()
        for first in range(0, max(len(passages), 1), _TEXTS_AT_ONCE):
            block = passages[first : first + _TEXTS_AT_ONCE]
            found = self.store.database.query(_UNITS, [block, *self._options])
            rows += ((first + i - 1, *rest) for i, *rest in found)
        owners, words, marks, *facts, opposites = zip(*rows, strict=True) if rows else [()] * 7
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        antonyms = {
            numbers[word] * len(numbers) + numbers[each]
            for word, listed in zip(words, opposites, strict=True)
            for each in listed or ()
            if each in numbers
        }
        units = Units(
            words=np.array([numbers[word] for word in words], np.int64),
            weights=on_arrays(formulas.word_weight)(*(np.array(each, float) for each in facts)),
            marks=np.array(marks, np.int64),
            antonyms=np.array(list(antonyms), np.int64),
        )
        by_text = Ragged.grouped(np.array(owners, np.int64), np.arange(len(rows)), len(passages))
        return Analysis(list(numbers), units, by_text, self.vectors(passages))

    def vectors(self, texts: Sequence[str | None]) -> Array | None:
        """By the encoder that the request names, if any. A blank text's is NaN."""
        if (encoder := self.request().encoder) is None:
            return None
        filled = {n: text for n, text in enumerate(texts) if text and any(map(str.isalnum, text))}
        stored = self.store.catalog.load(StoredEncoder, encoder)
        if stored.wordnet.details.get("is_taxonomy"):
            filled = {n: self._with_gloss(stored.wordnet, text) for n, text in filled.items()}
        vectors = np.full((len(texts), stored.dimensions), np.nan, np.float32)
        vectors[list(filled)] = stored.encode(list(filled.values()))
        return vectors

    def _with_gloss(self, taxonomy: Model, text: str) -> str:
        """A text that is just one concept's label is read with its synonyms and definition."""
        catalog = self.store.catalog
        lexicon = catalog.load(Lexicon, taxonomy, taxonomy)
        senses = lexicon.index.own_senses(normalize(text))
        if len(senses) != 1:
            return text
        return catalog.load(glosses_of, taxonomy)[lexicon.sense_synsets[senses[0]]]

    @property
    def _options(self) -> list[Any]:
        return [self.measure, self.model, self.lang]


def require_bounded(measure: Measure) -> None:
    if measure.name not in (valid := formulas.bounded_measures()):
        raise InvalidOption(
            "Texts need a measure that gives a word 1 with itself. "
            f"Choose from: {', '.join(valid)}."
        )


def is_content(word: str) -> bool:
    return word not in ENGLISH and is_word(word) and text_of(word) is not None


def alignments(scorer: WordScorer, analysis: Analysis, a: Array, b: Array) -> Floats:
    """The similarity of texts `a[i]` and `b[i]`, or NaN where one has no unit."""
    sizes = np.diff(analysis.texts.starts)
    cells = sizes[a] * sizes[b]
    if cells.max(initial=0) > formulas.MOST_WORD_PAIRS:
        raise LimitExceeded(
            f"The texts have over {formulas.MOST_WORD_PAIRS:,} pairs of words. "
            "Use `lexstore overlap`."
        )
    scores, filled = np.full(len(a), np.nan), np.flatnonzero(cells)
    batch_of = np.cumsum(cells[filled]) // _PAIRS_AT_ONCE
    batches = np.split(filled, np.flatnonzero(np.diff(batch_of)) + 1) if len(filled) else []
    with (
        progress.task("Comparing texts", len(batches)) if batches[1:] else nullcontext() as advance
    ):
        for batch in batches:
            scores[batch] = _aligned(scorer, analysis, a[batch], b[batch])
            if advance:
                advance(1)
    if (vectors := analysis.vectors) is None:
        return scores
    cosines = np.empty(len(a))
    for block in blocks(len(a)):
        cosines[block] = np.einsum("ij,ij->i", vectors[a[block]], vectors[b[block]])
    mixed: Floats = on_arrays(formulas.with_encoder)(scores, cosines).round(6)
    return mixed


def _aligned(scorer: WordScorer, analysis: Analysis, a: Array, b: Array) -> Floats:
    spellings, units, texts, _ = analysis
    left, right = texts.take(a), texts.take(b)
    cells = right.positions(left.owners())
    places = cells.owners(), cells.values
    x, y = left.values[places[0]], right.values[places[1]]
    matches = _matches(scorer, spellings, units.words[x], units.words[y])
    marked = np.flatnonzero(units.marks[x] != units.marks[y])
    x, y = x[marked], y[marked]
    # "Not good" says "bad", so the two match, and that negation opposes nothing.
    is_restated = np.zeros(len(marked), bool)
    for one, other in ((x, y), (y, x)):
        is_denial = (units.marks[one] & ~units.marks[other] & NEGATED) > 0
        pairs = units.words[one] * len(spellings) + units.words[other]
        is_restated |= is_denial & np.isin(pairs, units.antonyms)
    matches[marked[is_restated]] = 1
    lessened = matches.copy()
    lessened[marked[are_opposed(units.marks[x], units.marks[y])]] *= formulas.OPPOSED_SHARE

    def weighted(values: Floats) -> Floats:
        total = np.zeros(len(a))
        for place, side in zip(places, (left, right), strict=True):
            best = np.zeros(len(side.values))
            np.maximum.at(best, place, values)
            total += np.bincount(side.owners(), best * units.weights[side.values])
        return total

    whole = sum(np.bincount(side.owners(), units.weights[side.values]) for side in (left, right))
    plain, opposed = weighted(matches) / whole, weighted(lessened) / whole
    waived = left.owners()[places[0][marked[is_restated]]]
    opposed[waived] = plain[waived]
    words = np.diff(left.starts) + np.diff(right.starts)
    scores: Floats = on_arrays(formulas.text_score)(plain, opposed, words).round(12)
    return scores


def _matches(scorer: WordScorer, spellings: Sequence[str], a: Array, b: Array) -> Floats:
    """Of the words `a[i]` and `b[i]`, with each distinct pair scored once."""
    pairs, places = np.unique(a * len(spellings) + b, return_inverse=True)
    a, b = np.divmod(pairs, len(spellings))
    numbers = np.array([bool(_NUMBER.fullmatch(each)) for each in spellings], int)
    # A wordnet knows that 2 is two, but a taxonomy would take it for an id.
    wordnet = scorer.request().wordnet
    numbers_allowed = 0 if wordnet and wordnet.details.get("is_taxonomy") else 1
    open_ = np.flatnonzero((a != b) & (numbers[a] + numbers[b] <= numbers_allowed))
    matches, a, b = (a == b).astype(float), a[open_], b[open_]
    scores, alike = scorer.scores(spellings, a, b), np.zeros(len(a))
    heads = np.array([hash(each[: formulas.LEAST_PREFIX]) for each in spellings])
    for pair in np.flatnonzero(np.isnan(scores) & (heads[a] == heads[b])).tolist():
        alike[pair] = _begin_alike(spellings[a[pair]], spellings[b[pair]])
    matches[open_] = on_arrays(formulas.word_match)(scores, alike)
    by_cell: Floats = matches[places]
    return by_cell


def _begin_alike(a: str, b: str) -> bool:
    shorter = min(len(a), len(b))
    needed = max(formulas.LEAST_PREFIX, ceil(formulas.PREFIX_SHARE * shorter))
    return shorter >= needed and a[:needed] == b[:needed]
