"""Weights the fillers of each slot, and finds every pattern's closest others."""

from typing import NamedTuple

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Array, Floats, Ragged, starts_of
from lexstore.kernels import compiled, in_blocks
from lexstore.measures.vector import VectorPair, both_shares, lin_features, own_share
from lexstore.measures.weights import Weight
from lexstore.spaces.counts import FeatureTable, Matrix, ShardedCounts
from lexstore.spaces.heaps import Heaps, best_first, offer
from lexstore.spaces.shards import Workspace
from lexstore.spaces.space import Rows
from lexstore.spaces.weighting import Weigher

from .paths import PatternCounts

_PATTERNS_A_BLOCK = 250


class Rules(NamedTuple):
    """The columns of `lex_paraphrase.pattern` that hold each pattern's paraphrases."""

    paraphrase_ids: Ragged
    scores: Ragged
    precisions: Ragged
    recalls: Ragged


def weigh_slots(counts: PatternCounts, weight: Weight) -> Matrix:
    """Each filler's weight in each slot. All X slots make one table, and all Y slots another."""
    slots = counts.slots
    rows = Ragged(slots.indptr, slots.indices).owners()
    weights: Matrix = slots.astype(np.float32)
    with Workspace() as workspace:
        for side in (0, 1):
            side_counts = ShardedCounts.of(workspace, slots[side::2])
            weigher = Weigher(FeatureTable(counts.patterns, counts.fillers, side_counts), weight)
            cells = rows % 2 == side
            weights.data[cells] = weigher.weigh(
                rows[cells] // 2, slots.indices[cells], slots.data[cells]
            )
    return weights


def find_rules(weights: Matrix, k: int) -> Rules:
    """The `k` best paraphrases of each pattern, as it stands or with X and Y swapped."""
    positive = weights.copy()
    positive.data = positive.data.clip(min=0)
    positive.eliminate_zeros()
    size = positive.shape[0] // 2
    # The kernel wants all X slots and then all Y slots, so that it can scan them in step.
    positive = positive[np.arange(2 * size).reshape(size, 2).T.ravel()]
    slots, holders = Rows.of(positive), Rows.of(positive.T.tocsr())
    totals = positive.sum(axis=1, dtype=np.float64)
    heaps = Heaps.empty(size, min(k, 2 * size))
    shares = np.ones((2, *heaps.ranks.shape))
    with progress.task("Comparing patterns", size) as advance:

        def search(block: slice) -> None:
            found = Heaps(*(each[block] for each in heaps))
            compiled(_search)(slots, holders, totals, block.start, found)
            found.closeness[:], found.ranks[:] = best_first(found.closeness, found.ranks, k)
            spread = np.zeros(positive.shape[1], np.float32)
            compiled(_share)(slots, totals, block.start, found.ranks, spread, shares[:, block])
            advance(block.stop - block.start)

        in_blocks(search, size, _PATTERNS_A_BLOCK)
    filled = heaps.closeness > 0
    starts, others = starts_of(filled.sum(axis=1)), heaps.ranks[filled]
    scores = (np.sqrt(products[filled]) for products in (heaps.closeness, *shares))
    columns = np.where(others < size, others, ~(others - size)), *scores
    return Rules(*(Ragged(starts, column) for column in columns))


# In the kernels, a candidate is the slot that would take X. The one `size` rows away takes Y.


def _similarity(shared: float, total_a: float, total_b: float) -> float:
    return lin_features(VectorPair(shared, 0.0, 0.0, 0.0, 0.0, 0.0, total_a, total_b, 0.0))


def _gather(slots: Rows, holders: Rows, totals: Floats, slot: int, out: Floats) -> None:
    """One slot's similarity to every other."""
    for other in range(len(out)):
        out[other] = 0
    for cell in range(slots.starts[slot], slots.starts[slot + 1]):
        filler, own = np.int64(slots.ids[cell]), slots.values[cell]
        for theirs in range(holders.starts[filler], holders.starts[filler + 1]):
            out[holders.ids[theirs]] += both_shares(own, holders.values[theirs])
    total = totals[slot]
    for other in range(len(out)):
        out[other] = _similarity(out[other], total, totals[other])


def _search(slots: Rows, holders: Rows, totals: Floats, first: int, heaps: Heaps) -> None:
    """Fill the heaps of the patterns from `first` with products of their slots' similarities."""
    size = len(totals) // 2
    like_x, like_y = np.empty(2 * size), np.empty(2 * size)
    for line in range(len(heaps.floors)):
        pattern = first + line
        _gather(slots, holders, totals, pattern, like_x)
        _gather(slots, holders, totals, pattern + size, like_y)
        like_x[pattern] = like_x[pattern + size] = 0
        floor = 0.0
        for start in (0, size):
            as_x, as_y = like_x[start : start + size], like_y[size - start : 2 * size - start]
            for other in range(size):
                product = as_x[other] * as_y[other]
                if product > floor:
                    offer(heaps, line, product, start + other)
                    floor = max(heaps.floors[line], 0.0)


def _share(
    slots: Rows, totals: Floats, first: int, candidates: Array, spread: Array, out: Floats
) -> None:
    """Multiply `out` by each slot's `crm_precision` and `crm_recall` against its candidates."""
    size = len(totals) // 2
    for line in range(len(candidates)):
        for shift in (0, size):
            slot = first + line + shift
            own = slice(slots.starts[slot], slots.starts[slot + 1])
            spread[slots.ids[own]] = slots.values[own]
            for place in range(candidates.shape[1]):
                other = (candidates[line, place] + shift) % (2 * size)
                ours = theirs = 0.0
                for cell in range(slots.starts[other], slots.starts[other + 1]):
                    x, y = spread[slots.ids[cell]], slots.values[cell]
                    ours += own_share(x, y)
                    theirs += own_share(y, x)
                out[0, line, place] *= ours / totals[slot]
                out[1, line, place] *= theirs / totals[other]
            spread[slots.ids[own]] = 0
