"""Finds a table's header, and which column plays each role. It asks rather than guesses."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from lexstore.errors import BadFile

from .delimited import Row, is_fence, usual_width, without_comments
from .numbers import is_missing, is_number
from .sources import Source

MAX_TITLE_ROWS = 20

# Headings that are as likely to be a pair of words, or of titles.
_EVERYDAY_WORDS = {"a", "b", "left", "right", "first", "second", "page", "link"}
_PLAIN_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_MISTYPED_NUMBER = re.compile(r"\d[\d.,]*\D[\d.,]*")
# Headings of numbers that measure nothing.
_IDENTIFIERS = {"id", "index", "unnamed0", "row", "rank", "subject", "participant", "trial"}
_SPREADS = {"sd", "std", "stdev", "se", "var", "variance", "min", "max", "n", "count"}


class Role(NamedTuple):
    """A column that a reader needs. Its first heading is the one that the manual gives."""

    name: str
    headings: Sequence[str]
    option: str = "--columns"  # by which the user names it
    chosen: str | None = None  # that option's value: a heading, or a number from 1
    is_number: bool = False
    values: Collection[str] = ()  # if it may be left out: those that show it with no header

    def places_in(self, cells: Sequence[str]) -> list[int]:
        """Where a row has a heading for it."""
        keys = list(map(heading_key, cells))
        usual = [self.headings] if self.is_number else [self.headings[:1], self.headings]
        for names in [[self.chosen]] if self.chosen else usual:
            wanted = set(map(heading_key, names))
            if places := [place for place, key in enumerate(keys) if key in wanted]:
                return places
        return []


class Layout(NamedTuple):
    header: Row | None
    width: int
    places: dict[str, int]  # by the names of the roles


def named_header(rows: Sequence[Row], roles: Sequence[Role]) -> Row | None:
    """The first row with headings for two of the roles, or for the only one."""
    needed = [role for role in roles if not role.values]
    named = [role if _is_named(role) else role._replace(chosen=None) for role in needed]
    titles = 0
    for index, row in enumerate(rows):
        if titles > MAX_TITLE_ROWS:
            break
        titles += not row.cells[0].startswith("#")
        found = [places for role in named if (places := role.places_in(row.cells))]
        if len(found) < min(2, len(needed)):
            continue
        numeric = _numeric_columns(without_comments(rows[index:]))
        if _is_remark(row, numeric) and [0] not in found:
            continue  # a comment may well name the columns
        if not (numeric and all(is_number(_cell(row, place)) for place in numeric)):
            return row
    return None


def could_be_data(cells: Sequence[str], roles: Sequence[Role], places: dict[str, int]) -> bool:
    def fits(role: Role) -> bool:
        cell = cells[places[role.name]] if places[role.name] < len(cells) else ""
        return bool(cell) and (not role.is_number or is_number(cell) or is_missing(cell))

    return all(fits(role) for role in roles if not role.values)


def find_layout(source: Source, sample: Sequence[Row], roles: Sequence[Role]) -> Layout:
    if source.has_header:
        return _Finder(source, sample, roles, sample[0]).layout()
    header = named_header(sample, roles)
    if header is None:
        unnamed = _numbered_header(sample) or _header_over_numbers(sample)
        return _Finder(source, sample, roles, unnamed).layout()
    finder = _Finder(source, sample, roles, header)
    used = [header.cells[place] for place in finder.find_places().values()]
    keys = list(map(heading_key, used))
    if keys == ["a", "b"] or not set(keys) <= _EVERYDAY_WORDS or any(map(_is_named, roles)):
        return finder.layout()
    if finder.data_above():
        return _Finder(source, sample, roles, _header_over_numbers(sample)).layout()
    if not finder.numeric:
        names = ",".join(used)
        raise source.error(
            f'"{names}" could be a header or a row of data. If it is a header, give --columns '
            f"{names}. If not, put a header above it, such as {_example(roles)}.",
            header.line,
        )
    return finder.layout()


class _Finder:
    def __init__(
        self, source: Source, sample: Sequence[Row], roles: Sequence[Role], header: Row | None
    ) -> None:
        self._source, self._sample, self._roles, self._header = source, sample, roles, header
        self.body = without_comments([row for row in sample if row.line > _line_of(header)])
        self._width = len(header.cells) if header else usual_width(self.body)[0]
        if header is None:  # shorter rows are titles, or are read later with empty cells
            self.body = [row for row in self.body if len(row.cells) >= self._width]
        self.numeric = _numeric_columns(self.body)

    def layout(self) -> Layout:
        if self._header and (row := self.data_above()):
            raise self._source.error(
                f"this could be a title or a row of data, above the header on line "
                f"{self._header.line}. Delete it, or move the header to the top.",
                row.line,
            )
        return Layout(self._header, self._width, self.find_places())

    def data_above(self) -> Row | None:
        """A row above the header that is as full as the rows of data."""
        places = self.find_places()
        emptiest = min((_filled(row) for row in self.body), default=1)
        return next(
            (
                row
                for row in self._sample
                if row.line < _line_of(self._header)
                and len(row.cells) == self._width
                and _filled(row) >= emptiest
                and not (row.cells[0].startswith("# ") or is_fence(row))
                and could_be_data(row.cells, self._roles, places)
            ),
            None,
        )

    def find_places(self) -> dict[str, int]:
        places = {
            role.name: place for role in self._roles if (place := self._named(role)) is not None
        }
        if len(set(places.values())) < len(places):
            raise self._question(self._roles[0], "one column is named for two purposes")
        free = [
            place
            for place in range(self._width)
            if place not in places.values()
            and any(_cell(row, place) for row in self.body)
            and not self._is_identifier(place)
        ]
        missing = [role for role in self._roles if role.name not in places and not role.values]
        for role in self._roles:
            if role.values and self._header is None and len(free) > len(missing):
                holding = [place for place in free if self._holds_only(place, role.values)]
                if holding:
                    places[role.name] = holding[0]
                    free.remove(holding[0])
        return places | self._by_content(missing, free)

    def _named(self, role: Role) -> int | None:
        places = role.places_in(self._header.cells) if self._header else []
        if role.chosen and not places:
            if not (role.chosen.isdecimal() and 0 < int(role.chosen) <= self._width):
                raise self._question(role, f'has no column "{role.chosen}"')
            return int(role.chosen) - 1
        if role.is_number and self._header and not places:  # such as "mean rating"
            for place, cell in enumerate(self._header.cells):
                words = set(re.findall(r"[^\W_]+", cell.casefold()))
                places += [place] * (bool(words & {*role.headings}) and not words & _SPREADS)
        if role.values:  # a column `pos` of numbers holds positions
            places = [place for place in places if place not in self.numeric]
        if len(places) > 1:
            raise self._question(role, f"several columns could hold the {role.name}")
        return places[0] if places else None

    def _by_content(self, roles: list[Role], free: list[int]) -> dict[str, int]:
        """Unnamed roles take columns of their own kind, where just one choice makes sense."""
        if len(self._roles) == 1 and roles:  # with one role, a header cannot be told from data
            raise self._question(roles[0], f'has no column "{roles[0].headings[0]}"')
        numeric = [place for place in self.numeric if place in free]
        of_text = [role for role in roles if not role.is_number]
        of_numbers = [role for role in roles if role.is_number]
        if len(free) == len(roles) and numeric[-len(of_numbers) :] == free[len(of_text) :]:
            return {role.name: place for role, place in zip(roles, free, strict=True)}
        if (
            len(free) == len(of_text)
            and numeric == free
            and self._header in (None, _numbered_header(self._sample))
        ):
            return {role.name: place for role, place in zip(of_text, free, strict=True)}

        textual = [place for place in free if place not in numeric]
        runs = [
            [place for _, place in run]
            for _, run in groupby(enumerate(textual), lambda each: each[1] - each[0])
        ]
        fitting = [run for run in runs if len(run) >= len(of_text)]
        if of_text and len(textual) != len(of_text):
            if len(fitting) != 1 or fitting[0] != runs[0] or len(runs[0]) != len(of_text):
                many = len(textual) > len(of_text)
                cause = "several columns could hold" if many else "too few columns of text hold"
                raise self._question(of_text[-1], f"{cause} the words")
            textual = runs[0]
        places = {role.name: place for role, place in zip(of_text, textual, strict=False)}
        for role in of_numbers:
            after = [place for place in numeric if place > max(places.values(), default=-1)]
            candidates = after or numeric
            if len(candidates) != 1 and not self._is_summary(candidates):
                cause = "several columns could hold" if candidates else "no column of numbers holds"
                raise self._question(role, f"{cause} the {role.name}")
            places[role.name] = candidates[0]
        return places

    def _is_summary(self, places: list[int]) -> bool:
        """Whether the first of these columns is an average of the others: one for each rater."""

        def is_within(row: Row) -> bool:
            cells = (_cell(row, place).replace(",", ".") for place in places)
            first, *others = (float(cell) for cell in cells if _PLAIN_NUMBER.fullmatch(cell))
            return len(others) > 1 and min(others) <= first <= max(others)

        rated = [
            row for row in self.body if places and _PLAIN_NUMBER.fullmatch(_cell(row, places[0]))
        ]
        return bool(rated) and all(map(is_within, rated))

    def _is_identifier(self, place: int) -> bool:
        heading = self._header.cells[place] if self._header else None
        is_numeric = place in self.numeric
        return (
            is_numeric
            and heading is not None
            and (heading_key(heading) in _IDENTIFIERS if heading else place == 0)
        )

    def _holds_only(self, place: int, values: Collection[str]) -> bool:
        return all(_cell(row, place).lower() in ("", *values) for row in self.body)

    def _question(self, role: Role, cause: str) -> BadFile:
        shown = self._header or next(iter(self.body), Row(1, []))
        columns = ", ".join(
            f'{number} "{cell[:30]}"' for number, cell in enumerate(islice(shown.cells, 20), 1)
        )
        wanted = " and ".join(
            each.name for each in self._roles if each.option == role.option and not each.values
        )
        return self._source.error(
            f"{cause}. Its columns are {columns or 'none'}. "
            f"Name the {wanted} with {role.option}, by heading or by number.",
            shown.line,
        )


def _numbered_header(sample: Sequence[Row]) -> Row | None:
    """The header that pandas or R gives to columns with no names: 0, 1, 2 or V1, V2, V3."""
    first, *rest = sample
    headings = first.cells[1:] if first.cells[0] == "" else first.cells
    for stem, start in (("", 0), ("V", 1), ("X", 1), ("column", 1), ("Column", 1), ("column_", 1)):
        if len(headings) > 1 and headings == [f"{stem}{start + n}" for n in range(len(headings))]:
            could_be_numbers = headings == first.cells and not stem
            has_text = len(_numeric_columns(rest)) < len(first.cells)
            return first if rest and (has_text or not could_be_numbers) else None
    return None


def _header_over_numbers(sample: Sequence[Row]) -> Row | None:
    """The row just above the first numbers, if it has text over a column that has no other."""
    numeric = _numeric_columns(without_comments(sample[len(sample) // 2 :]))
    rows = [row for row in sample if not _is_remark(row, numeric)]
    for index, row in enumerate(rows[: MAX_TITLE_ROWS + 1]):
        if numeric and all(is_number(_cell(row, place)) for place in numeric):
            break
        has_heading = any(
            not (_is_number_or_missing(row, place) or _MISTYPED_NUMBER.fullmatch(row.cells[place]))
            and all(_is_number_or_missing(below, place) for below in rows[index + 1 : index + 3])
            for place in numeric
        )
        numbers = {place for place, cell in enumerate(row.cells) if is_number(cell)}
        if has_heading and _filled(row) > 1 and numbers <= set(numeric):
            return row
    return None


def _is_remark(row: Row, numeric: list[int]) -> bool:
    """A lone `#` may also head a column of row numbers."""
    return row.cells[0].startswith("# ") or (row.cells[0] == "#" and 0 not in numeric)


def _is_number_or_missing(row: Row, place: int) -> bool:
    return is_number(_cell(row, place)) or is_missing(_cell(row, place))


def _numeric_columns(rows: Sequence[Row]) -> list[int]:
    """Those in which most values are numbers."""
    columns = (
        [cell for row in rows if not is_missing(cell := _cell(row, place))]
        for place in range(usual_width(rows)[0])
    )
    return [
        place for place, cells in enumerate(columns) if 2 * sum(map(is_number, cells)) > len(cells)
    ]


def _is_named(role: Role) -> bool:
    """Whether the user gave a heading for it."""
    return role.chosen is not None and not role.chosen.isdecimal()


def _cell(row: Row, place: int) -> str:
    return row.cells[place] if place < len(row.cells) else ""


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _line_of(header: Row | None) -> int:
    return header.line if header else 0


def heading_key(heading: str) -> str:
    return re.sub(r'[^\w"]|_', "", heading[:200].casefold()) or heading


def _example(roles: Sequence[Role]) -> str:
    return ",".join(role.headings[0] for role in roles if not role.values)
