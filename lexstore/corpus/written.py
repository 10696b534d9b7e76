"""Finds how each token is written: its letters, and whether a space stands before it."""

import numpy as np

from lexstore.base.arrays import Array
from lexstore.base.numbering import GrowingArray, Numbering

from .tokens import Run


class Spellings:
    """Gives the `written` column of one reader's runs."""

    def __init__(self, entries: Numbering) -> None:
        self._entries = entries
        self._bare, self._spaced = GrowingArray(np.object_), GrowingArray(np.object_)
        self._lengths = GrowingArray(np.int64)

    def written(self, entries: Array, is_joined: Array) -> Array:
        """`is_joined` says which tokens follow the one before with no space."""
        self._learn()
        return np.where(is_joined, self._bare.values[entries], self._spaced.values[entries])

    def with_written(self, run: Run) -> Run:
        """Raw text shows its spaces by its offsets. Ready tokens all have one."""
        if run.written is not None:
            return run
        self._learn()
        is_joined = np.zeros(len(run.entries), bool)
        if run.offsets is not None:
            is_joined[1:] = np.diff(run.offsets) == self._lengths.values[run.entries[:-1]]
        return run._replace(written=self.written(run.entries, is_joined))

    def _learn(self) -> None:
        forms = [each.partition("\t")[0] for each in self._entries.texts[len(self._bare.values) :]]
        self._bare.extend(np.array(forms, object))
        self._spaced.extend(np.array([f" {form}" for form in forms], object))
        self._lengths.extend(np.fromiter(map(len, forms), np.int64, len(forms)))


def spaced_as(text: str, pieces: list[str]) -> list[str]:
    """The pieces with the spaces of a text that they spell, or unchanged if they do not."""
    text, aligned, at = f" {' '.join(text.split())}", [], 0
    for piece in pieces:
        letters = piece.lstrip(" ")
        space = " " if letters and text.startswith(" ", at) else ""
        aligned.append(space + letters)
        at += len(space) + len(letters)
    return aligned if "".join(aligned) == text else pieces
