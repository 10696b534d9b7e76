"""A store's connections, shared between threads, with PostgreSQL's errors turned into ours."""

import os
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg

from lexstore import errors

from .servers import Connection, Server

Parameters = Sequence[Any] | Mapping[str, Any] | None

MAX_QUERIES_AT_ONCE = 8
READ_COMMITTED = "ISOLATION LEVEL READ COMMITTED"
ONE_SNAPSHOT = "ISOLATION LEVEL REPEATABLE READ READ ONLY"

# The SQLSTATE of each error that the functions in sql/ raise.
ERROR_CODES: dict[str, type[errors.Error]] = {
    "LX001": errors.UnknownModel,
    "LX002": errors.UnknownMeasure,
    "LX003": errors.UnknownWord,
    "LX004": errors.NameInUse,
    "LX005": errors.ModelInUse,
    "22023": errors.InvalidOption,
    "25006": errors.PermissionDenied,  # the transaction is read-only
    "42501": errors.PermissionDenied,
    "54000": errors.LimitExceeded,
}

# Loading or reading a whole model may rightly outlast the timeouts that a server sets for queries.
# Keepalives take their place: a client that vanishes gives up its locks within two minutes.
_UNHURRIED = """
    SELECT set_config(name, value, true) FROM (VALUES
        ('statement_timeout', '0'), ('transaction_timeout', '0'),
        ('idle_in_transaction_session_timeout', '0'),
        ('tcp_keepalives_idle', '60'), ('tcp_keepalives_interval', '10'),
        ('tcp_keepalives_count', '6')
    ) AS setting (name, value) WHERE current_setting(name, true) IS NOT NULL
"""


class Database:
    """Connects on demand, and again after a fork or a server restart."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self._idle: list[Connection] = []
        self._start_afresh()
        weakref.finalize(self, _close_all, self._idle, self._pid)

    def _start_afresh(self) -> None:
        self._pid = os.getpid()
        self._slots = threading.BoundedSemaphore(MAX_QUERIES_AT_ONCE)
        # After a fork the sockets are the parent's: they must be neither used nor closed.
        self._inherited = self._idle[:]
        self._idle.clear()

    def query(self, statement: str, parameters: Parameters = None) -> list[tuple[Any, ...]]:
        """Run one statement that is safe to repeat, and return its rows."""
        if self._pid != os.getpid():
            self._start_afresh()
        with self._slots:
            may_be_stale = bool(self._idle)
            try:
                return self._fetch(statement, parameters)
            except errors.Unreachable:
                if not may_be_stale:
                    raise
                return self._fetch(statement, parameters)

    def value(self, statement: str, parameters: Parameters = None) -> Any:
        """The first column of the first row of `query`, or None."""
        rows = self.query(statement, parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, mode: str = READ_COMMITTED) -> Iterator[Connection]:
        """A connection whose work is committed if the block ends well, and is otherwise undone."""
        self.query("SELECT 1")  # replaces connections that a restart has broken
        with self._connection() as connection, connection.transaction():
            connection.execute(f"SET TRANSACTION {mode}")
            yield connection

    @contextmanager
    def long_transaction(self, mode: str = READ_COMMITTED) -> Iterator[Connection]:
        """A `transaction` that the server's timeouts do not end."""
        with self.transaction(mode) as connection:
            connection.execute(_UNHURRIED)
            yield connection

    def close(self) -> None:
        _close_all(self._idle, self._pid)

    def _fetch(self, statement: str, parameters: Parameters) -> list[tuple[Any, ...]]:
        with self._connection() as connection:
            return connection.execute(statement, parameters, binary=True).fetchall()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self.server.connect()
        try:
            yield connection
        except psycopg.Error as error:
            if connection.closed:
                self.close()
                raise errors.Unreachable(
                    "The connection to PostgreSQL was lost, and unfinished work was undone. "
                    "Check that the server is running, and try again."
                ) from error
            raise _translate(error) from error
        finally:
            reusable = connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
            if reusable and len(self._idle) < MAX_QUERIES_AT_ONCE:
                self._idle.append(connection)
            else:
                connection.close()


def _close_all(idle: list[Connection], owner_pid: int) -> None:
    while owner_pid == os.getpid():
        try:
            idle.pop().close()
        except IndexError:
            return


def _translate(error: psycopg.Error) -> errors.Error:
    report = error.diag
    parts = (report.message_primary or str(error), report.message_detail, report.message_hint)
    kind = ERROR_CODES.get(error.sqlstate or "", errors.Error)
    return kind(" ".join(part if part[-1] in ".?" else f"{part}." for part in parts if part))
