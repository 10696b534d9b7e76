from lexstore.database import settings
from lexstore.database.embedded import EmbeddedServer

from ...output import Table


def status() -> Table:
    """Say whether the embedded server is running, and where it keeps its data."""
    server = EmbeddedServer(settings.home())
    pid = server.pid()
    row = ["stopped" if pid is None else "running", pid, str(server.data)]
    return Table(["status", "pid", "folder"], [row])
