"""Scores every pair of words exactly, a tile of words at a time.

A tile's reverse index fits in the processor's cache. Features that many of its words have are laid
out in full, so that they are summed by vector instructions. Where the measure is symmetric, each
pair is scored once, for both of its words.
"""

from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats
from lexstore.base.progress import Advance
from lexstore.measures import find_measure

from .counts import Matrix
from .heaps import Heaps, offer
from .space import Rows
from .traversal import for_measure, score, second_term, term

TILE = 512
_DENSE_SHARE = 0.08


class Problem(NamedTuple):
    """Words that may be each other's neighbours."""

    matrix: Matrix
    totals: Floats  # as `Vectors.totals`
    ranks: Array  # each word's place in alphabetical order
    measure: str
    k: int
    words: int  # in the whole model


def search_tiles(problem: Problem, firsts: list[int], advance: Advance | None = None) -> Heaps:
    """The best neighbours among the pairs that have a word in the tiles that start at `firsts`."""
    measure = find_measure(problem.measure)
    search = for_measure(_search_tile, measure)
    rows, heaps = Rows.of(problem.matrix), Heaps.empty(len(problem.ranks), problem.k)
    traits = -1.0 if measure.is_distance else 1.0, measure.symmetric, problem.words
    for first in firsts:
        reverse = problem.matrix[first : first + TILE].T.tocsr()
        common = np.flatnonzero(np.diff(reverse.indptr) >= _DENSE_SHARE * reverse.shape[1])
        places = np.column_stack((reverse.indptr[:-1], reverse.indptr[1:])).astype(np.uint32)
        places[common] = np.arange(len(common))[:, None] + [1, 0]
        totals = np.ascontiguousarray(problem.totals[:, first : first + TILE])
        tile = first, Rows.of(reverse), places, reverse[common].toarray(), totals
        search(rows, problem.totals, problem.ranks, *tile, *traits, heaps)
        if advance:
            advance(totals.shape[1])
    return heaps


def _search_tile(
    rows: Rows,
    totals: Floats,
    ranks: Array,
    first: int,
    reverse: Rows,
    places: Array,  # each feature's start and stop in `reverse`, or (line + 1, line) of `dense`
    dense: Array,
    tile_totals: Floats,
    sign: float,
    symmetric: bool,
    words: int,
    heaps: Heaps,
) -> None:
    size = dense.shape[1]
    shared, shared_b = np.zeros(size), np.zeros(size)
    closeness, tile_floors = np.empty(size), heaps.floors[first:]
    wanted = np.zeros(size + 7, np.uint8)
    any_wanted = wanted[: len(wanted) // 8 * 8].view(np.uint64)
    own_lines, own = np.zeros(len(dense) + 4, np.uint32), np.zeros(len(dense) + 4)
    for word in range(first if symmetric else 0, len(ranks)):
        count = 0
        for cell in range(rows.starts[word], rows.starts[word + 1]):
            feature, x = rows.ids[cell], np.float64(rows.values[cell])
            start, stop = places[feature, 0], places[feature, 1]
            own_lines[count], own[count] = stop, x  # kept only for a dense feature, with no branch
            count += start > stop
            for theirs in range(start, stop):
                holder, y = reverse.ids[theirs], np.float64(reverse.values[theirs])
                shared[holder] += term(x, y)
                second = second_term(x, y)
                if second != 0:
                    shared_b[holder] += second

        # Four features at a time, which spares most loads and stores of the sums.
        own[count] = own[count + 1] = own[count + 2] = own_lines[count] = 0
        own_lines[count + 1] = own_lines[count + 2] = 0
        for at in range(0, count, 4):
            x0, x1, x2, x3 = own[at], own[at + 1], own[at + 2], own[at + 3]
            l0, l1, l2, l3 = own_lines[at], own_lines[at + 1], own_lines[at + 2], own_lines[at + 3]
            for other in range(size):
                y0, y1 = np.float64(dense[l0, other]), np.float64(dense[l1, other])
                y2, y3 = np.float64(dense[l2, other]), np.float64(dense[l3, other])
                shared[other] += term(x0, y0) + term(x1, y1) + (term(x2, y2) + term(x3, y3))
                second = second_term(x0, y0) + second_term(x1, y1)
                second += second_term(x2, y2) + second_term(x3, y3)
                if second != 0:
                    shared_b[other] += second

        for other in range(size):
            sum_a, sum_b = shared[other], shared_b[other]
            closeness[other] = sign * score(sum_a, sum_b, totals, word, tile_totals, other, words)
        floor = heaps.floors[word]
        mutual = symmetric and word >= first + size  # within the tile, each word has its own turn
        for other in range(size):
            value = closeness[other]
            wanted[other] = (value >= floor) | (mutual & (value >= tile_floors[other]))
            shared[other] = shared_b[other] = 0
        for eight in range(len(any_wanted)):
            if any_wanted[eight]:
                for other in range(8 * eight, 8 * eight + 8):
                    if wanted[other] and first + other != word:
                        offer(heaps, word, closeness[other], ranks[first + other])
                        if mutual:
                            offer(heaps, first + other, closeness[other], ranks[word])
