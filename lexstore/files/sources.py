"""Opens files, folders and archives, plain or compressed, as streams of bytes or lines."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import IO, Any

from lexstore.base import progress
from lexstore.errors import BadFile, InvalidOption

from . import workbooks
from .signatures import BYTE_ORDER_MARKS, describe_binary
from .streams import Stream, as_inputs

AnyPath = str | PathLike[str]
Inputs = AnyPath | Stream | Iterable[Any]  # see `as_inputs`

MAX_LINE_LENGTH = 64_000_000
# Text shrinks about fivefold and XML about twentyfold; a compression bomb, a thousandfold.
MAX_EXPANSION = 250
_ALWAYS_ALLOWED = 256_000_000
_BLOCK = 1 << 20

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_README = re.compile(r"(readme|licen[cs]e|copying)(\.(txt|md|rst))?", re.IGNORECASE)
_COMPANIONS = (".json", ".yaml", ".yml", ".md", ".html", ".pdf", ".bib")
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)
_LONGEST_NAME = 255


@dataclass
class Source:
    """One decompressed file, which can be read once, until the next one is opened."""

    label: str  # its whole path, for messages
    name: str  # its last part, without a compression suffix
    stream: IO[bytes]
    encoding: str
    on_read: Callable[[int], None]
    is_sheet: bool = False  # of a workbook, as text with tabs between its cells
    has_header: bool | None = None  # where that is known, as it is for a data frame
    has_documents: bool = False  # from a stream of records, as JSON Lines
    advice: str = ""  # ends each of its errors
    _unread: bytes = b""

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def error(self, cause: str, line: int | None = None) -> BadFile:
        return BadFile(self.label, cause + self.advice, line)

    def rereadable(self) -> Callable[[], "Source"]:
        """Take it all into memory, and give a function that opens it afresh."""
        data = b"".join(iter(self.read, b""))
        return lambda: self.holding(data)

    def holding(self, data: bytes) -> "Source":
        """The same file with other bytes in it, such as its own first block."""
        return replace(self, stream=io.BytesIO(data), on_read=lambda _: None, _unread=b"")

    def read(self) -> bytes:
        """The next block of bytes; none at the end."""
        data, self._unread = self.peek(), b""
        return data

    def peek(self) -> bytes:
        """What `read` will give."""
        if not self._unread:
            with _reporting(self.label):
                self._unread = self.stream.read(_BLOCK)
            self.on_read(len(self._unread))
        return self._unread

    def blocks(self, errors: str = "strict") -> Iterator[tuple[int, str]]:
        """Runs of whole lines that end in a line feed, each with the number of its first line."""
        head = self.peek()
        if cause := describe_binary(head, self.suffix):
            raise self.error(cause)
        marked = (name for mark, name in BYTE_ORDER_MARKS.items() if head.startswith(mark))
        encoding = next(marked, self.encoding)
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        number, unfinished = 1, ""
        try:
            for chunk in codecs.iterdecode(iter(self.read, b""), encoding, errors):
                text = unfinished + newlines.decode(chunk)
                if (nul := text.find("\0")) >= 0:
                    cause = "holds a NUL character, so it is not text in this encoding"
                    raise self.error(cause, number + text.count("\n", 0, nul))
                end = text.rfind("\n") + 1
                unfinished = text[end:]
                if len(unfinished) > MAX_LINE_LENGTH:
                    raise self.error(f"a line is over {MAX_LINE_LENGTH:,} characters long", number)
                if end:
                    yield number, text[:end]
                    number += text.count("\n")
        except UnicodeError as error:
            before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            raise self.error(
                f"is not {encoding} text. Save it as UTF-8, or name its encoding, as in "
                "--encoding windows-1252.",
                number + before.count(b"\n"),
            ) from None
        if unfinished:
            yield number, unfinished + "\n"

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, without its line end."""
        for first, block in self.blocks():
            yield from enumerate(block[:-1].split("\n"), first)


def open_sources(
    paths: Inputs,
    encoding: str = "utf-8",
    wanted: Callable[[str], bool] = lambda _: True,
) -> Iterator[Source]:
    """Every file in these files, folders and archives whose path is `wanted`, with a progress bar.

    A byte order mark overrides `encoding`. Hidden files inside folders and archives are left out.
    Each sheet of a workbook is a file, and a path may name one: `ratings.xlsx/Sheet2`.
    """
    try:
        "".encode(encoding)
    except LookupError, UnicodeError:
        raise InvalidOption(
            f"Unknown encoding {encoding!r}. Try utf-8, utf-16 or windows-1252."
        ) from None
    given = as_paths(paths)
    for stream in given:
        if isinstance(stream, Stream):
            yield from _streamed(stream, encoding)
    files = [(file, path) for path in given if isinstance(path, Path) for file in files_under(path)]
    if not files:
        return
    description = f"Reading {files[0][0].name if len(files) == 1 else f'{len(files):,} files'}"
    with progress.task(description, sum(file.stat().st_size for file, _ in files)) as advance:
        for file, path in files:
            sources = _sources_in(file, encoding, wanted, advance)
            yield from _only(sources, path) if file in path.parents else sources


def _streamed(stream: Stream, encoding: str) -> Iterator[Source]:
    is_table = stream.has_rows and not stream.as_documents
    with progress.task(f"Reading {stream.label}") as advance, stream.open() as data:
        yield Source(
            label=stream.label,
            name=stream.label,
            has_documents=stream.as_documents,
            stream=data,
            encoding="utf-8" if stream.is_text else encoding,
            on_read=advance,
            is_sheet=is_table,
            has_header=bool(stream.headings) or None if is_table else None,
        )


def open_tables(paths: Inputs, encoding: str) -> Iterator[Source]:
    """`open_sources`, without the files in a folder or archive that only describe the others."""
    named = set(map(str, paths := as_paths(paths)))

    def holds_data(label: str) -> bool:
        path = PurePosixPath(label.replace("\\", "/"))
        return label in named or not (is_readme(path.name) or path.suffix.lower() in _COMPANIONS)

    return open_sources(paths, encoding, holds_data)


def is_readme(name: str) -> bool:
    return _README.fullmatch(name) is not None


def _sources_in(
    file: Path, encoding: str, wanted: Callable[[str], bool], advance: progress.Advance
) -> Iterator[Source]:
    with _reporting(file), file.open("rb") as raw:
        meter = _Meter(file, raw, advance)
        for label, stream in _members(file, raw):
            if not wanted(label):
                continue
            with ExitStack() as stack:
                name = PurePosixPath(label.replace("\\", "/"))
                if decompress := _DECOMPRESSORS.get(name.suffix.lower()):
                    stream = stack.enter_context(decompress(stream))
                    name = name.with_suffix("")
                source = Source(label, name.name, stream, encoding, meter.count)
                if workbooks.is_workbook(source.suffix, source.peek):
                    yield from _sheets_in(source)
                else:
                    yield source


def _sheets_in(book: Source) -> Iterator[Source]:
    sheets = workbooks.read_sheets(
        book.label, book.suffix, b"".join(iter(book.read, b"")), MAX_EXPANSION
    )
    for title, text in sheets.items():
        yield replace(
            book,
            label=f"{book.label}/{title}",
            name=title if len(sheets) > 1 else book.name,
            stream=io.BytesIO(text.encode()),
            encoding="utf-8",
            on_read=lambda _: None,
            is_sheet=True,
            advice=f" To read one sheet alone, name it as {book.label}/SHEET." * (len(sheets) > 1),
        )


def _only(sources: Iterator[Source], part: Path) -> Iterator[Source]:
    """The sources at a path that leads into an archive or workbook."""
    names, is_found = [], False
    for source in sources:
        names.append(source.name)
        if Path(source.label).is_relative_to(part):
            is_found = True
            yield replace(source, advice="")
    if not is_found:
        raise BadFile(part, f"no such file or sheet. There are: {', '.join(names[:10])}.")


@contextmanager
def open_source(path: Inputs, encoding: str = "utf-8") -> Iterator[Source]:
    """The one file that a path holds."""
    sources = open_sources(path, encoding)
    source = next(sources, None)
    if source is None:
        raise BadFile(path, "holds no file, and no sheet with anything on it")

    def refuse_others() -> None:
        if extra := next(sources, None):
            raise BadFile(
                path,
                f"holds several {'sheets' if source.is_sheet else 'files'} ({source.name}, "
                f'{extra.name}). Name one, as in "{extra.label}".',
            ) from None

    try:
        yield source
    except BadFile:
        refuse_others()  # the likelier cause is that this was not the one meant
        raise
    refuse_others()


def as_paths(paths: Inputs) -> list[Path | Stream]:
    found = [
        each if isinstance(each, Stream) else Path(each).expanduser() for each in as_inputs(paths)
    ]
    for path in (each for each in found if isinstance(each, Path)):
        if any(len(part) > _LONGEST_NAME for part in path.parts):
            raise BadFile(f"{path!s:.40}...", "this is text, where the name of a file is needed")
    return found


def files_under(path: Path) -> list[Path]:
    """A file itself, the archive that a path leads into, or the visible files below a folder."""
    if not path.exists():
        if container := next((each for each in path.parents if each.is_file()), None):
            return [container]
        raise BadFile(path, "no such file or folder. Check the path.")
    if not path.is_dir():
        return [path]
    if files := list(_walk(path, set())):
        return files
    raise BadFile(path, "the folder is empty")


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """In order. Links are followed, and a folder that several of them reach is read once."""
    if (real := folder.resolve()) in seen:
        return
    seen.add(real)
    with _reporting(folder):
        entries = sorted(each for each in folder.iterdir() if not _hidden(each.name))
    for entry in entries:
        if entry.is_dir():
            yield from _walk(entry, seen)
        elif entry.is_file():
            yield entry
        elif not entry.exists():
            raise BadFile(entry, "is a link to nothing. Mend it, or remove it.")


def describe_sources(paths: Inputs) -> list[dict[str, Any]]:
    """The name, size and SHA-256 of each path, for a model's provenance.

    A folder's hash is that of its files' hashes, in order. A pipe, readable once, has none.
    """
    described = []
    for path in as_paths(paths):
        if isinstance(path, Stream):
            described.append(path.description)
            continue
        files = [file for file in files_under(path) if file.is_file()]
        hashes = [_sha256(file) for file in files]
        if path.is_dir():
            hashes = [hashlib.sha256("".join(hashes).encode()).hexdigest()]
        size = sum(file.stat().st_size for file in files)
        sha256 = hashes[0] if hashes else None
        described.append({"file": path.absolute().name, "bytes": size, "sha256": sha256})
    return described


def _sha256(file: Path) -> str:
    with _reporting(file), file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _hidden(relative_path: str) -> bool:
    return any(
        part.startswith((".", "__MACOSX", "~$")) or part.lower() in ("thumbs.db", "desktop.ini")
        for part in PurePosixPath(relative_path).parts
    )


def _members(file: Path, raw: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    name = file.name.lower()
    if name.endswith(".zip"):
        with zipfile.ZipFile(raw) as archive:
            for member in sorted(archive.namelist()):
                if not member.endswith("/") and not _hidden(member):
                    with archive.open(member) as stream:
                        yield f"{file}/{member}", stream
    elif name.endswith((".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")):
        with tarfile.open(fileobj=raw) as tar:
            for entry in tar:
                if entry.isfile() and not _hidden(entry.name) and (data := tar.extractfile(entry)):
                    yield f"{file}/{entry.name}", data
    else:
        yield str(file), raw


class _Meter:
    """Moves the progress bar as a file is read, and stops one that expands past all reason."""

    def __init__(self, file: Path, raw: IO[bytes], advance: progress.Advance) -> None:
        self._file, self._raw, self._advance = file, raw, advance
        self._consumed = self._produced = 0

    def count(self, produced: int) -> None:
        self._produced += produced
        consumed = self._raw.tell() if self._raw.seekable() else self._produced
        if consumed > self._consumed:
            self._advance(consumed - self._consumed)
            self._consumed = consumed
        if self._produced > max(_ALWAYS_ALLOWED, MAX_EXPANSION * self._consumed):
            cause = f"expands over {MAX_EXPANSION} times. If that is right, unpack it first."
            raise BadFile(self._file, cause)


@contextmanager
def _reporting(file: object) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.strerror:
            raise BadFile(file, error.strerror.lower()) from None
        raise BadFile(file, f"is truncated or damaged ({error}). Get a whole copy.") from None
