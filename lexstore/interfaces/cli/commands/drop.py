import sys
from typing import Annotated

import typer

from lexstore import ModelInUse, Store


def drop(
    store: Store,
    name: Annotated[str, "A model."],
    *,
    yes: Annotated[bool, "Also drop the models made from it, without asking."] = False,
) -> str:
    """Remove a model."""
    try:
        dropped = store.drop(name, dependents=yes)
    except ModelInUse as refusal:
        if not sys.stdin.isatty():
            raise
        typer.confirm(f"{refusal}\nDrop them all now?", abort=True)
        dropped = store.drop(name, dependents=True)
    return f"Dropped {', '.join(dropped)}."
