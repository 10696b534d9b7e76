from typing import Annotated

from lexstore import Store, UnknownWord

from ..output import Table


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
    for word in (a, b, c):
        if (said := store.explain(word, word, "cosine", name)).score is None:
            raise UnknownWord(said.details["reason"])
    rows = store.sql("SELECT * FROM lex.analogy(%s, %s, %s, %s, %s)", [a, b, c, name, k])
    return Table(["rank", "word", "score", "model"], [(*row, name) for row in rows])
