"""From what a query says, a word or a synset, to rows of a space."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.base.languages import Inflections
from lexstore.base.words import LooseIndex, normalize
from lexstore.errors import InvalidOption
from lexstore.scoring.request import Request
from lexstore.scoring.scorer import TermIds
from lexstore.scoring.terms import text_of
from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.catalog.inflections import INFLECTIONS
from lexstore.wordnet.lexicon import Lexicon

# In a space of lemmas, a form's own row is often a tagger's slip, so the commoner row goes first. A
# form that may be a lemma itself, as `rose` is, yields only to one that is so many times as common.
OWN_ROW_BONUS = 8


class Words:
    """A space's words. sql/51_space_words.sql matches them in the same way."""

    def __init__(self, catalog: Catalog, model: Model) -> None:
        self._catalog, self.model = catalog, model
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

    def rows_spelled(self, word: str, keys: Sequence[str] = (), loosely: bool = False) -> list[int]:
        """The rows of a normalised word or of its keys, the most frequent first."""
        spellings = {word, *(key.replace("%s", word) for key in keys)}
        if loosely:
            spellings = {each for spelling in spellings for each in self._loose.alike(spelling)}
        return sorted(
            row
            for spelling in spellings
            if spelling in self._first_rows
            for row in (self._first_rows[spelling], *self._later_rows.get(spelling, ()))
        )

    @cached_property
    def _loose(self) -> LooseIndex:
        return LooseIndex(self._first_rows)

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

    @cached_property
    def _loose_forms(self) -> LooseIndex:
        return LooseIndex(self._lemmas)

    @cached_property
    def morphology(self) -> Lexicon | None:
        """The wordnet whose base forms serve these words."""
        catalog = self._catalog
        found = catalog.database.value("SELECT lex_measure.morphology(%s)", [self.model.id])
        return catalog.load(Lexicon, *[catalog.by_id(found)] * 2) if found else None

    @cached_property
    def inflections(self) -> Inflections:
        columns = self._catalog.read(self.model, INFLECTIONS, "form", "word")
        return Inflections(zip(*columns, strict=True))

    @property
    def forms(self) -> list[tuple[str, int]]:
        """Each inflected form of the corpus, with the id of its word."""
        forms, ids = self._catalog.read(self.model, "lex_space.form", "form", "word_id")
        return list(zip(forms, ids.tolist(), strict=True))

    @cached_property
    def frequencies(self) -> Floats:
        frequencies: Floats = self._catalog.read(self.model, "lex_space.word", "frequency")[0]
        return frequencies

    @cached_property
    def tie_breaks(self) -> Floats:
        """Lower for the commoner word."""
        return -np.nan_to_num(self.frequencies)

    def find(
        self, term: str, pos: str | None, keys: Sequence[str], exact: bool, loosely: bool = False
    ) -> list[int]:
        """A word's row in each part of speech, the best match first."""
        if "’" in (word := normalize(term)) and not self.rows_spelled(word, keys):
            word = word.replace("’", "'")  # as a corpus's were counted
        spelled = self.rows_spelled(word, keys, loosely)
        own = self.one_a_class(sorted(spelled, key=lambda row: self.texts[row] != term), pos)
        forms = self._loose_forms.alike(word) if loosely else [] if exact else [word]
        if not (lemmas := [row for form in forms for row in self._lemmas.get(form, ())]):
            return own

        is_lemma = not own or self.morphology is None or word in self.morphology.words
        bonus = OWN_ROW_BONUS if is_lemma else 1
        weights = {
            row: self.frequencies[row] * (bonus if row in own else 1) for row in own + lemmas
        }
        return self.one_a_class(sorted(weights, key=lambda row: (-weights[row], row)), pos)

    def variants(
        self, lemma: str, pos: str | None, keys: Sequence[str] = (), loosely: bool = False
    ) -> list[int]:
        """The rows of a normalised lemma, whose part of speech the space may lack."""
        rows = self.rows_spelled(lemma, keys, loosely)
        return self.one_a_class(rows, pos if self.model.has_pos else None)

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

    def __init__(
        self, catalog: Catalog, request: Request, words: Words, pos: str | None, keys: Sequence[str]
    ) -> None:
        self._catalog, self._request, self._words = catalog, request, words
        self._pos, self._keys = pos, keys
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
        rows = tuple(self._own_rows(term) or self._other_rows(term))
        if rows not in self._numbers:
            self._groups[number := next(self._counter)] = rows
            self._numbers[rows] = number
        return self._numbers[rows]

    def _own_rows(self, term: str) -> list[int]:
        return self._words.find(term, self._pos, self._keys, self._request.exact)

    def _synset(self, term: str) -> int | None:
        return self._lexicon.find_synset(term) if self._lexicon else None

    def _other_rows(self, term: str) -> list[int]:
        """Those of a synset's lemmas, of an inflected form's, or of a looser spelling."""
        lexicon, words, keys = self._lexicon, self._words, self._keys
        if lexicon and (synset := self._synset(term)) is not None:
            pos = lexicon.synset_column("pos")[synset]
            lemmas = lexicon.synset_column("lemmas")[synset] if self._pos in (None, pos) else []
            found = (words.variants(normalize(lemma), pos, keys) for lemma in lemmas)
            return sorted({row for rows in found for row in rows})
        if self._request.exact:
            return []
        return (
            self._lemma_rows(normalize(term), loosely=False)
            or words.find(term, self._pos, keys, exact=False, loosely=True)
            or self._lemma_rows(normalize(term), loosely=True)
        )

    def _lemma_rows(self, word: str, loosely: bool) -> list[int]:
        words, inflections = self._words, self._words.inflections
        lemmas = inflections.words_loosely(word) if loosely else inflections.words(word)
        bases = [(lemma, self._pos) for lemma in lemmas]
        if words.morphology:
            bases += words.morphology.index.base_forms(word, self._pos, loosely)
        rows = (row for base in bases for row in words.variants(*base, self._keys, loosely))
        return words.one_a_class(sorted(rows), None)
