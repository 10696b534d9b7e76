"""Asks a query for a page, and spells out the same question in SQL, Python and the API."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from psycopg.sql import Literal

from lexstore.scoring.query import QUERIES
from lexstore.store import Store


@dataclass
class Answer:
    """A table, with the code that gives it."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    sql: str | None
    python: str
    url: str

    @property
    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def ask(store: Store, name: str, /, *, sql: str | None = None, **arguments: Any) -> Answer:
    """`sql` stands in where the query is no function of the schema `lex`."""
    query = QUERIES[name]
    result = query.function(store, **arguments)
    columns, rows = (query.tabulate(result, arguments) if query.tabulate else result).table()
    given = {key: value for key, value in arguments.items() if value is not None}
    if query.is_in_sql:
        sql = sql_call(name, **given)
    shown = arguments if query.tabulate else given
    python = f"store.{name}({', '.join(f'{key}={value!r}' for key, value in shown.items())})"
    url = f"/api/{query.route}?{urlencode(given, doseq=True)}"
    return Answer(columns, rows, sql, python, url)


def sql_call(function: str, /, **arguments: Any) -> str:
    named = (f"{key} => {literal(value)}" for key, value in arguments.items() if value is not None)
    return f"SELECT * FROM lex.{function}({', '.join(named)})"


def literal(value: Any) -> str:
    """A value as people would type it in SQL."""
    storable = value.replace("\0", " ") if isinstance(value, str) else value
    return Literal(storable).as_string().strip()
