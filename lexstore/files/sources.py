"""Opens files, folders and archives, plain or compressed, as streams of bytes or lines."""

import bz2
import gzip
import hashlib
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import IO, Any

import webencodings

from lexstore import progress
from lexstore.errors import BadFile, InvalidOption

AnyPath = str | PathLike[str]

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
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


@dataclass
class Source:
    """One decompressed file, which can be read once, until the next one is opened."""

    label: str  # its whole path, for messages
    name: str  # its last part, without a compression suffix
    stream: IO[bytes]
    encoding: str
    on_read: Callable[[int], None]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def error(self, cause: str, line: int | None = None) -> BadFile:
        return BadFile(self.label, cause, line)

    def read(self, size: int = _BLOCK) -> bytes:
        """Up to `size` bytes; none at the end."""
        with _reporting(self.label):
            data = self.stream.read(size)
        self.on_read(len(data))
        return data

    def blocks(self) -> Iterator[tuple[int, str]]:
        """Runs of whole lines that end in a line feed, each with the number of its first line."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        number, unfinished = 1, ""
        try:
            for chunk in webencodings.iter_decode(iter(self.read, b""), self.encoding, "strict")[0]:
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
        except UnicodeDecodeError as error:
            raise self.error(
                f"is not {self.encoding} text. Save it as UTF-8, or name its encoding, as in "
                "--encoding windows-1252.",
                number + error.object.count(b"\n", 0, error.start),
            ) from None
        if unfinished:
            yield number, unfinished + "\n"

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, without its line end."""
        for first, block in self.blocks():
            yield from enumerate(block[:-1].split("\n"), first)


def open_sources(
    paths: AnyPath | Iterable[AnyPath],
    encoding: str = "utf-8",
    wanted: Callable[[str], bool] = lambda _: True,
) -> Iterator[Source]:
    """Every file in these files, folders and archives whose path is `wanted`, with a progress bar.

    A byte order mark overrides `encoding`. Hidden files inside folders and archives are left out.
    """
    if webencodings.lookup(encoding) is None:
        raise InvalidOption(f"Unknown encoding {encoding!r}. Try utf-8, utf-16 or windows-1252.")
    files = [file for path in as_paths(paths) for file in files_under(path)]
    description = f"Reading {files[0].name if len(files) == 1 else f'{len(files):,} files'}"
    with progress.task(description, sum(file.stat().st_size for file in files)) as advance:
        for file in files:
            with _reporting(file), file.open("rb") as raw:
                meter = _Meter(file, raw, advance)
                for label, stream in _members(file, raw):
                    if wanted(label):
                        with ExitStack() as stack:
                            name = PurePosixPath(label.replace("\\", "/"))
                            if decompress := _DECOMPRESSORS.get(name.suffix.lower()):
                                stream = stack.enter_context(decompress(stream))
                                name = name.with_suffix("")
                            yield Source(label, name.name, stream, encoding, meter.count)


@contextmanager
def open_source(path: AnyPath, encoding: str = "utf-8") -> Iterator[Source]:
    """The one file that a path holds."""
    sources = open_sources(path, encoding)
    source = next(sources, None)
    if source is None:
        raise BadFile(path, "holds no file")
    yield source
    if extra := next(sources, None):
        raise BadFile(path, f"holds several files ({source.name}, {extra.name}). Name one.")


def as_paths(paths: AnyPath | Iterable[AnyPath]) -> list[Path]:
    several = [paths] if isinstance(paths, str | PathLike) else paths
    return [Path(path).expanduser() for path in several]


def files_under(path: Path) -> list[Path]:
    """A file itself, or the visible files below a folder, in order."""
    if not path.exists():
        raise BadFile(path, "no such file or folder. Check the path.")
    if not path.is_dir():
        return [path]
    found = (file for file in path.rglob("*") if file.is_file())
    files = sorted(file for file in found if not _hidden(file.relative_to(path).as_posix()))
    if not files:
        raise BadFile(path, "the folder is empty")
    return files


def describe_sources(paths: AnyPath | Iterable[AnyPath]) -> list[dict[str, Any]]:
    """The name, size and SHA-256 of each path, for a model's provenance.

    A folder's hash is that of its files' hashes, in order. A pipe, readable once, has none.
    """
    described = []
    for path in as_paths(paths):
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
    return any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(relative_path).parts)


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
