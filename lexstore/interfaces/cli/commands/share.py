from collections.abc import Sequence
from typing import Annotated

from lexstore import InvalidOption, Store


def share(
    store: Store,
    name: Annotated[str, "A model."],
    *,
    reader: Annotated[
        Sequence[str], "Make it private to its owner and this role; repeat for more."
    ] = (),
    private: Annotated[bool, "Make it private to its owner."] = False,
    public: Annotated[bool, "Let every reader of the store see it."] = False,
) -> str:
    """Choose who sees a model, and all that is made from it."""
    if public == bool(reader or private):
        raise InvalidOption("Give --reader or --private, or else --public.")
    store.set_readers(name, None if public else reader)
    model = store.model(name)
    if not public:
        return f"{name} is private to {', '.join([model.owner, *reader])}."
    return f"{name} is {'as private as its parents' if model.is_private else 'public'}."
