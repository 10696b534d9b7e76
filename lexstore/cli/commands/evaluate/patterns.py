from typing import Annotated

from lexstore import Store
from lexstore.evaluation.relations import PatternScore, evaluate_patterns

from ...output import Table


def patterns(
    store: Store,
    model: Annotated[str | None, "A patterns model. Else the default."] = None,
    *,
    wordnet: Annotated[str | None, "The wordnet to judge by. Else the default."] = None,
    min_count: Annotated[int, "Judge only pairs that were seen so often."] = 1,
) -> Table:
    """Give each lexical pattern's precision against a wordnet."""
    return Table(
        PatternScore._fields,
        evaluate_patterns(store, model, wordnet, min_count=min_count),
        digits=2,
    )
