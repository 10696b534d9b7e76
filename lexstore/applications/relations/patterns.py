"""Finds English patterns that show how two words are related (Hearst 1992; Lin et al. 2003).

A sentence is spelled as one letter a token, so that a pattern is a regular expression.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product

_LETTERS = {
    ",": ",",
    "(": ",",
    "and": "&",
    "or": "|",
    "such": "s",
    "as": "a",
    "other": "o",
    "including": "i",
    "especially": "e",
    "either": "E",
    "neither": "n",
    "nor": "r",
    "from": "f",
    "to": "t",
    "versus": "v",
    "vs.": "v",
    "also": "l",
    "known": "k",
    "called": "c",
}
_TAG_LETTERS = {"NOUN": "N", "ADJ": "A", "DET": "D", "VERB": "V", "ADP": "P"}
TRIGGERS = {
    "such",
    "other",
    "including",
    "especially",
    "either",
    "neither",
    "from",
    "versus",
    "vs.",
    "also",
}

_PHRASE = r"D?A{0,3}N{1,3}(?!N)"
_LIST = rf"{_PHRASE}(?:,{_PHRASE}){{0,12}}"
_WHOLE_LIST = rf"{_LIST}(?:,?[&|]{_PHRASE})?"
# For each pattern: what Y is to X, and where both stand.
_PATTERNS = {
    "Y such as X": ("hypernym", rf"(?P<y>N),?sa(?P<x>{_WHOLE_LIST})"),
    "such Y as X": ("hypernym", rf"s(?P<y>{_PHRASE})a(?P<x>{_WHOLE_LIST})"),
    "X and other Y": ("hypernym", rf"(?P<x>{_LIST}),?[&|]o(?P<y>{_PHRASE})"),
    "Y including X": ("hypernym", rf"(?P<y>N),?i(?P<x>{_WHOLE_LIST})"),
    "Y especially X": ("hypernym", rf"(?P<y>N),e(?P<x>{_WHOLE_LIST})"),
    "X also called Y": ("synonym", rf"(?P<x>N),l(?:ka|c)(?P<y>{_PHRASE})"),
    "either X or Y": ("contrast", r"ED?(?P<x>([NAV]))\|D?(?P<y>\2)"),
    "neither X nor Y": ("contrast", r"nD?(?P<x>([NAV]))rD?(?P<y>\2)"),
    "from X to Y": ("contrast", r"f(?P<x>([NA]))t(?P<y>\2)(?!N)"),
    "X versus Y": ("contrast", r"(?P<x>([NA]))v(?P<y>\2)"),
}
_COMPILED = {
    name: (relation, re.compile(pattern)) for name, (relation, pattern) in _PATTERNS.items()
}
_HEAD = re.compile(r"N(?!N)|^[AV]$")


def find_pairs(words: Sequence[str], tags: Sequence[str]) -> Iterator[tuple[int, int, str, str]]:
    """The places of X and Y, the pattern and the relation, for each match in lower-case words."""
    letters = "".join(
        _LETTERS.get(w) or _TAG_LETTERS.get(t, "-") for w, t in zip(words, tags, strict=True)
    )
    for name, (relation, pattern) in _COMPILED.items():
        for match in pattern.finditer(letters):
            xs, ys = (
                [match.start(side) + head.start() for head in _HEAD.finditer(match[side])]
                for side in "xy"
            )
            # In "and other kinds of fruit", the noun that matters comes later.
            if letters[match.end() : match.end() + 1] == "P" and words[match.end()] == "of":
                (xs if match.end("x") == match.end() else ys).pop()
            yield from ((x, y, name, relation) for x, y in product(xs, ys))
            yield from ((x, y, "X, Y in a list", "coordinate") for x, y in combinations(xs, 2))
