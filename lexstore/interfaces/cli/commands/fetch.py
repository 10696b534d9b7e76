from typing import Annotated

from lexstore import Store
from lexstore.parameters import File, Use


def fetch(
    store: Store,
    name: Annotated[str, "An encoder in the store."],
    folder: Annotated[
        File | None, "A copy of its files. Else they are downloaded.", Use.ARGUMENT
    ] = None,
) -> str:
    """Get the files of a stored encoder, which this user's queries on new text need."""
    return f"{name} is ready, from {store.fetch(name, folder)}."
