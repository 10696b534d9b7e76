"""Reads the sheets of Excel and OpenDocument workbooks as tab-separated text."""

import csv
import io
import zipfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from lexstore.errors import BadFile

from .signatures import OFFICE_97, ZIP

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def is_workbook(suffix: str, head: Callable[[], bytes]) -> bool:
    """Many programs write plain text under the name .xls."""
    return suffix in SUFFIXES and head().startswith((ZIP, OFFICE_97))


def read_sheets(label: str, suffix: str, data: bytes, max_expansion: int) -> dict[str, str]:
    """The text of each visible sheet that has anything on it, by its title."""
    import python_calamine as calamine

    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as parts:
        if sum(part.file_size for part in parts.infolist()) > max_expansion * len(data) + 10**7:
            raise BadFile(label, f"expands over {max_expansion} times. Save it as CSV.")
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        knows_merges = suffix in (".xlsx", ".xlsm", ".xls")
        sheets = {
            each.name: _as_text(book.get_sheet_by_name(each.name, load_merged_cells=knows_merges))
            for each in book.sheets_metadata
            if each.visible == calamine.SheetVisibleEnum.Visible
            and each.typ == calamine.SheetTypeEnum.WorkSheet
        }
    except calamine.CalamineError as error:
        raise BadFile(label, f"is a workbook that cannot be read ({error}).") from None
    return {title: text for title, text in sheets.items() if text.strip('\t\n"')}


def _as_text(sheet: Any) -> str:
    rows = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:  # a cell merged down belongs to each of its rows
            row[column : column + 1] = rows[top][column : column + 1]
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        map(cell_text, row) for row in rows
    )
    return text.getvalue()


def cell_text(value: Any) -> str:
    """As the spreadsheet shows it, which keeps every number as a float and `true` as a boolean."""
    if isinstance(value, bool):
        return str(value).upper()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
