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


class _Tile(NamedTuple):
    """Some words' values by feature: in `dense` where many have the feature, else in `sparse`."""

    first_word: int
    sparse: Rows
    dense: Array
    features: Array  # for each: its start and stop in `sparse`, and its row of `dense` or -1
    totals: Floats

    @classmethod
    def at(cls, problem: Problem, first_word: int) -> "_Tile":
        words = slice(first_word, first_word + TILE)
        reverse = problem.matrix[words].T.tocsr()
        starts, stops = reverse.indptr[:-1], reverse.indptr[1:]
        is_dense = stops - starts >= _DENSE_SHARE * reverse.shape[1]
        dense_rows = np.where(is_dense, np.cumsum(is_dense) - 1, -1)
        features = np.column_stack((starts, np.where(is_dense, starts, stops), dense_rows))
        return cls(
            first_word,
            sparse=Rows.of(reverse),
            dense=reverse[np.flatnonzero(is_dense)].toarray(),
            features=features.astype(np.int32),
            totals=np.ascontiguousarray(problem.totals[:, words]),
        )


def search_tiles(problem: Problem, firsts: list[int], advance: Advance | None = None) -> Heaps:
    """The best neighbours among the pairs that have a word in the tiles that start at `firsts`."""
    measure = find_measure(problem.measure)
    search = for_measure(_search_tile, measure)
    rows, heaps = Rows.of(problem.matrix), Heaps.empty(len(problem.ranks), problem.k)
    sign, symmetric = -1.0 if measure.is_distance else 1.0, measure.symmetric
    for first in firsts:
        tile = _Tile.at(problem, first)
        search(rows, problem.totals, problem.ranks, tile, sign, symmetric, problem.words, heaps)
        if advance:
            advance(tile.totals.shape[1])
    return heaps


def _search_tile(
    rows: Rows,
    totals: Floats,
    ranks: Array,
    tile: _Tile,
    sign: float,
    symmetric: bool,
    words: int,
    heaps: Heaps,
) -> None:
    first, sparse, dense, features, tile_totals = tile
    size = dense.shape[1]
    shared, shared_b = np.zeros(size), np.zeros(size)
    closeness, tile_floors = np.empty(size), heaps.floors[first:]
    # Few words are wanted, so their flags are tested eight at a time, as one number.
    any_wanted = np.zeros(size // 8 + 1, np.uint64)
    wanted = any_wanted.view(np.uint8)
    # The word's dense features and values, with room to fill up the last four.
    own_rows, own = np.zeros(len(dense) + 4, np.uint32), np.zeros(len(dense) + 4)
    for word in range(first if symmetric else 0, len(ranks)):
        count = 0
        for cell in range(rows.starts[word], rows.starts[word + 1]):
            feature, x = rows.ids[cell], np.float64(rows.values[cell])
            start, stop, dense_row = (
                features[feature, 0],
                features[feature, 1],
                features[feature, 2],
            )
            # With no branch: the next feature overwrites these unless this one is dense.
            own_rows[count], own[count] = dense_row, x
            count += dense_row >= 0
            for theirs in range(np.uint32(start), np.uint32(stop)):
                holder, y = sparse.ids[theirs], np.float64(sparse.values[theirs])
                shared[holder] += term(x, y)
                second = second_term(x, y)
                if second != 0:
                    shared_b[holder] += second

        # Four features at a time, which spares most loads and stores of the sums.
        for spare in range(count, count + 3):
            own[spare], own_rows[spare] = 0, 0
        for at in range(0, count, 4):
            x0, x1, x2, x3 = own[at], own[at + 1], own[at + 2], own[at + 3]
            r0, r1, r2, r3 = own_rows[at], own_rows[at + 1], own_rows[at + 2], own_rows[at + 3]
            for other in range(size):
                y0, y1 = np.float64(dense[r0, other]), np.float64(dense[r1, other])
                y2, y3 = np.float64(dense[r2, other]), np.float64(dense[r3, other])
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
