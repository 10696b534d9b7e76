"""What turns a clause's meaning around: negation, and particles such as up and down."""

import re
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from lexstore.base.arrays import Array
from lexstore.base.languages import family

NEGATED = 1
_NEGATORS = {
    "en": "not n't n’t never no none nobody nothing nowhere neither nor cannot hardly scarcely",
    "de": "nicht nie niemals kein keine keinen keinem keiner nichts niemand",
    "es": "no nunca jamás nadie nada ningún ninguna tampoco",
    "fr": "ne n' n’ pas jamais aucun aucune rien",
    "it": "non mai nessuno nessuna nessun niente nulla né",
    "nl": "niet nooit geen niets niemand",
    "pt": "não nunca jamais ninguém nada nenhum nenhuma",
    "ru": "не нет никогда никто ничего ни нельзя",
}
_OPPOSITES = "up/down on/off in/out over/under above/below inside/outside before/after more/less "
_OPPOSITES += "most/least with/without for/against"
# Each pair has two neighbouring bits, after that of negation.
_BITS = {word: 2 << bit for bit, word in enumerate(_OPPOSITES.replace("/", " ").split())}
_FIRST_OF_EACH_PAIR = sum(list(_BITS.values())[::2])
_BARE_CONTRACTION = re.compile(
    r"\b(do|does|did|is|are|was|were|has|have|had|could|should|would|must|ca|wo|ai)nt\b", re.I
)
_CLAUSE_ENDS = {*",;:", "but", "although", "though", "while", "whereas", "because"}


class Clause(NamedTuple):
    words: list[str]  # its content words
    marks: int  # NEGATED, and a bit for each of its particles


def with_apostrophes(text: str) -> str:
    """English with `dont` and `cant` spelled so that their negation shows."""
    return _BARE_CONTRACTION.sub(r"\1n't", text)


def clauses(
    sentences: Iterable[list[str]], content: Container[str], language: str | None
) -> Iterator[Clause]:
    negators = _NEGATORS.get(family(language or "en"), "").split()
    for sentence in sentences:
        words, marks = list[str](), 0
        for word, following in zip([*sentence, ";"], [*sentence[1:], "", ""], strict=True):
            if word in _CLAUSE_ENDS:
                yield Clause(words, marks)
                words, marks = [], 0
            elif word in negators:
                marks |= NEGATED * (following not in ("only", "just"))
            else:
                marks |= _BITS.get(word, 0)
                words += [word] * (word in content)


def are_opposed(a: Array, b: Array) -> Array:
    """Whether only one of two clauses is negated, or else they have opposite particles."""

    def first_against_second(one: Array, other: Array) -> Array:
        return (one & ~other) & (other & ~one) >> 1 & _FIRST_OF_EACH_PAIR

    by_particles = (first_against_second(a, b) | first_against_second(b, a)) > 0
    return ((a ^ b) & NEGATED > 0) ^ by_particles
