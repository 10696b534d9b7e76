"""Keeps a second server off a data folder that several hosts or containers can reach.

PostgreSQL's own guard is a process id, which means nothing elsewhere. So the server also inherits a
lock on a file that names its host, and holds it until the last of its processes has ended.
"""

import fcntl
import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple


class Place(NamedTuple):
    host: str
    boot: str = ""  # tells one running kernel from another
    pid_namespace: str = ""

    @classmethod
    def here(cls) -> "Place":
        with suppress(OSError):  # only Linux has these
            boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
            return cls(socket.gethostname(), boot, str(Path("/proc/self/ns/pid").readlink()))
        return cls(socket.gethostname())

    def shares_processes_with(self, other: "Place") -> bool:
        if self.boot:
            return (self.boot, self.pid_namespace) == (other.boot, other.pid_namespace)
        return self.host == other.host


class Claim:
    def __init__(self, data: Path) -> None:
        self._file, self._pid_file = data / "lexstore.host", data / "postmaster.pid"

    def foreign_host(self) -> str | None:
        """The host of a server that may be running, out of sight of this process."""
        try:
            theirs, here = Place(*json.loads(self._file.read_text())), Place.here()
        except FileNotFoundError, ValueError:
            return None
        if here.shares_processes_with(theirs):
            return None
        with self._file.open() as file:
            is_held = not _try_lock(file.fileno(), fcntl.LOCK_SH)
        # Some network file systems keep each machine's locks to itself.
        is_unknown = here.boot not in ("", theirs.boot) and here.host != theirs.host
        return theirs.host if is_held or (is_unknown and self._pid_file.exists()) else None

    @contextmanager
    def taken(self) -> Iterator[int | None]:
        """The locked file, for a server to inherit; None while an earlier server still holds it."""
        descriptor = os.open(self._file, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o644)
        try:
            if is_ours := _try_lock(descriptor, fcntl.LOCK_EX):
                os.ftruncate(descriptor, 0)
                os.write(descriptor, json.dumps(Place.here()).encode())
            yield descriptor if is_ours else None
        finally:
            os.close(descriptor)


def _try_lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
