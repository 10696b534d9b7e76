"""Prints what a command returns: for people, as JSON or as CSV."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lexstore.base.progress import counted
from lexstore.files.records import distinct_names, json_ready, readable, write_csv
from lexstore.storage.catalog import Model

if TYPE_CHECKING:
    from rich.console import Console, RenderableType


@dataclass
class Table:
    """A command that returns one gains `--json` and `--csv`."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    # What people see instead of the rows, or a function that prints it.
    for_people: "RenderableType | Callable[[], None] | None" = None
    digits: int = 4  # after the point, for people


def console() -> "Console":
    """Users' text is never read as markup, and a pipe never wraps it."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else 10_000
    return Console(markup=False, emoji=False, highlight=False, width=width)


def show(result: Table | Model | str | None, style: str | None = None) -> None:
    if isinstance(result, Model):
        print(_summary(result))
    elif isinstance(result, str):
        print(result)
    elif result is None:
        return
    elif style == "json":
        names = distinct_names(result.columns)
        records = [dict(zip(names, row, strict=True)) for row in result.rows]
        print(json.dumps(json_ready(records), indent=2, ensure_ascii=False))
    elif style == "csv":
        write_csv(sys.stdout, result.columns, result.rows)
    elif callable(result.for_people):
        result.for_people()
    elif result.for_people is not None:
        console().print(result.for_people)
    else:
        print(_aligned(result))


def _aligned(table: Table) -> str:
    from rich.cells import cell_len

    columns = []
    for index, heading in enumerate(table.columns):
        values = [row[index] for row in table.rows]
        cells = [heading, *(readable(value, table.digits) for value in values)]
        width = max(map(cell_len, cells))
        cells.insert(1, "-" * width)
        numeric = any(
            type(value) is not bool and isinstance(value, int | float) for value in values
        )
        gaps = [" " * (width - cell_len(cell)) for cell in cells]
        columns.append([g + c if numeric else c + g for g, c in zip(gaps, cells, strict=True)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _summary(model: Model) -> str:
    details = model.details.items()
    counts = [counted(n, what.replace("_", " ")) for what, n in details if type(n) is int]
    stored = f"Stored {model} ({', '.join([model.kind, *counts])})."
    return stored if model.is_default else f"{stored} Use it with --model {model.name}."
