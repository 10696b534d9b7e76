"""Reads numbers as people write them in tables."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress

_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "."}


def is_number(cell: str) -> bool:
    """Whether a cell is written as a number. `nan` and `infinity` are words."""
    return _NUMBER.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    """Whether a cell in a column of numbers says that there is none."""
    return cell.lower() in _MISSING


class NumberReader:
    """`sample` holds other cells of the table, which show whether 1,234 has a decimal comma."""

    def __init__(self, sample: Iterable[str], expects_point: bool) -> None:
        self._decimal_marks = set(map(_decimal_mark, sample)) - {None}
        self._expects_point = expects_point

    def read(self, cell: str) -> float:
        """A cell's finite value. The ValueError for any other says what is wrong."""
        if cell.isdecimal() and len(cell) < 300:
            return float(cell)
        text = cell.replace("−", "-")
        if (grouped := _GROUPED.fullmatch(text)) and not self._is_fraction(grouped):
            text = text.replace(grouped[1], "")
        with suppress(ValueError):
            if is_number(text) and math.isfinite(value := float(text.replace(",", "."))):
                return value
        found = f'"{cell[:40]}"' if cell else "an empty cell"
        raise ValueError(f"expected a number, and found {found}")

    def _is_fraction(self, grouped: re.Match[str]) -> bool:
        text, mark = grouped[0], grouped[1]
        if mark not in ".," or grouped[2] or text.count(mark) > 1:
            return False
        if self._decimal_marks:
            return mark in self._decimal_marks
        if mark == "." and self._expects_point:
            return True
        whole = text.replace(mark, "")
        raise ValueError(
            f'"{text}" could be {whole} or a fraction. Write it as {whole} or {text}0.'
        )


def _decimal_mark(cell: str) -> str | None:
    """The decimal mark of a number that can be read in only one way."""
    if not is_number(cell):
        return None
    if (grouped := _GROUPED.fullmatch(cell)) and not grouped[2]:
        return {".": ",", ",": "."}.get(grouped[1]) if cell.count(grouped[1]) > 1 else None
    marks = re.findall("[.,]", cell)
    return str(marks[-1]) if marks and marks.count(marks[-1]) == 1 else None
