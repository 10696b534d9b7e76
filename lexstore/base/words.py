"""The spellings under which words are matched, and the parts of speech."""

import re
import sys
import unicodedata
from collections.abc import Collection

from .forks import cached_property

PARTS_OF_SPEECH = ("n", "v", "a", "r")
POS_NAMES = {
    name: pos
    for pos, names in {
        "n": "n noun nouns propn nn nns nnp nnps",
        "v": "v verb verbs vb vbd vbg vbn vbp vbz",
        "a": "a s j adj adjective adjectives jj jjr jjs",
        "r": "r adv adverb adverbs rb rbr rbs",
    }.items()
    for name in names.split()
}

# An index entry holds about 2,700 bytes, and a character takes up to four.
MAX_WORD_LENGTH = 500

# What `loosen` passes over. Stores hold indexes of its results, so a change needs a migration.
# Accents and Hebrew and Arabic vowel marks go. Indic vowel signs are letters, and stay.
LOOSE_MARKS = (
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640"
    "\u064b-\u065f\u0670\u06d6-\u06ed\u00ad\u200b-\u200f\ufeff]"
)
LOOSE_LETTERS = {
    **dict(zip("øłđıħðٱىیک", "oldihdاييك", strict=True)),
    **dict.fromkeys("’‘ʼʻ`′׳", "'"),
    **dict.fromkeys("‐‒–—−־", "-"),
}
LOOSE_LIGATURES = {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}
# Before a digit, one at the start or after a digit stays: 1.5 is not 15.
LOOSE_SEPARATORS = "(?<=[^0-9 .-])[ .-]+|[ .-]+(?![0-9 .-])"

_MARKS, _SEPARATORS = re.compile(LOOSE_MARKS), re.compile(LOOSE_SEPARATORS)
_LETTERS = str.maketrans(LOOSE_LETTERS | LOOSE_LIGATURES)


def normalize(word: str) -> str:
    """Lower-case and compose a word, with single spaces between its parts.

    `lex.normalize` gives the same result in SQL.
    """
    if not word.isascii():
        word = unicodedata.normalize("NFC", _lower(unicodedata.normalize("NFC", word)))
    return " ".join(word.lower().replace("_", " ").split())


def loosen(word: str) -> str:
    """A normalised word without accents, vowel marks, spaces, hyphens or full stops.

    `lex.loosen` gives the same result in SQL.
    """
    if not word.isascii() or "`" in word:
        # An acute accent that was typed for an apostrophe would decompose into a space.
        decomposed = unicodedata.normalize("NFKD", word.replace("´", "'"))
        word = _MARKS.sub("", decomposed).translate(_LETTERS)
    joined = word.replace(" ", "").replace("-", "").replace(".", "")
    return joined if joined.isalpha() else _SEPARATORS.sub("", word)


class LooseIndex:
    """Finds some normalised words by any spelling that is loosely the same."""

    def __init__(self, words: Collection[str]) -> None:
        self._words = words

    def alike(self, spelling: str) -> list[str]:
        loose = loosen(spelling)
        changed = self._changed.get(loose, "").split("\0")[1:]
        return [loose] * (loose in self._words) + sorted(changed)

    @cached_property
    def _changed(self) -> dict[str, str]:
        """The words are joined by NUL, since so many lists would keep the collector busy."""
        changed: dict[str, str] = {}
        for word in self._words:
            if not (word.isalpha() and word.isascii()) and (loose := loosen(word)) != word:
                changed[loose] = f"{changed.get(loose, '')}\0{word}"
        return changed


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
