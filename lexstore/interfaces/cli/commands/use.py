from typing import Annotated

from lexstore.storage.database import settings
from lexstore.storage.database.servers import find_server


def use(server: Annotated[str, "A PostgreSQL URL, or `embedded`."]) -> str:
    """Remember which server to use when neither --url nor LEXSTORE_URL names one."""
    if server == "embedded":
        settings.save_url(None)
        return "Using the embedded server."
    named = find_server(server)
    named.connect().close()
    settings.save_url(server)
    return f"Using the server at {settings.describe(named.url)}."
