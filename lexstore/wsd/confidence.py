"""Turns a method's shares of the evidence into each target's likeliest senses and their chances."""

from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged, starts_of

RUNNERS_UP = 3
# `fitting/confidence.py` finds these. A model of a wordnet's senses records the sharpness for each
# method, which the untrained methods need none of. The tagger is surer than it should be, too.
TRAINED_SHARPNESS = {"combined": 0.85, "mfs": 0.66, "bayes": 0.22}
TAGGING_POWER = 4


class Ranking(NamedTuple):
    """Each target's first few choices, the best first."""

    starts: Array
    choices: Array
    confidences: Floats


def ranking(choices: Ragged, shares: Floats, sharpness: float = 1.0) -> Ranking:
    """Shares are raised to the power `sharpness`. A tie goes to the more frequent choice."""
    firsts, owners = choices.starts[:-1], choices.owners()
    odds = shares / np.maximum.reduceat(shares, firsts)[owners]
    order = np.lexsort((-odds.round(12), owners))
    odds **= sharpness
    confidences = odds / np.add.reduceat(odds, firsts)[owners]
    kept = order[np.arange(len(order)) - firsts[owners] <= RUNNERS_UP]
    starts = starts_of(np.diff(choices.starts).clip(max=RUNNERS_UP + 1))
    return Ranking(starts, choices.values[kept], confidences[kept])


def calibration_error(confidences: Floats, is_right: Array, bins: int = 10) -> float:
    """The expected calibration error: the mean gap between confidence and accuracy, by bin."""
    places = np.minimum(confidences * bins, bins - 1).astype(np.int64)
    gaps = np.bincount(places, confidences - is_right, bins)
    return float(abs(gaps).sum() / max(len(confidences), 1))
