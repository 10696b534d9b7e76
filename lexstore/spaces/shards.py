"""Keeps large work within a memory budget: bounded parallelism, and arrays that spill to disk."""

import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self, TypeVar

import numpy as np

from lexstore.arrays import Array
from lexstore.errors import Error, InvalidOption
from lexstore.kernels import CORES

Item = TypeVar("Item")
Result = TypeVar("Result")

# Like `map`: results in order. The work and each item can be pickled, so a cluster may run them.
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

Memory = Annotated[int, "Megabytes for counts. The rest waits in the temporary folder."]
DEFAULT_MEMORY = 2000


def thread_map(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int = CORES
) -> Iterator[Result]:
    """The `Mapper` for one machine. It takes an item only when a thread is free for it."""
    waiting = iter(items)
    with ThreadPoolExecutor(workers, thread_name_prefix="lexstore") as pool:
        running: deque[Future[Result]] = deque(
            pool.submit(work, item) for item in islice(waiting, workers)
        )
        while running:
            result = running.popleft().result()
            running.extend(pool.submit(work, item) for item in islice(waiting, 1))
            yield result


class Workers(NamedTuple):
    map: Mapper
    threads: int


THREADS = Workers(thread_map, CORES)


class Spilled:
    """An array in a file, of which a slice can be read."""

    def __init__(self, path: Path, array: Array) -> None:
        self._path, self._type, self._size = path, array.dtype, len(array)
        array.tofile(path)

    def __getitem__(self, part: slice) -> Array:
        start, stop, _ = part.indices(self._size)
        return np.fromfile(self._path, self._type, stop - start, offset=start * self._type.itemsize)


Kept = Array | Spilled


class Workspace:
    """Gives half of the memory to the arrays that it keeps, and half to the work in hand."""

    def __init__(self, megabytes: float = DEFAULT_MEMORY, workers: Workers = THREADS) -> None:
        if megabytes <= 0:
            raise InvalidOption(f"--memory is in megabytes, and cannot be {megabytes}.")
        self.workers = workers
        self._room = int(megabytes * 500_000)
        self.bytes_a_worker = self._room // (workers.threads + 1)
        self._folder = tempfile.TemporaryDirectory(prefix="lexstore-")
        self._files = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def keep(self, array: Array) -> Kept:
        if array.nbytes <= self._room:
            self._room -= array.nbytes
            return array
        self._files += 1
        try:
            return Spilled(Path(self._folder.name, str(self._files)), array)
        except OSError as error:
            raise Error(
                f"Cannot write to {self._folder.name}: {error}. Set TMPDIR to a folder with more "
                "room, or raise --memory."
            ) from None
