from typing import Annotated

from lexstore import Model, Store
from lexstore.parameters import File, Replace


def import_(
    store: Store,
    file: Annotated[File, "An archive from `lexstore export`."],
    *,
    name: Annotated[str | None, "Another name for the model."] = None,
    replace: Replace = False,
) -> Model:
    """Add an exported model, with those that it was made from."""
    return store.import_archive(file, name, replace)
