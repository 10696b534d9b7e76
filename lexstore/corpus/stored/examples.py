"""Rates sentences as a dictionary's examples, in the manner of GDEX (Kilgarriff et al. 2008)."""

import numpy as np

from lexstore.base.arrays import Array
from lexstore.base.numbering import GrowingArray, Numbering
from lexstore.corpus.tokenizer import is_word, may_end_sentence
from lexstore.corpus.tokens import Run, Token

BEST_QUALITY = 1000

_BEST_LENGTHS = 9, 20
_LONG_WORD = 11
_PLAIN_MARKS = {".", ",", "?", "!", "-", "'", "’"}
# They lean on the sentence before.
_BACKWARD_WORDS = {"also", "and", "but", "he", "however", "it", "its", "she", "such", "that"}
_BACKWARD_WORDS |= {"their", "then", "therefore", "these", "they", "this", "those", "thus"}


class ExampleRater:
    """A good example is a whole, short sentence with few names, numbers, marks and long words."""

    def __init__(self, entries: Numbering) -> None:
        self._entries = entries
        self._within, self._as_first, self._as_last = (GrowingArray(np.float32) for _ in range(3))
        self._may_be_verb = GrowingArray(np.bool_)

    def qualities(self, run: Run) -> Array:
        """From 0 to BEST_QUALITY, for each of these whole sentences."""
        self._learn()
        starts = np.flatnonzero(run.begins)
        lengths = np.diff(starts, append=len(run.entries))
        faults = self._within.values[run.entries]
        faults[starts] = self._as_first.values[run.entries[starts]]
        total = np.add.reduceat(faults, starts)
        total += self._as_last.values[run.entries[starts + lengths - 1]]
        total += ~np.logical_or.reduceat(self._may_be_verb.values[run.entries], starts)
        total += 1.5 * abs(np.log(lengths / lengths.clip(*_BEST_LENGTHS)))
        qualities: Array = (BEST_QUALITY * np.exp(-total)).astype(np.int16)
        return qualities

    def _learn(self) -> None:
        tokens = list(map(Token.parse, self._entries.texts[len(self._within.values) :]))
        forms = [token.form for token in tokens]
        self._within.extend(np.array(list(map(_fault_within, forms))))
        self._as_first.extend(np.array(list(map(_fault_as_first, forms))))
        self._as_last.extend([not may_end_sentence([form]) for form in forms])
        self._may_be_verb.extend([token.tag in ("", "AUX") or token.pos == "v" for token in tokens])


def _fault_within(form: str) -> float:
    if form.isalpha():
        return 0.1 * form[0].isupper() + 0.05 * (len(form) > _LONG_WORD) + 0.01 * (len(form) > 7)
    return 0.02 if form in _PLAIN_MARKS else 0.15 if is_word(form) else 0.25


def _fault_as_first(form: str) -> float:
    return (
        1 if form[0].islower() or not form[0].isalpha() else 0.2 * (form.lower() in _BACKWARD_WORDS)
    )
