"""What turns a clause's meaning around: negation, and particles such as up and down.

`lex_measure.text_units` gives each word the marks of its clause, by these lists.
"""

from lexstore.base.arrays import Array

NEGATED = 1
NEGATORS = {
    "en": "not n't never no none nobody nothing nowhere neither nor cannot hardly scarcely",
    "de": "nicht nie niemals kein keine keinen keinem keiner nichts niemand",
    "es": "no nunca jamás nadie nada ningún ninguna tampoco",
    "fr": "ne n' pas jamais aucun aucune rien",
    "it": "non mai nessuno nessuna nessun niente nulla né",
    "nl": "niet nooit geen niets niemand",
    "pt": "não nunca jamais ninguém nada nenhum nenhuma",
    "ru": "не нет никогда никто ничего ни нельзя",
}
_OPPOSITES = "up/down on/off in/out over/under above/below inside/outside before/after more/less "
_OPPOSITES += "most/least with/without for/against"
# Each pair has two neighbouring bits, after that of negation.
BITS = {word: 2 << bit for bit, word in enumerate(_OPPOSITES.replace("/", " ").split())}
FIRST_OF_EACH_PAIR = sum(list(BITS.values())[::2])
BEFORE_BARE_NT = "do|does|did|is|are|was|were|has|have|had|could|should|would|must|ca|wo|ai"
CLAUSE_ENDS = (*",;:.!?…。", "but", "although", "though", "while", "whereas", "because")


def are_opposed(a: Array, b: Array) -> Array:
    """Whether only one of two clauses is negated, or else they have opposite particles.

    `lex_measure.are_opposed` agrees.
    """

    def first_against_second(one: Array, other: Array) -> Array:
        return (one & ~other) & (other & ~one) >> 1 & FIRST_OF_EACH_PAIR

    by_particles = (first_against_second(a, b) | first_against_second(b, a)) > 0
    return ((a ^ b) & NEGATED > 0) ^ by_particles
