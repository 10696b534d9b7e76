"""The file formats that a model can be exported in."""

import pkgutil
from pathlib import Path
from typing import NamedTuple

from lexstore.catalog import Catalog
from lexstore.errors import check_choice


class Format(NamedTuple):
    writer: str  # a function of the catalogue, a model's name and a path
    suffixes: tuple[str, ...] = ()


FORMATS = {
    "archive": Format("lexstore.sharing.archive:export_archive"),
    "pedersen": Format("lexstore.counts.export:export_pedersen", (".dat",)),
    "word2vec": Format("lexstore.vectors.export:export_text", (".txt", ".vec")),
    "word2vec-binary": Format("lexstore.vectors.export:export_binary", (".bin",)),
}


def export(catalog: Catalog, name: str, path: str | Path, format: str | None) -> None:
    """Write a model in the format that is named, or that the suffix implies, or as an archive."""
    suffix = Path(path).suffix.lower()
    implied = (each for each in FORMATS if suffix in FORMATS[each].suffixes)
    format = format or next(implied, "archive")
    check_choice("format", format, FORMATS)
    pkgutil.resolve_name(FORMATS[format].writer)(catalog, name, path)
