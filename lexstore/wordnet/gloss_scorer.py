"""The gloss engine in memory. sql/35_glosses.sql does the same in SQL, and describes it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.kernels import compiled, in_blocks
from lexstore.scoring.request import Request
from lexstore.storage.catalog import Catalog, Model

from .scorer import WordnetScorer
from .terms import sense_at, sense_count

_PAIRS_A_BLOCK = 500


class _Glosses(NamedTuple):
    tokens: Ragged
    related: Ragged
    extends: Ragged
    uses: Ragged  # the glosses that hold each word


class GlossScorer(WordnetScorer):
    def __init__(self, catalog: Catalog, request: Request) -> None:
        super().__init__(catalog, request)
        self._glosses = catalog.load(read_glosses, request.wordnet)
        self._score_pairs = compiled(score_pairs, formula=request.measure.formula)
        self._score_all = compiled(score_all, formula=request.measure.formula)

    def similarities(self, a: Sequence[Any], b: Sequence[Any]) -> Floats:
        terms, scores = (self.terms_a.of(a), self.terms_b.of(b)), np.empty(len(a))
        pools, glosses = (self.terms_a.pool, self.terms_b.pool), self._glosses

        def score(block: slice) -> None:
            self._score_pairs(terms[0][block], terms[1][block], *pools, glosses, scores[block])

        in_blocks(score, len(a), _PAIRS_A_BLOCK)
        return scores

    def matrix(self, rows: Sequence[Any], columns: Sequence[Any]) -> Floats:
        terms, senses = self.terms_a.of(rows), self.terms_b.senses(columns)
        scores, owners = np.full((len(rows), len(columns)), np.nan), senses.owners()

        def score(block: slice) -> None:
            for term, row in zip(terms[block], scores[block], strict=True):
                if term >= 0:
                    by_synset = self._score_all(term, self.terms_a.pool, self._glosses)
                    np.fmax.at(row, owners, by_synset[senses.values])

        in_blocks(score, len(rows), 8)
        return scores

    def against_all(self, word: Any) -> Floats:
        return self._score_all(self.terms_a.ids[word], self.terms_a.pool, self._glosses)


def read_glosses(catalog: Catalog, wordnet: Model) -> _Glosses:
    columns = catalog.read(wordnet, "lex_wordnet.gloss", "tokens", "related_ids", "extends_ids")
    return _Glosses(*columns, *catalog.read(wordnet, "lex_wordnet.gloss_word", "synset_ids"))


def formula(phrase_length: float) -> float:
    """Stands for the measure, which `compiled` puts in its place."""
    raise NotImplementedError


def _row(rows: Ragged, index: int) -> Array:
    return rows.values[rows.starts[index] : rows.starts[index + 1]]


def _overlap(tokens: Ragged, one: int, other: int, matches: int) -> float:
    """The worth of the phrases of two glosses, which have this many words in common."""
    if matches == 1:
        return formula(1.0)
    x, y = _row(tokens, min(one, other)).copy(), _row(tokens, max(one, other)).copy()
    total = 0.0
    while True:
        best_i = best_j = best_length = 0
        for i in range(len(x)):
            for j in range(len(y) if x[i] > 0 else 0):
                length = 0
                for step in range(min(len(x) - i, len(y) - j)):
                    if x[i + step] != y[j + step] or x[i + step] == 0:
                        break
                    if x[i + step] > 0:
                        length = step + 1
                if length > best_length:
                    best_i, best_j, best_length = i, j, length
        if best_length == 0:
            return total
        total += formula(float(best_length))
        for step in range(best_length):
            x[best_i + step] = y[best_j + step] = 0


def score_pairs(
    terms_a: Array, terms_b: Array, pool_a: Array, pool_b: Array, glosses: _Glosses, scores: Floats
) -> None:
    """Chain each word's places in one sense's glosses, and pass the other's words over them."""
    tokens, related = glosses.tokens, glosses.related
    latest = np.zeros(len(glosses.uses.starts), np.int32)
    places = np.empty((1024, 3), np.int32)  # the word, its gloss's position, its place before
    matches, positions = np.zeros(1024, np.int32), np.empty(1024, np.int32)
    for pair in range(len(scores)):
        best = -1.0
        for place_a in range(sense_count(terms_a[pair])):
            ours = _row(related, sense_at(pool_a, terms_a[pair], place_a))
            size = 1 + len(ours)
            for gloss in ours:
                size += tokens.starts[gloss + 1] - tokens.starts[gloss]
            if size > len(places):
                places = np.empty((2 * size, 3), np.int32)
                matches, positions = np.zeros(2 * size, np.int32), np.empty(2 * size, np.int32)
            used = 1
            for position in range(len(ours)):
                for word in _row(tokens, ours[position]):
                    if word > 0:
                        places[used, 0], places[used, 1] = word, position
                        places[used, 2], latest[word] = latest[word], used
                        used += 1

            for place_b in range(sense_count(terms_b[pair])):
                total = 0.0
                for theirs in _row(related, sense_at(pool_b, terms_b[pair], place_b)):
                    matched = 0
                    for word in _row(tokens, theirs):
                        place = latest[max(word, 0)]
                        while place:
                            positions[matched] = position = places[place, 1]
                            matched += matches[position] == 0
                            matches[position] += 1
                            place = places[place, 2]
                    for position in positions[:matched]:
                        total += _overlap(tokens, ours[position], theirs, matches[position])
                        matches[position] = 0
                best = max(best, total)
            for place in range(1, used):
                latest[places[place, 0]] = 0
        scores[pair] = best if best >= 0 else math.nan


def score_all(term: int, pool: Array, glosses: _Glosses) -> Floats:
    """From a term's words to the glosses that use them, and on to the synsets that those extend."""
    size = len(glosses.tokens.starts) - 1
    best, matches = np.zeros(size), np.zeros(size, np.int32)
    for place in range(sense_count(term)):
        totals = np.zeros(size)
        for ours in _row(glosses.related, sense_at(pool, term, place)):
            for word in _row(glosses.tokens, ours):
                for theirs in _row(glosses.uses, max(word, 0)):
                    matches[theirs] += 1
            for word in _row(glosses.tokens, ours):
                for theirs in _row(glosses.uses, max(word, 0)):
                    if matches[theirs]:
                        overlap = _overlap(glosses.tokens, ours, theirs, matches[theirs])
                        matches[theirs] = 0
                        for synset in _row(glosses.extends, theirs):
                            totals[synset] += overlap
                            best[synset] = max(best[synset], totals[synset])
    return best
