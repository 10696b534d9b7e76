from lexstore import Store
from lexstore.storage.database import settings


def url(store: Store) -> str:
    """Print the store's libpq URL, for any other client. A password is left out."""
    return settings.describe(store.database.server.url)
