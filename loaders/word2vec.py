"""Reads word2vec's text and binary formats, and their twins: GloVe and fastText's `.vec`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, takewhile
from statistics import mode
from typing import IO, NamedTuple, cast

import numpy as np
import pyarrow
import pyarrow.compute
import webencodings

from lexstore.arrays import Array
from lexstore.files.sources import Source
from lexstore.vectors.writing import MAX_DIMENSIONS

# Products are summed in single precision, where larger values would overflow.
MAX_VALUE = 1e15

_SAMPLE_LINES = 50
_MAX_WORD_BYTES = 100_000
_SIZE_LINE = r"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t\r]*\n"
_NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)", re.IGNORECASE | re.A)
# "Apollo 11" and "Web 2.0" are words, but a word that ends like this has a number too many.
_SPARE_NUMBER = re.compile(r" (?:-\d[\d.]*|0\.\d+|\d+\.\d{3,})(?:[eE][-+]?\d+)?$")
_OTHER_FORMATS = {
    rb"\xba\x16\x4f\x2f|[^\0].\0\0.\0\0\0": "is a model in fastText's own format. Load its .vec "
    "file, which gensim's load_facebook_vectors(...).save_word2vec_format(...) can also write.",
    rb"\x80[\x02-\x05]|\x93NUMPY": "is a Python or NumPy file, such as gensim's save() writes. "
    "Write the vectors with save_word2vec_format().",
}


class Batch(NamedTuple):
    words: list[str]
    vectors: Array


def read_vectors(source: Source) -> Iterator[Batch]:
    """A file's words and vectors, in order. Its content tells its format."""
    head = source.read()
    for start, advice in _OTHER_FORMATS.items():
        if re.match(start, head, re.DOTALL):
            raise source.error(advice)
    size_line = re.match(_SIZE_LINE.encode(), head)
    if size_line and _is_binary(body := head[size_line.end() :], int(size_line[2])):
        batches = _binary_batches(source, body, _checked_dimensions(source, int(size_line[2])))
        return _counted(source, batches, int(size_line[1]))
    stream = cast(IO[bytes], _Rewound(head, source))
    return _read_text(replace(source, stream=stream, on_read=lambda _: None))


class _Rewound:
    """A source from its start, after its head has been read."""

    def __init__(self, head: bytes, source: Source) -> None:
        self._blocks = chain([head], iter(source.read, b""))

    def read(self, _size: int) -> bytes:
        return next(self._blocks, b"")


def _is_binary(body: bytes, dimensions: int) -> bool:
    first_row = body.lstrip().partition(b"\n")[0].decode("latin-1")
    is_text = _numbers_at_end(first_row) >= min(dimensions, 4)
    return not is_text and re.search(rb"[\0-\x08\x80-\xff]", body[:4096]) is not None


def _binary_batches(source: Source, data: bytes, dimensions: int) -> Iterator[Batch]:
    """Each word is followed by a space, its vector's bytes, and perhaps a line feed."""
    size, decode = 4 * dimensions, webencodings.lookup(source.encoding).codec_info.decode
    for block in chain([b""], iter(source.read, b"")):
        data += block
        start, words, vectors = 0, [], []
        while 0 <= (space := data.find(b" ", start)) < len(data) - size:
            word, start = data[start:space].lstrip(b"\n"), space + 1 + size
            try:
                words.append(decode(word)[0])
            except UnicodeDecodeError:
                raise source.error(
                    f"the word {word[:40]!r} is not {source.encoding} text. Either the file is "
                    "damaged, or it needs its encoding named, as in --encoding windows-1252."
                ) from None
            vectors.append(data[space + 1 : start])
        data = data[start:]
        if len(data) > size + _MAX_WORD_BYTES or "\0" in "".join(words):
            raise source.error(f"is damaged, or its vectors do not have {dimensions} dimensions")
        matrix = np.frombuffer(b"".join(vectors), "<f4").reshape(-1, dimensions)
        yield _in_range(source, words, matrix)
    if data.strip():
        raise source.error("ends in the middle of a vector, so it is truncated. Get a whole copy.")


def _read_text(source: Source) -> Iterator[Batch]:
    blocks = filter(None, (_rows(*block) for block in source.blocks()))
    rows: list[tuple[int, str]] = []
    while len(rows) < _SAMPLE_LINES and (block := next(blocks, None)):
        rows += block
    size_line = re.fullmatch(_SIZE_LINE, f"{rows[0][1]}\n") if rows else None
    if size_line:
        del rows[0]
    if not rows:
        raise source.error("holds no vectors")
    widths = [_numbers_at_end(text) for _, text in islice(rows, _SAMPLE_LINES)]
    dimensions = int(size_line[2]) if size_line else mode(widths)
    if not any(widths) or not dimensions:
        raise source.error(
            "expected a word and then its numbers, with spaces between them and points for "
            "decimals. To train vectors on a corpus, add --train.",
            rows[0][0],
        )
    if min(widths) > dimensions and len(widths) > 1:
        raise source.error(f"has {widths[0]} numbers, but the size line says {dimensions}", 2)
    _checked_dimensions(source, dimensions)
    batches = (_text_batch(source, each, dimensions) for each in chain([rows], blocks))
    return _counted(source, batches, int(size_line[1])) if size_line else batches


def _rows(first_line: int, block: str) -> list[tuple[int, str]]:
    # Only spaces and tabs separate: other white space occurs in words.
    lines = enumerate(block.replace("\t", " ").split("\n"), first_line)
    return [(number, text) for number, line in lines if (text := line.rstrip(" "))]


def _fields(text: str) -> list[str]:
    return list(filter(None, text.split(" ")))


def _numbers_at_end(text: str) -> int:
    return len(list(takewhile(_NUMBER.fullmatch, reversed(_fields(text.rstrip())[1:]))))


def _text_batch(source: Source, rows: list[tuple[int, str]], dimensions: int) -> Batch:
    words, numbers = [], []
    for line, text in rows:
        word, _, rest = text.partition(" ")
        if not word or rest.count(" ") != dimensions - 1:
            word, rest = _split_untidy(source, line, text, dimensions)
        words.append(word)
        numbers.append(rest)
    try:
        cells = pyarrow.compute.split_pattern(pyarrow.array(numbers), " ").values
        matrix = cells.cast(pyarrow.float64()).to_numpy().reshape(-1, dimensions)
    except pyarrow.ArrowInvalid:
        parsed = (_split_untidy(source, *row, dimensions)[1].split() for row in rows)
        matrix = np.array(list(parsed), np.float64)
    return _in_range(source, words, matrix, [line for line, _ in rows])


def _split_untidy(source: Source, line: int, text: str, dimensions: int) -> tuple[str, str]:
    """The word and the numbers of a row with spaces in its word, extra spaces, or a fault."""
    fields = _fields(text)
    if len(fields) == dimensions and text.startswith(" "):  # the word is itself a space
        fields.insert(0, " ")
    word, numbers = " ".join(fields[:-dimensions]), fields[-dimensions:]
    if not word or _SPARE_NUMBER.search(word):
        found = _numbers_at_end(text)
        raise source.error(f"expected a word and {dimensions} numbers, and found {found}", line)
    for number in numbers:
        if not _NUMBER.fullmatch(number):
            cause = f'expected a word and {dimensions} numbers, and found "{number[:40]}" for one'
            raise source.error(cause, line)
    return word, " ".join(numbers)


def _in_range(
    source: Source, words: list[str], matrix: Array, lines: list[int] | None = None
) -> Batch:
    if not (usable := np.abs(matrix) <= MAX_VALUE).all():
        row, column = np.argwhere(~usable)[0]
        raise source.error(
            f'the vector of "{words[row][:40]}" holds {matrix[row, column]:g}. '
            f"Values must be numbers from -{MAX_VALUE:g} to {MAX_VALUE:g}.",
            lines[row] if lines else None,
        )
    return Batch(words, matrix.astype(np.float32, copy=False))


def _checked_dimensions(source: Source, dimensions: int) -> int:
    if not 0 < dimensions <= MAX_DIMENSIONS:
        raise source.error(f"has {dimensions:,} dimensions. The limit is 1 to {MAX_DIMENSIONS:,}.")
    return dimensions


def _counted(source: Source, batches: Iterable[Batch], promised: int) -> Iterator[Batch]:
    found = 0
    for batch in batches:
        found += len(batch.words)
        yield batch
    if found != promised:
        advice = "Get a whole copy, or correct" if found < promised else "Correct"
        raise source.error(
            f"holds {found:,} vectors, but its size line says {promised:,}. {advice} that line."
        )
