"""Measures between two rows of weights.

The engine sums a measure's `terms` over the features that both rows have, and its formula puts
those sums together with each row's own totals. A term must be 0 where either value is.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from .operators import Number, maximum, minimum, ratio, sqrt, where
from .registry import Engine, measure
from .weights import log2


@dataclass(frozen=True)
class SparseEngine(Engine):
    """Traverses the tables of `lexstore.spaces`, whatever kind of model wrote them."""

    on_probabilities: bool = False  # give the terms P(feature | word), rather than weights


def sparse_engine(model_kind: str, on_probabilities: bool = False) -> SparseEngine:
    scorer = "lexstore.spaces.scorer:SpaceScorer"
    return SparseEngine(
        "space", model_kind, scorer, seconds_a_pair=300e-6, on_probabilities=on_probabilities
    )


WEIGHTED = (sparse_engine("space"), sparse_engine("thesaurus"))
PROBABILISTIC = (sparse_engine("space", True), sparse_engine("thesaurus", True))
DENSE = Engine("dense", "vectors", "lexstore.spaces.vectors.scorer:DenseScorer")


class VectorPair(NamedTuple):
    shared: Number  # the sum of the first term
    shared_b: Number  # the sum of the second, if there is one
    squares_a: Number  # the sum of a row's squared weights
    squares_b: Number
    magnitude_a: Number  # the sum of its weights without their signs
    magnitude_b: Number
    positive_a: Number  # the sum of its positive weights
    positive_b: Number
    words: Number  # how many rows the table has


def product(x: Number, y: Number) -> Number:
    return x * y


def overlap(x: Number, y: Number) -> Number:
    """The smaller of two positive weights."""
    return maximum(minimum(x, y), 0)


def agreement(x: Number, y: Number) -> Number:
    """The smaller magnitude, where the signs agree."""
    return overlap(x, y) + overlap(0 - x, 0 - y)


def own_share(x: Number, y: Number) -> Number:
    return where(minimum(x, y) > 0, x, 0)


def other_share(x: Number, y: Number) -> Number:
    return own_share(y, x)


def both_shares(x: Number, y: Number) -> Number:
    return where(minimum(x, y) > 0, x + y, 0)


def divergence_saved(p: Number, q: Number) -> Number:
    """A feature that one row alone has adds its probability to the divergence; this is less."""
    return where(minimum(p, q) > 0, p * log2(1 + ratio(q, p)) + q * log2(1 + ratio(p, q)), 0)


@measure(*WEIGHTED, DENSE, terms=(product,), range=(-1, 1))
def cosine(pair: VectorPair) -> Number:
    """The cosine of the angle between two vectors."""
    return ratio(pair.shared, sqrt(pair.squares_a * pair.squares_b))


@measure(*WEIGHTED, DENSE, terms=(product,), range=(0, math.inf), is_distance=True)
def euclidean(pair: VectorPair) -> Number:
    """The straight-line (L2) distance between two vectors."""
    return sqrt(pair.squares_a + pair.squares_b - 2 * pair.shared)


@measure(*WEIGHTED, terms=(agreement,), range=(0, math.inf), is_distance=True)
def manhattan(pair: VectorPair) -> Number:
    """The sum of the differences in each feature: the L1 distance."""
    return maximum(pair.magnitude_a + pair.magnitude_b - 2 * pair.shared, 0)


@measure(*WEIGHTED, terms=(overlap,), range=(0, 1))
def jaccard(pair: VectorPair) -> Number:
    """The smaller positive weights over the larger (Grefenstette 1994)."""
    return ratio(pair.shared, pair.positive_a + pair.positive_b - pair.shared)


@measure(*WEIGHTED, terms=(overlap,), range=(0, 1))
def dice(pair: VectorPair) -> Number:
    """Twice the smaller positive weights over all of them (Curran 2003)."""
    return ratio(2 * pair.shared, pair.positive_a + pair.positive_b)


@measure(*PROBABILISTIC, terms=(divergence_saved,), range=(0, 2), is_distance=True)
def js(pair: VectorPair) -> Number:
    """Twice the Jensen-Shannon divergence between two words' feature probabilities, in bits."""
    return maximum(2 - pair.shared, 0)


@measure(*WEIGHTED, terms=(both_shares,), range=(0, 1))
def lin_features(pair: VectorPair) -> Number:
    """The positive weight in shared features over that in all features (Lin 1998)."""
    return ratio(pair.shared, pair.positive_a + pair.positive_b)


@measure(*WEIGHTED, terms=(agreement,), range=(0, math.inf))
def hindle(pair: VectorPair) -> Number:
    """The smaller magnitude of each shared feature whose signs agree (Hindle 1990)."""
    return pair.shared


@measure(*WEIGHTED, terms=(own_share,), range=(0, 1), symmetric=False)
def crm_precision(pair: VectorPair) -> Number:
    """How much of the first word's positive weight is in shared features (Weeds and Weir 2005)."""
    return ratio(pair.shared, pair.positive_a)


@measure(*WEIGHTED, terms=(other_share,), range=(0, 1), symmetric=False)
def crm_recall(pair: VectorPair) -> Number:
    """How much of the second word's positive weight is in shared features (Weeds and Weir 2005)."""
    return ratio(pair.shared, pair.positive_b)


@measure(*WEIGHTED, terms=(own_share, other_share), range=(0, 1))
def crm(pair: VectorPair) -> Number:
    """The harmonic mean of crm_precision and crm_recall (Weeds and Weir 2005)."""
    precision, recall = crm_precision(pair), ratio(pair.shared_b, pair.positive_b)
    return ratio(2 * precision * recall, precision + recall, if_zero=0)
