"""Keeps what was read or derived from models in local files, which later processes map into memory.

Models never change, so a file is right for as long as its name is: that holds the models' ids, and
a digest of this code. The store says before each use which models the role may still read.
"""

import hashlib
import mmap
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast
from uuid import UUID

import platformdirs

from lexstore.digest import code_digest
from lexstore.errors import InvalidOption
from lexstore.storage.database import settings

DEFAULT_GIGABYTES = 8
_ALIGNMENT = 64


def cache_folder() -> Path:
    root = os.environ.get("LEXSTORE_CACHE") or platformdirs.user_cache_dir("lexstore")
    return Path(root).expanduser()


class ArrayCache:
    """The files of one store and role. Trouble with the disk only makes it miss."""

    def __init__(self, url: str) -> None:
        self._root = cache_folder() / "arrays"
        self._store = _digest(settings.describe(url))
        size = os.environ.get("LEXSTORE_CACHE_GB") or DEFAULT_GIGABYTES
        try:
            self._limit = float(size) * 1e9
        except ValueError:
            raise InvalidOption(f"LEXSTORE_CACHE_GB is {size!r}. Set it to a number.") from None

    def get[Value](self, models: Iterable[UUID], key: str, make: Callable[[], Value]) -> Value:
        """The kept value, or else `make()`, which is then kept."""
        if not self._is_private():
            return make()
        with suppress(OSError):
            self._shrink_to(self._limit)  # which may have been lowered
        code = _digest(f"{key} {code_digest().hex()} {sys.prefix}")
        file = self._root / f"{self._store}.{'+'.join(each.hex for each in models)}.{code}"
        with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
            return cast(Value, _open(file))
        value = make()
        with suppress(OSError):
            self._keep(file, value)
        return value

    def keep_only(self, models: Collection[UUID]) -> None:
        """Delete what came from any other model of this store."""
        present = {each.hex for each in models}
        with suppress(OSError):
            for file in self._root.glob(f"{self._store}.*.*"):
                if not present.issuperset(file.name.split(".")[1].split("+")):
                    file.unlink(missing_ok=True)

    def _is_private(self) -> bool:
        """The files are pickles, which run code, so nobody else may be able to write them."""
        with suppress(OSError):
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            status = self._root.stat()
            return os.name != "posix" or (status.st_uid, status.st_mode & 0o077) == (os.getuid(), 0)
        return False

    def _keep(self, file: Path, value: Any) -> None:
        if self._limit <= 0:
            return
        arrays: list[pickle.PickleBuffer] = []
        outline = pickle.dumps(value, protocol=5, buffer_callback=arrays.append)
        parts = [memoryview(outline), *(each.raw() for each in arrays)]
        size = sum(part.nbytes for part in parts)
        if size > min(self._limit, shutil.disk_usage(self._root).free / 4):
            return
        self._shrink_to(self._limit - size)
        descriptor, unfinished = tempfile.mkstemp(prefix=f"{file.name}.", dir=self._root)
        try:
            with os.fdopen(descriptor, "wb") as out:
                _write(parts, out)
            Path(unfinished).replace(file)
        finally:
            Path(unfinished).unlink(missing_ok=True)

    def _shrink_to(self, room: float) -> None:
        """Delete the files that were used longest ago."""
        statuses = {file: file.stat() for file in self._root.iterdir()}
        for file in sorted(statuses, key=lambda file: statuses[file].st_mtime, reverse=True):
            room -= statuses[file].st_size
            if room < 0:
                file.unlink(missing_ok=True)


def _write(parts: list[memoryview], out: IO[bytes]) -> None:
    """The parts' sizes, then each part."""
    pickle.dump([part.nbytes for part in parts], out)
    for part in parts:
        out.write(bytes(-out.tell() % _ALIGNMENT))
        out.write(part)
    out.flush()
    os.fsync(out.fileno())  # so that a crash cannot leave a file with holes in it


def _open(file: Path) -> Any:
    with file.open("rb") as source:
        sizes, at = pickle.load(source), source.tell()
        mapped = memoryview(mmap.mmap(source.fileno(), 0, access=mmap.ACCESS_COPY))
    parts = []
    for size in sizes:
        at += -at % _ALIGNMENT
        parts.append(mapped[at : at + size])
        at += size
    if at != len(mapped):
        raise EOFError(file)
    os.utime(file)
    outline, *arrays = parts
    return pickle.loads(outline, buffers=arrays)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
