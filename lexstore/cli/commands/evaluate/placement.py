from typing import Annotated

from lexstore import Store
from lexstore.evaluation.relations import Placement, evaluate_placement

from ...output import Table


def placement(
    store: Store,
    model: Annotated[
        str | None, "A thesaurus, space or vectors model. Else the default space."
    ] = None,
    *,
    wordnet: Annotated[str | None, "The wordnet to hide words from. Else the default."] = None,
    words: Annotated[int, "How many to hide."] = 500,
) -> Table:
    """Hide known nouns, and count how often `place` finds their hypernyms."""
    return Table(
        Placement._fields, evaluate_placement(store, model, wordnet, words=words), digits=2
    )
