"""From what a query says, a word or a synset, to rows of a space."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.base.words import normalize
from lexstore.errors import InvalidOption
from lexstore.scoring.request import Request
from lexstore.scoring.scorer import TermIds
from lexstore.scoring.terms import text_of
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.lexicon import Lexicon


class Words:
    """A space's words. `lex_measure.space_words` matches them in the same way."""

    def __init__(self, catalog: Catalog, model: Model) -> None:
        self._catalog, self._model = catalog, model
        self.texts: list[str]
        self.pos: list[str | None]
        self.normalized: list[str]
        self.texts, self.pos, self.normalized = catalog.read(
            model, "lex_space.word", "word", "pos", "normalized"
        )

    @cached_property
    def classes(self) -> Array:
        """Each word's part of speech, or ""."""
        return np.array([pos or "" for pos in self.pos])

    def rows_spelled(self, normalized: str) -> list[int]:
        first = self._first_rows.get(normalized)
        return [] if first is None else [first, *self._later_rows.get(normalized, ())]

    @cached_property
    def _first_rows(self) -> dict[str, int]:
        """A list for each word would take ten times as long to make."""
        return dict(zip(reversed(self.normalized), reversed(range(len(self.texts))), strict=True))

    @cached_property
    def _later_rows(self) -> dict[str, list[int]]:
        is_later = np.ones(len(self.texts), bool)
        is_later[np.fromiter(self._first_rows.values(), np.int64)] = False
        return _grouped((self.normalized[row], row) for row in np.flatnonzero(is_later).tolist())

    @cached_property
    def _lemmas(self) -> dict[str, list[int]]:
        return _grouped(self.forms)

    @property
    def forms(self) -> list[tuple[str, int]]:
        """Each inflected form, with the id of its word."""
        forms, ids = self._catalog.read(self._model, "lex_space.form", "form", "word_id")
        return list(zip(forms, ids.tolist(), strict=True))

    @property
    def frequencies(self) -> Floats:
        frequencies: Floats = self._catalog.read(self._model, "lex_space.word", "frequency")[0]
        return frequencies

    def find(self, term: str, pos: str | None, exact: bool) -> list[int]:
        """A word's row in each part of speech, the best match first."""
        if (key := normalize(term)) not in self._first_rows:
            key = key.replace("’", "'")  # as a corpus's were counted
        ids = sorted(self.rows_spelled(key), key=lambda each: self.texts[each] != term)
        return self.one_a_class(ids if exact else ids + self._lemmas.get(key, []), pos)

    def variants(self, lemma: str, pos: str | None) -> list[int]:
        """The rows of a wordnet's normalized lemma, whose part of speech the space may lack."""
        return self.one_a_class(self.rows_spelled(lemma), pos if self._model.has_pos else None)

    def one_a_class(self, ids: list[int], pos: str | None) -> list[int]:
        firsts: dict[str | None, int] = {}
        for each in ids:
            if pos in (None, self.pos[each]):
                firsts.setdefault(self.pos[each], each)
        return list(firsts.values())


def _grouped(pairs: Iterable[tuple[str, int]]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for key, each in pairs:
        groups.setdefault(key, []).append(each)
    return groups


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
        if hasattr(terms, "wordnet_uuid"):
            raise InvalidOption("Ids from `Wordnet.ids` are for wordnet measures. Give names here.")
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
