"""What follows a verb in a text, and what each of its senses' frames allow to follow."""

import re
from enum import IntFlag, auto

import numpy as np

from lexstore.base.arrays import Array
from lexstore.storage.catalog import Catalog, Model

from .text import Text


class Complement(IntFlag):
    UNKNOWN = 0
    OBJECT = auto()
    CLAUSE = auto()
    INFINITIVE = auto()
    PREPOSITION = auto()
    NOTHING = auto()
    ADJECTIVE = auto()
    GERUND = auto()


_FRAME_PATTERNS = {
    Complement.OBJECT: r"----s? (some(body|thing)|\w+'s)",
    Complement.CLAUSE: r"CLAUSE|whether",
    Complement.INFINITIVE: r"----s? (to )?INFINITIVE",
    Complement.PREPOSITION: r"----(s|ing)?( (PP|to|on|with|of|from)\b.*)?$",
    Complement.NOTHING: r"----(s|ing)?$",
    Complement.ADJECTIVE: r"----s? Adjective",
    Complement.GERUND: r"----s? VERB-ing",
}
_BY_NEXT_TAG = {
    **dict.fromkeys(("DET", "NOUN", "PRON", "NUM"), Complement.OBJECT),
    **dict.fromkeys((".", "CONJ"), Complement.NOTHING),
    "ADP": Complement.PREPOSITION,
    "ADJ": Complement.ADJECTIVE,
}
_CLAUSE_OPENERS = ("whether", "if", "he", "she", "they", "we", "i")


def allowed_complements(catalog: Catalog, lexicon: Model) -> Array:
    """For each sense, the flags of the complements that its frames allow."""
    frames = catalog.column(lexicon, "lex_wordnet.sense", "frames")
    flags = {
        frame: sum(flag for flag, pattern in _FRAME_PATTERNS.items() if re.search(pattern, frame))
        for frame in {frame for each in frames for frame in each or ()}
    }
    allowed = np.zeros(len(frames), np.uint8)
    for sense, each in enumerate(frames):
        for frame in each or ():
            allowed[sense] |= flags[frame]
    return allowed


def complement_after(text: Text, place: int, sentence_stop: int) -> Complement:
    if text.tags[place] != "VERB":
        return Complement.UNKNOWN
    if "be" in text.lemmas[max(place - 2, 0) : place] and not text.forms[place].endswith("ing"):
        return Complement.OBJECT  # the subject of a passive
    place += 2 if text.tags[place + 1 : place + 2] == ["ADV"] else 1
    if place >= sentence_stop:
        return Complement.NOTHING
    word, tag = text.forms[place].lower(), text.tags[place]
    next_tag = "".join(text.tags[place + 1 : place + 2])
    if word in _CLAUSE_OPENERS or (word, tag) == ("that", "ADP"):
        return Complement.CLAUSE
    if word == "to":
        return Complement.INFINITIVE if next_tag == "VERB" else Complement.PREPOSITION
    if tag == "VERB":
        return Complement.GERUND if word.endswith("ing") else Complement.UNKNOWN
    if (tag, next_tag) == ("ADJ", "NOUN"):
        return Complement.OBJECT
    return _BY_NEXT_TAG.get(tag, Complement.UNKNOWN)
