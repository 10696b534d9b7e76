"""Reads tables as people and spreadsheets save them. Every cell stays text.

with open_source(path) as source:
    table = Table(source, [Role("word", ["word"]), Role("count", ["count"], is_number=True)])
    word, count = table.places["word"], table.places["count"]
    counts = {cells[word]: table.number(cells[count], line) for line, cells in table}

No row that could be data is passed over. Once it has been read, a table says which columns it used
and which rows it passed over.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from lexstore.base.progress import counted, say
from lexstore.errors import InvalidOption

from .delimited import SAMPLE_ROWS, SPACES, Row, is_fence, open_rows
from .layout import Role, could_be_data, find_layout, named_header
from .numbers import NumberReader, is_number
from .records import readable
from .sources import Source

__all__ = ["Role", "Table", "with_columns"]

_RULE = re.compile(r"(:?-{2,}:?\+?)*")  # under the header of a table in Markdown or from psql
_LINES_LISTED = 5


def with_columns(roles: Sequence[Role], columns: Iterable[str] | None) -> list[Role]:
    """The roles, with the columns that the user named for them."""
    if not columns:
        return list(roles)
    names = columns.split(",") if isinstance(columns, str) else list(columns)
    if len(names) != len(roles):
        example = ",".join(role.headings[0] for role in roles)
        raise InvalidOption(f"Name {len(roles)} columns, as in --columns {example}.")
    return [role._replace(chosen=str(n).strip()) for role, n in zip(roles, names, strict=True)]


class Table:
    """Iterate it once, for rows that are each `width` cells long."""

    def __init__(self, source: Source, roles: Sequence[Role]) -> None:
        def header_line(rows: list[Row]) -> int | None:
            header = named_header(rows, roles)
            return header.line if header else None

        self.source, self._roles = source, roles
        needed = sum(not role.values for role in roles)
        self.delimiter, rows = open_rows(source, header_line, needed)
        sample = list(islice(rows, SAMPLE_ROWS))
        if not sample:
            raise source.error("is empty")
        self._rows = chain(sample, rows)
        self._is_fenced = is_fence(sample[0])
        self._header, self.width, self.places = find_layout(source, sample, roles)
        self.header = self._header.cells if self._header else None
        cells = (cell for row in sample if row.line > self._header_line for cell in row.cells)
        self._numbers = NumberReader(["0.5"] if source.is_sheet else cells, self.delimiter != ";")
        self._rows_read = self._rows_passed = 0
        self._lines_passed: list[int] = []

    def __iter__(self) -> Iterator[Row]:
        width, header_line, has_begun = self.width, self._header_line, False
        for row in self._rows:
            line, cells = row
            if line == header_line:
                continue
            is_usual = has_begun and len(cells) == width and cells != self.header
            if not is_usual or cells[0].startswith(("#", "`")):
                if line < header_line or self._is_no_data(row, has_begun):
                    self._note_passed(line)
                    continue
                row, has_begun = self._fitted(row), True
            self._rows_read += 1
            yield row
        say(self._report())

    def pass_over(self, line: int) -> None:
        """Report the row just read as unused."""
        self._rows_read -= 1
        self._note_passed(line)

    def number(self, cell: str, line: int) -> float:
        """A cell's finite value, with a decimal point or comma, and any thousands separators."""
        try:
            return self._numbers.read(cell)
        except ValueError as error:
            raise self.source.error(str(error), line) from None

    @property
    def _header_line(self) -> int:
        return self._header.line if self._header else 0

    def _note_passed(self, line: int) -> None:
        self._rows_passed += 1
        if self._rows_passed <= _LINES_LISTED:
            self._lines_passed.append(line)

    def _is_no_data(self, row: Row, has_begun: bool) -> bool:
        """Whether a row is a comment, a title, a fence or the header again."""
        cells, first = row.cells, row.cells[0]
        is_possible = could_be_data(cells, self._roles, self.places)
        is_remark = first.startswith("# ") or (first == "#" and self.delimiter == SPACES)
        if self._is_fenced and is_fence(row):
            return True
        if self.header and not has_begun and all(map(_RULE.fullmatch, cells)):
            return True
        if is_remark and len(cells) > self.width:
            return True
        if is_remark and is_possible and not (has_begun or self.header):
            raise self.source.error(
                "this could be a comment or a row of data. Delete it, or add a header row below "
                "a comment or above data.",
                row.line,
            )
        if is_possible:
            return False
        is_short = len(cells) < self.width
        if is_remark or cells == self.header or (first.startswith("#") and is_short):
            return True
        is_title = len(cells) == 1 or (len(cells) != self.width and not any(map(is_number, cells)))
        return is_title and not (has_begun or self.header)

    def _fitted(self, row: Row) -> Row:
        line, cells = row
        is_spaced = self.delimiter == SPACES
        if any(cells[self.width :]) or (is_spaced and len(cells) < self.width):
            between = "a space" if is_spaced else repr(self.delimiter)
            raise self.source.error(
                f"has {counted(len(cells), 'cells')}, and the table has {self.width} columns. "
                f"Give every column a heading, and put quotes around a cell that holds {between}.",
                line,
            )
        return Row(line, cells[: self.width] + [""] * (self.width - len(cells)))

    def _report(self) -> str:
        def column(place: int) -> str:
            heading = self.header[place] if self.header else ""
            return f'"{heading[:40]}"' if heading else f"column {place + 1}"

        used = ", ".join(
            f"{role.name} in {column(self.places[role.name])}"
            for role in self._roles
            if role.name in self.places
        )
        report = f"{self.source.name}: read {counted(self._rows_read, 'rows')}"
        report += f"{'' if self.header else ' with no header'} ({used})"
        if self._rows_passed:
            lines = ", ".join(map(str, self._lines_passed))
            more = ", …" * (self._rows_passed > _LINES_LISTED)
            plural = "s" * (self._rows_passed > 1)
            report += f", and passed over {self._rows_passed:,} (line{plural} {lines}{more})"
        return readable(f"{report}.")
