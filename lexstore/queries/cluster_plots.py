"""Draws clusters as a tree, or as a map."""

from typing import TYPE_CHECKING, Any

import numpy as np

from lexstore.base.arrays import Floats
from lexstore.errors import InvalidOption, check_choice
from lexstore.files.figures import saved_figure
from lexstore.parameters import File

if TYPE_CHECKING:
    from .clusters import Clusters, Member

_BETWEEN_CLUSTERS = "0.55"  # a grey


def save_plot(found: "Clusters", path: File, kind: str) -> None:
    check_choice("kind of plot", kind, ("dendrogram", "map"))
    members = [each for each in found if each.cluster is not None]
    if len(members) < 2:
        raise InvalidOption("A plot needs two words that have a score.")
    side = 5 + len(members) ** 0.5 / 2
    size = (7, 1 + 0.22 * len(members)) if kind == "dendrogram" else (1.25 * side, side)
    with saved_figure(path, size) as figure:
        axes = figure.add_subplot()
        label = f"{found.measure} in {found.model}"
        if kind == "dendrogram":
            _dendrogram(axes, members, found.is_distance)
            axes.set_xlabel(f"mean {label}", parse_math=False)
        else:
            _map(axes, members, _coordinates(found, members))
            axes.set_title(f"Words that are near are alike, by {label}", parse_math=False, size=10)


def _colour(member: "Member") -> str:
    return f"C{((member.cluster or 1) - 1) % 10}"


def _dendrogram(axes: Any, members: "list[Member]", is_distance: bool) -> None:
    """Each join is between the branches on either side of a row, the closest first."""
    scores = np.array([each.score for each in members[1:]], float)
    sign = 1 if is_distance else -1
    leaf_level = sign * ((sign * scores).min() - 0.08 * (np.ptp(scores) or 1))
    # A branch, as its height and its level, goes by both its first row and its last.
    branches = {row: (float(row), leaf_level, row, row) for row in range(len(members))}
    for row in (np.argsort(sign * scores, kind="stable") + 1).tolist():
        upper, upper_level, first, _ = branches[row - 1]
        lower, lower_level, _, last = branches[row]
        level, is_within = scores[row - 1], members[first].cluster == members[last].cluster
        axes.plot(
            [upper_level, level, level, lower_level],
            [upper, upper, lower, lower],
            color=_colour(members[row]) if is_within else _BETWEEN_CLUSTERS,
            linewidth=1.2,
        )
        branches[first] = branches[last] = (upper + lower) / 2, level, first, last
    axes.set_yticks(range(len(members)), [each.word for each in members], parse_math=False)
    for text, member in zip(axes.get_yticklabels(), members, strict=True):
        text.set_color(_colour(member))
    axes.set_ylim(len(members) - 0.5, -0.5)
    axes.set_xlim(leaf_level, sign * ((sign * scores).max() + 0.03 * (np.ptp(scores) or 1)))
    axes.tick_params(left=False)
    axes.spines[["left", "right", "top"]].set_visible(False)


def _coordinates(found: "Clusters", members: "list[Member]") -> Floats:
    """Classical scaling, refined by stress majorisation so that tight clusters spread out."""
    rows = [found.words.index(each.word) for each in members]
    distances = found.scores[np.ix_(rows, rows)] * (1 if found.is_distance else -1)
    finite = distances[np.isfinite(distances)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0, 1)
    distances = np.nan_to_num(distances, nan=high, neginf=low) - low
    distances = np.maximum((distances + distances.T) / 2, 0.15 * (high - low or 1))
    np.fill_diagonal(distances, 0)
    centring = np.eye(len(rows)) - 1 / len(rows)
    values, vectors = np.linalg.eigh(-0.5 * centring @ distances**2 @ centring)
    points: Floats = vectors[:, -2:] * np.sqrt(values[-2:].clip(0))
    points += 1e-3 * distances.max() * np.random.default_rng(0).standard_normal(points.shape)
    for _ in range(200):
        apart = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(len(rows))
        pulls = distances / apart
        points = (pulls.sum(axis=1)[:, None] * points - pulls @ points) / len(rows)
    return points


def _map(axes: Any, members: "list[Member]", points: Floats) -> None:
    axes.scatter(*points.T, s=14, c=list(map(_colour, members)))
    for member, point in zip(members, points, strict=True):
        axes.annotate(
            member.word,
            point,
            (0, 4),
            textcoords="offset points",
            ha="center",
            color=_colour(member),
            parse_math=False,
        )
    axes.margins(0.08)
    axes.set_axis_off()
