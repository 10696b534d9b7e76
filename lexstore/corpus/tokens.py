"""What a corpus is made of: each distinct token once, and runs of their numbers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array

from .tags import part_of_speech

# What a token begins. Each level implies the ones before it.
SENTENCE, PARAGRAPH, DOCUMENT = 1, 2, 3

NO_WORD = -1  # in place of a token's number

BaseForm = Callable[[str, str | None], str]  # from a form and any part of speech to its lemma


class Token(NamedTuple):
    """A distinct token, with "" for what its format does not give."""

    form: str
    lemma: str = ""
    tag: str = ""
    fine_tag: str = ""  # the XPOS of CoNLL-U
    sense_key: str = ""

    @classmethod
    def parse(cls, entry: str) -> "Token":
        """Read the fields between tabs, as they stand in a line of CoNLL-U."""
        form, *rest = entry.split("\t")
        return cls(form, *("" if field == "_" else field for field in rest))

    @property
    def pos(self) -> str | None:
        return part_of_speech(self.tag or self.fine_tag)


class Run(NamedTuple):
    """Consecutive tokens, as arrays with one value for each."""

    entries: Array  # the token's number in the reader's `entries`
    begins: Array  # 0, SENTENCE, PARAGRAPH or DOCUMENT
    heads: Array | None = None  # how many places further on its head stands; 0 for a root
    relations: Array | None = None  # the number of its relation in the reader's `relations`
    offsets: Array | None = None  # where it starts among the characters of a raw file or record
    written: Array | None = None  # its text, after any space; "" for the rest of a contraction
    positions: Array | None = None  # where it is in a stored corpus

    @classmethod
    def join(cls, runs: Sequence["Run"]) -> "Run":
        """One run from several, which is parsed only if they all are."""
        columns = zip(*runs, strict=True)
        return cls(
            *(None if any(part is None for part in c) else np.concatenate(c) for c in columns)  # type: ignore[arg-type]
        )

    def part(self, which: slice | Array) -> "Run":
        return Run(*(None if column is None else column[which] for column in self))  # type: ignore[arg-type]
