from typing import Annotated

from lexstore import Store

from ..output import Table


def models(store: Store, name: Annotated[str | None, "Show only this model."] = None) -> Table:
    """List the store's models."""
    columns = ["name", "kind", "version", "is_default", "language", "owner", "parents"]
    chosen = [store.model(name)] if name else store.models()
    return Table(columns, [[getattr(model, column) for column in columns] for model in chosen])
