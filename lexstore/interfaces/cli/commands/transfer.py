from typing import Annotated

from lexstore import Store


def transfer(
    store: Store, name: Annotated[str, "A model."], role: Annotated[str, "A role that may write."]
) -> str:
    """Hand a model to another role."""
    store.transfer(name, role)
    return f"{name} now belongs to {role}."
