"""Reports how measures agree with human ratings."""

import re
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated

from lexstore.files.records import readable
from lexstore.parameters import File

from ..output import Table, show
from .plain import Answer

if TYPE_CHECKING:
    from lexstore.evaluation.ratings import Result

_FATES = {"skip": "left out", "lowest": "ranked last"}


def ratings(
    answer: Answer,
    *,
    worst: Annotated[int, "How many of the best measure's worst disagreements to list."] = 5,
    grid: Annotated[bool, "Show only Spearman's correlation, with a column a file."] = False,
    plot: Annotated[
        File | None, "Draw scores against ratings in this PNG, SVG or PDF file."
    ] = None,
) -> Table:
    from lexstore.evaluation.plots import plot_ratings
    from lexstore.evaluation.ratings import COLUMNS

    results = answer.result
    if plot:
        plot_ratings(results, plot)
    by_file = [list(group) for _, group in groupby(results, attrgetter("dataset"))]
    if grid:
        rows = [
            [line[0].measure, _names(line[0]), *map(_with_coverage, line)]
            for line in zip(*by_file, strict=False)
        ]
        names = [re.sub(r"\.\w{1,3}$", "", group[0].dataset) for group in by_file]
        return Table(["measure", "model", *names], rows)

    def for_people() -> None:
        for place, group in enumerate(by_file):
            print(end="\n" * bool(place))
            _report(group, worst)

    return Table(COLUMNS, list(map(attrgetter(*COLUMNS), results)), for_people)


def _report(results: list["Result"], worst: int) -> None:
    first = results[0]
    fate = f"those with no score are {_FATES[first.unknown]}"
    print(f"{readable(first.dataset)}: {first.pairs:,} pairs; {fate}")
    headings = ["measure", "model", "covered", "spearman", "95%", "pearson", "95%"]
    rows = [
        [
            *(each.measure, _names(each), each.covered),
            *(each.spearman, _interval(each.spearman_low, each.spearman_high)),
            *(each.pearson, _interval(each.pearson_low, each.pearson_high)),
            each.spearman_common,
        ]
        for each in results
    ]
    show(Table(headings + [f"on the {first.common:,} of all"] * (len(results) > 1), rows))
    best = max(results, key=lambda each: (each.spearman == each.spearman, each.spearman))
    if disagreements := best.worst(max(worst, 0)):
        print(f"\nWhere {best.measure} ({_names(best)}) disagrees most:")
        show(Table(disagreements[0]._fields, disagreements))


def _names(result: "Result") -> str:
    return re.sub(r"@\w+", "", result.models)


def _interval(low: float, high: float) -> str:
    return f"{low:.2f} to {high:.2f}" if low == low else ""


def _with_coverage(result: "Result") -> str:
    if result.spearman != result.spearman:
        return ""
    share = f" ({result.covered * 100 // result.pairs}%)" * (result.covered < result.pairs)
    return f"{result.spearman:.2f}{share}"
