"""Runs shards on a Dask cluster, in place of this machine's threads."""

import operator
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any

from lexstore.base import progress
from lexstore.base.release import RELEASE
from lexstore.errors import Error, Unreachable, require_extra

from .shards import THREADS, Workers, in_order

Scheduler = Annotated[str | None, "The address of a Dask scheduler, to work on its cluster."]

_CONNECT_SECONDS, _SECONDS_FOR_WORKERS = 10, 600
_BYTES_A_TASK = 8_000_000  # Dask warns of more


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
    except OSError, ValueError:
        raise Unreachable(f"No Dask scheduler answers at {scheduler}. Check its address.") from None
    with client:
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
    shared = _send(client, work)
    futures = (
        client.submit(operator.call, shared, _send(client, item), pure=False) for item in items
    )
    yield from in_order(futures, threads + 1)


def _send(client: Any, value: Any) -> Any:
    packed = pickle.dumps(value)
    pieces = [
        client.submit(bytes, packed[at : at + _BYTES_A_TASK], pure=False)
        for at in range(0, len(packed), _BYTES_A_TASK)
    ]
    return client.submit(_unpack, RELEASE, pieces, pure=False)


def _unpack(release: str, pieces: list[bytes]) -> Any:
    if release != RELEASE:
        raise Error(f"A worker has lexstore {RELEASE}. Install {release} on every machine.")
    return pickle.loads(b"".join(pieces))
