"""Vector files whose keys hold more than a word: `dog_NOUN`, or ConceptNet's `/c/en/dog`."""

import re
from collections.abc import Sequence

# The tags of each part of speech, normalised. A query with none tries them all.
TAGS = {
    "n": ["noun", "propn"],
    "v": ["verb"],
    "a": ["adj"],
    "r": ["adv"],
    "other": ["num", "pron", "det", "adp", "aux", "cconj", "sconj", "part", "intj", "sym", "x"],
}
_ANY_TAG = "|".join(tag.upper() for tags in TAGS.values() for tag in tags)
_STYLES = {"tagged": re.compile(f".+_({_ANY_TAG})"), "conceptnet": re.compile("/c/[a-z-]+/.+")}
_LEAST_SHARE = 0.7


def key_style(keys: Sequence[str]) -> str | None:
    """The style that most of a sample of keys have, if any."""
    for style, pattern in _STYLES.items():
        if sum(pattern.fullmatch(key) is not None for key in keys) > _LEAST_SHARE * len(keys):
            return style
    return None


def word_in(key: str, style: str | None) -> str:
    """The word in a normalised key."""
    if style == "tagged":
        return key.rpartition(" ")[0]
    return key.split("/", 3)[-1] if style else key
