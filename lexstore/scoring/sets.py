"""Combines the scores of two sets' members into one. sql/81_sets.sql does the same in SQL."""

import math

import numpy as np

from lexstore.base.arrays import Floats

COMBINATIONS = ("best_match", "max", "mean")
_BEST_MATCH, _MAX, _MEAN = range(3)


def combined(scores: Floats, sign: float, combination: int) -> float:
    """A kernel over `sign * score`, in which minus infinity stands for no score."""
    best_of_columns = np.full(scores.shape[1], -math.inf)
    row_total = column_total = total = 0.0
    rows = columns = cells = 0
    for row in range(scores.shape[0]):
        best = -math.inf
        for column in range(scores.shape[1]):
            score = scores[row, column]
            if score > -math.inf:
                total, cells = total + score, cells + 1
                best = max(best, score)
                best_of_columns[column] = max(best_of_columns[column], score)
        if best > -math.inf:
            row_total, rows = row_total + best, rows + 1
    if not cells:
        return math.nan
    if combination == _MEAN:
        return sign * total / cells
    if combination == _MAX:
        return sign * float(best_of_columns.max())
    for best in best_of_columns:
        if best > -math.inf:
            column_total, columns = column_total + best, columns + 1
    return sign * (row_total / rows + column_total / columns) / 2
