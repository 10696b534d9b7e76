"""Finds the texts in JSON Lines and in tables: a document a record."""

import json
from collections.abc import Iterable, Iterator

from lexstore.files.sources import Source
from lexstore.files.tables import DelimitedTable

from .plain import DOCUMENT_MARK

TEXT_COLUMNS = ("text", "content", "body", "sentence")

_BLOCK_SIZE = 1 << 20


def json_texts(source: Source, column: str | None) -> Iterator[str]:
    names = [name.casefold() for name in ([column] if column else TEXT_COLUMNS)]
    for line, text in source.lines():
        if not text.strip():
            continue
        try:
            record = json.loads(text)
        except (ValueError, RecursionError):
            record = None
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


def table_texts(source: Source, column: str | None) -> Iterator[str]:
    names = [column] if column else TEXT_COLUMNS
    table = DelimitedTable(source, names, least=1)
    if (found := table.column(*names)) is None:
        raise source.error(f'has no column "{names[0]}". Name the right one with --text-column.')
    return (cells[found] for _, cells in table)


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
