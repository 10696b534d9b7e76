"""Finds multiword terms, such as "ice cream" or "looked up", among the words of a text."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from operator import itemgetter

Forms = Callable[[str], Collection[str]]


class Phrases:
    """`terms` and words are normalised. `forms` gives the spellings that a word may stand for."""

    def __init__(self, terms: Iterable[str], forms: Forms = lambda word: (word,)) -> None:
        self._terms = {term for term in terms if " " in term}
        self._beginnings: set[str] = set()
        for term in self._terms:
            while term := term.rpartition(" ")[0]:
                self._beginnings.add(term)
        self._forms = forms

    def may_begin(self, word: str) -> bool:
        return not self._beginnings.isdisjoint(self._forms(word))

    def find(
        self, words: Sequence[str], starts: Iterable[int] | None = None
    ) -> Iterator[tuple[int, int, str]]:
        """The start, stop and term of each longest match, from the left, without overlaps.

        No match crosses an empty word. `starts` may name the only places where one `may_begin`.
        """
        free = 0
        for start in range(len(words)) if starts is None else starts:
            if start < free:
                continue
            if found := self.matches_at(words, start):
                free, term = max(found, key=itemgetter(0))
                yield start, free, term

    def matches_at(self, words: Sequence[str], start: int) -> list[tuple[int, str]]:
        """The stop and term of each match that starts at this word, the shortest first."""
        found: list[tuple[int, str]] = []
        stop, begun = start + 1, self._forms(words[start])
        while stop < len(words) and (begun := [b for b in begun if b in self._beginnings]):
            begun = [f"{each} {form}" for each in begun for form in self._forms(words[stop])]
            stop += 1
            found += [(stop, term) for term in begun if term in self._terms]
        return found
