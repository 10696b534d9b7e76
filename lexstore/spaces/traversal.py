"""Kernels that sum a measure's terms over shared features. `sql/52_space_engine.sql` agrees."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lexstore.base.arrays import Array, Floats
from lexstore.kernels import compiled
from lexstore.measures import Measure
from lexstore.measures.vector import VectorPair

from .space import BLANK, MAGNITUDE, POSITIVE, SQUARES, Rows

_SQRT = np.sqrt


def nothing(*_: Any) -> float:
    """Stands for the functions of a measure, until `for_measure` puts them in."""
    raise NotImplementedError


formula = term = second_term = nothing


def no_term(x: float, y: float) -> float:
    return 0.0


def _root(x: float) -> float:
    return _SQRT(x) if x > 0 else x * 0


def for_measure[Function: Callable[..., Any]](kernel: Function, measure: Measure) -> Function:
    first, second = (*measure.terms, no_term)[:2]
    return compiled(kernel, formula=measure.formula, term=first, second_term=second, sqrt=_root)


def score(
    shared: float, shared_b: float, totals_a: Floats, a: Any, totals_b: Floats, b: Any, words: int
) -> float:
    """Finish a score, given the two words' places in arrays like `Vectors.totals`."""
    pair = VectorPair(
        shared,
        shared_b,
        totals_a[SQUARES, a],
        totals_b[SQUARES, b],
        totals_a[MAGNITUDE, a],
        totals_b[MAGNITUDE, b],
        totals_a[POSITIVE, a],
        totals_b[POSITIVE, b],
        np.float64(words),
    )
    return formula(pair) + totals_a[BLANK, a] + totals_b[BLANK, b]  # type: ignore[no-any-return]


def score_pairs(
    rows: Rows, totals: Floats, a: Array, b: Array, by_a: bool, spread: Floats, out: Floats
) -> None:
    """Score `a[i]` with `b[i]`. `spread` has a zero for each feature, before and after.

    One word of a pair is spread out, so that the other's features can be looked up: `a` if `by_a`,
    else the more frequent. It stays so for the next pair, so pairs sorted by it are faster.
    """
    starts, ids, values = rows
    first = last = np.uint64(0)  # the cells that are spread out
    for pair in range(len(a)):
        in_order = by_a or a[pair] <= b[pair]
        low, high = (a[pair], b[pair]) if in_order else (b[pair], a[pair])
        if starts[low] != first or starts[low + 1] != last:
            for cell in range(first, last):
                spread[ids[cell]] = 0
            first, last = starts[low], starts[low + 1]
            for cell in range(first, last):
                spread[ids[cell]] = values[cell]
        shared = shared_b = 0.0
        for cell in range(starts[high], starts[high + 1]):
            x, y = np.float64(spread[ids[cell]]), np.float64(values[cell])
            if not in_order:
                x, y = y, x
            shared += term(x, y)
            shared_b += second_term(x, y)
        out[pair] = score(shared, shared_b, totals, a[pair], totals, b[pair], len(starts) - 1)
    for cell in range(first, last):
        spread[ids[cell]] = 0


def score_against_all(
    rows: Rows, totals: Floats, words: Array, reverse: Rows, their_totals: Floats, out: Floats
) -> None:
    """Score each of `words` with every word of a reverse index, a line of `out` each."""
    shared_b = np.empty(out.shape[1])
    for line in range(len(words)):
        word, shared = words[line], out[line]
        for other in range(len(shared)):
            shared[other] = shared_b[other] = 0
        for cell in range(rows.starts[word], rows.starts[word + 1]):
            feature, x = np.int64(rows.ids[cell]), np.float64(rows.values[cell])
            for theirs in range(reverse.starts[feature], reverse.starts[feature + 1]):
                holder, y = reverse.ids[theirs], np.float64(reverse.values[theirs])
                shared[holder] += term(x, y)
                second = second_term(x, y)
                if second != 0:  # never, for most measures, and then compiled away
                    shared_b[holder] += second
        size = len(rows.starts) - 1
        for other in range(len(shared)):
            first, second = shared[other], shared_b[other]
            shared[other] = score(first, second, totals, word, their_totals, other, size)
