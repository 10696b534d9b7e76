"""An approximate index of vectors, which `lex_measure.indexed_nearest` searches with no extension.

The vectors are put in lists around centres, and each gets a code of bits. A search reads the lists
whose centres have codes like the query's, and scores exactly the members whose codes are closest.
"""

import struct
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexstore.base import progress
from lexstore.base.arrays import Array, Ragged

_QUANTILES = (0.25, 0.5, 0.75)  # of each dimension, at which a bit is set
_SAMPLE_A_LIST, _ROUNDS = 40, 8
_QUERIES, _NEIGHBORS = 500, 10  # by which the search's reach is set
_ROWS_AT_ONCE = 20_000


class Index(NamedTuple):
    thresholds: Array  # a row for each level
    centres: list[bytes]  # codes, as PostgreSQL sends a bit string
    members: Ragged
    codes: list[list[bytes]]
    lists_searched: int
    candidates: int


def build(units: Array, recall: float) -> Index:
    """Given vectors of length 1. The search goes as far as it must to find `recall` of the ten
    nearest words of a sample."""
    draw, size = np.random.default_rng(0), len(units)
    sample = units[draw.permutation(size)[: _SAMPLE_A_LIST * round(2 * size**0.5)]]
    centres = _centres(sample, min(round(2 * size**0.5), size))
    used, lists = np.unique(_nearest_centres(units, centres), return_inverse=True)
    thresholds = np.quantile(sample, _QUANTILES, axis=0).astype(np.float32)
    codes, centre_codes = _codes(units, thresholds), _codes(centres[used], thresholds)
    # Users ask about common words, which come first, more often than about rare ones.
    queries = np.unique((size * draw.random(_QUERIES) ** 2).astype(int))
    reach = _reach(units, queries, lists, codes, centre_codes, recall)
    header, length = struct.pack(">i", thresholds.size), -(-thresholds.size // 8)

    def as_sent(rows: Array) -> list[bytes]:
        return [header + row.tobytes()[:length] for row in rows]

    members = Ragged.grouped(lists, np.arange(size), len(used))
    sent = [as_sent(codes[members.row(each)]) for each in range(len(used))]
    return Index(thresholds, as_sent(centre_codes), members, sent, *reach)


def _centres(sample: Array, count: int) -> Array:
    """By spherical k-means."""
    centres = sample[:count]
    with progress.task("Grouping vectors", _ROUNDS) as advance:
        for _ in range(_ROUNDS):
            cells = _nearest_centres(sample, centres), np.arange(len(sample))
            sums = (
                csr_array((np.ones(len(sample), np.float32), cells), (count, len(sample))) @ sample
            )
            centres = sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-30)
            advance(1)
    return centres


def _nearest_centres(units: Array, centres: Array) -> Array:
    blocks = (units[at : at + _ROWS_AT_ONCE] for at in range(0, len(units), _ROWS_AT_ONCE))
    return np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])


def _codes(units: Array, thresholds: Array) -> Array:
    """In words of 64 bits."""
    codes = np.zeros((len(units), -(-thresholds.size // 64) * 8), np.uint8)
    for at in range(0, len(units), _ROWS_AT_ONCE):
        bits = units[at : at + _ROWS_AT_ONCE, None] > thresholds
        packed = np.packbits(bits.reshape(len(bits), -1), axis=1)
        codes[at : at + _ROWS_AT_ONCE, : packed.shape[1]] = packed
    return codes.view(np.uint64)


def _reach(
    units: Array, queries: Array, lists: Array, codes: Array, centre_codes: Array, recall: float
) -> tuple[int, int]:
    """How many lists to search, and how many candidates to score. The first may lose more."""

    def differences(rows: Array, query: int) -> Array:
        counts: Array = np.bitwise_count(rows ^ codes[query]).sum(axis=1)
        return counts

    wanted = min(_NEIGHBORS + 1, len(units))  # with the word itself
    nearest = [
        np.argpartition(-scores, wanted - 1)[:wanted].copy()
        for block in np.array_split(queries, 10)
        for scores in units[block] @ units.T
    ]
    list_ranks = [
        np.argsort(np.argsort(differences(centre_codes, q), stable=True)) for q in queries
    ]
    needed = [ranks[lists[near]] for ranks, near in zip(list_ranks, nearest, strict=True)]
    searched = int(np.quantile(needed, 1 - 0.7 * (1 - recall))) + 1
    places = []
    for query, ranks, near in zip(queries, list_ranks, nearest, strict=True):
        seen = np.sort(differences(codes[ranks[lists] < searched], query))
        places.append(np.searchsorted(seen, differences(codes[near], query), "right"))
    return searched, max(int(np.quantile(places, 1 - 0.3 * (1 - recall))), 4 * wanted)
