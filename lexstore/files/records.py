"""Writes results as JSON, as CSV or for people, keeping text as text."""

import csv
import json
import math
import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import IO, Any

from lexstore.errors import BadFile

# What a spreadsheet would run: all that starts like a formula, but a plain number.
_FORMULA = re.compile(
    r"(?![+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?%?\Z)([\t\r]|\s*[=@+-].)", re.DOTALL
)


def json_ready(value: Any) -> Any:
    """A copy that strict JSON can hold: NaN as null, and an infinity as "Infinity"."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_ready(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return value if value is None or isinstance(value, str | int | float) else str(value)


def readable(value: Any, digits: int = 4) -> str:
    """One value, for people."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return "Infinity" if value == math.inf else f"{value:.{digits}f}"
    if isinstance(value, list | tuple):
        return ", ".join(map(readable, value))
    if isinstance(value, dict):
        return "; ".join(
            f"{key} {readable(item)}" for key, item in value.items() if item is not None
        )
    # Control characters in users' text could drive the terminal.
    return "".join(c if c.isprintable() else " " for c in str(value))


def write_csv(
    stream: IO[str], columns: Sequence[str], rows: Iterable[Sequence[Any]], delimiter: str = ","
) -> None:
    """Write a table. Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    if columns:
        writer.writerow(map(_cell, columns))
    writer.writerows([_cell(value) for value in row] for row in rows)


@contextmanager
def replacing(path: str | Path, private: bool = False) -> Iterator[Path]:
    """A temporary path that takes the place of `path` only if the block ends well.

    No more users can read it than could read the file that it replaces, or one if it is private.
    """
    target = Path(path).expanduser()
    staged = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    try:
        mode = target.stat().st_mode & 0o666 if target.exists() else 0o666
        staged.touch(0o600 if private else mode | 0o600, exist_ok=False)
        yield staged
        staged.replace(target)
    except OSError as error:
        raise BadFile(target, f"cannot be written: {error.strerror or error}") from None
    finally:
        staged.unlink(missing_ok=True)


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    value = json_ready(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value


def distinct_names(columns: Iterable[str]) -> list[str]:
    """A repeated heading gets a number, so that no column hides another."""
    names: dict[str, None] = {}
    for column in columns:
        numbered = (f"{column}_{number}" for number in count(2))
        names[next(name for name in chain([column], numbered) if name not in names)] = None
    return list(names)
