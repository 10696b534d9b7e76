"""Tagged sentences, with the words in them whose senses are wanted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array


class Target(NamedTuple):
    token: int
    id: str
    word: str  # the lemma, normalised
    pos: str | None
    span: tuple[int, int] | tuple[None, None] = (None, None)  # in raw text
    answers: Sequence[str] = ()  # the right sense keys or labels, where they are known


@dataclass
class Text:
    """A multiword lemma is one token. The cached arrays are for when it is complete."""

    forms: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)  # normalised
    tags: list[str] = field(default_factory=list)
    sentence_starts: list[int] = field(default_factory=list)
    document_starts: list[int] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    has_instances: bool = False  # whether the file itself marked the targets, and named them

    def begin_sentence(self, begins_document: bool = False) -> None:
        size = len(self.forms)
        if self.sentence_starts[-1:] != [size]:
            self.sentence_starts.append(size)
        if (begins_document or not size) and self.document_starts[-1:] != [size]:
            self.document_starts.append(size)

    def add(self, form: str, lemma: str, tag: str) -> int:
        """Append a token, and return its place."""
        self.forms.append(form)
        self.lemmas.append(lemma)
        self.tags.append(tag)
        return len(self.forms) - 1

    def with_targets(self, targets: Iterable[Target]) -> "Text":
        lists = self.forms, self.lemmas, self.tags
        return Text(*lists, self.sentence_starts, self.document_starts, list(targets))

    @cached_property
    def places(self) -> Array:
        """Each target's token."""
        return np.array([target.token for target in self.targets], np.int64)

    @cached_property
    def sentences(self) -> Array:
        """For each target, where its sentence starts and where it stops: two rows."""
        return self._around(self.sentence_starts)

    @cached_property
    def documents(self) -> Array:
        return self._around(self.document_starts)

    def _around(self, starts: list[int]) -> Array:
        bounds = np.array([*starts, len(self.forms)], np.int64)
        after = np.searchsorted(bounds, self.places, "right")
        return np.array([bounds[after - 1], bounds[after]])
