"""Data that is in no file: standard input, a data frame, an iterable, or the rows of a query.

Each is presented as a file that can be read once, so every reader serves it unchanged.
"""

import csv
import hashlib
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from os import PathLike
from typing import IO, Any

from lexstore.errors import BadFile, InvalidOption

from .workbooks import cell_text

_ROWS_A_CHUNK = 2000
_FILE_NAME = re.compile(r"\S*|[^\n]{1,250}\.\w{1,7}")


class Stream:
    """`records` are lines or texts, or else rows with the `headings`, if those are known."""

    def __init__(
        self,
        label: str,
        records: Iterable[Any] = (),
        headings: list[str] | None = None,
        *,
        has_rows: bool = False,
        file: IO[Any] | None = None,
    ) -> None:
        self.label, self.headings, self.has_rows = label, headings, has_rows or bool(headings)
        self._records, self._file = records, file
        self._head: str | bytes = b""  # what a preview took from the file
        self.as_documents = False  # a corpus reader sets this, for a document a record
        # A model's provenance, which is complete once the stream has been read.
        self.description: dict[str, Any] = {"file": label, "bytes": 0, "sha256": None}

    def __str__(self) -> str:
        return self.label

    @property
    def is_file(self) -> bool:
        return self._file is not None

    @property
    def is_text(self) -> bool:
        """Whether it is characters already, so that no encoding applies to it."""
        return not self.is_file or isinstance(self._file, io.TextIOBase)

    def preview(self) -> "Stream":
        """Its beginning, which it will still give itself."""
        if self._file:
            self._head = head = self._head or self._file.read(1 << 20)
            return Stream(
                self.label, file=io.StringIO(head) if isinstance(head, str) else io.BytesIO(head)
            )
        records = iter(self._records)
        first = list(islice(records, _ROWS_A_CHUNK))
        self._records = chain(first, records)
        return Stream(self.label, first, self.headings, has_rows=self.has_rows)

    def open(self) -> IO[bytes]:
        return io.BufferedReader(_Chunks(self._described(self._chunks())))

    def _chunks(self) -> Iterator[str | bytes]:
        if self._file:
            yield self._head
            while chunk := self._file.read(1 << 20):
                yield chunk
            return
        records = iter(self._records)
        if self.has_rows and self.headings and not self.as_documents:
            records = chain([self.headings], records)
        while batch := list(islice(records, _ROWS_A_CHUNK)):
            if self.as_documents:
                yield "".join(json.dumps(self._document(each)) + "\n" for each in batch)
            elif self.has_rows:
                writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
                writer.writerows(map(_cell, self._row(each)) for each in batch)
                yield text.getvalue()
            else:
                yield "".join(_cell(each).removesuffix("\n") + "\n" for each in batch)

    def _row(self, record: Any) -> Iterable[Any]:
        if isinstance(record, Mapping):
            return map(record.get, self.headings or ())
        if isinstance(record, str) or not isinstance(record, Iterable):
            raise BadFile(self.label, f"has {record!r:.40} among its rows")
        return record

    def _document(self, record: Any) -> dict[str, str]:
        """A row of several columns keeps their names. A list of tokens is one sentence."""
        if self.headings and len(self.headings) > 1:
            return dict(zip(self.headings, map(_cell, self._row(record)), strict=False))
        return {"text": " ".join(map(_cell, self._row(record) if self.has_rows else [record]))}

    def _described(self, chunks: Iterator[str | bytes]) -> Iterator[bytes]:
        digest = hashlib.sha256()
        for chunk in chunks:
            data = chunk.encode(errors="replace") if isinstance(chunk, str) else chunk
            digest.update(data)
            self.description["bytes"] += len(data)
            yield data
        self.description["sha256"] = digest.hexdigest()


Input = str | PathLike[str] | Stream


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Iterable):
        return "|".join(map(_cell, value))
    is_missing = value is None or repr(value) in ("<NA>", "NaT") or value != value
    return "" if is_missing else cell_text(value)


def as_inputs(given: Any) -> list[Input]:
    """The names of files, or else one stream. Call it once: an iterator may give its items once."""
    if isinstance(given, str | PathLike | Stream):
        return [_named(given)]
    if hasattr(given, "read"):
        return [Stream("(stream)", file=given)]
    if (rows := _rows_of_frame(given)) is not None:
        return [Stream("(data frame)", rows, list(map(str, _headings_of_frame(given))))]
    if isinstance(given, Mapping):  # as a Counter is
        return [Stream("(mapping)", given.items(), has_rows=True)]
    if not isinstance(given, Iterable):
        raise InvalidOption(f"Expected files, a data frame or an iterable, and got {given!r:.40}.")
    items = iter(given)
    sample = list(islice(items, 20))
    records = chain(sample, items)
    if all(isinstance(each, Stream) for each in sample) or _are_files(sample, given):
        return list(map(_named, records))
    first = sample[0]
    headings = list(first) if isinstance(first, Mapping) else list(getattr(first, "_fields", ()))
    has_rows = isinstance(first, Iterable) and not isinstance(first, str)
    return [Stream("(iterable)", records, headings or None, has_rows=has_rows)]


def _named(name: Input) -> Input:
    return Stream("(standard input)", file=sys.stdin.buffer) if str(name) == "-" else name


def _are_files(sample: list[Any], given: Any) -> bool:
    """A list of names that do not exist is a mistake, and must not become a corpus of names."""
    if not all(isinstance(each, str | PathLike | Stream) for each in sample):
        return False
    names = list(map(str, sample))
    if not all(isinstance(each, str) for each in sample) or all(map(os.path.exists, names)):
        return True
    is_listed = isinstance(given, list | tuple)
    return is_listed and (any(map(os.path.exists, names)) or all(map(_FILE_NAME.fullmatch, names)))


def _rows_of_frame(frame: Any) -> Iterable[Any] | None:
    """Those of pandas, Polars or Arrow, none of which is imported for it."""
    if hasattr(frame, "itertuples"):
        is_keyed = any(frame.index.names)
        return (frame.reset_index() if is_keyed else frame).itertuples(index=False, name=None)  # type: ignore[no-any-return]
    if hasattr(frame, "iter_rows"):
        return frame.iter_rows()  # type: ignore[no-any-return]
    if hasattr(frame, "to_batches"):
        return (row for batch in frame.to_batches(_ROWS_A_CHUNK) for row in batch.to_pylist())
    return None


def _headings_of_frame(frame: Any) -> Iterable[Any]:
    if hasattr(frame, "itertuples") and any(frame.index.names):
        frame = frame.head(0).reset_index()
    return frame.column_names if hasattr(frame, "to_batches") else frame.columns  # type: ignore[no-any-return]
