"""Measures from short random walks over a wordnet's relations and the words of its glosses.

The numbers here and in `lexstore.wordnet.steps` were fitted on SimVerb-3500, WordSim-353, YP-130,
Rare Words and every third pair of MEN, each without the pairs of SimLex-999 and RG-65.
"""

from dataclasses import replace
from typing import NamedTuple

from .operators import Number, absolute, is_defined, maximum, power, ratio, sqrt, where
from .registry import Engine, measure

WALKS = Engine("walk", "wordnet", "lexstore.wordnet.walks.scorer:WalkScorer", seconds_a_pair=8e-3)
BLENDS = replace(WALKS, optional_kinds=("vectors", "space"))

STEP_WEIGHTS = (0.25, 1.0, 3.0, 9.0)  # of where the walk is at its start, and after each step
LEAST_FLOW = 1.5e-4  # a step that carries less of the walk is not taken
# `nearest` scores only the synsets that the query's walk visits most.
LEAST_CANDIDATES, CANDIDATES_A_NEIGHBOR = 100, 5


class WalkPair(NamedTuple):
    """Each is undefined where its source lacks a word."""

    related: Number  # the cosine of the two profiles
    aligned: Number  # the same, where each step to an antonym turns the sign
    path: Number  # the measure of that name
    cosine: Number  # in the vectors or spaces that the query names: their mean


def start_weight(tag_count: Number, sense_number: Number, is_noun: Number) -> Number:
    """How much of a word's walk starts at one of its senses."""
    return ratio(power(tag_count + 0.5, 0.7) * (1 + is_noun), sqrt(sense_number))


def profile_value(visits: Number) -> Number:
    """Evens out the visits to synsets, so that the nearest few do not decide alone."""
    return where(visits < 0, -1, 1) * power(absolute(visits), 0.42)


@measure(WALKS, range=(0, 1))
def walk(pair: WalkPair) -> Number:
    """Relatedness: the cosine between the places that two short random walks visit."""
    return pair.related


@measure(BLENDS, range=(0, 1))
def blend(pair: WalkPair) -> Number:
    """Similarity: walks that push antonyms apart, with the hierarchy and any vectors named."""
    alike, opposed = sqrt(pair.aligned), sqrt(pair.related - pair.aligned)
    in_wordnet = 0.85 * alike + 0.15 * where(is_defined(pair.path), pair.path, alike)
    in_both = 0.75 * in_wordnet + 0.25 * sqrt(pair.cosine)
    known = where(is_defined(pair.cosine), in_both, in_wordnet) - 0.25 * opposed
    return where(is_defined(pair.aligned), maximum(known, 0), 0.8 * sqrt(pair.cosine))
