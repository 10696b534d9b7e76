from typing import Annotated

from lexstore import InvalidOption, Store
from lexstore.parameters import Lang, MeasureName, ModelName

from ..output import Table


def compare(
    store: Store,
    a: Annotated[str, "A text."],
    b: Annotated[str, "Another."],
    *,
    measure: MeasureName = "blend",
    model: ModelName = None,
    lang: Lang = None,
) -> Table:
    """Score how alike two texts are, by matching their words."""
    if (score := store.text_similarity(a, b, measure, model, lang)) is None:
        raise InvalidOption("One of the texts has no content word to match.")
    return Table(
        ["measure", "score", "model"],
        [(measure, score, store.model_label(measure, model, lang=lang))],
    )
