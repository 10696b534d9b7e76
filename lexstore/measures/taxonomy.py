"""The classic measures over a wordnet.

A formula of a `ConceptPair` scores two synsets through one common ancestor, and they take their
best. So that searches can stop early, it must not improve as `distance`, `ic_a` or `ic_b` grows.
"""

import math
from typing import NamedTuple

from .operators import Number, ln, maximum, ratio
from .registry import Engine, measure

EDGES = Engine("taxonomy", "wordnet", "lexstore.wordnet.taxonomy_scorer:TaxonomyScorer")
INFORMATION = Engine("taxonomy", "counts", EDGES.scorer)
GLOSSES = Engine(
    "gloss", "wordnet", "lexstore.wordnet.gloss_scorer:GlossScorer", seconds_a_pair=500e-6
)


class ConceptPair(NamedTuple):
    """Two synsets, seen through one of their common ancestors."""

    distance: Number  # edges from one up to the ancestor and down to the other
    depth: Number  # nodes on the longest path from the ancestor to a top synset
    taxonomy_depth: Number  # edges on the longest such path in this part of speech
    ic_a: Number
    ic_b: Number
    ic_lcs: Number  # the ancestor's information content


@measure(EDGES, range=(0, 1))
def path(pair: ConceptPair) -> Number:
    """One over the number of nodes on the shortest path (Rada et al. 1989)."""
    return ratio(1, pair.distance + 1)


@measure(EDGES, range=(-math.inf, 0))
def log_path(pair: ConceptPair) -> Number:
    """The negative logarithm of the number of nodes on the shortest path."""
    return 0 - ln(pair.distance + 1)


@measure(EDGES)
def lch(pair: ConceptPair) -> Number:
    """Path length against the depth of the hierarchy (Leacock and Chodorow 1998)."""
    return ln(ratio(2 * pair.taxonomy_depth, pair.distance + 1))


@measure(EDGES, range=(0, 1))
def wup(pair: ConceptPair) -> Number:
    """The subsumer's depth against the depths of both synsets (Wu and Palmer 1994)."""
    return ratio(2 * pair.depth, pair.distance + 2 * pair.depth)


@measure(INFORMATION, range=(0, math.inf))
def res(pair: ConceptPair) -> Number:
    """The information content of the most informative subsumer (Resnik 1995)."""
    return pair.ic_lcs


@measure(INFORMATION, range=(0, 1))
def lin(pair: ConceptPair) -> Number:
    """Shared information over total information (Lin 1998)."""
    return ratio(2 * pair.ic_lcs, pair.ic_a + pair.ic_b, if_zero=1)


@measure(INFORMATION, range=(0, math.inf), is_distance=True)
def jcn_distance(pair: ConceptPair) -> Number:
    """The information that two synsets do not share (Jiang and Conrath 1997)."""
    return maximum(pair.ic_a + pair.ic_b - 2 * pair.ic_lcs, 0)


@measure(INFORMATION, range=(0, math.inf), aliases=("jc",))
def jcn(pair: ConceptPair) -> Number:
    """The reciprocal of the Jiang-Conrath distance: Infinity at distance 0."""
    return ratio(1, jcn_distance(pair), if_zero=math.inf)


@measure(INFORMATION, range=(0, 1))
def jcn_bounded(pair: ConceptPair) -> Number:
    """One over one plus the Jiang-Conrath distance: always finite, for averaging."""
    return ratio(1, 1 + jcn_distance(pair))


@measure(GLOSSES, range=(0, math.inf))
def extended_lesk(phrase_length: Number) -> Number:
    """Phrases shared by the glosses of two synsets and their kin (Banerjee and Pedersen 2003).

    The engine sums this over the shared phrases of every two definitions.
    """
    return phrase_length * phrase_length
