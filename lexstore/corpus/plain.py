"""The formats that white space divides: raw text, ready tokens and word/TAG."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from lexstore.base.arrays import Array, Ragged, starts_of
from lexstore.base.numbering import GrowingArray, Numbering
from lexstore.files.sources import Source

from .tokenizer import UNSPACED, WHITE_SPACE, may_begin_sentence, may_end_sentence, split_chunk
from .tokens import DOCUMENT, SENTENCE, Run

Blocks = Iterable[tuple[int, str]]  # as `Source.blocks` gives them
Layout = tuple[int, int]  # what a new line begins, and what a line after an empty one begins

DOCUMENT_MARK = "\0"  # no file holds it, so it can stand between texts that are read as one

_WIDE_SPACES = [space.encode() for space in WHITE_SPACE if not space.isascii()]
_WIDE_SPACE_CODES = {
    size: [int.from_bytes(space) for space in _WIDE_SPACES if len(space) == size] for size in (2, 3)
}
_UNSPACED = re.compile(f"([{UNSPACED}])")
_IS_BLANK = np.isin(np.arange(0x3002), list(map(ord, DOCUMENT_MARK + WHITE_SPACE)))
_MAX_REMEMBERED_CHUNKS = 2_000_000


def chunk_runs(blocks: Blocks, layout: Layout, chunks: Numbering) -> Iterator[Run]:
    """Each block's pieces between white space, as `str.split` finds them."""
    levels = np.array([0, *layout], np.uint8)
    line_ends, first = 0, True  # what has come since the last chunk
    for _, text in blocks:
        data = f" {text} ".encode()
        codes = np.frombuffer(data, np.uint8)
        blank = _white_space(codes, text.isascii())
        edges = np.flatnonzero(blank[1:] != blank[:-1])
        edges += 1
        starts = edges[::2].copy()
        follows, feeds = np.unique(
            np.searchsorted(starts, np.flatnonzero(codes == ord("\n"))), return_counts=True
        )
        gaps = np.zeros(len(starts) + 1, np.uint8)
        gaps[follows] = np.minimum(feeds, 2)
        gaps[0] = min(gaps[0] + line_ends, 2)
        begins = levels.take(gaps)
        if DOCUMENT_MARK in text:
            begins[np.searchsorted(starts, np.flatnonzero(codes == 0))] = DOCUMENT
        if first:
            begins[0] = DOCUMENT
        line_ends, first = int(gaps[-1]), begins[-1] == DOCUMENT
        if len(starts):
            yield Run(chunks.of_spans(data, starts, edges[1::2]), begins[:-1])


def _white_space(codes: Array, is_ascii: bool) -> Array:
    blank: Array = (codes - 9 < 5) | (codes - 28 < 5) | (codes == 0)
    if not is_ascii:
        leads = np.flatnonzero((codes == 0xC2) | (codes - 0xE1 < 3))
        spelled = codes[leads].astype(np.int32)
        for size, spaces in _WIDE_SPACE_CODES.items():
            spelled = spelled << 8 | codes[leads + size - 1]
            blank[leads[np.isin(spelled, spaces), None] + np.arange(size)] = True
    return blank


class TextSplitter:
    """Tokenises raw text, applying the rules once to each distinct chunk."""

    def __init__(self, entries: Numbering, with_offsets: bool) -> None:
        self._entries, self._with_offsets = entries, with_offsets
        self._lengths = GrowingArray(np.int64)  # of the entries
        self._forget()

    def _forget(self) -> None:
        self._chunks = Numbering()
        self._tokens, self._starts = GrowingArray(np.int32), GrowingArray(np.int64, 0)
        self._may_begin, self._may_end = GrowingArray(np.bool_), GrowingArray(np.bool_)

    def runs(self, blocks: Blocks, layout: Layout) -> Iterator[Run]:
        if len(self._chunks.texts) > _MAX_REMEMBERED_CHUNKS:
            self._forget()
        locator, ended = _Locator(), False
        if self._with_offsets:
            blocks = map(locator.follow, blocks)
        spaced = ((n, t if t.isascii() else " ".join(_UNSPACED.split(t))) for n, t in blocks)
        for chunks, begins, *_ in chunk_runs(spaced, layout, self._chunks):
            self._learn(self._chunks.texts[len(self._may_end.values) :])
            ends = np.concatenate(([ended], self._may_end.values[chunks]))
            ended = ends[-1]
            starts, tokens = Ragged(self._starts.values, self._tokens.values).take(chunks)
            levels = np.zeros(len(tokens), np.uint8)
            new_sentence = ends[:-1] & self._may_begin.values[chunks]
            levels[starts[:-1]] = np.maximum(begins, new_sentence * SENTENCE)
            offsets = locator.offsets(self._lengths_of(tokens)) if self._with_offsets else None
            yield Run(tokens, levels, offsets=offsets)

    def _lengths_of(self, tokens: Array) -> Array:
        new = self._entries.texts[len(self._lengths.values) :]
        self._lengths.extend(np.fromiter(map(len, new), np.int64, len(new)))
        return self._lengths.values.take(tokens)

    def _learn(self, chunks: list[str]) -> None:
        split = list(map(split_chunk, chunks))
        lengths = np.fromiter(map(len, split), np.int64, len(split))
        self._starts.extend(starts_of(lengths)[1:] + len(self._tokens.values))
        self._tokens.extend(self._entries.of_texts([token for each in split for token in each]))
        self._may_begin.extend(list(map(may_begin_sentence, chunks)))
        self._may_end.extend(list(map(may_end_sentence, split)))


class _Locator:
    """Finds where tokens start. Together they spell all that is no white space in their block."""

    def __init__(self) -> None:
        self._block, self._start, self._next_start = "", 0, 0

    def follow(self, block: tuple[int, str]) -> tuple[int, str]:
        self._block, self._start = block[1], self._next_start
        _, mark, last_record = self._block.rpartition(DOCUMENT_MARK)
        self._next_start = len(last_record) + (0 if mark else self._start)
        return block

    def offsets(self, lengths: Array) -> Array:
        """For the tokens of the latest block, counted from the start of each one's record."""
        codes = np.frombuffer(self._block.encode("utf-32-le"), "<u4")
        places = np.flatnonzero(~_IS_BLANK.take(codes, mode="clip"))[starts_of(lengths)[:-1]]
        records = np.concatenate(([-self._start], np.flatnonzero(codes == 0) + 1))
        offsets: Array = places - records[np.searchsorted(records, places, "right") - 1]
        return offsets


class TagSplitter:
    """Reads word/TAG, a sentence a line."""

    def __init__(self, entries: Numbering) -> None:
        self._entries = entries
        self._chunks = Numbering()
        self._tokens = GrowingArray(np.int32)

    def runs(self, source: Source, blocks: Blocks, layout: Layout) -> Iterator[Run]:
        block = (1, "")
        remembered = (block := each for each in blocks)
        for run in chunk_runs(remembered, layout, self._chunks):
            entries = []
            for chunk in self._chunks.texts[len(self._tokens.values) :]:
                form, _, tag = chunk.rpartition("/")
                if not (form and tag):
                    lines = enumerate(block[1].split("\n"), block[0])
                    line = next(number for number, text in lines if chunk in text.split())
                    raise source.error(f'"{chunk[:40]}" is not word/TAG. Check --format.', line)
                entries.append(f"{form}\t\t{tag}")
            self._tokens.extend(self._entries.of_texts(entries))
            yield run._replace(entries=self._tokens.values[run.entries])
