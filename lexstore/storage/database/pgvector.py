"""Finds the extension pgvector, and packs vectors in its binary formats."""

import struct
from itertools import pairwise

import numpy as np

from lexstore.base.arrays import Array

from .binaries import can_run_pgvector
from .servers import Connection

MOST_SPARSE_VALUES = 16_000

# Releases before 0.7 have no sparsevec.
_SCHEMA = """
    SELECT extnamespace::regnamespace::text FROM pg_extension
    WHERE extname = 'vector' AND has_schema_privilege(extnamespace, 'USAGE')
        AND EXISTS (SELECT FROM pg_type WHERE typnamespace = extnamespace AND typname = 'sparsevec')
        AND extnamespace::regnamespace::text ~ '^[a-z0-9_]+$'"""
_sparse_header = struct.Struct(">3i").pack


def find_schema(connection: Connection, may_install: bool) -> str | None:
    """The schema that holds the extension, if the database has it and it is not turned off."""
    if connection.execute(
        "SELECT 1 WHERE current_setting('lexstore.pgvector', true) = 'off'"
    ).rowcount:
        return None
    available = "SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"
    # A server that an earlier release started has not said whether its processor will do.
    if may_install and can_run_pgvector() and connection.execute(available).rowcount:
        connection.execute("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
    return next((name for (name,) in connection.execute(_SCHEMA)), None)


def as_halfvecs(matrix: Array) -> list[bytes]:
    header = struct.pack(">2h", matrix.shape[1], 0)
    return [header + row.tobytes() for row in matrix.astype(">f2")]


def as_sparsevecs(starts: Array, ids: Array, values: Array, dimensions: int) -> list[bytes]:
    """Each row's ids must rise. Zeros are left out, since the type cannot hold them."""
    values = values.astype(">f4")
    kept = np.flatnonzero(values)
    bounds = (4 * np.searchsorted(kept, starts)).tolist()
    packed_ids, packed_values = ids[kept].astype(">i4").tobytes(), values[kept].tobytes()
    return [
        _sparse_header(dimensions, (stop - start) // 4, 0)
        + packed_ids[start:stop]
        + packed_values[start:stop]
        for start, stop in pairwise(bounds)
    ]
