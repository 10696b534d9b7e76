"""The embedded server: a private PostgreSQL that stays up between commands."""

import hashlib
import os
import shutil
import socket
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lexstore.base import progress
from lexstore.errors import Unreachable

from . import binaries
from .claim import Claim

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
# Written at each start, so that they reach the stores of earlier releases too. Each checkpoint
# deletes the write-ahead log before it, so a load's log is gone about a minute after it.
_CURRENT_SETTINGS = """
client_connection_check_interval = 1s
wal_recycle = off
checkpoint_timeout = 30s
checkpoint_completion_target = 0.3
autovacuum_naptime = 15s
"""


class EmbeddedServer:
    """Whoever can enter the socket's folder is trusted, so it is private and TCP is off."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.data = (home / "data").resolve()  # it may be a link to another disk
        self.claim = Claim(self.data)
        self.sockets = self.data
        if len(os.fsencode(self.data / _SOCKET)) > _MAX_SOCKET_PATH or {*",@"} & {*str(self.data)}:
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

    def has_lost_its_programs(self) -> bool:
        """Whether the environment that the server was last started from has been deleted."""
        with suppress(OSError):
            program = (self.data / "postmaster.opts").read_text().partition(' "')[0]
            return not Path(program.removesuffix("\n")).exists()
        return False

    def start(self) -> None:
        """Create the data folder if there is none, and start the server if it is not running."""
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._lock():
                if not self.data.exists() or not any(self.data.iterdir()):
                    self._create()
                self._refuse_foreign()
                # Something may have cleaned /tmp under it.
                is_crippled = self.has_lost_its_programs() or not (self.sockets / _SOCKET).exists()
                if is_crippled and self.pid() is not None:
                    self._shut_down()
                if self.pid() is None:
                    self._launch()
        except OSError as error:
            raise Unreachable(
                f"Cannot keep a store in {self.home}: {error.strerror}. "
                "Set LEXSTORE_HOME to a folder that you can write to."
            ) from None

    def stop(self) -> bool:
        """Stop the server, and say whether it was running."""
        self._refuse_foreign()
        if self.pid() is None:
            return False
        with self._lock():
            self._shut_down()
        if self.sockets != self.data:
            shutil.rmtree(self.sockets, ignore_errors=True)
        return True

    def _refuse_foreign(self) -> None:
        host = self.claim.foreign_host()
        if host is None and self.pid() is None and self._is_listening():
            host = "this machine"  # release 0.1.0 made no claim
        if host is not None:
            raise Unreachable(
                f"The store in {self.data} is in use by a server on {host}, in another host or "
                "container. Use it there, or run `lexstore server stop` there. If that host is "
                f"gone for good, delete {self.data / 'postmaster.pid'}."
            )

    def _is_listening(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self.sockets / _SOCKET)) == 0

    def _lock(self) -> AbstractContextManager[Any]:
        from filelock import FileLock

        return FileLock(self.home / "server.lock", mode=0o600)

    def _create(self) -> None:
        progress.say(f"Creating a new lexstore in {self.home}")
        # Built aside and renamed, so a data folder is always whole and is never initialised twice.
        if (self.home / "data").is_symlink() and not self.data.exists():
            raise Unreachable(f"{self.home / 'data'} links to {self.data}, which is missing.")
        for abandoned in self.data.parent.glob(f"{self.data.name}.new-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        staged = self.data.with_name(f"{self.data.name}.new-{os.getpid()}")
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
            file.write(_CURRENT_SETTINGS)
            file.write("" if binaries.can_run_pgvector() else "lexstore.pgvector = off\n")
        settings.chmod(0o644)
        deadline = time.monotonic() + _SECONDS_FOR_ORPHANS
        while True:
            self._kill_orphans()
            with self.claim.taken() as lock:
                if lock is not None:
                    (self.data / "postmaster.pid").unlink(missing_ok=True)
                    (self.sockets / f"{_SOCKET}.lock").unlink(missing_ok=True)
                    if not self._control("start", "--log=server.log", "--timeout=600", lock=lock):
                        return
            self._refuse_foreign()
            log = self.data / "server.log"
            ending = "\n".join(log.read_text(errors="replace").splitlines()[-4:])
            if (lock is not None and "still in use" not in ending) or time.monotonic() > deadline:
                raise Unreachable(f"The embedded server did not start. {log} ends:\n{ending}")
            time.sleep(0.02)

    def _kill_orphans(self) -> None:
        """A killed server may leave backends that are still busy."""
        import psutil

        if (self.data / "postmaster.pid").exists():
            for process in psutil.process_iter(["name", "cwd"]):
                if process.info == {"name": "postgres", "cwd": str(self.data)}:
                    with suppress(psutil.Error):
                        process.kill()

    def _shut_down(self) -> None:
        if (complaint := self._control("stop", "--mode=fast")) and self.pid() is not None:
            raise Unreachable(f"The embedded server did not stop: {complaint}")

    def _control(self, *arguments: str, lock: int | None = None) -> str | None:
        return binaries.run("pg_ctl", self._version(), self.data, "--wait", *arguments, lock=lock)

    def _version(self) -> str:
        try:
            return (self.data / "PG_VERSION").read_text().strip()
        except FileNotFoundError:
            raise Unreachable(
                f"{self.data} exists but is not a PostgreSQL data folder. "
                "Move it away, or set LEXSTORE_HOME to another folder."
            ) from None
