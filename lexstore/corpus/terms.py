"""Joins the words of multiword terms, such as "new york", into one token."""

from pathlib import Path

import numpy as np

from lexstore.base.arrays import Array
from lexstore.base.numbering import GrowingArray, Numbering
from lexstore.base.words import normalize
from lexstore.files.sources import open_source

from .phrases import Phrases
from .tokens import NO_WORD, Run


def read_terms(path: str | Path, encoding: str = "utf-8") -> Phrases:
    """A term on each line, with spaces or underscores between its words."""
    with open_source(path, encoding) as source:
        return Phrases(normalize(line) for _, line in source.lines())


class TermJoiner:
    """No term spans punctuation or two sentences."""

    def __init__(self, phrases: Phrases, words: Numbering, as_lemmas: bool) -> None:
        """The texts of `words` may end in a tab and a tag. A term takes its head's tag."""
        self._phrases, self._words, self._as_lemmas = phrases, words, as_lemmas
        self._keys, self._may_begin = GrowingArray(np.object_), GrowingArray(np.bool_)

    def join(self, run: Run) -> Run:
        """Give each term's head the number of the whole term, and its other tokens NO_WORD."""
        entries, heads, texts = run.entries.copy(), run.heads, self._words.texts
        carriers = np.arange(len(entries))
        terms, places = [], []
        for start, stop, term in self._matches(run):
            fields = [texts[word].partition("\t") for word in entries[start:stop].tolist()]
            head = stop - 1 if heads is None else _head(heads, start, stop)
            spelling = term if self._as_lemmas else " ".join(text for text, *_ in fields)
            terms.append(spelling + "".join(fields[head - start][1:]))
            places.append(head)
            entries[start:stop], carriers[start:stop] = NO_WORD, head
        entries[places] = self._words.of_texts(terms)
        if heads is not None:
            positions = np.arange(len(entries))
            heads = (carriers[positions + heads] - positions).astype(np.int32)
        return run._replace(entries=entries, heads=heads)

    def _matches(self, run: Run) -> list[tuple[int, int, str]]:
        new = self._words.texts[len(self._keys.values) :]
        keys = [normalize(word.partition("\t")[0]) for word in new]
        self._keys.extend(np.array(keys, object))
        self._may_begin.extend(list(map(self._phrases.may_begin, keys)))
        # An empty word before each sentence, and for each mark, keeps terms from crossing it.
        padded = np.insert(run.entries, np.flatnonzero(run.begins), NO_WORD)
        is_word = padded != NO_WORD
        text = np.where(is_word, self._keys.values[padded], "").tolist()
        starts = np.flatnonzero(is_word & self._may_begin.values[padded]).tolist()
        positions = np.insert(np.arange(len(run.entries)), np.flatnonzero(run.begins), 0).tolist()
        return [
            (positions[start], positions[stop - 1] + 1, term)
            for start, stop, term in self._phrases.find(text, starts)
        ]


def _head(heads: Array, start: int, stop: int) -> int:
    """The last token of a span that does not depend on another in it."""
    outward = (i for i in range(start, stop) if not (heads[i] and start <= i + heads[i] < stop))
    return max(outward, default=stop - 1)
