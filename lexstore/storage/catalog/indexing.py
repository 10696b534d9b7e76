"""Stores rows that only speed up a published model's queries."""

from collections.abc import Iterable, Mapping

import numpy as np

from lexstore.storage.database.columns import (
    Column,
    column_types,
    copy_rows,
    encode_rows,
    row_count,
)
from lexstore.storage.database.pool import Database

from .model import Model

Block = tuple[str, Mapping[str, Column]]  # a table, and some of its rows, a keyword a column


def empty_tables(database: Database, model: Model, tables: Iterable[str]) -> list[str]:
    """Those of these tables that the store has, and in which the model has no row."""
    usable = """SELECT name FROM lex_catalog.model_tables
                WHERE NOT starts_with(name, 'lex_pgvector.') OR lex_measure.has_pgvector()"""
    present = {name for (name,) in database.query(usable)}
    any_row = "SELECT 1 FROM {} WHERE model_id = %s AND id = 0"
    return [t for t in tables if t in present and not database.query(any_row.format(t), [model.id])]


def store_index(database: Database, model: Model, blocks: Iterable[Block]) -> None:
    """All in one transaction. The rows of each table are numbered from 0, unless they have ids."""
    targets: dict[str, str] = {}
    written: dict[str, int] = {}
    with database.long_transaction() as connection:
        for table, columns in blocks:
            if table not in targets:
                begun = "SELECT lex_catalog.begin_index(%s, %s)"
                ((targets[table],),) = connection.execute(begun, [model.uuid, table])
            first, count = written.get(table, 0), row_count(next(iter(columns.values())))
            written[table] = first + count
            keys = {"model_id": np.full(count, model.id), "id": np.arange(first, first + count)}
            types = {"model_id": "int4"} | column_types(connection, table)
            encoded = (data for _, data in encode_rows(types, {**keys, **columns}))
            copy_rows(connection, targets[table], encoded)
        for table in targets:
            connection.execute("SELECT lex_catalog.end_index(%s, %s)", [model.uuid, table])
