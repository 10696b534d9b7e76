"""Stores dense vectors."""

from collections.abc import Sequence

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.spaces.writing import write_words
from lexstore.storage.catalog.draft import Draft

MAX_DIMENSIONS = 16_000


def write_vectors(
    draft: Draft,
    words: Sequence[str],
    vectors: Array,
    *,
    pos: Sequence[str | None] | None = None,
    frequencies: Floats | None = None,
    forms: Sequence[tuple[str, int]] = (),
) -> None:
    """Append words, the most frequent first, each with its row of `vectors`."""
    stored = np.ascontiguousarray(vectors, np.float32)
    size, dimensions = stored.shape
    draft.write("lex_space.dense", vector=Ragged(np.arange(size + 1) * dimensions, stored.ravel()))
    squares = np.einsum("ij,ij->i", stored, stored, dtype=np.float64)
    write_words(draft, words, pos, forms, frequency=frequencies, squares=squares)
    draft.details |= {"words": draft.details.get("words", 0) + size, "dimensions": dimensions}
