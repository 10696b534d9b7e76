"""A model while it is being written. It appears whole when its transaction commits, or never."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import numpy as np
from psycopg.types.json import Jsonb

from lexstore.base import progress
from lexstore.base.release import RELEASE
from lexstore.errors import InvalidOption
from lexstore.kernels import WORKER_PREFIX
from lexstore.storage.database.columns import (
    Column,
    column_types,
    copy_rows,
    encode_rows,
    row_count,
)
from lexstore.storage.database.servers import Connection

from .inflections import INFLECTIONS, find_inflections, is_derived, read_key_style
from .model import SELECT_MODELS, Model, content_hash

_MAX_WAITING_BYTES = 128_000_000


class Part(NamedTuple):
    """A further model that is made from a draft, and appears with it: one of its languages, say."""

    name: str
    kind: str
    write: Callable[["Draft"], None]
    parents: Sequence[Model] = ()  # besides the draft


class Draft:
    """Write tables with `write`, and set the attributes that describe the model."""

    model: Model  # once it is published

    def __init__(
        self, connection: Connection, name: str, kind: str, parents: Sequence[Model]
    ) -> None:
        self.name, self.kind, self.parents = name, kind, parents
        self.options: Mapping[str, Any] = {}
        self.sources: list[dict[str, Any]] = []
        self.details: dict[str, Any] = {}
        self.licence: str | None = None
        self.language: str | None = None
        self.parts: list[Part] = []
        self.has_pos = False
        self.may_be_default = True
        self.release = RELEASE
        self._connection = connection
        self._checksums: dict[str, Any] = {}
        self._columns: dict[str, list[str]] = {}  # those that each checksum covers
        self._targets: dict[str, str] = {}
        self._rows: dict[str, int] = {}
        self._size = 0
        tables = connection.execute("SELECT name FROM lex_catalog.model_tables").fetchall()
        self.types = {
            table: column_types(connection, table) for (table,) in tables if not is_derived(table)
        }
        # The server stores one batch while the loader works on the next.
        self._sender = ThreadPoolExecutor(1, WORKER_PREFIX)
        self._sent: deque[tuple[int, Future[None]]] = deque()

    def write(self, table: str, **columns: Column) -> None:
        """Append rows to a model table, a keyword a column.

        Rows are numbered from 0 unless `id` is given, which must rise from call to call.
        """
        types = self.types[table]
        if unknown := columns.keys() - types.keys():
            raise KeyError(f"{table} has no column {unknown}")
        first, count = self._rows.get(table, 0), row_count(next(iter(columns.values())))
        self._rows[table] = first + count
        columns.setdefault("id", np.arange(first, first + count))
        with progress.task(f"Storing {table.partition('.')[2]} rows", count) as advance:

            def batches() -> Iterable[bytes]:
                for rows, data in encode_rows(types, columns):
                    yield data
                    advance(rows)

            if count:
                self.copy(table, types, batches())

    def copy(self, table: str, columns: Iterable[str], batches: Iterable[bytes]) -> None:
        """Append rows that are already in binary COPY form, without its header and trailer."""
        checksum = self._checksums.setdefault(table, hashlib.sha256())
        self._columns[table] = list(columns)
        for data in batches:
            self._sent.append(
                (len(data), self._sender.submit(self._send, table, self._columns[table], data))
            )
            checksum.update(data)
            self._size += len(data)
            self._wait(_MAX_WAITING_BYTES)

    def close(self) -> None:
        """Send nothing more."""
        self._sender.shutdown(cancel_futures=True)

    def _send(self, table: str, columns: Iterable[str], data: bytes) -> None:
        connection = self._connection
        if table not in self._targets:
            ((self._targets[table],),) = connection.execute(
                "SELECT lex_catalog.copy_target(%s)", [table]
            )
        names = ", ".join(f'"{name}"' for name in columns)
        copy_rows(connection, f"{self._targets[table]} ({names})", [data])
        connection.execute("SELECT lex_catalog.store_staged(%s)", [table])

    def _wait(self, most_bytes: int) -> None:
        """Raise any error of the batches that are done, and let no more than this much wait."""
        sent = self._sent
        while sent and (sent[0][1].done() or sum(size for size, _ in sent) > most_bytes):
            sent.popleft()[1].result()

    def _add_inflections(self, language: str | None) -> str | None:
        """They go into no checksum. Returns the style of the model's keys."""
        unpublished = "SELECT id FROM lex_catalog.model WHERE name = %s AND version IS NULL"
        ((model_id,),) = self._connection.execute(unpublished, [self.name])
        key_style = read_key_style(self._connection, model_id, self.kind)
        if pairs := find_inflections(self._connection, model_id, self.kind, language, key_style):
            forms, words = zip(*pairs, strict=True)
            columns: dict[str, Column] = {"id": np.arange(len(pairs)), "form": forms, "word": words}
            for _, data in encode_rows(column_types(self._connection, INFLECTIONS), columns):
                self._send(INFLECTIONS, columns, data)
        return key_style

    def publish(self) -> None:
        with progress.task(f"Finishing {self.name}"):
            self._wait(0)
            codes = language_codes(self.language) if self.language else None
            key_style = self._add_inflections(codes[0] if codes else None)
        checksums = {table: digest.hexdigest() for table, digest in self._checksums.items()}
        facts = {
            "version": content_hash(self.kind, checksums, [each.version for each in self.parents]),
            "may_be_default": self.may_be_default,
            "release": self.release,
            "has_pos": self.has_pos,
            "language_codes": codes,
            "key_style": key_style,
            "size": self._size,
            "options": self.options,
            "sources": self.sources,
            "details": self.details,
            "checksums": checksums,
            "checksum_columns": self._columns,
            "licence": self.licence,
        }
        self._connection.execute("SELECT lex_catalog.publish_model(%s)", [Jsonb(facts)])
        (row,) = self._connection.execute(f"{SELECT_MODELS} WHERE name = %s", [self.name])
        self.model = Model(*row)


@contextmanager
def drafting(
    connection: Connection,
    name: str,
    kind: str,
    replace: bool,
    parents: Sequence[Model],
    readers: Sequence[str] | None,
) -> Iterator[Draft]:
    """Add one model within the transaction that is open on this connection."""
    parents = list(dict.fromkeys(parents))
    private_to = None if readers is None else list(readers)
    connection.execute(
        "SELECT lex_catalog.begin_model(%s, %s, %s, %s, %s)",
        [name, kind, replace, [parent.uuid for parent in parents], private_to],
    )
    with closing(Draft(connection, name, kind, parents)) as draft:
        yield draft
        draft.publish()


def language_codes(language: str) -> list[str]:
    """A language's standard tag, then the other codes that name it: `it`, `ita`."""
    import langcodes

    try:
        found = langcodes.Language.get(language)
        codes = [found.to_tag(), found.language or "", found.to_alpha3(), found.to_alpha3("B")]
    except ValueError, LookupError:
        raise InvalidOption(f"Unknown language {language!r}. Give a code, as it or ita.") from None
    return list(dict.fromkeys(code.lower() for code in (*codes, language) if code))
