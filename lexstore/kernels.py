"""Compiles plain Python functions with Numba, and runs them on every core.

Numba's own `parallel=True` is unsafe under either forks or threads, so kernels release the GIL and
share a thread pool instead.
"""

import dis
import hashlib
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, cast

from lexstore.digest import code_digest

WORKER_PREFIX = "lexstore"  # names the threads that work for a call, which no fork may hold up
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def rebind[Function: Callable[..., Any]](
    function: Function,
    substitutes: Mapping[str, Callable[..., Any]],
    wrap: Callable[[FunctionType], Any] = lambda helper: helper,
) -> Function:
    """Copy a function and the helpers that it calls, so that some global names mean other things.

    This is how one formula runs on numbers or on SQL, and how one kernel serves every formula.
    """
    original = cast(FunctionType, function)
    scope = dict(original.__globals__)
    for name in _global_names(original):
        helper = substitutes.get(name, scope.get(name))
        if isinstance(helper, FunctionType):
            scope[name] = wrap(rebind(helper, substitutes, wrap))
    copy = FunctionType(
        original.__code__, scope, original.__name__, original.__defaults__, original.__closure__
    )
    copy.__module__ = original.__module__
    return cast(Function, copy)


def _global_names(function: FunctionType) -> list[str]:
    instructions = dis.get_instructions(function)
    return sorted({each.argval for each in instructions if each.opname == "LOAD_GLOBAL"})


def _constants(function: FunctionType) -> bytes:
    """The values that compiling would freeze into a function: its defaults, closure and globals."""
    values = [function.__globals__.get(name) for name in _global_names(function)]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    frozen = [each for each in values if not (callable(each) or isinstance(each, ModuleType))]
    return pickle.dumps([function.__defaults__, frozen])


def compiled[Function: Callable[..., Any]](
    kernel: Function, **formulas: Callable[..., Any]
) -> Function:
    """Compile a kernel and the plain functions that it calls, on first use, with a disk cache.

    Each keyword replaces the global function of that name: `compiled(score, formula=lin)`.
    """
    return cast(Function, _compile(kernel, tuple(formulas.items())))


@cache
def _compile(kernel: FunctionType, formulas: tuple[tuple[str, FunctionType], ...]) -> Any:
    from numba import njit

    # Numba's cache sees no formula, other file or imported constant, so the name carries them all.
    digest = hashlib.sha256(code_digest() + _constants(kernel))

    def compile_helper(helper: FunctionType) -> Any:
        code = helper.__code__
        digest.update(f"{code.co_qualname}:{code.co_firstlineno}".encode())
        digest.update(Path(code.co_filename).read_bytes() + _constants(helper))
        return njit(helper, error_model="numpy", forceinline=True, no_cpython_wrapper=True)

    copy = rebind(kernel, dict(formulas), compile_helper)
    copy.__qualname__ = f"{kernel.__name__}_{digest.hexdigest()[:12]}"
    dispatcher = njit(copy, error_model="numpy", nogil=True)
    with suppress(RuntimeError):  # no folder can be written to, so each process compiles anew
        dispatcher.enable_caching()
    return dispatcher


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(CORES, WORKER_PREFIX)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def parallel_map[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Like `map`, on the shared threads. `work` must not itself wait for them."""
    return _pool().map(work, items)


def in_blocks[Result](work: Callable[[slice], Result], size: int, block: int) -> list[Result]:
    """Run `work` on consecutive slices of `range(size)`, in parallel if there are several."""
    slices = [slice(start, min(start + block, size)) for start in range(0, size, block)]
    return list(parallel_map(work, slices) if len(slices) > 1 else map(work, slices))
