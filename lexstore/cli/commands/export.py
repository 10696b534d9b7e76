from typing import Annotated

from lexstore import Store
from lexstore.parameters import File


def export(store: Store, name: Annotated[str, "A model."], file: File) -> str:
    """Write a counts model to a file in Pedersen's format."""
    from lexstore.counts.export import export_pedersen

    export_pedersen(store.catalog, name, file)
    return f"Wrote {name} to {file}."
