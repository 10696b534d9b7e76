from typing import Annotated

from lexstore import Store

from ..output import Table
from ._words import require_known


def analogy(
    store: Store,
    a: Annotated[str, "A word, such as man."],
    b: Annotated[str, "Its partner, such as king."],
    c: Annotated[str, "A third word, such as woman."],
    *,
    model: Annotated[str | None, "A vectors model. Else the default."] = None,
    k: Annotated[int, "How many to show."] = 10,
) -> Table:
    """A is to B as C is to what?"""
    name = store.catalog.find(model, "vectors").name
    require_known(store, name, a, b, c)
    rows = store.sql("SELECT * FROM lex.analogy(%s, %s, %s, %s, %s)", [a, b, c, name, k])
    return Table(["rank", "word", "score", "model"], [(*row, name) for row in rows])
