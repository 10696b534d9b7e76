"""Latent semantic analysis: a space's weights, reduced to a few dense dimensions."""

from typing import Annotated

import numpy as np

from lexstore.errors import InvalidOption
from lexstore.parameters import ModelRef, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.spaces.matching import Words
from lexstore.spaces.space import read_weights
from lexstore.spaces.svd import reduce_rows
from lexstore.spaces.vectors.writing import write_vectors
from lexstore.storage.catalog import Model

MAX_DIMENSIONS = 2000


def build_lsa(
    store: Session,
    name: NewName,
    *,
    source: Annotated[ModelRef | None, "The space. Else the default."] = None,
    dimensions: Annotated[int, "How many to keep, if the space has so many."] = 300,
    replace: Replace = False,
) -> Model:
    """Make dense vectors from a space, by truncated singular value decomposition."""
    if not 1 <= dimensions <= MAX_DIMENSIONS:
        raise InvalidOption(f"--dimensions must be from 1 to {MAX_DIMENSIONS}, not {dimensions}.")
    space = store.catalog.find(source, "space")
    options = {"method": "lsa", "dimensions": dimensions}
    with store.catalog.new_model(
        name, "vectors", replace=replace, parents=[space], options=options
    ) as draft:
        weights = read_weights(store.catalog, space)
        weights.eliminate_zeros()
        if not weights.nnz:
            raise InvalidOption(f"Every weight in {space.name} is 0. Build it with another weight.")
        vectors, values = reduce_rows(weights, dimensions)
        words = Words(store.catalog, space)
        pos = words.pos if space.has_pos else None
        write_vectors(
            draft, words.texts, vectors, pos=pos, frequencies=words.frequencies, forms=words.forms
        )
        kept = (values @ values) / np.einsum("i,i", weights.data, weights.data, dtype=np.float64)
        draft.details["share_of_squares_kept"] = round(float(kept), 6)
        draft.language = space.language
    return draft.model
