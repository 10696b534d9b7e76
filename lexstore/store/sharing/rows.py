"""A model's rows in PostgreSQL's binary COPY form, which its checksums are taken of."""

from collections.abc import Iterable, Iterator

from lexstore.storage.catalog import Model
from lexstore.storage.database.columns import COPY_HEADER, COPY_TRAILER
from lexstore.storage.database.servers import Connection

_BATCH_BYTES = 16_000_000


def row_batches(
    connection: Connection, model: Model, table: str, columns: Iterable[str]
) -> Iterator[bytes]:
    """Whole rows in order, without COPY's header and trailer."""
    names = ", ".join(f'"{name}"' for name in columns)
    query = f"SELECT {names} FROM {table} WHERE model_id = {model.id} ORDER BY id"
    batch, start = bytearray(), len(COPY_HEADER)
    with connection.cursor().copy(f"COPY ({query}) TO STDOUT (FORMAT binary)") as copy:
        for row in copy:
            if len(batch) > _BATCH_BYTES and row != COPY_TRAILER:
                yield bytes(batch[start:])
                batch, start = bytearray(), 0
            batch += row
    if rest := batch[start : -len(COPY_TRAILER)]:
        yield bytes(rest)
