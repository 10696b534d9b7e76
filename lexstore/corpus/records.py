"""Finds the texts in JSON Lines and in tables: a document a record."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lexstore.files.sources import Source
from lexstore.files.tables import Role, Table

from .plain import DOCUMENT_MARK

TEXT_COLUMNS = ("text", "content", "body", "sentence")

NAME_COLUMNS = ("id", "doc_id", "document_id", "document", "title")

_BLOCK_SIZE = 1 << 20


class Record(NamedTuple):
    text: str
    others: Iterable[tuple[str, Any]] = ()  # its other fields, to be read once

    def metadata(self) -> dict[str, str]:
        """Each other field that has a value, as text. An object's fields join its own name."""
        return dict(_flattened(self.others))


def _flattened(fields: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, str]]:
    for name, value in fields:
        if isinstance(value, dict):
            yield from _flattened((f"{name}.{inner}", each) for inner, each in value.items())
        elif name and value not in (None, "", []):
            items = value if isinstance(value, list) else [value]
            yield (
                name,
                "|".join(each if isinstance(each, str) else json.dumps(each) for each in items),
            )


def own_name(metadata: dict[str, str]) -> str | None:
    """What a record's own fields call it."""
    fields = {name.casefold(): value for name, value in metadata.items()}
    return next(filter(None, map(fields.get, NAME_COLUMNS)), None)


def json_records(source: Source, column: str | None) -> Iterator[Record]:
    names = [name.casefold() for name in ([column] if column else TEXT_COLUMNS)]
    for line, record in _json_values(source):
        if isinstance(record, str) and line is None:
            record = {names[0]: record}
        if not isinstance(record, dict):
            raise source.error("is not a JSON object. JSON Lines holds one on each line.", line)
        fields = {key.casefold(): value for key, value in record.items()}
        name = next((name for name in names if name in fields), None)
        if name is None:
            cause = (
                f'has no field "{names[0]}". Name one of {", ".join(record)} with --text-column.'
            )
            raise source.error(cause, line)
        if not isinstance(fields[name], str | None):
            raise source.error(
                f'the field "{name}" holds no text. Save an object for each document, as pandas '
                'does with to_json(orient="records").',
                line,
            )
        yield Record(
            fields[name] or "", [each for each in record.items() if each[0].casefold() != name]
        )


def _json_values(source: Source) -> Iterator[tuple[int | None, Any]]:
    """A value on each line, or else the items of the one array that the file holds."""
    lines = ((number, text) for number, text in source.lines() if text.strip())
    for number, text in lines:
        is_array = text.lstrip().startswith("[")
        whole = "\n".join([text, *(rest for _, rest in lines)]) if is_array else text
        try:
            value = json.loads(whole)
        except ValueError, RecursionError:
            cause = "is not JSON Lines, with an object on each line, nor one array of objects"
            raise source.error(cause, number) from None
        yield from ((None, item) for item in value) if is_array else [(number, value)]


def is_table(source: Source, column: str | None, is_alone: bool) -> bool:
    """Whether a file whose suffix does not tell is one. Excel saves tab-separated text as .txt."""
    first_line = source.peek()[:1000].replace(b"\0", b"").partition(b"\n")[0]
    # With no suffix to go by, as on standard input, commas count too.
    between = r"\W*\t\W*" if source.suffix else r'\W*\t\W*|"?[,;]"?'
    headings = re.split(between, first_line.decode("ascii", "ignore").strip('" \r').lower())
    has_heading = len(headings) > 1 and (column or TEXT_COLUMNS[0]).lower() in headings
    return source.is_sheet or has_heading or (column is not None and is_alone)


def table_records(source: Source, column: str | None) -> Iterator[Record]:
    table = Table(source, [Role("text", TEXT_COLUMNS, "--text-column", column)])
    place, headings = table.places["text"], list(table.header or ())
    headings[place : place + 1] = [""] * bool(headings)
    return (Record(cells[place], zip(headings, cells, strict=False)) for _, cells in table)


def as_blocks(texts: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Many texts in each block, with a mark before each."""
    block, size = [], 0
    for text in texts:
        block.append(DOCUMENT_MARK + text.replace(DOCUMENT_MARK, " "))
        size += len(text)
        if size > _BLOCK_SIZE:
            yield 1, _storable("".join(block))
            block, size = [], 0
    yield 1, _storable("".join(block))


def _storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()
