"""The gloss vector engine in memory. sql/61_relatedness.sql does the same in SQL."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from lexstore.base.arrays import Array, Floats, Ragged, distinct
from lexstore.measures.relatedness import GLOSS_CANDIDATES
from lexstore.scoring.request import Request
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.gloss_scorer import read_glosses
from lexstore.wordnet.scorer import WordnetScorer

from .counts import Matrix
from .space import read_weights

_WORDS_AT_ONCE = 50


class GlossVectorScorer(WordnetScorer):
    def __init__(self, catalog: Catalog, request: Request) -> None:
        super().__init__(catalog, request)
        (space,) = request.others
        self._glosses = glosses = catalog.load(read_glosses, request.wordnet)
        self._weights = catalog.load(read_weights, space)
        words = _counts(glosses.tokens, len(glosses.uses.starts) - 1)
        self._related = _counts(glosses.related, len(glosses.related.starts) - 1)
        self._rows_of_glosses = words @ _rows_of_words(catalog, self.terms_a.lexicon.wordnet, space)

    def similarities(self, a: Sequence[Any], b: Sequence[Any]) -> Floats:
        scores = np.empty(len(a))
        for start in range(0, len(a), 4):  # a few at a time share the cost of SciPy's calls
            block = slice(start, start + 4)
            scores[block] = self.matrix(a[block], b[block]).diagonal()
        return scores

    def matrix(self, rows: Sequence[Any], columns: Sequence[Any]) -> Floats:
        scores = np.full((len(rows), len(columns)), np.nan)
        for top in range(0, len(rows), _WORDS_AT_ONCE):
            ours = self.terms_a.senses(rows[top : top + _WORDS_AT_ONCE])
            for left in range(0, len(columns), _WORDS_AT_ONCE):
                theirs = self.terms_b.senses(columns[left : left + _WORDS_AT_ONCE])
                cells = np.ix_(top + ours.owners(), left + theirs.owners())
                np.fmax.at(scores, cells, self._cosines(ours.values, theirs.values))
        return scores

    def against_all(self, word: Any) -> Floats:
        glosses, senses = self._glosses, self.terms_a.senses([word]).values
        related = distinct(glosses.related.take(senses).values)
        words = distinct(glosses.tokens.take(related).values)
        shared = np.bincount(glosses.uses.take(words[words > 0]).values)
        most = np.argsort(-shared, kind="stable")[:GLOSS_CANDIDATES]
        candidates = np.union1d(related, most[shared[most] > 0])
        scores = np.full(self.terms_a.lexicon.size, np.nan)
        scores[candidates] = np.fmax.reduce(self._cosines(senses, candidates))
        return scores

    def _cosines(self, ours: Array, theirs: Array) -> Floats:
        x, y = (
            self._related[ids] @ self._rows_of_glosses @ self._weights for ids in (ours, theirs)
        )
        lengths = np.outer(*(np.sqrt(each.power(2).sum(axis=1)) for each in (x, y)))
        cosines: Floats = (x @ y.T).toarray() / np.where(lengths > 0, lengths, np.nan)
        return cosines.clip(-1, 1)


def _counts(rows: Ragged, width: int) -> Matrix:
    """How often each row holds each number. Stop words, which are negative, count for nothing."""
    kept = rows.values >= 0
    cells = rows.owners()[kept], rows.values[kept]
    return csr_array((np.ones(len(cells[0])), cells), (len(rows.starts) - 1, width))


def _rows_of_words(catalog: Catalog, wordnet: Model, space: Model) -> Matrix:
    """A word of a gloss takes the rows that are spelled as it is, or else as its base form."""
    spellings, rows = catalog.column(space, "lex_space.word", "normalized"), defaultdict(list)
    for row, spelling in enumerate(spellings):
        rows[spelling].append(row)
    words, stems = catalog.read(wordnet, "lex_wordnet.gloss_word", "word", "stem_id")
    found = [rows[word] or rows[words[stem]] for word, stem in zip(words, stems, strict=True)]
    return _counts(Ragged.of(found, np.int64), len(spellings))
