from typing import Annotated

from lexstore import Store
from lexstore.evaluation.analogies import Section, evaluate_analogies
from lexstore.parameters import Encoding, File

from ...output import Table


def analogies(
    store: Store,
    file: Annotated[File, "Four words a line, under headings that start with a colon."],
    *,
    model: Annotated[str | None, "A vectors model. Else the default."] = None,
    limit: Annotated[int, "Use only this many of the most frequent words."] = 300_000,
    encoding: Encoding = "utf-8",
) -> Table:
    """Count the analogy questions that vectors answer rightly."""
    name = store.catalog.find(model, "vectors").name
    sections = evaluate_analogies(store, file, name, limit=limit, encoding=encoding)
    return Table([*Section._fields, "model"], [(*row, name) for row in sections])
