import lexstore


def upgrade(url: str | None) -> str:
    """Bring the store's tables, views and functions to this release."""
    lexstore.upgrade(url)
    return f"The store is at lexstore {lexstore.__version__}."
