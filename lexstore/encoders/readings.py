"""What an encoder is asked, and what it gives."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array


class Spans(NamedTuple):
    """Words within texts, by their characters."""

    texts: Array  # the number of each span's text
    starts: Array
    ends: Array

    @classmethod
    def of(cls, triples: Sequence[tuple[int, int, int]]) -> "Spans":
        return cls(*np.array(triples, np.int64).reshape(-1, 3).T)


NO_SPANS = Spans.of([])


class Readings(NamedTuple):
    pooled: Array  # for each text, at length 1: what the encoder was trained to give
    spans: Array  # for each span, the mean of its pieces over the top few layers


def units(vectors: Array) -> Array:
    """Each row at length 1. A row of zeros stays as it is."""
    scaled: Array = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
    return scaled
