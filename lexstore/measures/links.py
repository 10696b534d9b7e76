"""Measures between two pages of a link graph.

A page's row has the weight 1 for each page that links to it, and -1 for each other page that it
links to. So its squares count its neighbours, and its positive weights the links in.
"""

from .operators import Number, absolute, ln, maximum, minimum, ratio, where
from .registry import measure
from .vector import VectorPair, overlap, sparse_engine
from .weights import Cell

LINKS = sparse_engine("links")
OUT, IN = 1, 2  # a cell's count is the sum of these


def direction(cell: Cell) -> Number:
    return where(cell.observed >= IN, 1, -1)


def both_linked(x: Number, y: Number) -> Number:
    return absolute(x * y)


@measure(LINKS, terms=(both_linked,), range=(0, 1))
def link_overlap(pair: VectorPair) -> Number:
    """The Dice coefficient of two pages' neighbours, in and out."""
    return ratio(2 * pair.shared, pair.squares_a + pair.squares_b)


@measure(LINKS, terms=(overlap,), range=(0, 1))
def milne_witten(pair: VectorPair) -> Number:
    """Relatedness from the pages that link to both (Milne and Witten 2008)."""
    larger, smaller = (
        maximum(pair.positive_a, pair.positive_b),
        minimum(pair.positive_a, pair.positive_b),
    )
    distance = ratio(ln(larger) - ln(pair.shared), ln(pair.words) - ln(smaller), if_zero=0)
    return where(pair.shared > 0, maximum(1 - distance, 0), 0)
