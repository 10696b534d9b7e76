from lexstore.storage.database import settings
from lexstore.storage.database.embedded import EmbeddedServer


def start() -> str:
    """Start the embedded server. Any other command does so too, when it needs it."""
    server = EmbeddedServer(settings.home())
    server.start()
    return f"The server is running at {server.url}"
