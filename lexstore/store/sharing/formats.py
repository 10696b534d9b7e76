"""The file formats that a model can be exported in."""

import pkgutil
from pathlib import Path
from typing import NamedTuple

from lexstore.errors import InvalidOption, check_choice
from lexstore.files.records import replacing
from lexstore.parameters import ModelRef
from lexstore.storage.catalog import Catalog


class Format(NamedTuple):
    writer: str  # a function of the catalogue, a model and a path
    suffixes: tuple[str, ...]
    kinds: tuple[str, ...] = ()  # of the models that it can hold, if not all


FORMATS = {
    "archive": Format("lexstore.store.sharing.archive:export_archive", (".lexstore", ".zip")),
    "lmf": Format("lexstore.wordnet.export:export_lmf", (".xml", ".lmf"), ("wordnet", "lemmas")),
    "pedersen": Format("lexstore.wordnet.counts.export:export_pedersen", (".dat",), ("counts",)),
    "word2vec": Format(
        "lexstore.spaces.vectors.export:export_text", (".txt", ".vec"), ("vectors",)
    ),
    "word2vec-binary": Format(
        "lexstore.spaces.vectors.export:export_binary", (".bin",), ("vectors",)
    ),
}
# Whoever asks for one of these expects another program to open the file.
_FOREIGN_SUFFIXES = """
    .rdf .owl .ttl .nt .obo .json .jsonl .jsonld .yaml .yml .csv .tsv .tab .xlsx .xls .ods
    .parquet .arrow .feather .npy .npz .mtx .mat .h5 .hdf5 .kv .model .w2v .emb .pkl .pickle .pt
    .safetensors .rds .sql .db .sqlite .conllu .graphml .gml .dot .html .md .pdf .ic
    .gz .bz2 .xz .zst .tar .tgz .7z
"""


def export(catalog: Catalog, name: ModelRef, path: str | Path, format: str | None) -> None:
    """Write a model in the format that is named, or that the suffix implies, or as an archive."""
    suffix = Path(path).suffix.lower()
    if format is None and suffix in _FOREIGN_SUFFIXES.split():
        known = "; ".join(f"{' or '.join(each.suffixes)} for {n}" for n, each in FORMATS.items())
        raise InvalidOption(f"lexstore writes no {suffix} files. End the name in {known}.")
    implied = (each for each in FORMATS if suffix in FORMATS[each].suffixes)
    format = format or next(implied, "archive")
    check_choice("format", format, FORMATS)
    model = catalog.find(name, *FORMATS[format].kinds)
    with replacing(path, private=model.is_private) as staged:
        pkgutil.resolve_name(FORMATS[format].writer)(catalog, model, staged)
