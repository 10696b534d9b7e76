"""Where a loader's table or corpus comes from: files, objects in memory, or a query."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from lexstore.errors import InvalidOption
from lexstore.files.streams import Input, Stream, as_inputs
from lexstore.parameters import File
from lexstore.scoring.session import Session

Rows = File | Iterable[Any] | Stream  # a file, or a data frame or an iterable in its place
Query = Annotated[str | None, "A SELECT on the store's database, whose rows replace the file."]

_ROWS_AT_ONCE = 5000


def chosen_input(store: Session, given: Any, query: str | None) -> list[Input]:
    inputs = [] if given is None else as_inputs(given)
    if bool(inputs) == bool(query):
        raise InvalidOption("Give either a file, with something in it, or --query.")
    if not query:
        return inputs
    rows = _rows(store, query)
    return [Stream("(query)", rows, headings=next(rows))]


def _rows(store: Session, query: str) -> Iterator[Any]:
    """The headings, and then the rows. The query has the caller's own rights, and cannot write."""
    with store.database.transaction("READ ONLY") as connection, connection.cursor("rows") as cursor:
        cursor.itersize = _ROWS_AT_ONCE
        cursor.execute(query.strip().rstrip(";").encode())
        yield [column.name for column in cursor.description or ()]
        yield from cursor
