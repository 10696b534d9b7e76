"""Draws scores against ratings."""

import math
from collections.abc import Sequence
from pathlib import Path

from lexstore.errors import check_choice, require_extra
from lexstore.files.records import replacing

from .ratings import Result

_MOST_COLUMNS = 4


def plot_ratings(results: Sequence[Result], path: str | Path) -> None:
    """A scatter plot for each result, in one PNG, SVG or PDF file."""
    require_extra("plot", "matplotlib", "Plotting")
    check_choice("plot format", Path(path).suffix.lower(), (".png", ".svg", ".pdf"))
    from matplotlib.figure import Figure

    columns = min(len(results), _MOST_COLUMNS)
    rows = math.ceil(len(results) / columns)
    figure = Figure((4 * columns, 3.4 * rows), layout="constrained")
    for place, result in enumerate(results, 1):
        axes = figure.add_subplot(rows, columns, place)
        axes.scatter(result.ratings, result.scores, s=8, alpha=0.5, linewidths=0)
        coverage = f"{result.covered:,} of {result.pairs:,} pairs"
        title = f"{result.dataset}\nρ = {result.spearman:.3f} on {coverage}"
        axes.set_title(title, fontsize=10, parse_math=False)
        axes.set_xlabel("rating")
        axes.set_ylabel(f"{result.measure} ({result.models.partition('@')[0]})", parse_math=False)
    with replacing(path) as staged:
        figure.savefig(staged, dpi=120)
