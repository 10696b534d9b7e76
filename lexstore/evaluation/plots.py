"""Draws scores against ratings."""

import math
from collections.abc import Sequence
from pathlib import Path

from lexstore.files.figures import saved_figure

from .ratings import Result

_MOST_COLUMNS = 4


def plot_ratings(results: Sequence[Result], path: str | Path) -> None:
    """A scatter plot for each result, in one PNG, SVG or PDF file."""
    columns = min(len(results), _MOST_COLUMNS)
    rows = math.ceil(len(results) / columns)
    with saved_figure(path, (4 * columns, 3.4 * rows)) as figure:
        for place, result in enumerate(results, 1):
            axes = figure.add_subplot(rows, columns, place)
            axes.scatter(result.ratings, result.scores, s=8, alpha=0.5, linewidths=0)
            coverage = f"{result.covered:,} of {result.pairs:,} pairs"
            title = f"{result.dataset}\nρ = {result.spearman:.3f} on {coverage}"
            axes.set_title(title, fontsize=10, parse_math=False)
            axes.set_xlabel("rating")
            label = f"{result.measure} ({result.models.partition('@')[0]})"
            axes.set_ylabel(label, parse_math=False)
