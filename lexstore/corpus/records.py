"""Finds the texts in JSON Lines and in tables: a document a record."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from lexstore.files.sources import Source
from lexstore.files.tables import Role, Table

from .plain import DOCUMENT_MARK

TEXT_COLUMNS = ("text", "content", "body", "sentence")

_BLOCK_SIZE = 1 << 20


def json_texts(source: Source, column: str | None) -> Iterator[str]:
    names = [name.casefold() for name in ([column] if column else TEXT_COLUMNS)]
    for line, record in _json_records(source):
        if not isinstance(record, dict):
            raise source.error("is not a JSON object. JSON Lines holds one on each line.", line)
        fields = {key.casefold(): value for key, value in record.items()}
        name = next((name for name in names if name in fields), None)
        if name is None or not isinstance(fields[name], str | None):
            raise source.error(
                f'has no text in a field "{name or names[0]}". '
                f"Name one of {', '.join(record)} with --text-column.",
                line,
            )
        yield fields[name] or ""


def _json_records(source: Source) -> Iterator[tuple[int | None, Any]]:
    """A value on each line, or else the items of the one array that the file holds."""
    lines = ((number, text) for number, text in source.lines() if text.strip())
    for number, text in lines:
        is_array = text.lstrip().startswith("[")
        whole = "\n".join([text, *(rest for _, rest in lines)]) if is_array else text
        try:
            value = json.loads(whole)
        except (ValueError, RecursionError):
            cause = "is not JSON Lines, with an object on each line, nor one array of objects"
            raise source.error(cause, number) from None
        yield from ((None, item) for item in value) if is_array else [(number, value)]


def table_texts(source: Source, column: str | None) -> Iterator[str]:
    table = Table(source, [Role("text", TEXT_COLUMNS, "--text-column", column)])
    place = table.places["text"]
    return (cells[place] for _, cells in table)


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
