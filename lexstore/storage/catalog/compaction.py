"""Gives the disk of dropped models back, in the embedded store.

PostgreSQL keeps the room of deleted rows for later ones. Only rewriting a table returns it, and
that locks the table, so a rewrite is given up as soon as any query has to wait for it.
"""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import psycopg

from lexstore.base import progress
from lexstore.errors import Unreachable
from lexstore.kernels import WORKER_PREFIX
from lexstore.storage.database.servers import Connection, Server

_LEAST_WASTE = 4_000_000  # bytes
_LEAST_WASTED_SHARE = 0.2
_SAMPLED_BYTES = 30_000_000
_ROW_HEADER = 32
_SECONDS_OF_PATIENCE = 0.05

_GIVE_WAY = f"SET lock_timeout = '{_SECONDS_OF_PATIENCE} s'"
_TABLES = f"""
    SELECT attrelid::regclass::text, pg_table_size(attrelid), pg_relation_size(attrelid),
        string_agg(format('coalesce(pg_column_size(%I), 0)', attname), ' + ')
    FROM lex_catalog.model_tables JOIN pg_attribute ON attrelid = (name || '_rows')::regclass
    WHERE attnum > 0 AND NOT attisdropped AND pg_table_size(attrelid) > {_LEAST_WASTE}
    GROUP BY attrelid ORDER BY 2"""
_IS_IN_THE_WAY = "SELECT true FROM pg_locks WHERE NOT granted AND %s = ANY (pg_blocking_pids(pid))"


def compact(server: Server) -> None:
    """Rewrite the tables that are largely empty. It never fails: the next drop tries again."""
    # Its own connections, since queries that wait for a rewrite may hold all of the pool's.
    with suppress(Unreachable, psycopg.OperationalError), server.connect() as watcher:
        watcher.execute(_GIVE_WAY)
        for table, size, main_size, row_size in watcher.execute(_TABLES).fetchall():
            share = min(1, _SAMPLED_BYTES / max(main_size, 1))
            ((sampled,),) = watcher.execute(
                f"""SELECT coalesce(sum({row_size} + {_ROW_HEADER}), 0)
                    FROM {table} TABLESAMPLE SYSTEM ({100 * share}) REPEATABLE (0)"""
            )
            if size - sampled / share > max(_LEAST_WASTE, _LEAST_WASTED_SHARE * size):
                # It may be busy, or there may be no room for the copy.
                with progress.task("Giving disk back"), suppress(psycopg.OperationalError):
                    _rewrite(server, table, watcher)


def _rewrite(server: Server, table: str, watcher: Connection) -> None:
    with server.connect() as connection, ThreadPoolExecutor(1, WORKER_PREFIX) as thread:
        connection.execute(_GIVE_WAY)
        backend = connection.info.backend_pid
        rewriting = thread.submit(connection.execute, f"VACUUM (FULL) {table}")
        try:
            while wait([rewriting], _SECONDS_OF_PATIENCE).not_done:
                if watcher.execute(_IS_IN_THE_WAY, [backend]).fetchall():
                    connection.cancel()
        finally:
            connection.cancel()  # in case of an interrupt
        rewriting.result()
