"""Measures over a wordnet's definitions."""

import math

from .operators import Number
from .registry import Engine, measure

GLOSSES = Engine("gloss", "wordnet", "lexstore.wordnet.gloss_scorer:GlossScorer")


@measure(GLOSSES, range=(0, math.inf))
def extended_lesk(phrase_length: Number) -> Number:
    """Phrases shared by the glosses of two synsets and their kin (Banerjee and Pedersen 2003).

    The engine sums this over the shared phrases of every two definitions.
    """
    return phrase_length * phrase_length
