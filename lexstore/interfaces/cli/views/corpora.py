"""Concordances, sketches and their like, laid out as linguists read them."""

import shutil
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Annotated, Any

from lexstore.base.progress import counted, say
from lexstore.files.records import readable

from ..output import Table, show
from .plain import Answer, plain

AllRelations = Annotated[bool, "Show every relation, and not only the first twelve."]

_RELATIONS_SHOWN = 12
_LONGEST_NAME = 24
_LEANING = 1.5  # in logDice, by which a collocate is one word's own; nearly three times as strong


def _printing(answer: Answer, lines: Callable[[], Iterable[str]]) -> Table:
    return replace(plain(answer), for_people=lambda: print(*lines(), sep="\n"))


def _width() -> int:
    return max(shutil.get_terminal_size((110, 24)).columns, 60)


def _wrapped(items: Iterable[str], lead: str = "  ") -> str:
    """With commas between, and no line break inside an item."""
    text = ", ".join(readable(item).replace(" ", "\0") for item in items)
    wrapper = textwrap.TextWrapper(_width(), lead, " " * len(lead), break_on_hyphens=False)
    return wrapper.fill(text).replace("\0", " ")


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}"


def concordance(answer: Answer) -> Table:
    found = answer.result

    def lines() -> Iterator[str]:
        from rich.cells import cell_len, set_cell_size

        def end_of(text: str, width: int) -> str:
            return set_cell_size(readable(text)[::-1], width)[::-1]

        names = [f"{_shortened(readable(each.document))}:{each.sentence}" for each in found]
        margin, hits = max(map(cell_len, names)), [readable(each.hit) for each in found]
        side = max((_width() - margin - min(max(map(cell_len, hits)), 30) - 5) // 2, 15)
        for name, hit, line in zip(names, hits, found, strict=True):
            rest = set_cell_size(
                f"{hit}  {readable(line.after.lstrip())}", _width() - margin - side - 5
            )
            left = end_of(line.before.rstrip(), side)
            yield f"{set_cell_size(name, margin)}  {left}  {rest.rstrip()}"
        skip, sample = answer.arguments.get("skip", 0), answer.arguments.get("sample")
        stop, total = skip + len(found), found[0].total
        drawn = f"a sample of {sample:,} from " if sample and sample < total else ""
        more = f" For more, give --skip {stop}." * (stop < min(sample or total, total))
        yield f"\nLines {skip + 1:,} to {stop:,} of {drawn}{counted(total, 'hits')}.{more}"

    return _printing(answer, lines)


def _by_relation(
    found: Any, show_all: bool, body: Callable[[Sequence[Any]], Iterable[str]]
) -> Iterator[str]:
    groups = [list(rows) for _, rows in groupby(found, lambda each: each.relation)]
    shown = [
        rows
        for place, rows in enumerate(groups)
        if show_all or place < _RELATIONS_SHOWN or rows[0].relation == "neighbors"
    ]
    for rows in shown:
        yield readable(rows[0].title + f"  [{rows[0].relation}]" * bool(rows[0].relation))
        yield from body(rows)
    if rest := len(groups) - len(shown):
        yield f"\n{counted(rest, 'more relations')}: give --all-relations, or one with --relation."


def _heading(found: Any, words: str, legend: str) -> str:
    pos = f" ({found[0].pos})" * bool(found[0].pos)
    return readable(f"{words}{pos} in {found.model}. {legend}") + "\n"


def sketch(answer: Answer, *, all_relations: AllRelations = False) -> Table:
    def body(rows: Sequence[Any]) -> Iterator[str]:
        yield _wrapped(f"{each.collocate} {each.count:g} ({each.score:.1f})" for each in rows)

    def lines() -> Iterator[str]:
        legend = "Each collocate has its count, and its logDice in brackets."
        yield _heading(answer.result, answer.arguments["word"], legend)
        yield from _by_relation(answer.result, all_relations, body)

    return _printing(answer, lines)


def contrast(answer: Answer, *, all_relations: AllRelations = False) -> Table:
    a, b = answer.arguments["a"], answer.arguments.get("b") or answer.arguments["a"]
    names = [a, b] if a != b else (answer.result.model.split(",") * 2)[:2]
    margin = max(map(len, [*names, "both"])) + 3

    def leaning(row: Any) -> int:
        ours, theirs = row.score_a or 0, row.score_b or 0
        if row.count_a is None:  # cosines
            return (theirs > 1.5 * ours) - (ours > 1.5 * theirs)
        return (theirs - ours > _LEANING) - (ours - theirs > _LEANING)

    def item(row: Any) -> str:
        if row.count_a is None:
            return f"{row.collocate} {row.score_a or 0:.2f}:{row.score_b or 0:.2f}"
        return f"{row.collocate} {row.count_a:g}:{row.count_b:g}"

    def body(rows: Sequence[Any]) -> Iterator[str]:
        for side, name in ((-1, names[0]), (0, "both"), (1, names[1])):
            own = [each for each in rows if leaning(each) == side]
            own.sort(key=lambda each: -max(each.score_a or 0, each.score_b or 0))
            if own:
                yield _wrapped(map(item, own), readable(f"  {name}:").ljust(margin + 1))

    def lines() -> Iterator[str]:
        legend = f"The counts are as {names[0]}:{names[1]}."
        yield _heading(answer.result, a if a == b else f"{a} and {b}", legend)
        yield from _by_relation(answer.result, all_relations, body)

    return _printing(answer, lines)


def metadata(answer: Answer) -> Table:
    table = plain(answer)
    rows = [
        each._replace(value=each.value[:50] + "…" * (len(each.value) > 50))
        for each in answer.result
    ]
    return replace(table, for_people=lambda: show(replace(table, rows=rows)))


def senses(answer: Answer) -> Table:
    def lines() -> Iterator[str]:
        for each in answer.result:
            sense = readable(f"{each.word}, {each.synset}: {each.definition or ''}")
            yield f"{each.count:>6,} {each.share:>4.0%}  {sense}"
            yield from (f"{'':13}> {readable(example)}" for example in each.examples)
        say("The senses are guessed, and lean to a word's first. Check them by the examples.")

    return _printing(answer, lines)


def cluster(
    answer: Answer,
    *,
    plot: Annotated[str | None, "Save a dendrogram in this PNG, SVG or PDF file."] = None,
    map: Annotated[str | None, "Save a map of the words in such a file."] = None,
) -> Table:
    def lines() -> Iterator[str]:
        for number, members in groupby(answer.result, lambda each: each.cluster):
            lead = f"{number:>2}  " if number else "No score: "
            yield _wrapped((each.word for each in members), lead)
        say(f"By {answer.result.measure} in {answer.result.model}.")

    for path, kind in ((plot, "dendrogram"), (map, "map")):
        if path:
            answer.result.plot(path, kind)
    return _printing(answer, lines)


def cite(answer: Answer, *, bibtex: Annotated[bool, "Print only BibTeX."] = False) -> Table:
    def lines() -> Iterator[str]:
        if not bibtex:
            yield from (readable(f"{each.subject}: {each.reference}") for each in answer.result)
            yield ""
        yield "\n\n".join(
            "\n".join(map(readable, each.bibtex.split("\n"))) for each in answer.result
        )

    return _printing(answer, lines)
