"""Makes a fork wait for the calls that other threads are in.

A child has only the thread that forked. Any lock that another held, in Numba's compiler, on a
module being imported or on a cached property, would stay locked there for ever.
"""

import functools
import os
import threading
import weakref
from collections.abc import Callable
from time import monotonic
from typing import Any

from lexstore.kernels import WORKER_PREFIX

_LONGEST_WAIT = 120  # seconds: a call may itself be waiting for the thread that forks


class _Registry:
    def __init__(self) -> None:
        self.guard = threading.RLock()
        self.locks: weakref.WeakSet[Any] = weakref.WeakSet()
        self.taken: list[Any] = []

    def take_all(self) -> None:
        self.guard.acquire()
        deadline = monotonic() + _LONGEST_WAIT
        self.taken = [
            lock for lock in self.locks if lock.acquire(timeout=max(deadline - monotonic(), 0))
        ]

    def release_all(self) -> None:
        for lock in self.taken:
            lock.release()
        self.guard.release()


class _ThisThread(threading.local):
    """`in_call` is held for the length of a call. No other thread wants it, unless it forks."""

    def __init__(self) -> None:
        self.in_call = threading.RLock()
        if not threading.current_thread().name.startswith(WORKER_PREFIX):
            with _registry.guard:
                _registry.locks.add(self.in_call)


_registry = _Registry()
this_thread = _ThisThread()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_registry.take_all,
        after_in_parent=_registry.release_all,
        after_in_child=_registry.release_all,
    )


def delays_forks[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    @functools.wraps(function)
    def call(*given: Arguments.args, **named: Arguments.kwargs) -> Result:
        with this_thread.in_call:
            return function(*given, **named)

    return call


class cached_property[Result](functools.cached_property[Result]):
    """For objects that users hold, whose properties are filled outside any call on a `Store`."""

    def __get__(self, instance: Any, owner: Any = None) -> Result:  # type: ignore[override]
        with this_thread.in_call:
            value: Result = super().__get__(instance, owner)
        return value
