"""Checks that stored models are what was loaded."""

import hashlib
from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

from lexstore.base import progress
from lexstore.errors import Error, Unreachable
from lexstore.parameters import ModelRef
from lexstore.storage.catalog import Catalog, Model, ModelReplaced
from lexstore.storage.catalog.bounds import Sizes, bounded_columns, check_columns, check_details
from lexstore.storage.catalog.inflections import is_derived
from lexstore.storage.catalog.model import content_hash
from lexstore.storage.database.columns import read_columns

from .rows import row_batches

_RECORD = """
    SELECT version, checksums, checksum_columns, ARRAY(
        SELECT parent.version
        FROM lex_catalog.lineage JOIN lex_catalog.model AS parent ON parent.id = parent_id
        WHERE model_id = model.id)
    FROM lex_catalog.model WHERE id = %s"""
_STRAY_ROW = "SELECT FROM {} WHERE model_id NOT IN (SELECT id FROM lex_catalog.model) LIMIT 1"


class Problem(NamedTuple):
    model: str | None
    cause: str


def check(catalog: Catalog, name: ModelRef | None = None) -> list[Problem]:
    """Read every row of one model or of all, and compare it with the checksums of its load."""
    models = [catalog.find(name)] if name else catalog.models()
    tables = [table for (table,) in catalog.database.query("TABLE lex_catalog.model_tables")]
    problems = []
    with progress.task("Checking", sum(model.size for model in models)) as advance:
        for model in models:
            try:
                problems += [
                    Problem(model.name, each) for each in _faults(catalog, model, tables, advance)
                ]
            except ModelReplaced:
                continue
            except Unreachable:
                raise
            except Error as error:  # such as a damaged page
                problems.append(Problem(model.name, str(error)))
    with catalog.database.long_transaction() as connection:
        for table in () if name else tables:
            if connection.execute(_STRAY_ROW.format(table)).rowcount:
                problems.append(Problem(None, f"{table} has rows of no model"))
    return problems


def _faults(
    catalog: Catalog, model: Model, tables: list[str], advance: progress.Advance
) -> Iterator[str]:
    with catalog.snapshot(model) as connection:
        ((version, checksums, columns, parents),) = connection.execute(_RECORD, [model.id])
        if version != content_hash(
            model.kind, checksums, [each[: len(model.version)] for each in parents]
        ):
            yield "its version does not match its checksums and parents"
        for table in sorted(filterfalse(is_derived, tables)):
            digest = hashlib.sha256()
            for batch in row_batches(connection, model, table, columns.get(table, ["id"])):
                digest.update(batch)
                advance(len(batch))
            if digest.hexdigest() != checksums.get(table, hashlib.sha256().hexdigest()):
                yield f"its rows in {table} have changed"
        sizes = Sizes(connection, model)
        check_details(sizes)
        for table in checksums:
            names = bounded_columns(table)
            found = read_columns(connection, table, model.id, names)
            check_columns(sizes, table, dict(zip(names, found, strict=True)))
