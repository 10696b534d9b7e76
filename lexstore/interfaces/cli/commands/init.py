from typing import Annotated

import lexstore


def init(url: str | None, *, empty: Annotated[bool, "Load no starter models."] = False) -> str:
    """Create a store, and fill it with WordNet 3.0 and two models made from it."""
    with lexstore.init(url, empty=empty) as store:
        names = ", ".join(model.name for model in store.models())
    return f"The store is ready. Models: {names or 'none yet'}."
