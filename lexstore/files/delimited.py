"""Splits lines into rows of cells, and finds what separates them.

Python's `csv` cannot serve: it has one limit on cells for the whole process, and no way to read
tab-separated files in which `"` is sometimes a quote and sometimes a word.
"""

import re
import unicodedata
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, tee
from typing import NamedTuple

from .sources import MAX_LINE_LENGTH, Source

SPACES, NO_DELIMITER = " ", "\0"
ALIGNING_TABS = "\t\t"  # one or more, as people type them to line columns up
SAMPLE_ROWS = 1000

_ROWS_NUMBERED = 4
_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
_ALWAYS_QUOTING = (",", ";")
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_OPENING_QUOTE = re.compile(' *"')
_UP_TO_CLOSING_QUOTE = re.compile('((?:[^"]++|"")*+)"')
_QUOTED = re.compile('"((?:[^"]|"")+)"')
_FENCE = re.compile(r"```\w*")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")

Line = tuple[int, str]


class Row(NamedTuple):
    line: int  # that it starts on
    cells: list[str]


def open_rows(
    source: Source, header_line: Callable[[list[Row]], int | None], least_width: int
) -> tuple[str, Iterator[Row]]:
    """A table's delimiter, and its rows that hold anything.

    `header_line` says where a sample of rows has the headings that the caller knows, if anywhere.
    """
    lines, trial, first = tee(_composed(source.lines()), 3)
    declared = _DECLARATION.fullmatch(next(first, (0, ""))[1])
    if source.is_sheet:
        delimiter = "\t"
    elif declared:
        delimiter = declared[1]
        next(lines)
    else:
        delimiter = _find_delimiter(source, trial, header_line, least_width)
    rows = _Splitter(source, lines, delimiter, is_trial=False).rows()
    first_rows = list(islice(rows, _ROWS_NUMBERED))
    if _has_row_names(first_rows):
        first_rows[0].cells.insert(0, "")
    return delimiter.replace(ALIGNING_TABS, "\t"), chain(first_rows, rows)


def _has_row_names(rows: Sequence[Row]) -> bool:
    """Whether rows are numbered from 1 in a column that has no heading, as R's write.table does."""
    return len(rows) > 1 and all(
        row.cells[0] == str(number) and len(row.cells) == len(rows[0].cells) + 1
        for number, row in enumerate(rows[1:_ROWS_NUMBERED], 1)
    )


def usual_width(rows: Iterable[Row]) -> tuple[int, int]:
    """The commonest number of cells, and how many rows have it."""
    widths = Counter(len(row.cells) for row in rows)
    return max(widths.items(), key=lambda each: (each[1], each[0]), default=(0, 0))


def is_fence(row: Row) -> bool:
    """Whether a row is the mark that Markdown puts around a pasted table."""
    return _FENCE.fullmatch(row.cells[0]) is not None and not any(row.cells[1:])


def without_comments(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows that surely are no comments, or else all."""
    return [row for row in rows if not row.cells[0].startswith("#")] or rows


def _composed(lines: Iterable[Line]) -> Iterator[Line]:
    """macOS saves accents apart from their letters."""
    for number, text in lines:
        yield number, text if text.isascii() else unicodedata.normalize("NFC", text)


def _find_delimiter(
    source: Source,
    lines: Iterator[Line],
    header_line: Callable[[list[Row]], int | None],
    least_width: int,
) -> str:
    """The one that gives known headings, or else the one that splits the most rows alike."""
    candidates = [*_NAMES, NO_DELIMITER, SPACES]
    samples = {
        each: list(islice(_Splitter(source, copy, each, is_trial=True).rows(), SAMPLE_ROWS))
        for each, copy in zip(candidates, tee(lines, len(candidates)), strict=True)
    }
    shares = {each: _evenness(samples[each])[0] for each in _NAMES}
    splitting = [each for each in _NAMES if shares[each] > 0.5]
    for each in splitting or candidates:
        if _has_row_names(samples[each]):
            return each
    candidates.remove(SPACES)
    # The last row has nothing under it, and so is no header.
    headers = {each: header_line(samples[each][:-1] or samples[each]) for each in candidates}
    if splitting:
        # A mark that splits few rows is more likely text, unless it gives the very first headings.
        likeliest = [each for each in splitting if shares[each] == max(shares.values())]
        is_settled = any(map(headers.get, likeliest))
        for each in _NAMES.keys() - likeliest:
            if is_settled or headers[each] != samples[each][0].line:
                del headers[each]
    if first := min(filter(None, headers.values()), default=None):
        if headers[NO_DELIMITER] == first:
            header = next(row for row in samples[NO_DELIMITER] if row.line == first)
            if header.cells[0][-1] not in _NAMES:
                return NO_DELIMITER
        candidates = [each for each in _NAMES if headers.get(each) == first]
    else:
        candidates = splitting
        if usual_width(without_comments(samples["\t"]))[0] < least_width:  # tabs among spaces
            candidates = [each for each in candidates if each != "\t"]
        texts = [row.cells[0] for row in without_comments(samples[NO_DELIMITER])]
        if _commas_are_decimal(texts):
            candidates = [each for each in candidates if each != ","]
    best = max((_evenness(samples[each]) for each in candidates), default=None)
    tied = [each for each in candidates if _evenness(samples[each]) == best]
    if len(tied) > 1 and ("\t" not in tied or source.suffix == ".csv"):
        raise source.error(
            f"its cells could be split by {' or by '.join(_NAMES[each] for each in tied)}. "
            f"Add a header row, or a first line such as sep={tied[-1]}"
        )
    if tied[:1] == ["\t"] and _is_aligned(without_comments(samples["\t"])):
        return ALIGNING_TABS
    return tied[0] if tied else SPACES


def _is_aligned(rows: Sequence[Row]) -> bool:
    """Whether rows have as many values each, and differ only in the tabs between those."""
    filled = {sum(map(bool, row.cells)) for row in rows}
    has_margins = not all(row.cells[0] and row.cells[-1] for row in rows)
    return len(filled) == 1 and len({len(row.cells) for row in rows}) > 1 and not has_margins


def _commas_are_decimal(lines: list[str]) -> bool:
    """Whether the lines' only commas are inside numbers, and something else divides them."""
    later = lines[len(lines) // 2 :]
    return all(
        "," not in _DECIMAL_COMMA.sub("", line) and re.search(r"[\t;|]|\s.*\s", line)
        for line in later
    )


def _evenness(sample: list[Row]) -> tuple[float, float]:
    """The share of rows that are split at all, and of those that are split alike.

    Titles come first, so only the later half counts, without fences and the headings of sections.
    """
    rows = [
        row for row in without_comments(sample) if not (is_fence(row) or row.cells[0][:2] == ": ")
    ]
    later = rows[len(rows) // 2 :]
    split = [row for row in later if len(row.cells) > 1]
    if 2 * len(split) == len(later):  # too few rows to tell by
        later, split = rows, [row for row in rows if len(row.cells) > 1]
    return len(split) / max(len(later), 1), usual_width(split)[1] / max(len(later), 1)


class _Splitter:
    def __init__(self, source: Source, lines: Iterator[Line], delimiter: str, is_trial: bool):
        self._source, self._lines, self._delimiter = source, lines, delimiter
        self._is_trial = is_trial
        self._read_ahead: deque[Line] = deque()
        runs = {SPACES: "[ \t]+", ALIGNING_TABS: " *\t+"}
        between = runs.get(delimiter, f" *{re.escape(delimiter)}")
        self._after_quote = re.compile(f"{between}| *$")
        self._separator = re.compile(between.removeprefix(" *"))

    def rows(self) -> Iterator[Row]:
        ahead, lines = self._read_ahead, self._lines
        while line := (ahead.popleft() if ahead else next(lines, None)):
            number, text = line
            cells = self._quoted_cells(number, text) if '"' in text else self._bare_cells(text)
            cells = list(map(str.strip, cells))
            if any(cells):
                yield Row(number, cells)

    def _bare_cells(self, text: str) -> list[str]:
        if self._delimiter in (SPACES, ALIGNING_TABS):
            return self._separator.split(text.strip())
        return text.split(self._delimiter)

    def _quoted_cells(self, number: int, text: str) -> list[str]:
        """By the rules of CSV where the quotes follow them, and else with quotes as text."""
        further: list[Line] = []
        cells = self._by_csv_rules(text.strip() if self._delimiter == SPACES else text, further)
        if self._delimiter in _ALWAYS_QUOTING:
            if cells is None and not (self._is_trial or text.startswith("#")):
                cause = (
                    'a quote does not close at the end of its cell. Write " inside quotes as "".'
                )
                raise self._source.error(cause, number)
        elif cells and further and self._are_rows(number, text, further, len(cells)):
            cells = None
        if cells is None:
            self._read_ahead.extendleft(reversed(further))
            return [
                quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell
                for cell in self._bare_cells(text)
            ]
        return cells

    def _are_rows(self, number: int, first: str, further: list[Line], width: int) -> bool:
        """Whether what looks like one row with a line break in a cell is really several rows."""
        rows = [self._bare_cells(text) for text in (first, *(text for _, text in further)) if text]
        if self._source.is_sheet or width < 2 or any(len(cells) != len(rows[0]) for cells in rows):
            return False
        if '"' in rows[0] and '"' in rows[-1] and len(rows[0]) > 1:
            return True
        if self._is_trial or len(rows[0]) != width:
            return False
        raise self._source.error(
            f"the quotes here and on line {further[-1][0]} could enclose one cell, or be text in "
            "separate rows. Save the table as CSV or as a workbook.",
            number,
        )

    def _by_csv_rules(self, text: str, further: list[Line]) -> list[str] | None:
        """The cells, or None for a quote out of place. Any lines that it takes go in `further`."""
        cells, at = [], 0
        while True:
            if opening := _OPENING_QUOTE.match(text, at):
                parts, at, size = [], opening.end(), 0
                while not (closing := _UP_TO_CLOSING_QUOTE.match(text, at)):
                    parts.append(text[at:])
                    ahead = self._read_ahead
                    size += len(text) + 1
                    if size > MAX_LINE_LENGTH:
                        return None
                    if not (line := ahead.popleft() if ahead else next(self._lines, None)):
                        return None
                    further.append(line)
                    text, at = line[1], 0
                cells.append("\n".join([*parts, closing[1]]).replace('""', '"'))
                if not (gap := self._after_quote.match(text, closing.end())):
                    return None
                if not gap[0].strip(" ") and gap.end() == len(text):
                    return cells
            elif gap := self._separator.search(text, at):
                cells.append(text[at : gap.start()])
            else:
                return [*cells, text[at:]]
            at = gap.end()
