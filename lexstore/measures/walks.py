"""Measures from short random walks over a wordnet's relations and the words of its glosses.

`fitting/walks.py` fits the numbers here, and the weights in `lexstore.wordnet.steps`.
"""

from dataclasses import replace
from typing import NamedTuple

from .operators import Number, absolute, is_defined, maximum, power, ratio, sqrt, where
from .registry import Engine, measure

WALKS = Engine(
    "walk",
    "wordnet",
    "lexstore.wordnet.walks.scorer:WalkScorer",
    uses_an_encoder=True,
    seconds_a_pair=8e-3,
)
BLENDS = replace(WALKS, optional_kinds=("vectors", "space"))

STEP_WEIGHTS = (0.25, 1.0, 3.0, 9.0)  # of where the walk is at its start, and after each step
TAG_SMOOTHING, TAG_POWER, NOUN_WEIGHT = 0.5, 0.7, 2.0  # of a word's senses, where its walk starts
VISIT_POWER = 0.42
PATH_SHARE, VECTOR_SHARE, ANTONYM_PENALTY, VECTORS_ALONE = 0.15, 0.25, 0.25, 0.8  # in a blend
# With an encoder. `fitting/encoded_words.py` tries the first three.
WALK_MEANING_SHARE, BLEND_MEANING_SHARE, MEANING_ANTONYM_PENALTY = 0.6, 0.4, 0.2
LEAST_FLOW = 1.5e-4  # a step that carries less of the walk is not taken
STORED_WALKS = 14_000  # of a wordnet's commonest words, for SQL
# `nearest` scores only the synsets that the query's walk visits most.
LEAST_CANDIDATES, CANDIDATES_A_NEIGHBOR = 400, 5


class WalkPair(NamedTuple):
    """Each is undefined where its source lacks a word."""

    related: Number  # the cosine of the two profiles
    aligned: Number  # the same, where each step to an antonym turns the sign
    path: Number  # the measure of that name
    cosine: Number  # in the vectors or spaces that the query names: their mean
    meaning: Number  # the cosine of the two terms' vectors, if the query names an encoder


def start_weight(tag_count: Number, sense_number: Number, is_noun: Number) -> Number:
    """How much of a word's walk starts at one of its senses."""
    frequency = power(tag_count + TAG_SMOOTHING, TAG_POWER)
    return ratio(frequency * (1 + (NOUN_WEIGHT - 1) * is_noun), sqrt(sense_number))


def profile_value(visits: Number) -> Number:
    """Evens out the visits to synsets, so that the nearest few do not decide alone."""
    return where(visits < 0, -1, 1) * power(absolute(visits), VISIT_POWER)


@measure(WALKS, range=(0, 1))
def walk(pair: WalkPair) -> Number:
    """Relatedness: the cosine between the places that two short random walks visit."""
    meaning = maximum(pair.meaning, 0)
    mixed = (1 - WALK_MEANING_SHARE) * sqrt(pair.related) + WALK_MEANING_SHARE * meaning
    encoded = power(where(is_defined(pair.related), mixed, meaning), 2)
    return where(is_defined(pair.meaning), encoded, pair.related)


@measure(BLENDS, range=(0, 1))
def blend(pair: WalkPair) -> Number:
    """Similarity: walks that push antonyms apart, with the hierarchy and any vectors named."""
    alike, opposed = sqrt(pair.aligned), sqrt(pair.related - pair.aligned)
    path = where(is_defined(pair.path), pair.path, alike)
    in_wordnet = (1 - PATH_SHARE) * alike + PATH_SHARE * path
    in_both = (1 - VECTOR_SHARE) * in_wordnet + VECTOR_SHARE * sqrt(pair.cosine)
    known = where(is_defined(pair.cosine), in_both, in_wordnet) - ANTONYM_PENALTY * opposed
    plain = where(is_defined(pair.aligned), maximum(known, 0), VECTORS_ALONE * sqrt(pair.cosine))
    meaning = maximum(pair.meaning, 0)
    mixed = (1 - BLEND_MEANING_SHARE) * plain + BLEND_MEANING_SHARE * meaning
    encoded = maximum(mixed - MEANING_ANTONYM_PENALTY * opposed, 0)
    either = where(is_defined(pair.aligned), encoded, meaning)
    return where(is_defined(pair.meaning), either, plain)
