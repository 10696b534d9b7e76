"""Correlations with bootstrap intervals.

A resample is a count for each pair, so that all resamples are ranked with one sort.
"""

from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Floats

RESAMPLES = 1000
_CELLS_AT_ONCE = 200_000


class Estimate(NamedTuple):
    """A value and its 95% interval, or NaN where they are undefined."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


def correlations(x: Floats, y: Floats, resamples: int = RESAMPLES) -> tuple[Estimate, Estimate]:
    """Spearman's and Pearson's. An infinite value ranks highest, and leaves Pearson's undefined."""
    size = len(x)
    if size < 3:
        return Estimate(), Estimate()
    draw, step = np.random.default_rng(0), max(_CELLS_AT_ONCE // size, 1)
    found = [_both(x, y, np.ones((1, size)))]
    for done in range(0, resamples, step):
        rows = min(step, resamples - done)
        picks = draw.integers(size, size=(rows, size)) + size * np.arange(rows)[:, None]
        counts = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
        found.append(_both(x, y, counts.astype(np.float64)))
    spearman, pearson = map(_estimate, np.hstack(found))
    return spearman, pearson


def ranks(values: Floats, counts: Floats) -> Floats:
    """For each row of counts, each value's mean rank among so many copies of all the values."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    tied = np.add.reduceat(counts[:, np.argsort(groups)], np.cumsum(sizes) - sizes, axis=1)
    mean_ranks: Floats = (np.cumsum(tied, axis=1) - (tied - 1) / 2)[:, groups]
    return mean_ranks


def _both(x: Floats, y: Floats, counts: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return np.array(
            [_pearson(ranks(x, counts), ranks(y, counts), counts), _pearson(x, y, counts)]
        )


def _pearson(x: Floats, y: Floats, counts: Floats) -> Floats:
    def total(values: Floats) -> Floats:
        sums: Floats = (counts * values).sum(axis=1)
        return sums

    # From the first value, so that equal ones leave exactly nothing.
    x, y = (each - each[..., :1] for each in (x, y))
    x, y = (each - total(each)[:, None] / counts.shape[1] for each in (x, y))
    return total(x * y) / np.sqrt(total(x * x) * total(y * y))


def _estimate(values: Floats) -> Estimate:
    defined = values[1:][np.isfinite(values[1:])]
    if not len(defined):
        return Estimate(float(values[0]))
    return Estimate(float(values[0]), *np.percentile(defined, (2.5, 97.5)).tolist())
