"""Reads delimited tables as people and spreadsheets save them. Every cell stays text.

with open_source(path) as source:
    table = DelimitedTable(source, names={"word", "count"})
    word, count = table.require("word", position=0), table.require("count", position=1)
    counts = {cells[word]: table.number(cells[count], line) for line, cells in table}
"""

import csv
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from lexstore.errors import BadFile

from .sources import MAX_LINE_LENGTH, Source

Row = tuple[int, list[str]]  # a line number, and the cells that start on that line

_SAMPLE_LINES = 1000
_MAX_TITLE_ROWS = 20
# A delimiter, and whether quotes may hide it. Tabs come bare first, as `"` can be a word.
_LAYOUTS = (("\t", False), ("\t", True), (";", True), (",", True), ("|", True), (" ", False))
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")


class DelimitedTable:
    """A table's `header`, or None, and then its rows, each `width` cells long. Iterate it once.

    The header is the first row that holds `least` of the `names`, in any letter case, or else a
    first row with text above a column of numbers. Titles above it, empty rows and `#` comments are
    passed over.
    """

    def __init__(self, source: Source, names: Collection[str] = (), least: int = 2) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
        self.source = source
        self._names, self._least = set(map(_heading, names)), least
        lines = (_tidied(line) for _, line in source.lines())
        head = list(islice(lines, _SAMPLE_LINES))
        layouts = list(_LAYOUTS)
        if head and (declared := _DECLARATION.fullmatch(head[0].strip(" "))):
            layouts, head[0] = [(declared[1], True)], ""
        samples = {layout: self._sample(head, *layout) for layout in layouts}
        layout = max(layouts, key=lambda each: self._fit(samples[each], each[0]))
        self.delimiter = layout[0]
        sample = samples[layout]
        header = self._named_header(sample) or _header_over_numbers(sample)
        self._header_line = header[0] if header else 0
        self.header = header[1] if header else None
        body = [row for row in sample if row[0] > self._header_line]
        self.width = len(self.header) if self.header else _usual_width(body)[0]
        if self.header:  # columns without a heading, which a spreadsheet leaves at the right
            self.width = max(self.width, _usual_width(body)[0] * (self.delimiter != ","))
            self.header += [""] * (self.width - len(self.header))
        self.sample = [cells for _, cells in body if len(cells) == self.width]
        self._decimal_marks = {_decimal_mark(cell) for cells in self.sample for cell in cells}
        self._rows = self._split(chain(head, lines), *layout)

    def __iter__(self) -> Iterator[Row]:
        for line, cells in self._rows:
            if line <= self._header_line:
                continue
            if len(cells) != self.width:
                if cells[0].startswith("#"):
                    continue
                if len(cells) > self.width:
                    raise self.source.error(
                        f"has {len(cells)} cells, and the table has {self.width} columns. "
                        f"Put quotes around a cell that holds {self.delimiter!r}.",
                        line,
                    )
                cells += [""] * (self.width - len(cells))
            yield line, cells

    def column(self, *names: str) -> int | None:
        """Where the header has the first of these names that it has."""
        headings = [_heading(cell) for cell in self.header or ()]
        return next((headings.index(n) for n in map(_heading, names) if n in headings), None)

    def require(self, *names: str, position: int | None = None) -> int:
        """The column of this name, or the one at `position` if the header names none we know."""
        if (found := self.column(*names)) is not None:
            return found
        if position is not None and position < self.width and self.column(*self._names) is None:
            return position
        has = f"Its columns are: {', '.join(self.header)}." if self.header else "Add a header row."
        raise self.source.error(f'has no column "{names[0]}". {has}', self._header_line or None)

    def number(self, cell: str, line: int) -> float:
        """A cell's finite value, with a decimal point or comma, and any thousands separators."""
        if cell.isdecimal() and len(cell) < 300:
            return float(cell)
        text = cell.replace("−", "-")
        if (grouped := _GROUPED.fullmatch(text)) and not self._is_fraction(grouped, line):
            text = text.replace(grouped[1], "")
        with suppress(ValueError):
            if is_number(text) and math.isfinite(value := float(text.replace(",", "."))):
                return value
        found = f'"{cell[:40]}"' if cell else "an empty cell"
        raise self.source.error(f"expected a number, and found {found}", line)

    def _is_fraction(self, grouped: re.Match[str], line: int) -> bool:
        """Whether the mark in a number such as 1,234 is decimal, going by the other cells."""
        text, mark = grouped[0], grouped[1]
        if mark not in ".," or grouped[2] or text.count(mark) > 1:
            return False
        if marks := self._decimal_marks - {None}:
            return mark in marks
        if mark == "." and self.delimiter != ";":
            return True
        raise self.source.error(
            f'"{text}" could be {text.replace(mark, "")} or a fraction. '
            f"Write it as {text.replace(mark, '')} or {text}0.",
            line,
        )

    def _split(self, lines: Iterable[str], delimiter: str, quoted: bool) -> Iterator[Row]:
        """The rows that hold anything, without their last empty cells."""
        rows: Iterable[Row]
        if quoted:
            rows = self._quoted_rows(lines, delimiter)
        else:
            separator = delimiter.strip(" ") or None
            rows = enumerate((_bare_cells(line, separator) for line in lines), 1)
        for line, untidy in rows:
            cells = list(map(str.strip, untidy))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells

    def _quoted_rows(self, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
        ended = (f"{line.rstrip(' ')}\n" for line in lines)
        reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            cause = 'a quote does not close at the end of its cell. Write " inside quotes as "".'
            raise self.source.error(cause, line) from None

    def _sample(self, head: list[str], delimiter: str, quoted: bool) -> list[Row]:
        rows: list[Row] = []
        with suppress(BadFile):  # the sample may end inside a cell; true faults are met again
            rows.extend(self._split(head, delimiter, quoted))
        return rows

    def _fit(self, sample: list[Row], delimiter: str) -> tuple[bool, bool, float]:
        """Greater for the layout that splits the sample more plausibly."""
        header = self._named_header(sample)
        width, share = _usual_width([row for row in sample if not header or row[0] >= header[0]])
        if header and len(header[1]) == 1:
            return True, delimiter == ",", share
        splits = width > 1 or header is not None
        return header is not None, splits and delimiter != " " and share >= 0.5, share * splits

    def _named_header(self, sample: list[Row]) -> Row | None:
        width = _usual_width(sample)[0]
        has_numbers = any(is_number(cell) for _, cells in sample[-1:] for cell in cells)
        for line, cells in sample[:_MAX_TITLE_ROWS]:
            if cells[0].startswith("#") and len(cells) != width:
                continue  # a comment may well name the columns
            if (named := len(self._names.intersection(map(_heading, cells)))) >= self._least:
                is_data = named == self._least > 1 and any(map(is_number, cells))  # such as "a b 1"
                return None if is_data else (line, cells)
            is_text = has_numbers and not any(map(is_number, cells))  # such as a header's upper row
            if len(cells) >= width > 2 and not cells[0].startswith("#") and not is_text:
                break  # a row of data, so that names further down are words
        return None


def is_number(cell: str) -> bool:
    """Whether a cell is written as a number. `nan` and `infinity` are words."""
    return _NUMBER.fullmatch(cell) is not None


def _tidied(line: str) -> str:
    """Composed, as macOS does not save it, and without the fence around a pasted table."""
    if line.startswith("```"):
        return ""
    return line if line.isascii() else unicodedata.normalize("NFC", line)


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]+", "", cell.casefold())


def _bare_cells(line: str, separator: str | None) -> list[str]:
    cells = line.split(separator)
    if '"' not in line:
        return cells
    return [m[1].replace('""', '"') if (m := _QUOTED.fullmatch(c)) else c for c in cells]


def _usual_width(sample: list[Row]) -> tuple[int, float]:
    """The commonest number of cells, and the share of rows that have it."""
    rows = [cells for _, cells in sample if not cells[0].startswith("#")]
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda each: (widths[each], each), default=0)
    return width, widths[width] / max(len(rows), 1)


def _header_over_numbers(sample: list[Row]) -> Row | None:
    width = _usual_width(sample)[0]
    rows = [row for row in sample if len(row[1]) == width]
    if len(rows) < 2 or any(map(is_number, rows[0][1])):
        return None
    columns = zip(*(cells for _, cells in rows[1:]), strict=True)
    return rows[0] if any(all(map(is_number, column)) for column in columns) else None


def _decimal_mark(cell: str) -> str | None:
    """The decimal mark of a number that can be read in only one way."""
    if not is_number(cell):
        return None
    if (grouped := _GROUPED.fullmatch(cell)) and not grouped[2]:
        return {".": ",", ",": "."}.get(grouped[1]) if cell.count(grouped[1]) > 1 else None
    marks = re.findall("[.,]", cell)
    return str(marks[-1]) if marks and marks.count(marks[-1]) == 1 else None
