"""Reads word2vec's text and binary formats, and their twins: GloVe and fastText's `.vec`."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from statistics import mode
from typing import NamedTuple

import numpy as np
import pyarrow
import pyarrow.compute

from lexstore.base.arrays import Array
from lexstore.base.progress import counted, say
from lexstore.files.delimited import open_rows
from lexstore.files.records import readable
from lexstore.files.sources import Source
from lexstore.spaces.vectors.writing import MAX_DIMENSIONS

# Products are summed in single precision, where larger values would overflow.
MAX_VALUE = 1e15

_SAMPLE_LINES = 50
_TABLE_ROWS_A_BATCH = 1000
_MAX_WORD_BYTES = 100_000
_SIZE_LINE = r"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t\r]*\n"
_NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)", re.IGNORECASE | re.A)
# "Apollo 11" and "Web 2.0" are words, but a word that ends like this has a number too many.
_SPARE_NUMBER = re.compile(r" (?:-\d[\d.]*|0\.\d+|\d+\.\d{3,})(?:[eE][-+]?\d+)?$")
_WORD_HEADING = re.compile(r"(words?|token|term|key|name|index)? ", re.IGNORECASE)
_UNDECODED = re.compile("[\udc80-\udcff]")
_COMMAS_OR_SEMICOLONS = re.compile(rb'[,;]"?-?\d[-\d.,eE]*"?[,;]"?-?\d[-\d.,eE]*"?[,;]*[\r\n]')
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
    head = source.peek()
    for start, advice in _OTHER_FORMATS.items():
        if re.match(start, head, re.DOTALL):
            raise source.error(advice)
    size_line = re.match(_SIZE_LINE.encode(), head)
    if size_line and _is_binary(head[size_line.end() :], int(size_line[2])):
        dimensions = _checked_dimensions(source, int(size_line[2]))
        batches = _binary_batches(source, source.read()[size_line.end() :], dimensions)
        return _whole_words(source, _counted(source, batches, int(size_line[1])))
    return _whole_words(source, _read_text(source))


def _whole_words(source: Source, batches: Iterable[Batch]) -> Iterator[Batch]:
    """word2vec's own tool cuts long words, even inside a character. Those are left out."""
    cut, total = [], 0
    for words, vectors in batches:
        total += len(words)
        if _UNDECODED.search("".join(words)):
            for word in filter(_UNDECODED.search, words):
                if not _is_cut_short(word, source.encoding):
                    raise source.error(
                        f"the word {word[:40]!a} is not {source.encoding} text. Either the file "
                        "is damaged, or it needs its encoding named, as in --encoding windows-1252."
                    )
                cut.append(word)
            rows = [row for row, word in enumerate(words) if not _UNDECODED.search(word)]
            words, vectors = [words[row] for row in rows], vectors[rows]
        yield Batch(words, vectors)
    if cut:
        example = _UNDECODED.sub("", cut[0])[:40]
        say(
            f"{source.name}: left out {counted(len(cut), 'words')} of {total:,}, cut inside a "
            f"character, first {example!r}. If none is, name the file's --encoding."
        )


def _is_cut_short(word: str, encoding: str) -> bool:
    try:
        codecs.getincrementaldecoder(encoding)().decode(word.encode(encoding, "surrogateescape"))
    except UnicodeError:
        return False
    return True


def _is_binary(body: bytes, dimensions: int) -> bool:
    first_row = body.lstrip().partition(b"\n")[0].decode("latin-1")
    is_text = _numbers_at_end(first_row) >= min(dimensions, 4)
    return not is_text and re.search(rb"[\0-\x08\x80-\xff]", body[:4096]) is not None


def _binary_batches(source: Source, data: bytes, dimensions: int) -> Iterator[Batch]:
    """Each word is followed by a space, its vector's bytes, and perhaps a line feed."""
    size = 4 * dimensions
    for block in chain([b""], iter(source.read, b"")):
        data += block
        start, words, vectors = 0, [], []
        while 0 <= (space := data.find(b" ", start)) < len(data) - size:
            word, start = data[start:space].lstrip(b"\n"), space + 1 + size
            words.append(word.decode(source.encoding, "surrogateescape"))
            vectors.append(data[space + 1 : start])
        data = data[start:]
        if len(data) > size + _MAX_WORD_BYTES or "\0" in "".join(words):
            raise source.error(f"is damaged, or its vectors do not have {dimensions} dimensions")
        matrix = np.frombuffer(b"".join(vectors), "<f4").reshape(-1, dimensions)
        yield _in_range(source, words, matrix)
    if data.strip():
        raise source.error("ends in the middle of a vector, so it is truncated. Get a whole copy.")


def _read_text(source: Source) -> Iterator[Batch]:
    head = source.peek().replace(b"\0", b"")[:1_000_000]
    separated = len(_COMMAS_OR_SEMICOLONS.findall(head))
    if is_table := source.is_sheet or 2 * separated > len(head.splitlines()):
        blocks = _table_rows(source)
    else:
        blocks = filter(None, (_rows(*block) for block in source.blocks("surrogateescape")))
    rows: list[tuple[int, str]] = []
    while len(rows) < _SAMPLE_LINES and (block := next(blocks, None)):
        rows += block
    size_line = re.fullmatch(_SIZE_LINE, f"{rows[0][1]}\n") if rows and not is_table else None
    if size_line or (len(rows) > 1 and _is_header(rows[0][1])):
        del rows[0]
    if not rows:
        raise source.error("holds no vectors")
    _check_first_column(source, rows[:_SAMPLE_LINES])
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


def _table_rows(source: Source) -> Iterator[list[tuple[int, str]]]:
    """The rows of CSV or of a sheet, as if spaces divided them and points marked decimals."""
    _, rows = open_rows(source, lambda _: None, least_width=2)
    spaced = (
        (line, f"{word} {' '.join(numbers).replace(',', '.')}".rstrip())
        for line, (word, *numbers) in rows
    )
    return iter(lambda: list(islice(spaced, _TABLE_ROWS_A_BATCH)), [])


def _is_header(text: str) -> bool:
    """Whether a row numbers the dimensions, as pandas and R write it: `word V1 V2 V3`."""
    fields = _fields(text)
    numbers = [found[1] for each in fields if (found := re.fullmatch(r"[^\d.-]*(\d+)", each))]
    counts = ([str(first + n) for n in range(len(numbers))] for first in (0, 1))
    is_named = (
        not _NUMBER.fullmatch(fields[-1])
        or _WORD_HEADING.match(text) is not None
        or len(numbers) > 3
    )
    return len(numbers) >= max(len(fields) - 2, 2) and numbers in counts and is_named


def _check_first_column(source: Source, rows: list[tuple[int, str]]) -> None:
    """Whole numbers may be the names of a graph's nodes, but fractions and row numbers are not."""
    line, starts = rows[0][0], [[*_fields(text), ""][:2] for _, text in rows]
    fractions = sum(bool(_NUMBER.fullmatch(first)) and "." in first for first, _ in starts)
    if 2 * fractions > len(rows):
        raise source.error("has numbers but no words. Put each word in front of its vector.", line)
    if all(first.isdecimal() and not _NUMBER.fullmatch(second) for first, second in starts[:3]):
        cause = "has a column of row numbers before its words. Save it without one (index=False)."
        raise source.error(cause, line)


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
    except pyarrow.ArrowInvalid, UnicodeEncodeError:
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
            shown = readable(number[:40])
            cause = f'expected a word and {dimensions} numbers, and found "{shown}" for one'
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
