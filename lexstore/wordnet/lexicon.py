"""A wordnet's words in one language, in memory: from any spelling to synset ids."""

import re
from collections.abc import KeysView
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lexstore.base.arrays import Array
from lexstore.base.forks import cached_property
from lexstore.base.words import normalize
from lexstore.corpus.phrases import Phrases
from lexstore.errors import InvalidOption
from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.catalog.inflections import INFLECTIONS

from .morphology import WordIndex, plausibility
from .vocabulary import COUNT_FOR_A_SENSE, FAR_LIKELIER, OFFSET_PATTERN, SHARE_OF_A_FORM, alias_key

NEVER, SOMETIMES, ALWAYS = range(3)

_REMEMBERED_FORMS = 200_000
_DIGIT = re.compile(r"\d")
_NAME = re.compile(r"(.+)[.#]([a-z])[.#]([0-9]{1,6})")
_OFFSET = re.compile(OFFSET_PATTERN)
_ILI = re.compile(r"(?:ili:)?(i[0-9]+)")


class Reading(NamedTuple):
    """A lemma that a word may be a form of."""

    lemma: str
    pos: str
    frequency: float  # roughly, of the word in this reading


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
        inflections = zip(*self.catalog.read(self.model, INFLECTIONS, "form", "word"), strict=True)
        return WordIndex(words, pos, zip(*irregular, strict=True), self.model.language, inflections)

    @cached_property
    def tag_counts(self) -> list[int]:
        counts: list[int] = self.sense_column("tag_count").tolist()
        return counts

    @cached_property
    def has_tag_counts(self) -> bool:
        return any(self.tag_counts)

    @cached_property
    def capitals(self) -> list[int]:
        """For each sense, whether its word has a capital: NEVER, SOMETIMES or ALWAYS."""
        return self.catalog.cached(_capitals, self.model)

    @cached_property
    def is_individual(self) -> Array:
        """For each of the wordnet's synsets, whether it is an instance of another."""
        return self.catalog.cached(_individuals, self.wordnet)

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

    def readings(self, word: str, pos: str | None = None) -> list[Reading]:
        """The base forms of a normalised word, the likeliest first, as `lex_wordnet.readings`."""
        found = []
        for lemma, kind in self.index.base_forms(word, pos):
            senses = self.index.own_senses(lemma, kind)
            count = sum(map(self.tag_counts.__getitem__, senses)) + COUNT_FOR_A_SENSE * len(senses)
            share = 1 if lemma == word else SHARE_OF_A_FORM * plausibility(word, lemma)
            found.append(Reading(lemma, kind, count * share))
        spelled = [each for each in found if each.lemma == word]
        usual = max((each.frequency for each in spelled or found[:1]), default=0)
        if any(each.frequency > FAR_LIKELIER * usual for each in found):
            return sorted(found, key=lambda each: -each.frequency)
        return sorted(found, key=lambda each: each.lemma != word)

    def listed_senses(self, word: str, pos: str | None = None, exact: bool = False) -> list[int]:
        """A word's senses as people are shown them: those of its likeliest reading first."""
        word = normalize(word)
        if exact:
            return list(self.index.own_senses(word, pos))
        readings = self.readings(word, pos)
        return [sense for each in readings for sense in self.index.own_senses(each.lemma, each.pos)]

    def listed_synsets(self, term: str, pos: str | None = None, exact: bool = False) -> list[int]:
        """`synset_ids` in that order."""
        if self.find_synset(term) is not None:
            return self.synset_ids(term, pos)
        senses = self.listed_senses(term, pos, exact)
        return list(dict.fromkeys(map(self.sense_synsets.__getitem__, senses)))

    def is_name(self, term: str, pos: str | None, exact: bool) -> bool:
        """Whether its first sense is an individual, or any is and it has a capital."""
        has_capital = normalize(term)[:1] != term.strip(" ")[:1]
        synsets = self.listed_synsets(term, pos, exact)[: None if has_capital else 1]
        return any(each < self.size and self.is_individual[each] for each in synsets)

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
        if self._by_alias and (synset := self._by_alias.get(alias_key(spelling))) is not None:
            return synset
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
        if _OFFSET.fullmatch(key):
            key = key.removeprefix("wn:").replace("s", "a")
            digits, pos = key.strip("nvar-"), key.strip("0123456789-")
            synset = self._by_offset.get(f"{digits:0>8}-{pos}")
        elif ili := _ILI.fullmatch(key):
            synset = self._by_ili.get(ili[1])
        return self._by_source_id.get(spelling) if synset is None else synset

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
    def _by_alias(self) -> dict[str, int]:
        if "ids" not in self.wordnet.details:
            return {}
        keys, synsets = self.catalog.read(self.wordnet, "lex_wordnet.alias", "key", "synset_id")
        return dict(zip(keys, synsets.tolist(), strict=True))

    @cached_property
    def _by_ili(self) -> dict[str, int]:
        return dict(zip(self.synset_column("ili"), range(self.size), strict=True))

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


def _individuals(catalog: Catalog, wordnet: Model) -> Array:
    sources, relations = catalog.read(wordnet, "lex_wordnet.relation", "source_id", "relation")
    instances = sources[np.array(relations, object) == "instance_hypernym"]
    return np.isin(np.arange(wordnet.details["synsets"]), instances)


def _capitals(catalog: Catalog, lexicon: Model) -> list[int]:
    ids, lemmas = catalog.read(lexicon, "lex_wordnet.synset", "id", "lemmas")
    spellings = dict(zip(ids.tolist(), lemmas, strict=True))
    own, synsets = (
        catalog.column(lexicon, "lex_wordnet.sense", name) for name in ("lemma", "synset_id")
    )
    return [
        SOMETIMES
        if lemma[:1].swapcase() + lemma[1:] in spellings[synset] and lemma[:1].isalpha()
        else ALWAYS
        if lemma[:1].isupper()
        else NEVER
        for lemma, synset in zip(own, synsets.tolist(), strict=True)
    ]
