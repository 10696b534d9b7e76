"""Weights a space's stored counts in another way."""

from typing import Annotated

from lexstore.measures.weights import DEFAULT_WEIGHT
from lexstore.parameters import ModelRef, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.spaces.exchange import stored_table
from lexstore.spaces.shards import Workspace
from lexstore.spaces.weighting import WeightName, find_weight
from lexstore.spaces.writing import write_space
from lexstore.storage.catalog import Model


def build_space(
    store: Session,
    name: NewName,
    *,
    source: Annotated[ModelRef | None, "The space whose counts it takes. Else the default."] = None,
    weight: WeightName = DEFAULT_WEIGHT,
    replace: Replace = False,
) -> Model:
    """Make a space with another weight, without reading the corpus again."""
    space = store.catalog.find(source, "space")
    options = space.options | {"weight": find_weight(weight).__name__}
    with (
        store.catalog.new_model(
            name, "space", replace=replace, parents=[space], options=options
        ) as draft,
        Workspace() as workspace,
    ):
        draft.language = space.language
        table = stored_table(store.catalog, space, workspace)
        write_space(draft, table, find_weight(weight, table.feature_frequencies is not None))
    return draft.model
