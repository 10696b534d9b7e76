from typing import Annotated

from lexstore import Store
from lexstore.parameters import File
from lexstore.store.sharing.formats import FORMATS

_FORMAT_HELP = "; ".join(
    f"{name} (for {', '.join(each.suffixes)})" for name, each in FORMATS.items()
)


def export(
    store: Store,
    name: Annotated[str, "A model."],
    file: Annotated[File, "The file to write, such as wiki.lexstore."],
    *,
    format: Annotated[str | None, f"Else the file's suffix chooses: {_FORMAT_HELP}."] = None,
) -> str:
    """Write a model and all that it was made from to an archive, or write another tool's format."""
    store.export(name, file, format)
    return f"Wrote {name} to {file}."
