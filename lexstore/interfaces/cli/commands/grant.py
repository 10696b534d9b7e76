from typing import Annotated

from lexstore import InvalidOption, Store


def grant(
    store: Store,
    role: Annotated[str, "A PostgreSQL role. Its members get the same access."],
    *,
    read: Annotated[bool, "Let it query."] = False,
    write: Annotated[bool, "Let it also add models, and replace or drop its own."] = False,
) -> str:
    """Give a role access to the store, in place of what it had."""
    if not (read or write):
        raise InvalidOption("Give --read or --write.")
    store.grant(role, write)
    return f"{role} may now {'read and add' if write else 'read'} models."
