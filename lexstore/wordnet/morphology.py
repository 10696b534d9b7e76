"""Finds a word's senses: as spelled, inflected or loosely. sql/31_morphology.sql does the same."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product

from lexstore.base.languages import Inflections, is_english
from lexstore.base.words import LooseIndex, loosen

from .vocabulary import (
    FALSE_FORM_PATTERN,
    MAX_COLLOCATION_WORDS,
    POS_ORDER,
    SHARE_OF_A_FALSE_FORM,
    SUFFIX_RULES,
)

_SEPARATORS = re.compile("([ -])")
_FALSE_FORM = re.compile(FALSE_FORM_PATTERN)
_SUFFIXES = {pos: tuple(suffix for suffix, _ in rules) for pos, rules in SUFFIX_RULES.items()}


def plausibility(word: str, lemma: str) -> float:
    """1, or next to nothing if English spelling never makes this form of this lemma."""
    return SHARE_OF_A_FALSE_FORM if word != lemma and _FALSE_FORM.match(f"{lemma} {word}") else 1


class WordIndex:
    """The senses of a lexicon by word. They are numbered in order of word, then part of speech.

    `irregular_forms` are the wordnet's own, and `inflections` a lemmatiser's.
    """

    def __init__(
        self,
        words: Sequence[str],
        pos: Sequence[str],
        irregular_forms: Iterable[tuple[str, str, str]],
        language: str | None,
        inflections: Iterable[tuple[str, str]] = (),
    ) -> None:
        self.words, self._pos = words, "".join(pos)
        self._kinds = [kind for kind in POS_ORDER if kind in self._pos]
        self._sizes = Counter(words)
        self.first_sense = dict(zip(reversed(words), range(len(words) - 1, -1, -1), strict=True))
        self._irregular: dict[str, list[tuple[str, str]]] = {}
        for form, form_pos, base in irregular_forms:
            self._irregular.setdefault(form, []).append((base, form_pos))
        self._inflections, self._loose = Inflections(inflections), LooseIndex(self.first_sense)
        self._rules = SUFFIX_RULES if is_english(language) else {}
        self._suffixes = tuple(suffix for each in self._rules for suffix in _SUFFIXES[each])

    def own_senses(self, word: str, pos: str | None = None) -> Sequence[int]:
        """The senses of a normalised word as it stands."""
        start = self.first_sense.get(word, 0)
        if pos is None:
            return range(start, start + self._sizes.get(word, 0))
        kinds = self._kinds_of(word)
        return range(start + kinds.find(pos), start + kinds.rfind(pos) + (pos in kinds))

    def senses(self, word: str, pos: str | None = None, exact: bool = False) -> Sequence[int]:
        """The senses of each base form of a normalised word."""
        if exact or (pos is None and word in self.first_sense and not self.may_inflect(word)):
            return self.own_senses(word, pos)
        return [sense for form in self.base_forms(word, pos) for sense in self.own_senses(*form)]

    def may_inflect(self, word: str) -> bool:
        """Whether a lemma could also be a form of another, by the wordnet's own morphology."""
        return word.endswith(self._suffixes) or word in self._irregular

    def base_forms(
        self, word: str, pos: str | None = None, loosely: bool = True
    ) -> list[tuple[str, str]]:
        """The lemmas, with their parts of speech, that a normalised word may be a form of.

        The form as typed and those that the wordnet's morphology gives go together. Each further
        attempt is made only if those before it found nothing.
        """
        kinds = self._kinds if pos is None else pos
        if word in self.first_sense and not self.may_inflect(word):
            own = self._kinds_of(word)
            if found := [(word, kind) for kind in kinds if kind in own]:
                return found
        close = (self._candidates, self._collocations, self._lemmatised)
        for attempt in (*close, self._respelled, self._respelled_forms) if loosely else close:
            if found := [
                (form, kind)
                for kind in kinds
                for form in attempt(word, kind)
                if form in self.first_sense and kind in self._kinds_of(form)
            ]:
                return list(dict.fromkeys(found))
        return []

    def spellings(self, word: str) -> list[str]:
        """A word, and all that it may be a form of as part of a collocation, lemmas or not."""
        if not self.may_inflect(word):
            return [word, *self._inflections.words(word)]
        return list(dict.fromkeys(form for pos in "nva" for form in self._candidates(word, pos)))

    def _kinds_of(self, word: str) -> str:
        """The part of speech of each of a word's own senses."""
        start = self.first_sense.get(word, 0)
        return self._pos[start : start + self._sizes.get(word, 0)]

    def _candidates(self, word: str, pos: str) -> list[str]:
        if word in self._irregular and (
            listed := [base for base, kind in self._irregular[word] if kind == pos]
        ):
            return [word, *listed]
        if pos not in self._rules or not word.endswith(_SUFFIXES[pos]):
            return [word]
        if pos == "n" and (len(word) <= 2 or word.endswith("ss")):
            return [word]
        rules = self._rules[pos]
        return [word, *(word[: -len(old)] + new for old, new in rules if word.endswith(old))]

    def _collocations(self, word: str, pos: str) -> list[str]:
        parts = _SEPARATORS.split(word)
        if not 1 < len(parts) < 2 * MAX_COLLOCATION_WORDS:
            return []
        choices = [self._candidates(part, pos) for part in parts]
        return list(map("".join, product(*choices)))

    def _lemmatised(self, word: str, _: str) -> Sequence[str]:
        return self._inflections.words(word)

    def _respelled(self, word: str, _: str) -> list[str]:
        return self._loose.alike(word)

    def _respelled_forms(self, word: str, pos: str) -> list[str]:
        bases = (
            *self._candidates(word, pos)[1:],
            *self._candidates(loosen(word), pos)[1:],
            *self._collocations(word, pos),
        )
        respelled = [each for base in bases for each in self._loose.alike(base)]
        return respelled + self._inflections.words_loosely(word)
