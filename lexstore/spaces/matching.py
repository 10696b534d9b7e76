"""From what a query says, a word or a synset, to rows of a space."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from lexstore.arrays import Ragged
from lexstore.catalog import Catalog
from lexstore.scoring.request import Request
from lexstore.scoring.scorer import TermIds
from lexstore.scoring.terms import text_of
from lexstore.wordnet.lexicon import Lexicon
from lexstore.words import normalize

from .space import Words


class Matcher:
    """One side of a request. `lex_measure.space_rows` agrees."""

    def __init__(self, catalog: Catalog, request: Request, words: Words, pos: str | None) -> None:
        self._catalog, self._request, self._words, self._pos = catalog, request, words, pos
        self._numbers: dict[tuple[int, ...], int] = {}
        self._groups: dict[int, tuple[int, ...]] = {-1: ()}
        self._counter = count()
        self._terms = TermIds(self._number)

    def rows(self, term: Any) -> tuple[int, ...]:
        """The best match first."""
        return self._groups[self._terms[term]]

    def rows_of(self, terms: Sequence[Any]) -> Ragged:
        distinct, places = np.unique(self._terms.of(terms), return_inverse=True)
        return Ragged.of([self._groups[each] for each in distinct.tolist()], np.int64).take(places)

    def is_synset(self, term: Any) -> bool:
        text = text_of(term) or ""
        return not self._own_rows(text) and self._synset(text) is not None

    @cached_property
    def _lexicon(self) -> Lexicon | None:
        wordnet = self._request.wordnet
        return self._catalog.load(Lexicon, wordnet, wordnet) if wordnet else None

    def _number(self, term: str) -> int:
        rows = tuple(self._own_rows(term) or self._wordnet_rows(term))
        if rows not in self._numbers:
            self._groups[number := next(self._counter)] = rows
            self._numbers[rows] = number
        return self._numbers[rows]

    def _own_rows(self, term: str) -> list[int]:
        return self._words.find(term, self._pos, self._request.exact)

    def _synset(self, term: str) -> int | None:
        return self._lexicon.find_synset(term) if self._lexicon else None

    def _wordnet_rows(self, term: str) -> list[int]:
        lexicon, words = self._lexicon, self._words
        if lexicon is None:
            return []
        if (synset := self._synset(term)) is not None:
            pos = lexicon.synset_column("pos")[synset]
            lemmas = lexicon.synset_column("lemmas")[synset] if self._pos in (None, pos) else []
            return sorted({row for each in lemmas for row in words.variants(normalize(each), pos)})
        bases = [] if self._request.exact else lexicon.base_forms(term, self._pos)
        return words.one_a_class(
            sorted(row for base in bases for row in words.variants(*base)), None
        )
