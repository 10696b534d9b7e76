from typing import Annotated

from lexstore import Error, Store
from lexstore.parameters import Use


def check(
    store: Store, name: Annotated[str | None, "Check only this model.", Use.ARGUMENT] = None
) -> str:
    """Verify every row of every model against its checksums."""
    if problems := store.check(name):
        lines = "".join(f"\n  {model or 'the store'}: {cause}" for model, cause in problems)
        raise Error(f"The store is damaged. Load these models again, or restore a backup.{lines}")
    return f"{name or 'Every model'} is intact."
