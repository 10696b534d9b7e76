"""Finds the nearest rows to every row of a sparse table, for a model of any kind."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Array, Floats, Ragged, starts_of
from lexstore.base.progress import Advance
from lexstore.measures import Measure

from .heaps import best_first
from .pruning import Pruned, search_pruned
from .shards import THREADS, Mapper, Workers
from .space import Vectors
from .tiles import TILE, Problem, search_tiles


def nearest_rows(
    vectors: Vectors,
    measure: Measure,
    k: int,
    tie_breaks: Sequence[Any],
    classes: Array | None = None,
    prune: int | None = None,
    workers: Workers = THREADS,
) -> tuple[Ragged, Ragged]:
    """For each row, the ids and scores of its `k` closest in its class. Ties go to the least."""
    size = len(tie_breaks)
    classes = np.zeros(size) if classes is None else classes
    filled = np.diff(vectors.matrix.indptr) > 0
    k = min(k, size)
    ids, closeness = np.zeros((size, k), np.int32), np.full((size, k), -np.inf)
    with progress.task("Finding neighbours", int(filled.sum())) as advance:
        for each in np.unique(classes[filled]):
            members = np.flatnonzero(filled & (classes == each))
            names = [tie_breaks[member] for member in members.tolist()]
            by_rank = np.array(sorted(range(len(names)), key=names.__getitem__))
            matrix = vectors.matrix if len(members) == size else vectors.matrix[members]
            totals = np.ascontiguousarray(vectors.totals[:, members])
            problem = Problem(matrix, totals, np.argsort(by_rank), measure.name, k, size)
            if prune is None:
                closeness[members], ranks = _exact(problem, workers, advance)
            else:
                closeness[members], ranks = _pruned(problem, prune, workers.map, advance)
            ids[members] = members[by_rank[ranks]]
    found = closeness > -np.inf
    starts = starts_of(found.sum(axis=1))
    scores = -closeness[found] if measure.is_distance else closeness[found]
    return Ragged(starts, ids[found]), Ragged(starts, scores)


def _exact(problem: Problem, workers: Workers, advance: Advance) -> tuple[Floats, Array]:
    """Each shard takes some of the tiles, and keeps its own best neighbours for every word."""
    firsts, shards = list(range(0, len(problem.ranks), TILE)), workers.threads
    parts = [firsts[shard::shards] for shard in range(min(shards, len(firsts)))]
    # Only threads of this process can move its progress bar.
    search = partial(search_tiles, problem, advance=advance if workers is THREADS else None)
    heaps = list(workers.map(search, parts))
    closeness, ranks = np.hstack([h.closeness for h in heaps]), np.hstack([h.ranks for h in heaps])
    return best_first(closeness, ranks, problem.k)


def _pruned(problem: Problem, prune: int, mapper: Mapper, advance: Advance) -> tuple[Floats, Array]:
    words = range(len(problem.ranks))
    blocks = [words[first : first + TILE] for first in words[::TILE]]
    found = []
    for block in mapper(partial(search_pruned, Pruned.of(problem, prune)), blocks):
        found.append(block)
        advance(len(block[0]))
    closeness, ranks = map(np.vstack, zip(*found, strict=True))
    return closeness, ranks
