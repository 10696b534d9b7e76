"""A wordnet's words in one language, in memory: from any spelling to synset ids."""

import re
from collections.abc import KeysView
from functools import lru_cache
from typing import Any

import numpy as np

from lexstore.base.arrays import Array
from lexstore.base.forks import cached_property
from lexstore.base.words import normalize
from lexstore.corpus.phrases import Phrases
from lexstore.errors import InvalidOption
from lexstore.storage.catalog import Catalog, Model

from .morphology import WordIndex

_REMEMBERED_FORMS = 200_000
_DIGIT = re.compile(r"\d")
_NAME = re.compile(r"(.+)\.([a-z])\.(\d{1,6})")
_OFFSET = re.compile(r"(\d{1,8})-([nvars])")


class Lexicon:
    """Get one with `catalog.load(Lexicon, wordnet, lexicon)`. Each part is read when first needed.

    `lexicon` is the wordnet itself, or a lemmas model laid over it.
    """

    def __init__(self, catalog: Catalog, wordnet: Model, lexicon: Model) -> None:
        self.catalog, self.wordnet, self.model = catalog, wordnet, lexicon
        self.size: int = wordnet.details["synsets"]  # higher ids are outside the hierarchy

    def sense_column(self, name: str) -> Any:
        return self.catalog.column(self.model, "lex_wordnet.sense", name)

    def synset_column(self, name: str) -> Any:
        """A column of the wordnet's own synsets."""
        return self.catalog.column(self.wordnet, "lex_wordnet.synset", name)

    @cached_property
    def index(self) -> WordIndex:
        irregular = self.catalog.read(
            self.model, "lex_wordnet.irregular_form", "form", "pos", "base"
        )
        words, pos = self.sense_column("word"), self.sense_column("pos")
        return WordIndex(words, pos, zip(*irregular, strict=True), self.model.language)

    @cached_property
    def sense_synsets(self) -> list[int]:
        synset_ids: list[int] = self.sense_column("synset_id").tolist()
        return synset_ids

    @property
    def words(self) -> KeysView[str]:
        """Every lemma, normalised."""
        return self.index.first_sense.keys()

    @cached_property
    def phrases(self) -> Phrases:
        """Finds the multiword lemmas, inflected or not, in normalised text."""
        return Phrases(self.words, lru_cache(_REMEMBERED_FORMS)(self.index.spellings))

    def base_forms(self, word: str, pos: str | None = None) -> list[tuple[str, str]]:
        """The lemmas, with their parts of speech, that a word may be a form of."""
        return self.index.base_forms(normalize(word), pos)

    def synset_ids(self, term: str, pos: str | None = None, exact: bool = False) -> list[int]:
        """The synset that a term spells, or else the synsets of its senses, in order."""
        synset = self.find_synset(term)
        if synset is None:
            senses = self.index.senses(normalize(term), pos, exact)
            return list(dict.fromkeys([self.sense_synsets[sense] for sense in senses]))
        fits = pos is None or synset >= self.size or self.synset_column("pos")[synset] == pos
        return [synset] if fits else []

    def checked_ids(self, synsets: Any) -> Array:
        """What `Wordnet.ids` gave, as a plain array."""
        if synsets.wordnet_uuid != self.wordnet.uuid:
            raise InvalidOption(f"These ids are not of {self.wordnet}. Resolve them again.")
        ids = np.ascontiguousarray(synsets, np.int64).view(np.ndarray)
        if ids.ndim != 1 or ids.max(initial=0) >= self.size:
            raise InvalidOption("These are not ids from `Wordnet.ids`. Index them, but do no sums.")
        return ids

    def find_synset(self, spelling: str) -> int | None:
        """The synset with this name, offset, sense key or id. `lex_wordnet.find_synset` agrees."""
        if not _DIGIT.search(spelling):
            return None
        if (synset := self._by_name.get(spelling)) is not None:
            return synset
        key = normalize(spelling).replace(" ", "_")
        if ":" in key.partition("%")[2]:
            return self._by_sense_key.get(key)
        if name := _NAME.fullmatch(key):
            synset = self._by_name.get(key)
            return self._by_sense_number(*name.groups()) if synset is None else synset
        if offset := _OFFSET.fullmatch(key):
            return self._by_offset.get(f"{offset[1]:0>8}-{offset[2].replace('s', 'a')}")
        return self._by_source_id.get(spelling)

    def _by_sense_number(self, lemma: str, pos: str, number: str) -> int | None:
        if self.model != self.wordnet:
            base = self.catalog.load(Lexicon, self.wordnet, self.wordnet)
            return base._by_sense_number(lemma, pos, number)
        senses = self.index.own_senses(normalize(lemma), pos.replace("s", "a"))
        if pos == "s":
            senses = [sense for sense in senses if self.sense_column("is_satellite")[sense]]
        return (
            self.sense_synsets[senses[int(number) - 1]] if 0 < int(number) <= len(senses) else None
        )

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return dict(zip(self.synset_column("name"), range(self.size), strict=True))

    @cached_property
    def _by_offset(self) -> dict[str, int]:
        return dict(zip(self.synset_column("offset_id"), range(self.size), strict=True))

    @cached_property
    def _by_sense_key(self) -> dict[str, int]:
        return self._lookup("lex_wordnet.sense", "sense_key", "synset_id")

    @cached_property
    def _by_source_id(self) -> dict[str, int]:
        return self._lookup("lex_wordnet.synset", "source_id", "id")

    def _lookup(self, table: str, key: str, value: str) -> dict[str, int]:
        found: dict[str, int] = {}
        for model in dict.fromkeys([self.wordnet, self.model]):
            keys, values = self.catalog.read(model, table, key, value)
            found.update(zip(keys, values.tolist(), strict=True))
        return found
