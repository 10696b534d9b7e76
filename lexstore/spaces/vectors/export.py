"""Writes vectors in word2vec's formats."""

from collections.abc import Callable
from pathlib import Path

from lexstore.base import progress
from lexstore.base.arrays import Array
from lexstore.spaces.matching import Words
from lexstore.storage.catalog import Catalog, Model

from .scorer import DenseVectors


def export_text(catalog: Catalog, model: Model, path: Path) -> None:
    # Nine digits tell any two single-precision numbers apart.
    _export(catalog, model, path, lambda row: b" ".join([b"%.9g"] * len(row)) % tuple(row.tolist()))


def export_binary(catalog: Catalog, model: Model, path: Path) -> None:
    _export(catalog, model, path, lambda row: row.astype("<f4").tobytes())


def _export(catalog: Catalog, model: Model, path: Path, encode: Callable[[Array], bytes]) -> None:
    """A space ends a word in these formats, so it becomes `_`. A part of speech follows a `/`."""
    matrix, words = catalog.load(DenseVectors, model).matrix, catalog.load(Words, model)
    with (
        path.open("wb") as file,
        progress.task(f"Writing {model.name}", len(matrix)) as advance,
    ):
        file.write(b"%d %d\n" % matrix.shape)
        for word, pos, row in zip(words.texts, words.pos, matrix, strict=True):
            label = word.replace(" ", "_") + (f"/{pos}" if pos else "")
            file.write(b"%s %s\n" % (label.encode(), encode(row)))
            advance(1)
