"""Stores what queries in SQL would otherwise compute each time.

This follows a model's own transaction, and every upgrade. A model answers without it, to within
1e-5, so a failure here costs only speed.
"""

from collections.abc import Iterator

import numpy as np

from lexstore.base import progress
from lexstore.errors import Error, UnknownModel
from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.catalog.indexing import Block, empty_tables, store_index
from lexstore.storage.database.pgvector import MOST_SPARSE_VALUES, as_halfvecs, as_sparsevecs

# Smaller models are quick without.
_LEAST_SYNSETS, _LEAST_CELLS, _LEAST_VALUES = 5000, 100_000, 100_000
_VALUES_AT_ONCE = 2_000_000


def index_model(catalog: Catalog, model: Model) -> None:
    """Add whatever the model lacks."""
    size = model.details.get
    if model.kind == "wordnet" and size("synsets", 0) >= _LEAST_SYNSETS:
        tables, make = ["lex_index.walk", "lex_pgvector.walk"], _walks
    elif model.kind == "space" and size("cells", 0) >= _LEAST_CELLS:
        tables, make = ["lex_pgvector.sparse"], _sparse_vectors
    elif model.kind == "vectors" and size("words", 0) * size("dimensions", 0) >= _LEAST_VALUES:
        tables, make = ["lex_pgvector.dense"], _dense_vectors
    else:
        return
    try:
        if empty := empty_tables(catalog.database, model, tables):
            with progress.task(f"Indexing {model.name}"):
                store_index(catalog.database, model, make(catalog, model, empty))
    except UnknownModel:
        return
    except Error as error:
        progress.say(f"{model.name} is whole, but slow in SQL until `lexstore upgrade`: {error}")


def _walks(catalog: Catalog, model: Model, tables: list[str]) -> Iterator[Block]:
    from lexstore.wordnet.walks.stored import stored_walks

    return stored_walks(catalog, model, with_pgvector="lex_pgvector.walk" in tables)


def _sparse_vectors(catalog: Catalog, model: Model, tables: list[str]) -> Iterator[Block]:
    (starts, ids), (_starts, weights) = catalog.read(
        model, "lex_space.word_vector", "ids", "weights"
    )
    (squares,) = catalog.read(model, "lex_space.word", "squares")
    scales = 1 / np.sqrt(np.where(squares > 0, squares, 1))
    cuts = np.unique(np.searchsorted(starts, np.arange(0, starts[-1], _VALUES_AT_ONCE)))
    for first, stop in zip(cuts, [*cuts[1:], len(squares)], strict=True):
        cells = slice(starts[first], starts[stop])
        owners = np.repeat(np.arange(first, stop), np.diff(starts[first : stop + 1]))
        kept = np.flatnonzero(weights[cells])
        owners = owners[kept]
        places = (
            np.arange(len(kept)) - np.searchsorted(owners, np.arange(first, stop))[owners - first]
        )
        parts = np.flatnonzero(places % MOST_SPARSE_VALUES == 0)
        values = weights[cells][kept] * scales[owners]
        bounds, features = np.append(parts, len(kept)), model.details["features"]
        vectors = as_sparsevecs(bounds, ids[cells][kept], values, features)
        yield "lex_pgvector.sparse", {"word_id": owners[parts], "vector": vectors}


def _dense_vectors(catalog: Catalog, model: Model, tables: list[str]) -> Iterator[Block]:
    from lexstore.spaces.vectors.scorer import DenseVectors

    vectors = DenseVectors(catalog, model)
    step = _VALUES_AT_ONCE // model.details["dimensions"]
    for first in range(0, len(vectors.squares), step):
        yield (
            "lex_pgvector.dense",
            {"vector": as_halfvecs(vectors.units(slice(first, first + step)))},
        )
