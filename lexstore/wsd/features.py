"""What stands around each target, as 32-bit hashes. Stored models depend on these exact values."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from zlib import crc32

import numpy as np

from lexstore.base.arrays import Array, Ragged, starts_of
from lexstore.corpus.tags import POS_OF_TAG

from .text import Text

FEATURES_VERSION = "1"  # of these and of `ranker.instances_of`, which each model records
BAG_REACH = 50  # tokens to each side, within the sentence


def hashes(texts: Iterable[str | None]) -> Array:
    known: dict[str | None, int] = {}
    found = (
        known.get(text) or known.setdefault(text, crc32((text or "").encode(errors="replace")))
        for text in texts
    )
    return np.fromiter(found, np.uint32)


def mixed(kind: int, *parts: Array) -> Array:
    """One hash of several, which differs for each kind of feature."""
    state = np.full(len(parts[0]), kind + 1, np.uint64)
    for part in parts:
        state = (state * np.uint64(0x2545F4914F6CDD1D) ^ part.astype(np.uint32)) * np.uint64(
            0x9E3779B97F4A7C15
        )
        state ^= state >> np.uint64(29)
    return (state >> np.uint64(32)).astype(np.uint32)


def _folded(form: str) -> str:
    return unicodedata.normalize("NFC", form).lower()


class Surroundings:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.forms, self.tags = hashes(map(_folded, text.forms)), hashes(text.tags)

    def at(self, values: Array, offsets: Array | int) -> Array:
        """The value of the token so far from each target, or 0 outside its sentence."""
        places: Array = self.text.places + offsets
        starts, stops = self.text.sentences
        return np.where((starts <= places) & (places < stops), values.take(places, mode="clip"), 0)

    def positional(self, reach: int) -> list[Array]:
        """The words and tags at each position."""
        offsets = range(-reach, reach + 1)
        words = [mixed(100 + offset, self.at(self.forms, offset)) for offset in offsets]
        return words + [
            mixed(200 + offset, self.at(self.tags, offset)) for offset in offsets if offset
        ]

    def nearest(self, tags: Sequence[str], direction: int, reach: int) -> Array:
        """The offset of the nearest token with one of these tags, or one outside any sentence."""
        wanted = np.isin(self.tags, hashes(tags))
        offsets = np.full(len(self.text.places), len(self.tags))
        for distance in range(reach, 0, -1):
            offsets[self.at(wanted, direction * distance) > 0] = direction * distance
        return offsets

    @cached_property
    def lemmas(self) -> Array:
        return hashes(self.text.lemmas)

    def bag(self) -> Ragged:
        """The distinct lemmas of the other nouns, verbs, adjectives and adverbs in the sentence."""
        places, (starts, stops) = self.text.places, self.text.sentences
        starts, stops = (
            np.maximum(starts, places - BAG_REACH),
            np.minimum(stops, places + BAG_REACH + 1),
        )
        owners = np.repeat(np.arange(len(places)), stops - starts)
        tokens = np.arange(len(owners)) + (starts - starts_of(stops - starts)[:-1])[owners]
        kept = np.isin(self.tags, hashes(POS_OF_TAG))[tokens] & (tokens != places[owners])
        lemmas = mixed(0, self.lemmas)[tokens[kept]]
        return Ragged.of_sets(owners[kept], lemmas, len(places), np.uint32)
