"""A wordnet as a file gives it, whatever the format, before it is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(slots=True)
class SynsetEntry:
    source_id: str
    pos: str  # "s" for a satellite
    offset_id: str | None = None
    ili: str | None = None
    lexname: str | None = None
    definition: str | None = None
    examples: Sequence[str] = ()
    lemmas: list[str] = field(default_factory=list)
    line: int | None = None
    aliases: Sequence[str] = ()  # further ids: alternative, obsolete, or its path
    name: str | None = None  # where it has one already


@dataclass(slots=True)
class SenseEntry:
    lemma: str
    synset: int  # its place in `Contents.synsets`
    rank: int = 0  # orders a word's senses; ties keep the order of the file
    key: str | None = None
    tag_count: int = 0
    adjective_position: str | None = None
    frames: Sequence[str] = ()
    examples: Sequence[str] = ()
    pronunciations: Sequence[str] = ()


# Source and target as places in `Contents.synsets`, the WN-LMF name, and for a relation between
# senses their two lemmas. There are too many for anything slower than a plain tuple.
RelationEntry = tuple[int, int, str, str | None, str | None]


class IrregularForm(NamedTuple):
    form: str
    pos: str
    base: str


@dataclass
class Contents:
    label: str  # the file, for messages
    language: str | None = None
    licence: str | None = None
    synsets: list[SynsetEntry] = field(default_factory=list)
    senses: list[SenseEntry] = field(default_factory=list)
    relations: list[RelationEntry] = field(default_factory=list)
    irregular_forms: list[IrregularForm] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # faults that did not stop the load
    is_taxonomy: bool = False  # so its tops share a root, and it has information content of its own
    locate: Callable[[str], int | None] = lambda _: None  # an id's line, if the parser gave none

    def report(self, problem: str, line: int | None = None) -> None:
        self.problems.append(f"line {line}: {problem}" if line else problem)
