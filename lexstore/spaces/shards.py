"""Keeps large work within a memory budget: bounded parallelism, and arrays that spill to disk."""

import os
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any, NamedTuple, Self

import numpy as np

from lexstore.base.arrays import Array
from lexstore.errors import Error, InvalidOption
from lexstore.kernels import CORES, WORKER_PREFIX

# Like `map`: results in order. The work and each item can be pickled, so a cluster may run them.
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

Memory = Annotated[int, "Megabytes for counts. The rest waits in the temporary folder."]
DEFAULT_MEMORY = 2000


def thread_map[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], workers: int = CORES
) -> Iterator[Result]:
    """The `Mapper` for one machine. It takes an item only when a thread is free for it."""
    with ThreadPoolExecutor(workers, WORKER_PREFIX) as pool:
        yield from in_order((pool.submit(work, item) for item in items), workers)


def process_map[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """The `Mapper` for work that holds the GIL. Loky's processes do not run the caller's script."""
    from loky import ProcessPoolExecutor

    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    pool = ProcessPoolExecutor(CORES, env=one_thread)
    try:
        yield from in_order((pool.submit(work, item) for item in items), 3 * CORES)
    finally:
        pool.shutdown(kill_workers=True)


def in_order[Result](futures: Iterator[Future[Result]], ahead: int) -> Iterator[Result]:
    """Their results, with only so many started at a time."""
    running = deque(islice(futures, ahead))
    while running:
        result = running.popleft().result()
        running.extend(islice(futures, 1))
        yield result


class Workers(NamedTuple):
    map: Mapper
    threads: int


THREADS = Workers(thread_map, CORES)


class SpillFile:
    """It has no name, so the system frees it however the process ends."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(prefix="lexstore-")  # noqa: SIM115
        self._lock = threading.Lock()
        self.close = self._file.close

    def append(self, array: Array) -> int:
        """Write an array, and return where it starts."""
        with self._lock:
            offset = self._file.seek(0, os.SEEK_END)
            self._file.write(np.ascontiguousarray(array).data)
            self._file.flush()
        return offset

    def read(self, offset: int, kind: np.dtype[Any], size: int) -> Array:
        array = np.empty(size, kind)
        with self._lock:
            self._file.seek(offset)
            self._file.readinto(array.data)
        return array


class Spilled:
    """An array in a file, of which a slice can be read."""

    def __init__(self, file: SpillFile, array: Array) -> None:
        self._file, self._type, self._size = file, array.dtype, len(array)
        self._offset = file.append(array)

    def __getitem__(self, part: slice) -> Array:
        start, stop, _ = part.indices(self._size)
        return self._file.read(self._offset + start * self._type.itemsize, self._type, stop - start)


Kept = Array | Spilled


class Workspace:
    """Gives half of the memory to the arrays that it keeps, and half to the work in hand."""

    def __init__(self, megabytes: float = DEFAULT_MEMORY, workers: Workers = THREADS) -> None:
        if megabytes <= 0:
            raise InvalidOption(f"--memory is in megabytes, and cannot be {megabytes}.")
        self.workers = workers
        self._room = int(megabytes * 500_000)
        self.bytes_a_worker = self._room // (workers.threads + 1)
        self._file = SpillFile()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # what a full disk did not take is not needed
            self._file.close()

    def keep(self, array: Array) -> Kept:
        if array.nbytes <= self._room:
            self._room -= array.nbytes
            return array
        try:
            return Spilled(self._file, array)
        except OSError as error:
            raise Error(
                f"Cannot write to {tempfile.gettempdir()}: {error}. Set TMPDIR to a folder with "
                "more room, or raise --memory."
            ) from None
