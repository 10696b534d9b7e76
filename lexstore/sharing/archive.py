"""Carries a model, with all that it was made from, in one ZIP file.

`manifest.json` lists the models, parents first. Each table's rows follow in parts, each a file in
PostgreSQL's binary COPY format, so that every value comes back to the bit.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexstore import progress
from lexstore.catalog import Catalog, Model, private_readers
from lexstore.catalog.draft import Draft, drafting
from lexstore.database.columns import COPY_HEADER, COPY_TRAILER, column_types
from lexstore.errors import BadFile, Error
from lexstore.files.records import replacing
from lexstore.files.sources import MAX_EXPANSION

from .rows import row_batches

FORMAT, FORMAT_VERSION = "lexstore archive", 1
_MANIFEST = "manifest.json"
_MAX_PART_BYTES = 1_100_000_000  # a row can hold 1 GB
_FACTS = ("options", "sources", "details", "licence", "language", "has_pos", "release")


def export_archive(catalog: Catalog, name: str, path: str | Path) -> None:
    target = catalog.find(name)
    models = list(dict.fromkeys(_with_ancestors(catalog, target)))
    entries = []
    with (
        replacing(path) as staged,
        zipfile.ZipFile(staged, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        catalog.snapshot(target) as connection,
        progress.task(f"Exporting {target.name}", sum(model.size for model in models)) as advance,
    ):
        for number, model in enumerate(models):
            facts = "SELECT checksums, may_be_default FROM lex_catalog.model WHERE id = %s"
            ((checksums, may_be_default),) = connection.execute(facts, [model.id])
            tables = {}
            for table, checksum in checksums.items():
                columns, parts = column_types(connection, table), list[str]()
                for batch in row_batches(connection, model, table, columns):
                    parts.append(f"{number}/{table}.{len(parts)}.copy")
                    archive.writestr(parts[-1], COPY_HEADER + batch + COPY_TRAILER)
                    advance(len(batch))
                tables[table] = {"columns": columns, "parts": parts, "sha256": checksum}
            names = ("name", "kind", "version", "parents", "is_private", *_FACTS)
            entry = {fact: getattr(model, fact) for fact in names}
            entries.append(entry | {"may_be_default": may_be_default, "tables": tables})
        manifest = {"format": FORMAT, "format_version": FORMAT_VERSION, "models": entries}
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))


def import_archive(catalog: Catalog, path: str | Path, name: str | None, replace: bool) -> Model:
    """All of the archive's models appear at once. Those that the store has already are reused."""
    try:
        with zipfile.ZipFile(Path(path).expanduser()) as archive, catalog.changing() as connection:
            entries = _entries(archive, path)
            present, placed = catalog.models(), dict[str, Model]()
            for entry in entries:
                is_target = entry is entries[-1]
                wanted = (is_target and name) or entry["name"]
                same = [each for each in present if each.version == entry["version"]]
                same.sort(key=lambda each: each.name != wanted)
                if same and (same[0].name == wanted or not is_target):
                    placed[entry["name"]] = same[0]
                    continue
                if not is_target and any(each.name == wanted for each in present):
                    wanted = f"{wanted[:50]}-{entry['version'][:6]}"
                    progress.say(f"The store has another {entry['name']}, so this one is {wanted}.")
                parents = [placed[parent] for parent in entry["parents"]]
                # A private model stays so, until its new owner says who may read it.
                readers = private_readers.get() or (
                    [] if entry["is_private"] else private_readers.get()
                )
                with drafting(
                    connection, wanted, entry["kind"], replace and is_target, parents, readers
                ) as draft:
                    _fill(draft, archive, entry)
                if draft.model.version != entry["version"]:
                    raise ValueError(f"the checksums of {entry['name']} do not match")
                placed[entry["name"]] = draft.model
            return placed[entries[-1]["name"]]
    except OSError as error:
        raise BadFile(path, (error.strerror or str(error)).lower()) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        if isinstance(error, Error):
            raise
        raise BadFile(path, f"is no {FORMAT}, or is damaged ({error}). Export it again.") from None


def _with_ancestors(catalog: Catalog, model: Model) -> Iterator[Model]:
    for parent in model.parents:
        yield from _with_ancestors(catalog, catalog.find(parent))
    yield model


def _entries(archive: zipfile.ZipFile, path: str | Path) -> list[dict[str, Any]]:
    for part in archive.infolist():
        if part.file_size > min(
            _MAX_PART_BYTES, max(10 * MAX_EXPANSION * part.compress_size, 10**6)
        ):
            raise ValueError(f"{part.filename} is too large")
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["format"] != FORMAT:
        raise ValueError("its manifest names another format")
    if manifest["format_version"] > FORMAT_VERSION:
        raise BadFile(path, "was written by a newer lexstore. Install that release to import it.")
    return list(manifest["models"])


def _fill(draft: Draft, archive: zipfile.ZipFile, entry: dict[str, Any]) -> None:
    for fact in (*_FACTS, "may_be_default"):
        setattr(draft, fact, entry[fact])
    tables = entry["tables"]
    with progress.task(
        f"Importing {draft.name}", sum(len(each["parts"]) for each in tables.values())
    ) as advance:
        for table, stored in tables.items():
            # Names from the file reach SQL only if they are the store's own.
            if stored["columns"] != draft.types.get(table):
                raise ValueError(f"the store has no table {table} with such columns")
            for part in stored["parts"]:
                rows = archive.read(part)[len(COPY_HEADER) : -len(COPY_TRAILER)]
                draft.copy(table, draft.types[table], [rows])
                advance(1)
