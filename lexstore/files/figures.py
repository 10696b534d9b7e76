"""Saves a Matplotlib figure, whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from lexstore.errors import check_choice, require_extra

from .records import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@contextmanager
def saved_figure(path: str | Path, inches: tuple[float, float]) -> Iterator["Figure"]:
    """What is drawn in the block goes to a PNG, SVG or PDF file."""
    require_extra("plot", "matplotlib", "Plotting")
    check_choice("plot format", Path(path).suffix.lower(), (".png", ".svg", ".pdf"))
    from matplotlib.figure import Figure

    figure = Figure(inches, layout="constrained")
    yield figure
    with replacing(path) as staged:
        figure.savefig(staged, dpi=120)
