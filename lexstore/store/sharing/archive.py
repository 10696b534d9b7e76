"""Carries a model, with all that it was made from, in one ZIP file.

`manifest.json` lists the models, parents first. Each table's rows follow in parts, each a file in
PostgreSQL's binary COPY format, so that every value comes back to the bit.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

from lexstore.base import progress
from lexstore.errors import BadFile, DamagedModel, Error
from lexstore.files.sources import MAX_EXPANSION
from lexstore.storage.catalog import Catalog, Model, private_readers
from lexstore.storage.catalog.bounds import Sizes, check_details
from lexstore.storage.catalog.draft import Draft, drafting
from lexstore.storage.catalog.model import SELECT_MODELS
from lexstore.storage.database.columns import COPY_HEADER, COPY_TRAILER, column_types
from lexstore.storage.database.servers import Connection

from .rows import row_batches

FORMAT, FORMAT_VERSION = "lexstore archive", 1
_MANIFEST = "manifest.json"
_MAX_PART_BYTES = 1_100_000_000  # a row can hold 1 GB
_FACTS = ("options", "sources", "details", "licence", "language", "has_pos", "release")
_RECORD = "SELECT checksums, checksum_columns, may_be_default FROM lex_catalog.model WHERE id = %s"
# Another writer could state any version for its model, or hide it later, so that is not reused.
_TRUSTED = """
    SELECT name FROM lex_catalog.visible
    WHERE lex_catalog.is_own(id) OR lex_catalog.owner_of(id) = lex_catalog.store_owner()"""

Entry = dict[str, Any]  # a model in the manifest


def export_archive(catalog: Catalog, target: Model, file: Path) -> None:
    models = list(dict.fromkeys(_with_ancestors(catalog, target)))
    entries = []
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        catalog.snapshot(target) as connection,
        progress.task(f"Exporting {target.name}", sum(model.size for model in models)) as advance,
    ):
        for number, model in enumerate(models):
            ((checksums, covered, may_be_default),) = connection.execute(_RECORD, [model.id])
            tables = {}
            for table, checksum in checksums.items():
                types, parts = column_types(connection, table), list[str]()
                for batch in row_batches(connection, model, table, covered[table]):
                    parts.append(f"{number}/{table}.{len(parts)}.copy")
                    archive.writestr(parts[-1], COPY_HEADER + batch + COPY_TRAILER)
                    advance(len(batch))
                columns = {name: types[name] for name in covered[table]}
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
            *ancestors, target = _entries(archive, path)
            importer = _Importer(catalog, connection, archive)
            for entry in ancestors:
                importer.place_ancestor(entry)
            model = importer.place_target(target, name or target["name"], replace)
    except DamagedModel as error:
        raise BadFile(path, str(error)) from None
    except OSError as error:
        raise BadFile(path, (error.strerror or str(error)).lower()) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        AttributeError,
        EOFError,
        RuntimeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        if isinstance(error, Error):
            raise
        raise BadFile(path, f"is no {FORMAT}, or is damaged ({error}). Export it again.") from None
    for each in importer.stored:
        catalog.on_publish(catalog, each)
    return model


class _Importer:
    def __init__(self, catalog: Catalog, connection: Connection, archive: zipfile.ZipFile) -> None:
        self._connection, self._archive = connection, archive
        self._present = {model.name: model for model in catalog.models()}
        self._trusted = {name for (name,) in connection.execute(_TRUSTED)}
        self._placed: dict[str, Model] = {}  # by their names in the archive
        self.stored: list[Model] = []

    def place_ancestor(self, entry: Entry) -> None:
        name = entry["name"]
        copies = {
            model.name: model
            for model in self._present.values()
            if model.version == entry["version"] and model.name in self._trusted
        }
        if copies:
            self._placed[name] = copies.get(name) or next(iter(copies.values()))
            return
        suffixed = (f"{name[:50]}-{entry['version'][:6]}{f'-{n}' * (n > 1)}" for n in count(1))
        free = next(filter(self._is_free, chain([name], suffixed)))
        if free != name:
            progress.say(f"The store has another {name}, so this one is {free}.")
        self._placed[name] = self._store(entry, free, replace=False)

    def place_target(self, entry: Entry, name: str, replace: bool) -> Model:
        present = self._present.get(name)
        if present is None or present.version != entry["version"]:
            return self._store(entry, name, replace)
        readers = private_readers.get()
        if readers is None and replace and entry["is_private"] and not present.is_private:
            readers = []
        if readers is not None:
            self._connection.execute(
                "SELECT lex_catalog.set_readers(%s, %s)", [name, list(readers)]
            )
        (row,) = self._connection.execute(f"{SELECT_MODELS} WHERE name = %s", [name])
        return Model(*row)

    def _is_free(self, name: str) -> bool:
        ((is_taken,),) = self._connection.execute("SELECT lex_catalog.is_taken(%s)", [name])
        return not is_taken

    def _store(self, entry: Entry, name: str, replace: bool) -> Model:
        readers = private_readers.get()
        if readers is None and entry["is_private"]:
            readers = []  # until its new owner says who may read it
        parents = [self._placed[parent] for parent in entry["parents"]]
        with drafting(self._connection, name, entry["kind"], replace, parents, readers) as draft:
            _fill(draft, self._archive, entry)
        if draft.model.version != entry["version"]:
            raise ValueError(f"the checksums of {entry['name']} do not match")
        check_details(Sizes(self._connection, draft.model))
        self.stored.append(draft.model)
        return draft.model


def _with_ancestors(catalog: Catalog, model: Model) -> Iterator[Model]:
    for parent in model.parents:
        yield from _with_ancestors(catalog, catalog.find(parent))
    yield model


def _entries(archive: zipfile.ZipFile, path: str | Path) -> list[Entry]:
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


def _fill(draft: Draft, archive: zipfile.ZipFile, entry: Entry) -> None:
    for fact in (*_FACTS, "may_be_default"):
        setattr(draft, fact, entry[fact])
    tables = entry["tables"]
    with progress.task(
        f"Importing {draft.name}", sum(len(each["parts"]) for each in tables.values())
    ) as advance:
        for table, stored in tables.items():
            # Names from the file reach SQL only if they are the store's own.
            if (
                table not in draft.types
                or not stored["columns"].items() <= draft.types[table].items()
            ):
                raise ValueError(f"the store has no table {table} with such columns")
            for part in stored["parts"]:
                rows = archive.read(part)[len(COPY_HEADER) : -len(COPY_TRAILER)]
                draft.copy(table, stored["columns"], [rows])
                advance(1)
