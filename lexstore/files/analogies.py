"""Reads analogy questions: four words a row, in sections."""

import re
from collections.abc import Sequence

from lexstore.progress import counted, say
from lexstore.words import normalize

from .delimited import Row, open_rows, usual_width
from .layout import MAX_TITLE_ROWS
from .sources import Source

_SECTION_HEADINGS = ("section", "category", "type", "relation", "group")
_WORD_HEADING = re.compile(r"(word|w|term)? ?[1-4a-d][*']?|[a-d][12]|answer|expected|target")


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
        raise source.error("holds no questions")
    if header or section_place is not None:
        total = counted(sum(map(len, sections.values())), "questions")
        say(f"{source.name}: read {total} from columns {', '.join(str(p + 1) for p in places)}.")
    return sections


def _header_line(rows: Sequence[Row]) -> int | None:
    headers = (row.line for row in rows[:MAX_TITLE_ROWS] if len(_word_places(row.cells)) == 4)
    return next(headers, None)


def _word_places(header: list[str]) -> list[int]:
    return [place for place, cell in enumerate(header) if _WORD_HEADING.fullmatch(normalize(cell))]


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
