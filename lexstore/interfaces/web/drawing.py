"""Lays out the explorer's pictures. The templates turn them into SVG."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

_ROW, _LETTER, _MARGIN = 52, 7.2, 24


class Node(NamedTuple):
    name: str
    x: float  # of its middle
    y: float
    width: float
    note: str


class Hierarchy(NamedTuple):
    width: float
    height: float
    nodes: list[Node]
    edges: list[tuple[Node, Node]]  # the upper end first


def hierarchy(paths: Sequence[Sequence[str]], notes: Mapping[str, str] | None = None) -> Hierarchy:
    """Paths from the top down, with each synset once, on the lowest level that any gives it."""
    notes, levels = notes or {}, dict[str, int]()
    edges = list(dict.fromkeys(edge for path in paths for edge in pairwise(path)))
    for path in paths:
        for level, name in enumerate(path):
            levels[name] = max(level, levels.get(name, 0))
    rows = [
        [name for name in levels if levels[name] == level]
        for level in range(max(levels.values()) + 1)
    ]
    widths = {name: _LETTER * len(name + notes.get(name, "")) + _MARGIN for name in levels}
    # Each path keeps to a column of its own, and what they share stands between.
    owners = {name: [n for n, path in enumerate(paths) if name in path] for name in levels}
    columns = max(map(len, rows))
    column_width = max(widths[name] for row in rows if len(row) == columns for name in row) + 12
    width = max(
        columns * column_width,
        max(widths.values()) + 4,
        *(sum(widths[name] + 12 for name in row) for row in rows),
    )
    nodes = {}
    for level, row in enumerate(rows):
        row.sort(key=lambda name: sum(owners[name]) / len(owners[name]))
        for place, name in enumerate(row):
            share = (place + 0.5) / len(row)
            if len(row) == 1:
                share = (sum(owners[name]) / len(owners[name]) + 0.5) / len(paths)
            x = min(max(share * width, widths[name] / 2 + 2), width - widths[name] / 2 - 2)
            nodes[name] = Node(
                name, round(x), level * _ROW + 16, round(widths[name]), notes.get(name, "")
            )
    lines = [(nodes[upper], nodes[lower]) for upper, lower in edges]
    return Hierarchy(round(width), (len(rows) - 1) * _ROW + 32, list(nodes.values()), lines)


def shares(values: Sequence[float]) -> list[float]:
    """Each value's place between the least and the greatest that are finite, from 0 to 1."""
    finite = list(filter(math.isfinite, values)) or [0.0]
    least, span = min(finite), (max(finite) - min(finite)) or 1
    return [min(max((value - least) / span, 0), 1) if value == value else 0 for value in values]
