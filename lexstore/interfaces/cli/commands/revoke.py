from typing import Annotated

from lexstore import Store


def revoke(store: Store, role: Annotated[str, "A PostgreSQL role."]) -> str:
    """Take away a role's access. Its models stay."""
    store.revoke(role)
    return f"{role} has no grant now."
