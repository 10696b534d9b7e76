from lexstore.storage.database import settings
from lexstore.storage.database.embedded import EmbeddedServer

from ...output import Table


def status() -> Table:
    """Say whether the embedded server is running, and where it keeps its data."""
    server = EmbeddedServer(settings.home())
    host = server.claim.foreign_host()
    pid = None if host else server.pid()
    state = f"running on {host}" if host else "stopped" if pid is None else "running"
    row = [state, pid, str(server.data)]
    return Table(["status", "pid", "folder"], [row])
