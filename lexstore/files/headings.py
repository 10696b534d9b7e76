"""Finds which of several optional columns a table has, before it is read."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from .delimited import SAMPLE_ROWS, Row, open_rows
from .layout import MAX_TITLE_ROWS, heading_key
from .sources import Source


def roles_in(cells: Sequence[str], patterns: Mapping[str, str]) -> dict[str, str]:
    """The heading of each role that has one. The patterns match headings as `heading_key` has them.

    The first heading that fits is taken, unless a later one is of ids.
    """
    found: dict[str, str] = {}
    for cell in cells:
        key = heading_key(cell)
        role = next((name for name, each in patterns.items() if re.fullmatch(each, key)), None)
        if role and (role not in found or key.endswith("id")):
            found[role] = cell
    return found


def sample_below(source: Source, patterns: Mapping[str, str]) -> tuple[Row | None, list[Row]]:
    """The early row with the most headings that fit, if any, and some rows after it."""

    def header_in(rows: list[Row]) -> Row | None:
        early = rows[: 1 if source.has_header else MAX_TITLE_ROWS + 1]
        best = max(early, key=lambda row: len(roles_in(row.cells, patterns)), default=None)
        return best if best and (source.has_header or roles_in(best.cells, patterns)) else None

    _, rows = open_rows(source, lambda rows: (row := header_in(rows)) and row.line, 2)
    if not (sample := list(islice(rows, SAMPLE_ROWS))):
        raise source.error("is empty")
    header = header_in(sample)
    return header, [row for row in sample if not header or row.line > header.line]
