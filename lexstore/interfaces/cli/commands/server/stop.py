from lexstore.storage.database import settings
from lexstore.storage.database.embedded import EmbeddedServer


def stop() -> str:
    """Stop the embedded server."""
    stopped = EmbeddedServer(settings.home()).stop()
    return "The server has stopped." if stopped else "The server was not running."
