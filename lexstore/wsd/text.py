"""Tagged sentences, with the words in them whose senses are wanted."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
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
    senses: Sequence[int] = ()  # those that it may have, where a tagger has narrowed them down
    chance: float = 1.0  # that the lemma and part of speech are right
    places: Sequence[int] = ()  # of its words among its sentence's own tokens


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
    tagger: str | None = None  # the name of the one that gave its tags, if one did
    foreign_sentences: int = 0  # in another language than the lexicon's, and so with no targets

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

    def parts(self, size: int) -> Iterator["Text"]:
        """Texts of about so many tokens, which share out the targets. A long document is cut."""
        documents, places = set(self.document_starts), [each.token for each in self.targets]
        cuts = [0]
        for start in self.sentence_starts:
            if start - cuts[-1] >= (size if start in documents else 2 * size):
                cuts.append(start)
        for first, stop in pairwise([*cuts, len(self.forms)]):

            def within(starts: list[int], first: int = first, stop: int = stop) -> list[int]:
                inner = starts[bisect_right(starts, first) : bisect_left(starts, stop)]
                return [0, *(start - first for start in inner)]

            targets = self.targets[bisect_left(places, first) : bisect_left(places, stop)]
            yield Text(
                forms=self.forms[first:stop],
                lemmas=self.lemmas[first:stop],
                tags=self.tags[first:stop],
                sentence_starts=within(self.sentence_starts),
                document_starts=within(self.document_starts),
                targets=[each._replace(token=each.token - first) for each in targets]
                if first
                else targets,
            )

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
