import os
import shutil
import subprocess
import sys
from typing import Annotated

from lexstore import Store
from lexstore.parameters import Use
from lexstore.storage.database import settings

from ..output import Table


def sql(
    store: Store,
    query: Annotated[str | None, "SQL to run. Without it, psql opens.", Use.ARGUMENT] = None,
) -> Table:
    """Run one query, or open a psql prompt on the store."""
    if query is None:
        _become_psql(store)
    with store.database.transaction() as connection:
        cursor = connection.execute(query or "")
        while cursor.nextset():
            pass
        if cursor.description is None:
            return Table(["status"], [[cursor.statusmessage]])
        return Table([column.name for column in cursor.description], cursor.fetchall())


def _become_psql(store: Store) -> None:
    from lexstore.storage.database.binaries import bundled

    # The bundled psql has no TLS, so the system's own comes first for other servers.
    program = None if store.database.server.embedded else shutil.which("psql")
    program = program or shutil.which("psql", path=bundled("psql").parent) or "psql"
    url, password = settings.split_password(store.database.server.url)
    environment = {"PGCLIENTENCODING": "UTF8", **os.environ}
    if password:  # on the command line, any user could read it
        environment["PGPASSWORD"] = password
    store.close()
    if os.name != "posix":  # exec would hand the console back while psql still reads from it
        sys.exit(subprocess.call([program, url], env=environment))
    os.execve(program, ["psql", url], environment)
