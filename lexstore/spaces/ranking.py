"""Finds the nearest rows to every row of a sparse table, for a model of any kind."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from lexstore import progress
from lexstore.arrays import Array, Ragged, starts_of
from lexstore.kernels import CORES
from lexstore.measures import Measure

from .heaps import best_first
from .shards import Mapper, thread_map
from .space import Vectors
from .tiles import TILE, Problem, search_tiles


def nearest_rows(
    vectors: Vectors,
    measure: Measure,
    k: int,
    texts: Sequence[str],
    classes: Array | None = None,
    prune: int | None = None,
    mapper: Mapper = thread_map,
    shards: int = CORES,
) -> tuple[Ragged, Ragged]:
    """For each row, the ids and scores of its `k` closest in its class, ties broken by `texts`."""
    size = len(texts)
    classes = np.zeros(size) if classes is None else classes
    filled = np.diff(vectors.matrix.indptr) > 0
    k = min(k, size)
    ids, closeness = np.zeros((size, k), np.int32), np.full((size, k), -np.inf)
    with progress.task("Finding neighbours", int(filled.sum())) as advance:
        for each in np.unique(classes[filled]):
            members = np.flatnonzero(filled & (classes == each))
            names = [texts[member] for member in members.tolist()]
            by_rank = np.array(sorted(range(len(names)), key=names.__getitem__))
            matrix = vectors.matrix if len(members) == size else vectors.matrix[members]
            totals = np.ascontiguousarray(vectors.totals[:, members])
            problem = Problem(matrix, totals, np.argsort(by_rank), measure.name, k, size)
            firsts = list(range(0, len(members), TILE))
            parts = [firsts[shard::shards] for shard in range(min(shards, len(firsts)))]
            heaps = list(mapper(partial(search_tiles, problem), parts))
            values = np.hstack([heap.closeness for heap in heaps])
            closeness[members], ranks = best_first(values, np.hstack([h.ranks for h in heaps]), k)
            ids[members] = members[by_rank[ranks]]
            advance(len(members))
    found = closeness > -np.inf
    starts = starts_of(found.sum(axis=1))
    scores = -closeness[found] if measure.is_distance else closeness[found]
    return Ragged(starts, ids[found]), Ragged(starts, scores)
