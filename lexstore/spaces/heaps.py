"""Keeps each word's best neighbours so far, in the order of `lex.nearest`."""

from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats

_ROUNDING = 1e9


class Heaps(NamedTuple):
    """A line for each word, with its worst neighbour first. Closeness is a score, or minus a
    distance, and ties go to the neighbour of lower rank."""

    closeness: Floats
    ranks: Array
    floors: Floats  # what a word's next neighbour must reach to be worth offering

    @classmethod
    def empty(cls, words: int, k: int) -> "Heaps":
        shape = words, k
        return cls(np.full(shape, -np.inf), np.zeros(shape, np.int32), np.full(words, -np.inf))


def best_first(closeness: Floats, ranks: Array, k: int) -> tuple[Floats, Array]:
    """The best `k` of each line."""
    sort_keys = -np.rint(closeness * _ROUNDING)
    order = np.argsort(sort_keys)[:, : k + 1]
    ranked = np.take_along_axis(sort_keys, order, 1)
    tied = (ranked[:, 1:] == ranked[:, :-1]).any(axis=1)  # only these need the slower sort
    order[tied] = np.lexsort((ranks[tied], sort_keys[tied]))[:, : k + 1]
    order = order[:, :k]
    return np.take_along_axis(closeness, order, 1), np.take_along_axis(ranks, order, 1)


def _is_worse(closeness: float, rank: int, other_closeness: float, other_rank: int) -> bool:
    own, other = np.rint(closeness * _ROUNDING), np.rint(other_closeness * _ROUNDING)
    return (own < other) | ((own == other) & (rank > other_rank))  # type: ignore[no-any-return]


def offer(heaps: Heaps, word: int, closeness: float, rank: int) -> None:
    """Put a neighbour in the place of the word's worst, if it is better."""
    values, ranks, floors = heaps
    if not _is_worse(values[word, 0], ranks[word, 0], closeness, rank):
        return
    place, size = 0, values.shape[1]
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size:
            child += _is_worse(
                values[word, child + 1],
                ranks[word, child + 1],
                values[word, child],
                ranks[word, child],
            )
        if not _is_worse(values[word, child], ranks[word, child], closeness, rank):
            break
        values[word, place], ranks[word, place] = values[word, child], ranks[word, child]
        place = child
    values[word, place], ranks[word, place] = closeness, rank
    floors[word] = values[word, 0] - 2 / _ROUNDING
