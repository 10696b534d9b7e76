from typing import Annotated

from lexstore import Store


def default(store: Store, name: Annotated[str, "A model."]) -> str:
    """Make a model the one that queries use when they name none of its kind or language."""
    store.set_default(name)
    defaults = (f"{model.name} ({model.kind})" for model in store.models() if model.is_default)
    return f"The defaults are now {', '.join(defaults)}."
