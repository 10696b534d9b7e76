"""Reads analogy questions: four words a row, in sections."""

import re
from collections.abc import Sequence

from lexstore.base.progress import counted, say
from lexstore.base.words import normalize

from .delimited import Row, open_rows, usual_width
from .layout import MAX_TITLE_ROWS
from .sources import Source

_SECTION_HEADINGS = ("section", "category", "type", "relation", "group")
_WORD_HEADINGS = [
    re.compile(rf"(word|w|term)? ?({pattern})")
    for pattern in (
        "1|a|a1|first",
        "2|b|a2|a[*']|second",
        "3|c|b1|third",
        "4|d|b2|b[*']|fourth|answer|expected|target",
    )
]


def read_questions(source: Source) -> dict[str, list[list[str]]]:
    """A row such as `: family` starts a section, or else a fifth column names each row's."""
    _, every_row = open_rows(source, _header_line, least_width=4)
    rows = [Row(line, _without_padding(cells)) for line, cells in every_row]
    header_line = _header_line(rows) or 0
    body = [row for row in rows if row.line > header_line and not row.cells[0].startswith("#")]
    questions = [row for row in body if not row.cells[0].startswith(":")]
    header = next((row.cells for row in rows if row.line == header_line), None)
    places, section_place = _columns(source, header, questions)
    width = len(header) if header else 4 + (section_place is not None)

    sections: dict[str, list[list[str]]] = {}
    name = "questions"
    for line, cells in body:
        if cells[0].startswith(":"):
            name = " ".join(cells).strip(": ")
        elif len(cells) == width and all(cells[place] for place in places):
            section = name if section_place is None else cells[section_place].strip(": ")
            sections.setdefault(section, []).append([normalize(cells[place]) for place in places])
        elif sections or header or len(cells) > 1:  # else a title
            raise source.error(f"expected four words, and found {sum(map(bool, cells))}", line)
    if not sections:
        raise source.error(
            "holds no questions. Give four words a row, such as: man king woman queen"
        )
    if header or section_place is not None:
        total = counted(sum(map(len, sections.values())), "questions")
        say(f"{source.name}: read {total} from columns {', '.join(str(p + 1) for p in places)}.")
    return sections


def _header_line(rows: Sequence[Row]) -> int | None:
    headers = (row.line for row in rows[:MAX_TITLE_ROWS] if len(_word_places(row.cells)) == 4)
    return next(headers, None)


def _word_places(header: list[str]) -> list[int]:
    """In the order of the question, whatever the order of the columns."""
    names = list(map(normalize, header))
    if {"a*", "a'"} & set(names):  # a is to a* as b is to b*
        names = ["c" if name == "b" else name for name in names]
    return [
        place
        for heading in _WORD_HEADINGS
        for place, name in enumerate(names)
        if heading.fullmatch(name)
    ]


def _columns(
    source: Source, header: list[str] | None, questions: list[Row]
) -> tuple[list[int], int | None]:
    """Where the four words are, and the section if it has a column."""
    if header:
        named = (place for place, cell in enumerate(header) if cell.lower() in _SECTION_HEADINGS)
        return _word_places(header), next(named, None)
    if usual_width(questions)[0] != 5:
        return [0, 1, 2, 3], None
    first, last = (len({row.cells[end] for row in questions}) for end in (0, -1))
    if first == last:
        cause = "has five columns. Add a header, such as section,a,b,c,d."
        raise source.error(cause, questions[0].line)
    return ([1, 2, 3, 4], 0) if first < last else ([0, 1, 2, 3], 4)


def _without_padding(cells: list[str]) -> list[str]:
    while not cells[-1]:
        cells.pop()
    return cells
