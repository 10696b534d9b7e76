"""Runs shards on a Dask cluster, in place of this machine's threads."""

import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Annotated, Any

from lexstore.base import progress
from lexstore.base.release import RELEASE
from lexstore.errors import Error, Unreachable, require_extra

from .shards import THREADS, Workers

Scheduler = Annotated[str | None, "The address of a Dask scheduler, to work on its cluster."]

_CONNECT_SECONDS, _SECONDS_FOR_WORKERS = 10, 600


@contextmanager
def workers_at(scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        yield THREADS
        return
    require_extra("cluster", "distributed", "A cluster")
    import distributed

    try:
        distributed.comm.resolve_address(scheduler)  # a client that fails on this cannot close
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise Unreachable(f"No Dask scheduler answers at {scheduler}. Check its address.") from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            with progress.task("Waiting for a worker"):
                client.wait_for_workers(1, timeout=_SECONDS_FOR_WORKERS)
            threads = sum(client.nthreads().values())
            yield Workers(partial(_map, client, threads), threads)
        except (distributed.KilledWorker, distributed.client.CancelledError, TimeoutError) as error:
            raise Error(f"The cluster failed, and nothing was stored: {error}") from None


def _map(
    client: Any, threads: int, work: Callable[[Any], Any], items: Iterable[Any]
) -> Iterator[Any]:
    # As a task, not scattered data, the work can be sent again after any worker dies.
    shared = client.submit(_unpack, RELEASE, pickle.dumps(work), pure=False)
    futures = (client.submit(_call, shared, pickle.dumps(item), pure=False) for item in items)
    running = deque(islice(futures, threads + 1))
    while running:
        result = running.popleft().result()
        running.extend(islice(futures, 1))
        yield result


def _unpack(release: str, work: bytes) -> Any:
    if release != RELEASE:
        raise Error(f"A worker has lexstore {RELEASE}. Install {release} on every machine.")
    return pickle.loads(work)


def _call(work: Callable[[Any], Any], item: bytes) -> Any:
    return work(pickle.loads(item))
