"""Builds an approximate index of dense vectors."""

from typing import Annotated

import numpy as np

from lexstore.base.arrays import Ragged
from lexstore.errors import InvalidOption
from lexstore.parameters import ModelRef, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.spaces.vectors import index
from lexstore.spaces.vectors.scorer import DenseVectors
from lexstore.storage.catalog import Model


def build_index(
    store: Session,
    name: NewName,
    *,
    source: Annotated[ModelRef | None, "A vectors model. Else the default."] = None,
    recall: Annotated[float, "The share of the true ten nearest that it aims to find."] = 0.97,
    replace: Replace = False,
) -> Model:
    """Make `nearest` and `analogy` quick and approximate, for queries that name this model."""
    if not 0.5 <= recall <= 1:
        raise InvalidOption(f"--recall is from 0.5 to 1, and not {recall}.")
    model = store.catalog.find(source, "vectors")
    with store.catalog.new_model(
        name, "index", replace=replace, parents=[model], options={"recall": recall}
    ) as draft:
        built = index.build(DenseVectors(store.catalog, model).units(slice(None)), recall)
        levels, dimensions = built.thresholds.shape
        rows = Ragged(np.arange(levels + 1) * dimensions, built.thresholds.ravel())
        draft.write("lex_space.index_level", thresholds=rows)
        draft.write(
            "lex_space.index_list", centre=built.centres, word_ids=built.members, codes=built.codes
        )
        draft.may_be_default, draft.language = False, model.language
        draft.details = {
            "lists": len(built.centres),
            "lists_searched": built.lists_searched,
            "candidates": built.candidates,
        }
    return draft.model
