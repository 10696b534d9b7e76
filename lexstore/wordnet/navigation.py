"""Walking a wordnet in Python: synsets, senses, relations and the hierarchy."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np

from lexstore.base.forks import cached_property
from lexstore.base.words import PARTS_OF_SPEECH, POS_NAMES, normalize
from lexstore.errors import LimitExceeded, UnknownWord, check_choice
from lexstore.parameters import ModelRef
from lexstore.scoring.session import Session
from lexstore.scoring.terms import as_sequence, text_of
from lexstore.storage.catalog import Catalog, Model

from .hierarchy import read_hierarchy
from .lexicon import Lexicon
from .terms import SynsetIds
from .vocabulary import HIERARCHY, MAX_PATH_STEPS, RELATION_NAMES, RELATIONS


class _Lazy[Key, Value](dict[Key, Value]):
    """A dictionary that makes each value when it is first asked for."""

    def __init__(self, make: Callable[[Key], Value]) -> None:
        self._make = make

    def __missing__(self, key: Key) -> Value:
        return self.setdefault(key, self._make(key))


class _Column[Value]:
    """An attribute of a synset, from the stored column of its name."""

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, synset: "Synset", _: type) -> Value:
        value = synset.wordnet._columns[self._name][synset._id]
        return cast(Value, value[:] if type(value) is list else value)


class _SenseColumn[Value]:
    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, sense: "Sense", _: type) -> Value:
        value = sense.wordnet._sense_columns[self._name][sense._id]
        return cast(Value, value[:] if type(value) is list else value)


class Wordnet:
    """A wordnet with its words in one language, from `Store.wordnet`.

    Each part is read into memory when it is first needed.
    """

    def __init__(self, catalog: Catalog, wordnet: Model, lexicon: Model) -> None:
        self.model = lexicon
        self._catalog, self._wordnet = catalog, wordnet
        self._lexicon = catalog.load(Lexicon, wordnet, lexicon)
        self._columns = _Lazy(self._read_column)
        self._sense_columns = _Lazy[str, Any](
            lambda name: _listed(self._lexicon.sense_column(name))
        )
        self._links = _Lazy(self._read_links)
        self._synsets = _Lazy[int, Synset](lambda synset_id: Synset(self, synset_id))

    def __repr__(self) -> str:
        return f"Wordnet({self.model.name!r})"

    def synsets(
        self, word: str | None = None, pos: str | None = None, exact: bool = False
    ) -> list["Synset"]:
        """A word's synsets in order of sense, through its base forms. With no word, all of them."""
        pos = _checked_pos(pos)
        if word is not None:
            return [self._synsets[each] for each in self._lexicon.listed_synsets(word, pos, exact)]
        ids = self._catalog.column(self.model, "lex_wordnet.synset", "id").tolist()
        return [self._synsets[each] for each in ids if pos in (None, self._columns["pos"][each])]

    def synset(self, spelling: str) -> "Synset":
        """The synset with a name (`dog.n.01`), offset (`02084071-n`), sense key or source id."""
        synset_id = self._lexicon.find_synset(spelling)
        if synset_id is None:
            raise UnknownWord(
                f'{self.model.name} has no synset "{spelling}". `synsets(word)` lists a word\'s.'
            )
        return self._synsets[synset_id]

    def senses(self, word: str, pos: str | None = None, exact: bool = False) -> list["Sense"]:
        """A word's senses in order, through its base forms."""
        found = self._lexicon.listed_senses(word, _checked_pos(pos), exact)
        return [Sense(self, sense_id) for sense_id in found]

    def sense(self, key: str) -> "Sense":
        """The sense with a key such as `dog%1:05:00::`."""
        for sense in self.senses(key.rpartition("%")[0], exact=True):
            if sense.key == key.lower():
                return sense
        raise UnknownWord(f'{self.model.name} has no sense key "{key}". Check its edition.')

    def base_forms(self, word: str, pos: str | None = None) -> list[str]:
        """The lemmas that a word may be a form of, the likeliest first."""
        readings = self._lexicon.readings(normalize(word), _checked_pos(pos))
        return list(dict.fromkeys(each.lemma for each in readings))

    def words(self, pos: str | None = None) -> list[str]:
        """Every lemma, normalised and in order."""
        wanted = _checked_pos(pos)
        senses = zip(*map(self._lexicon.sense_column, ("word", "pos")), strict=True)
        return list(dict.fromkeys(word for word, kind in senses if wanted in (None, kind)))

    def ids(self, synsets: Iterable[Any]) -> SynsetIds:
        """Synsets as an array that `similarities` and `matrix` take without looking names up."""
        found = (self._lexicon.find_synset(text_of(each) or "") for each in as_sequence(synsets))
        size = self._lexicon.size
        numbers = [-1 if each is None or each >= size else each for each in found]
        ids = np.array(numbers, np.int64).view(SynsetIds)
        ids.wordnet_uuid = self._wordnet.uuid
        return ids

    def _read_column(self, name: str) -> Any:
        """A column of synsets by id. A lemmas model's values, where it has them, come first."""
        values = _listed(self._lexicon.synset_column(name))
        if self.model == self._wordnet:
            return values
        ids, own = self._catalog.read(self.model, "lex_wordnet.synset", "id", name)
        merged: dict[int, Any] = {
            each: [] if name == "lemmas" else value for each, value in enumerate(values)
        }
        for each, value in zip(ids.tolist(), own, strict=True):
            if each not in merged or (name != "depth" and value):
                merged[each] = value
        return merged

    def _relation_rows(self) -> Iterator[tuple[int, str, int, str | None, str | None]]:
        names = ("source_id", "relation", "target_id", "source_lemma", "target_lemma")
        for model in dict.fromkeys([self._wordnet, self.model]):
            columns = (self._catalog.column(model, "lex_wordnet.relation", name) for name in names)
            yield from zip(*map(_listed, columns), strict=True)

    def _read_links(self, relation: str) -> dict[int, list["Synset"]]:
        is_own = relation in self._wordnet.details.get("own_relations", ())
        name = relation if is_own else _relation_name(relation)
        if name != relation:
            return self._links[name]
        links: dict[int, dict[Synset, None]] = {}
        for source, kind, target, _, _ in self._relation_rows():
            if kind == name:
                links.setdefault(source, {})[self._synsets[target]] = None
        return {source: list(targets) for source, targets in links.items()}

    @cached_property
    def _sense_links(self) -> dict[tuple[int, str, str], list[tuple[int, str]]]:
        links: dict[tuple[int, str, str], list[tuple[int, str]]] = {}
        for source, kind, target, lemma, other in self._relation_rows():
            if lemma and other:
                links.setdefault((source, normalize(lemma), kind), []).append((target, other))
        return links

    @cached_property
    def _relation_kinds(self) -> list[str]:
        return sorted({row[1] for row in self._relation_rows()})

    @cached_property
    def _ancestry(self) -> "_Ancestry":
        hierarchy = self._catalog.load(read_hierarchy, self._wordnet)
        closure = hierarchy.ancestors
        arrays = closure.starts, closure.values, hierarchy.distances, hierarchy.depths
        return _Ancestry(*(array.tolist() for array in arrays))


class _Ancestry(NamedTuple):
    """A `Hierarchy` as lists, which give up single values faster."""

    starts: list[int]
    ancestors: list[int]
    distances: list[int]
    depths: list[int]


class Synset:
    """A concept: the set of words that express it."""

    __slots__ = ("_id", "wordnet")

    def __init__(self, wordnet: Wordnet, synset_id: int) -> None:
        self.wordnet, self._id = wordnet, synset_id

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Synset({self.name!r})"

    name = _Column[str]()
    pos = _Column[str]()
    source_id = _Column[str]()
    definition = _Column[str | None]()
    examples = _Column[list[str]]()
    lemmas = _Column[list[str]]()
    lexname = _Column[str | None]()
    ili = _Column[str | None]()

    @property
    def depth(self) -> int | None:
        """The fewest edges to a top synset; None for adjectives and adverbs."""
        depth = int(self.wordnet._columns["depth"][self._id])
        return None if depth < 0 else depth

    @property
    def max_depth(self) -> int | None:
        """The most edges to a top synset."""
        return None if self.depth is None else self.wordnet._ancestry.depths[self._id] - 1

    def senses(self) -> list["Sense"]:
        """The sense of each lemma."""
        words = dict.fromkeys(map(normalize, self.lemmas))
        found = (sense for word in words for sense in self.wordnet.senses(word, exact=True))
        return [sense for sense in found if sense.synset is self]

    def related(self, relation: str) -> list["Synset"]:
        """The synsets one step away by a relation, between synsets or between their senses."""
        return [*self.wordnet._links[relation].get(self._id, ())]

    def relations(self) -> dict[str, list["Synset"]]:
        """`related` for each relation that this synset has."""
        found = ((kind, self.related(kind)) for kind in self.wordnet._relation_kinds)
        return {kind: targets for kind, targets in found if targets}

    def hypernyms(self) -> list["Synset"]:
        return [*self.wordnet._links["hypernym"].get(self._id, ())]

    def hyponyms(self) -> list["Synset"]:
        return [*self.wordnet._links["hyponym"].get(self._id, ())]

    def closure(self, *relations: str) -> list["Synset"]:
        """Every synset reached by following these relations, nearest first, each once."""
        links = [self.wordnet._links[relation] for relation in relations]
        queue = [self]
        reached: dict[Synset, None] = {}
        for synset in queue:
            for targets in links:
                for target in targets.get(synset._id, ()):
                    if target not in reached:
                        reached[target] = None
                        queue.append(target)
        return list(reached)

    def ancestors(self) -> dict["Synset", int]:
        """This noun or verb and all above it, each with the fewest edges to it, nearest first."""
        synsets, size = self.wordnet._synsets, self.wordnet._lexicon.size
        above = sorted(self._distances().items(), key=lambda each: each[1])
        return {synsets[each]: distance for each, distance in above if each < size}

    def hypernym_paths(self) -> list[list["Synset"]]:
        """Every route from a top synset down to this one."""
        paths: list[list[Synset]] = []
        growing = [[self]]
        for _ in range(MAX_PATH_STEPS):
            if not growing:
                return paths[::-1]
            path = growing.pop()
            longer = [[parent, *path] for parent in path[0]._parents() if parent not in path]
            growing += longer
            if not longer:
                paths.append(path)
        raise LimitExceeded(f"{self} has too many paths to list. Use `ancestors`.")

    def lowest_common_hypernyms(self, other: "Synset") -> list["Synset"]:
        """The deepest of the ancestors that two synsets share."""
        depths, size = self.wordnet._ancestry.depths, self.wordnet._lexicon.size
        shared = (self._distances().keys() & other._distances().keys()) - {size}
        deepest = max((depths[each] for each in shared), default=0)
        return [self.wordnet._synsets[each] for each in sorted(shared) if depths[each] == deepest]

    def shortest_path(self, other: "Synset") -> list["Synset"] | None:
        """The synsets up to a common ancestor and down to the other, without the virtual root."""
        ours, theirs = self._distances(), other._distances()
        shared = sorted(ours.keys() & theirs.keys())
        if not shared:
            return None
        goal = min(shared, key=lambda each: ours[each] + theirs[each])
        down = [synset for synset in other._climb(goal) if synset._id != goal]
        return self._climb(goal) + down[::-1]

    def map_to(self, wordnet: Wordnet) -> "Synset | None":
        """The same concept in another wordnet: by interlingual index, or else by sense keys."""
        statement = "SELECT lex.map_synset(%s, %s, %s)"
        arguments = [self.name, str(wordnet.model), str(self.wordnet.model)]
        name = self.wordnet._catalog.database.value(statement, arguments)
        return wordnet.synset(name) if name else None

    def _parents(self) -> list["Synset"]:
        return [parent for relation in HIERARCHY for parent in self.related(relation)]

    def _distances(self) -> dict[int, int]:
        starts, ancestors, distances, _ = self.wordnet._ancestry
        row = slice(*starts[self._id : self._id + 2]) if self._id < len(starts) - 1 else slice(0)
        return dict(zip(ancestors[row], distances[row], strict=True))

    def _climb(self, goal: int) -> list["Synset"]:
        route = [self]
        for left in reversed(range(self._distances()[goal])):
            nearer = [each for each in route[-1]._parents() if each._distances().get(goal) == left]
            route += nearer[:1]
        return route


@dataclass(frozen=True, repr=False)
class Sense:
    """One word in one of its meanings."""

    wordnet: Wordnet
    _id: int

    def __repr__(self) -> str:
        return f"Sense({self.lemma!r}, {self.synset.name!r})"

    lemma = _SenseColumn[str]("lemma")
    key = _SenseColumn[str | None]("sense_key")
    number = _SenseColumn[int]("sense_number")
    tag_count = _SenseColumn[int]("tag_count")
    frames = _SenseColumn[list[str]]("frames")
    examples = _SenseColumn[list[str]]("examples")
    pronunciations = _SenseColumn[list[str]]("pronunciations")
    adjective_position = _SenseColumn[str | None]("adjective_position")

    @property
    def synset(self) -> Synset:
        synset_id = self.wordnet._lexicon.sense_synsets[self._id]
        return self.wordnet._synsets[synset_id]

    def related(self, relation: str) -> list["Sense"]:
        """The senses one step away by a relation between senses, such as `antonym`."""
        key = (self.synset._id, normalize(self.lemma), _relation_name(relation))
        return [
            sense
            for synset_id, lemma in self.wordnet._sense_links.get(key, ())
            for sense in self.wordnet.senses(lemma, exact=True)
            if sense.synset._id == synset_id
        ]


def _listed(column: Any) -> Any:
    return column.tolist() if isinstance(column, np.ndarray) else column


def _checked_pos(pos: str | None) -> str | None:
    if pos is None or pos in PARTS_OF_SPEECH:
        return pos
    if pos.lower() not in POS_NAMES:
        check_choice("part of speech", pos, PARTS_OF_SPEECH)
    return POS_NAMES[pos.lower()]


def _relation_name(relation: str) -> str:
    name = relation.lower()
    name = RELATION_NAMES.get(name) or RELATION_NAMES.get(name.removesuffix("s"), relation)
    check_choice("relation", name, RELATIONS)
    return name


def open_wordnet(store: Session, model: ModelRef | None = None, lang: str | None = None) -> Wordnet:
    request = store.request("path", model, lang=lang)
    return store.catalog.load(Wordnet, request.wordnet, request.lexicon_a)
