"""Whole columns to and from PostgreSQL's binary format, without a Python step for each number."""

import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from lexstore.base.arrays import Array, Ragged, starts_of

from .servers import Connection

# A Ragged for an array column of numbers; else one value a row, with None or NaN for NULL.
Column = Ragged | Array | Sequence[Any]
Pieces = Sequence[bytes]

COPY_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
COPY_TRAILER = b"\xff\xff"

_NULL = b"\xff\xff\xff\xff"
_TEXT_OID, _VARBIT_OID = 25, 1562
_ARRAY_HEADER = 20
_NUMBERS = {
    "bool": ("?", 16),
    "int2": (">i2", 21),
    "int4": (">i4", 23),
    "int8": (">i8", 20),
    "float4": (">f4", 700),
    "float8": (">f8", 701),
}
_BATCH_ROWS = 50_000
_BATCH_VALUES = 1_000_000
_FETCHED_ROWS = 500
_length = struct.Struct(">i").pack
_array_header = struct.Struct(">6i").pack


def column_types(connection: Connection, table: str) -> dict[str, str]:
    """A model table's columns in order, without `model_id`. An array type starts with `_`."""
    rows = connection.execute(
        """SELECT attname, typname FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
           WHERE attrelid = %s::regclass AND attnum > 0 AND attname <> 'model_id'
           ORDER BY attnum""",
        [table],
    )
    return dict(rows.fetchall())


def row_count(column: Column) -> int:
    return len(column.starts) - 1 if isinstance(column, Ragged) else len(column)


def encode_rows(
    types: Mapping[str, str], columns: Mapping[str, Column]
) -> Iterator[tuple[int, bytes]]:
    """Batches of rows for a binary COPY, each with its length. Columns left out are NULL."""
    (size,) = {row_count(column) for column in columns.values()}
    cuts = {*range(0, size, _BATCH_ROWS), size}
    for column in columns.values():
        if isinstance(column, Ragged):
            steps = np.arange(column.starts[0], column.starts[-1], _BATCH_VALUES)
            cuts.update(np.searchsorted(column.starts, steps).tolist())
    for start, stop in pairwise(sorted(cuts)):
        pieces: list[Pieces] = [[struct.pack(">h", len(types))] * (stop - start)]
        for name, kind in types.items():
            if name in columns:
                pieces += _encode(kind, columns[name], start, stop)
            else:
                pieces.append([_NULL] * (stop - start))
        yield stop - start, b"".join(_interleaved(pieces))


def read_columns(
    connection: Connection, table: str, model_id: int, names: Sequence[str]
) -> list[Any]:
    """One model's columns in `id` order: numbers as arrays, arrays as Ragged, the rest as lists.

    A NULL is NaN among floats, -1 among integers, and an empty row in a Ragged.
    """
    types = column_types(connection, table)
    rows = f"FROM {table} WHERE model_id = {int(model_id)}"
    plain = [name for name in names if types[name] in _NUMBERS or types[name] == "text"]
    found: dict[str, Any] = {}
    if plain:
        gathered = ", ".join(_gather(name, types[name]) for name in plain)
        statement = f"SELECT {gathered} FROM (SELECT * {rows} ORDER BY id) AS ordered"
        (values,) = connection.execute(statement, binary=True).fetchall()
        for name, value in zip(plain, values, strict=True):
            numeric = types[name] in _NUMBERS
            found[name] = _decode(types[name], value[_ARRAY_HEADER:]) if numeric else value
    for name in set(names) - set(plain):
        element = types[name].removeprefix("_")
        column = f'array_send("{name}")' if element in _NUMBERS else f'"{name}"'
        with connection.cursor("column", binary=True) as cursor:
            cursor.execute(f"SELECT {column} {rows} ORDER BY id")
            batches = iter(lambda: cursor.fetchmany(_FETCHED_ROWS), [])
            cells = (cell for batch in batches for (cell,) in batch)
            found[name] = _decode_arrays(element, cells) if element in _NUMBERS else list(cells)
    return [found[name] for name in names]


def _interleaved(columns: Sequence[Pieces]) -> Pieces:
    pieces = [b""] * (len(columns) * len(columns[0]))
    for place, column in enumerate(columns):
        pieces[place :: len(columns)] = column
    return pieces


def _gather(name: str, kind: str) -> str:
    if kind == "text":
        return f"coalesce(array_agg(\"{name}\"), '{{}}')"
    missing = {"float4": "'NaN'", "float8": "'NaN'", "bool": "false"}.get(kind, "'-1'")
    return f"array_send(coalesce(array_agg(coalesce(\"{name}\", {missing})), '{{}}'))"


def _field_type(kind: str) -> np.dtype[Any]:
    return np.dtype([("length", ">i4"), ("value", _NUMBERS[kind][0])])


def _decode(kind: str, fields: bytes) -> Array:
    values = np.frombuffer(fields, _field_type(kind))["value"]
    return values.astype(values.dtype.newbyteorder("="))


def _decode_arrays(kind: str, cells: Iterator[bytes | None]) -> Ragged:
    sizes: list[int] = []
    batches, pending, pending_size = [], [], 0
    for cell in cells:
        body = cell[_ARRAY_HEADER:] if cell else b""
        sizes.append(len(body))
        pending.append(body)
        pending_size += len(body)
        if pending_size > _BATCH_VALUES:
            batches.append(_decode(kind, b"".join(pending)))
            pending, pending_size = [], 0
    batches.append(_decode(kind, b"".join(pending)))
    lengths = np.array(sizes, np.int64) // _field_type(kind).itemsize
    return Ragged(starts_of(lengths), np.concatenate(batches))


def _encode(kind: str, column: Column, start: int, stop: int) -> list[Pieces]:
    if isinstance(column, Ragged):
        return _encode_arrays(kind[1:], column.starts[start : stop + 1], column.values)
    values: Any = column[start:stop]
    if kind in _NUMBERS:
        return [_encode_numbers(kind, values)]
    if kind == "_text":
        empty = _empty_array(_TEXT_OID)
        return [[_encode_texts(t) if t else _NULL if t is None else empty for t in values]]
    if kind == "_varbit":
        return [[_encode_elements(each, _VARBIT_OID) for each in values]]
    if kind == "text":
        if len(set(values[:100])) < 50:  # a column of few values, such as parts of speech
            distinct = list(set(values))
            fields = dict(zip(distinct, _encode_text(distinct), strict=True))
            return [list(map(fields.__getitem__, values))]
        return [_encode_text(values)]
    return [[_NULL if data is None else _length(len(data)) + data for data in values]]


def _fields(kind: str, values: Array) -> Array:
    fields = np.empty(len(values), _field_type(kind))
    stored = fields["value"]
    if stored.dtype.kind == "i" and len(values) and values.dtype.itemsize > stored.itemsize:
        limits = np.iinfo(stored.dtype)
        if values.min() < limits.min or values.max() > limits.max:
            raise OverflowError(f"{values.max()} does not fit a column of type {kind}")
    fields["length"] = stored.itemsize
    stored[:] = values
    return fields


def _encode_numbers(kind: str, column: Array | Sequence[Any]) -> Pieces:
    values = np.asarray(column)
    if values.dtype == object:
        values = values.astype(np.float64)
    missing = np.isnan(values)
    fields = _fields(kind, np.where(missing, 0, values))
    pieces: list[bytes] = fields.view(f"V{fields.itemsize}").tolist()
    for row in np.flatnonzero(missing).tolist():
        pieces[row] = _NULL
    return pieces


def _encode_arrays(kind: str, starts: Array, values: Array) -> list[Pieces]:
    fields = _fields(kind, values[starts[0] : starts[-1]])
    lengths = np.diff(starts).astype(np.int64)
    oid = _NUMBERS[kind][1]
    headers = np.empty((len(lengths), 6), ">i4")
    headers[:] = (0, 1, 0, oid, 0, 1)  # bytes, dimensions, has NULL, type, length, lower bound
    headers[:, 0] = _ARRAY_HEADER + lengths * fields.itemsize
    headers[:, 4] = lengths
    heads: list[bytes] = headers.view("V24").ravel().tolist()
    for row in np.flatnonzero(lengths == 0).tolist():
        heads[row] = _empty_array(oid)
    body = fields.tobytes()
    offsets = (starts_of(lengths) * fields.itemsize).tolist()
    return [heads, [body[start:stop] for start, stop in pairwise(offsets)]]


def _encode_text(values: Sequence[str | None]) -> Pieces:
    return [_NULL if text is None else _length(len(d := text.encode())) + d for text in values]


def _encode_texts(texts: Sequence[str]) -> bytes:
    return _encode_elements(list(map(str.encode, texts)), _TEXT_OID)


def _encode_elements(elements: Sequence[bytes], oid: int) -> bytes:
    """An array, which must not be empty, of values that are in their binary form."""
    body = b"".join([_length(len(data)) + data for data in elements])
    return _array_header(_ARRAY_HEADER + len(body), 1, 0, oid, len(elements), 1) + body


def _empty_array(oid: int) -> bytes:
    # As PostgreSQL writes it, so that a checksum of what was sent is also one of what is stored.
    return struct.pack(">4i", 12, 0, 0, oid)


def copy_rows(connection: Connection, target: str, blocks: Iterable[bytes]) -> None:
    """Send encoded rows to `target`: a table, with its columns in brackets if they are not all."""
    with connection.cursor().copy(f"COPY {target} FROM STDIN (FORMAT binary)") as copy:
        copy.write(COPY_HEADER)
        for data in blocks:
            copy.write(memoryview(data))
        copy.write(COPY_TRAILER)
