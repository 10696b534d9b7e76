"""The embedded server: a private PostgreSQL that stays up between commands."""

import hashlib
import os
import shutil
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lexstore import progress
from lexstore.errors import Unreachable

from . import binaries

_SOCKET = ".s.PGSQL.5432"
_MAX_SOCKET_PATH = 100
_SECONDS_FOR_ORPHANS = 20
_SETTINGS = """
include 'lexstore.conf'
shared_buffers = 512MB
work_mem = 64MB
wal_level = minimal
max_wal_senders = 0
max_wal_size = 4GB
wal_init_zero = off
random_page_cost = 1.1
min_parallel_table_scan_size = 64kB
jit = off
"""


class EmbeddedServer:
    """Whoever can enter the socket's folder is trusted, so it is private and TCP is off."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.data = home / "data"
        self.sockets = self.data
        if len(os.fsencode(self.data / _SOCKET)) > _MAX_SOCKET_PATH or {*",@"} & {*str(home)}:
            digest = hashlib.sha256(os.fsencode(home)).hexdigest()[:16]
            self.sockets = Path(f"/tmp/lexstore-{os.geteuid()}-{digest}")

    @property
    def url(self) -> str:
        return f"postgresql://lexstore@/postgres?host={quote(str(self.sockets))}&port=5432"

    def check_sockets(self) -> None:
        """Make sure that nobody else has put a socket where ours belongs."""
        if self.sockets != self.data:
            binaries.private_folder(self.sockets)

    def pid(self) -> int | None:
        """The running server's process id. After a crash, the recorded one may be anyone's."""
        import psutil

        with suppress(FileNotFoundError, ValueError, psutil.Error):
            pid, _, started, *_ = (self.data / "postmaster.pid").read_text().splitlines()
            process = psutil.Process(int(pid))
            if process.name() == "postgres" and process.status() != psutil.STATUS_ZOMBIE:
                with suppress(psutil.AccessDenied):
                    return process.pid if Path(process.cwd()) == self.data else None
                return process.pid if abs(process.create_time() - int(started)) < 60 else None
        return None

    def start(self) -> None:
        """Create the data folder if there is none, and start the server if it is not running."""
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._lock():
                if not self.data.exists():
                    self._create()
                if self.pid() is not None and not (self.sockets / _SOCKET).exists():
                    self._shut_down()  # something cleaned /tmp under it
                if self.pid() is None:
                    self._launch()
        except OSError as error:
            raise Unreachable(
                f"Cannot keep a store in {self.home}: {error.strerror}. "
                "Set LEXSTORE_HOME to a folder that you can write to."
            ) from None

    def stop(self) -> bool:
        """Stop the server, and say whether it was running."""
        if self.pid() is None:
            return False
        with self._lock():
            self._shut_down()
        if self.sockets != self.data:
            shutil.rmtree(self.sockets, ignore_errors=True)
        return True

    def _lock(self) -> AbstractContextManager[Any]:
        from filelock import FileLock

        return FileLock(self.home / "server.lock", mode=0o600)

    def _create(self) -> None:
        progress.say(f"Creating a new lexstore in {self.home}")
        # Built aside and renamed, so a data folder is always whole and is never initialised twice.
        for abandoned in self.home.glob("data.new-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        staged = self.home / f"data.new-{os.getpid()}"
        binaries.private_folder(staged)
        options = ["-E", "UTF8", "--locale=C", "-U", "lexstore", "-A", "trust", "--data-checksums"]
        if complaint := binaries.run("initdb", binaries.NEW_STORE_VERSION, staged, *options):
            raise Unreachable(f"Cannot create the embedded store in {self.home}: {complaint}")
        with (staged / "postgresql.conf").open("a") as settings:
            settings.write(_SETTINGS)
        staged.rename(self.data)

    def _launch(self) -> None:
        self._version()
        self.check_sockets()
        sockets = "." if self.sockets == self.data else self.sockets
        settings = self.data / "lexstore.conf"
        settings.unlink(missing_ok=True)
        with settings.open("x") as file:
            file.write(f"listen_addresses = ''\nunix_socket_directories = '{sockets}'\n")
        settings.chmod(0o644)
        deadline = time.monotonic() + _SECONDS_FOR_ORPHANS
        while True:
            self._clear_remains()
            if not self._control("start", "--log=server.log", "--timeout=600"):
                return
            log = self.data / "server.log"
            ending = "\n".join(log.read_text(errors="replace").splitlines()[-4:])
            if "still in use" not in ending or time.monotonic() > deadline:
                raise Unreachable(f"The embedded server did not start. {log} ends:\n{ending}")

    def _clear_remains(self) -> None:
        """Remove what a killed server leaves: its lock files, and backends that are still busy."""
        import psutil

        if (self.data / "postmaster.pid").exists():
            for process in psutil.process_iter(["name", "cwd"]):
                if process.info == {"name": "postgres", "cwd": str(self.data)}:
                    with suppress(psutil.Error):
                        process.kill()
        (self.data / "postmaster.pid").unlink(missing_ok=True)
        (self.sockets / f"{_SOCKET}.lock").unlink(missing_ok=True)

    def _shut_down(self) -> None:
        if (complaint := self._control("stop", "--mode=fast")) and self.pid() is not None:
            raise Unreachable(f"The embedded server did not stop: {complaint}")

    def _control(self, *arguments: str) -> str | None:
        return binaries.run("pg_ctl", self._version(), self.data, "--wait", *arguments)

    def _version(self) -> str:
        try:
            return (self.data / "PG_VERSION").read_text().strip()
        except FileNotFoundError:
            raise Unreachable(
                f"{self.data} exists but is not a PostgreSQL data folder. "
                "Move it away, or set LEXSTORE_HOME to another folder."
            ) from None
