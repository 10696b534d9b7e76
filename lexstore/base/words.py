"""The one spelling under which words are matched, and the parts of speech."""

import sys
import unicodedata

PARTS_OF_SPEECH = ("n", "v", "a", "r")

# An index entry holds about 2,700 bytes, and a character takes up to four.
MAX_WORD_LENGTH = 500


def normalize(word: str) -> str:
    """Lower-case and compose a word, with single spaces between its parts.

    `lex.normalize` gives the same result in SQL.
    """
    if not word.isascii():
        word = unicodedata.normalize("NFC", _lower(unicodedata.normalize("NFC", word)))
    return " ".join(word.lower().replace("_", " ").split())


def lower_case(word: str) -> str:
    """For display. Python's own adds a dot to the i of İ, which `normalize` does not."""
    return word.replace("İ", "i").lower()


def _lower(text: str) -> str:
    # One character for one, whatever its neighbours, so that SQL's translate() can follow.
    return lower_case(text).replace("ς", "σ")


def letter_folds() -> dict[str, str]:
    """Every character that `normalize` replaces, with its replacement."""
    cased_planes = map(chr, range(min(sys.maxunicode, 0x1FFFF)))
    folds = ((c, " " if c.isspace() or c == "_" else _lower(c)) for c in cased_planes)
    return {character: folded for character, folded in folds if character != folded}
