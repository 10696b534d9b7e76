import re
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import Annotated

from lexstore import Store
from lexstore.evaluation.plots import plot_ratings
from lexstore.evaluation.ratings import COLUMNS, Disagreement, Files, Result, evaluate_ratings
from lexstore.files.records import readable
from lexstore.parameters import Encoding, File, Lang, LangB, Replace

from ...output import Table, show

_FATES = {"skip": "left out", "lowest": "ranked last"}


def ratings(
    store: Store,
    files: Files,
    *,
    measure: Annotated[Sequence[str], "A measure; repeat for more. Else all that apply."] = (),
    model: Annotated[
        Sequence[str], "A model for the measures that can use it; repeat for more."
    ] = (),
    unknown: Annotated[str, "skip pairs with no score, or rank them lowest."] = "skip",
    worst: Annotated[int, "How many of the best measure's worst disagreements to list."] = 5,
    grid: Annotated[bool, "Show only Spearman's correlation, with a column a file."] = False,
    plot: Annotated[
        File | None, "Draw scores against ratings in this PNG, SVG or PDF file."
    ] = None,
    save: Annotated[str | None, "Store the results under this name, in lex.evaluations."] = None,
    replace: Replace = False,
    pos: Annotated[str | None, "The part of speech, for pairs that have none."] = None,
    lang: Lang = None,
    lang_b: LangB = None,
    columns: Annotated[str | None, "The two columns of words, as word1,word2 or 2,3."] = None,
    score_column: Annotated[str | None, "The column of ratings."] = None,
    encoding: Encoding = "utf-8",
) -> Table:
    """Correlate measures with human ratings of word pairs."""
    results = evaluate_ratings(
        *(store, files, measure, model),
        unknown=unknown,
        pos=pos,
        lang=lang,
        lang_b=lang_b,
        columns=columns.split(",") if columns else None,
        score_column=score_column,
        encoding=encoding,
        save=save,
        replace=replace,
    )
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


def _report(results: list[Result], worst: int) -> None:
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
        show(Table(Disagreement._fields, disagreements))


def _names(result: Result) -> str:
    return re.sub(r"@\w+", "", result.models)


def _interval(low: float, high: float) -> str:
    return f"{low:.2f} to {high:.2f}" if low == low else ""


def _with_coverage(result: Result) -> str:
    if result.spearman != result.spearman:
        return ""
    share = f" ({result.covered * 100 // result.pairs}%)" * (result.covered < result.pairs)
    return f"{result.spearman:.2f}{share}"
