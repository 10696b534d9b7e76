"""Offsets differ between editions of WordNet, so a file that uses them must fit its wordnet."""

from collections import Counter
from collections.abc import Container

from lexstore.errors import BadFile

# A file made for another edition matches few offsets of some part of speech, and those by chance.
_LEAST_FIT = 0.9


def check_fit(
    file: object,
    offsets: dict[str, int],
    known: Container[str],
    wordnet: str,
    least: float = _LEAST_FIT,
) -> None:
    """Refuse a file whose offsets, each with its line, are not those of the wordnet."""
    listed = Counter(offset[-1] for offset in offsets)
    unknown = [offset for offset in offsets if offset not in known]
    for pos, missing in Counter(offset[-1] for offset in unknown).items():
        if missing > (1 - least) * listed[pos]:
            example = next(offset for offset in unknown if offset[-1] == pos)
            raise BadFile(
                file,
                f"{wordnet} has no synset {example}, nor {len(unknown) - 1:,} others of this file. "
                "It was made for another edition: load that one, and name it with --wordnet.",
                offsets[example],
            )


def offset_id(offset: str, pos: str) -> str:
    """The one spelling of an offset: eight digits, with satellites as adjectives."""
    return f"{offset:0>8}-{pos.lower().replace('s', 'a')}"
