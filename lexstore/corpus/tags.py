"""Reduces Universal Dependencies, Penn and Brown tags to one small set."""

from functools import cache

POS_OF_TAG = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
TAG_OF_POS = {pos: tag for tag, pos in POS_OF_TAG.items()}

# The twelve universal tags (Petrov et al. 2012), with the tags that each takes in. A longer tag
# goes by its first three letters, or else its first two. Stored sense models depend on these.
_SAME_TAGS = {
    "NOUN": "NOUN PROPN NN NP NR N",
    "VERB": "VERB AUX VB MD BE HV DO V",
    "ADJ": "ADJ JJ AP OD A",
    "ADV": "ADV RB WRB QL R",
    "PRON": "PRON PRP WP PP PN",
    "DET": "DET DT PDT WDT EX AT AB PP$",
    "ADP": "ADP SCONJ IN CS",
    "CONJ": "CONJ CCONJ CC",
    "PRT": "PRT PART TO RP POS",
    "NUM": "NUM CD",
    ".": "PUNCT SYM",
    "X": "INTJ",
}
_UNIVERSAL = {name: tag for tag, names in _SAME_TAGS.items() for name in names.split()}
# Auxiliaries, question words and the like, whose senses no wordnet lists.
_GRAMMATICAL = ("AUX", "MD", "BE", "HV", "DO", "AP", "OD", "WRB", "QL")


@cache
def universal_tag(tag: str | None) -> str:
    tag = (tag or "X").upper()
    known = _UNIVERSAL.get(tag) or _UNIVERSAL.get(tag[:3]) or _UNIVERSAL.get(tag[:2])
    return known or ("X" if tag[0].isalpha() else ".")


@cache
def part_of_speech(tag: str) -> str | None:
    """n, v, a or r; None for any other word class."""
    return None if tag.upper().startswith(_GRAMMATICAL) else POS_OF_TAG.get(universal_tag(tag))
