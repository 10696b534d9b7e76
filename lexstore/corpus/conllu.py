"""Reads CoNLL-U, a block of lines at a time."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from lexstore.base.arrays import Array
from lexstore.base.numbering import Numbering
from lexstore.files.sources import MAX_LINE_LENGTH, Source

from .conllu_text import Lines, document_metadata, written
from .plain import Blocks
from .tokens import DOCUMENT, PARAGRAPH, SENTENCE, Run
from .written import Spellings

_NAMES = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_COLUMNS = len(_NAMES)
_DECLARED_COLUMNS = re.compile(r"\s*# global\.columns\s*=(.*)")
_NOT_A_WORD, _UNSPECIFIED, _INVALID = -1, -2, -3
_NEW_DOCUMENT = re.compile(rb"#\s*newdoc\b(?:\s+id\s*=\s*(.*))?")
_NEW_PARAGRAPH = re.compile(rb"#\s*newpar\b")
_TRAILING_SPACE = re.compile(r"^[ \t]+$", re.MULTILINE)


class ConlluReader:
    """Multiword ranges and empty nodes are passed over: the words themselves follow them."""

    def __init__(
        self,
        entries: Numbering,
        relations: Numbering,
        note_document: Callable[[str, dict[str, str]], None],
        spellings: Spellings | None,
    ) -> None:
        """With `spellings`, runs say how their tokens are written."""
        self._entries, self._relations = entries, relations
        self._note_document, self._spellings = note_document, spellings
        self.contractions: dict[str, list[str]] = {}
        self._indices = Numbering()  # the spellings in the ID and HEAD columns
        self._values = np.zeros(0, np.int32)

    def runs(self, source: Source, blocks: Blocks) -> Iterator[Run]:
        waiting: list[bytes] = [b"# newdoc"]
        documents = 0
        for first_line, text in _whole_sentences(source, _in_ten_columns(source, blocks)):
            run, lines = self._words(source, first_line, text.encode())
            if self._spellings:
                pieces = written(run, lines, self._spellings, self.contractions)
                run = run._replace(written=pieces)
            # What each comment announces holds for the next word, which may be in the next block.
            above = {0: waiting}
            words = np.searchsorted(lines.words, list(lines.comments)).tolist()
            for word, comment in zip(words, lines.comments.values(), strict=True):
                above.setdefault(word, []).append(comment)
            waiting = above.pop(len(lines.words), [])
            for word, comments in above.items():
                if openings := list(filter(None, map(_NEW_DOCUMENT.match, comments))):
                    run.begins[word], documents = DOCUMENT, documents + 1
                    titles = [each[1].decode().strip() for each in openings if each[1]]
                    title = titles[-1] if titles else ""
                    name = title or f"{source.name}#{documents}"
                    self._note_document(name, document_metadata(comments))
                elif any(map(_NEW_PARAGRAPH.match, comments)):
                    run.begins[word] = PARAGRAPH
            yield run

    def _words(self, source: Source, first_line: int, data: bytes) -> tuple[Run, Lines]:
        codes = np.frombuffer(data, np.uint8)
        stops = np.flatnonzero(codes - 9 < 2)  # the tab or line feed after each field
        last_fields = np.flatnonzero(codes[stops] == ord("\n"))
        first_fields = np.concatenate(([0], last_fields[:-1] + 1))
        ends = stops[last_fields]
        starts = np.concatenate(([0], ends[:-1] + 1))
        is_comment = codes[starts] == ord("#")
        lines = np.flatnonzero(~is_comment & (starts < ends))

        def refuse(wrong: Array, cause: str) -> None:
            if wrong.any():
                raise source.error(cause, first_line + int(lines[wrong.argmax()]))

        fields = first_fields[lines]
        refuse(
            last_fields[lines] - fields != _COLUMNS - 1,
            f"a line of CoNLL-U needs {_COLUMNS} columns with tabs between them, or a first line "
            "such as `# global.columns = ID FORM LEMMA`",
        )
        ids = self._numbers(data, starts[lines], stops[fields])
        refuse((ids < _NOT_A_WORD) | (ids == 0), "the ID is not a number, a range or a decimal")
        others = lines[ids < 0]
        lines, fields, ids = (each[ids > 0] for each in (lines, fields, ids))
        refuse((ids != 1) & (np.diff(ids, prepend=0) != 1), "the ID does not follow the one before")
        refuse(stops[fields] + 1 == stops[fields + 1], "the FORM is empty")

        heads = self._numbers(data, stops[fields + 5] + 1, stops[fields + 6])
        lengths = np.diff(np.flatnonzero(ids == 1), append=len(ids))
        refuse(
            (heads != _UNSPECIFIED) & ((heads < 0) | (heads > np.repeat(lengths, lengths))),
            "the HEAD is not a word of this sentence",
        )
        run = Run(
            self._entries.of_spans(data, stops[fields] + 1, stops[fields + 4]),
            (ids == 1) * np.uint8(SENTENCE),
            np.where(heads > 0, heads - ids, 0),
            self._relations.of_spans(data, stops[fields + 6] + 1, stops[fields + 7]),
        )
        comments = np.flatnonzero(is_comment)
        spans = zip(
            comments.tolist(), starts[comments].tolist(), ends[comments].tolist(), strict=True
        )
        texts = {line: data[start:end] for line, start, end in spans}
        return run, Lines(data, starts, ends, lines, others, texts)

    def _numbers(self, data: bytes, starts: Array, ends: Array) -> Array:
        spellings = self._indices.of_spans(data, starts, ends)
        new = [_index(text) for text in self._indices.texts[len(self._values) :]]
        self._values = np.concatenate((self._values, np.array(new, np.int32)))
        return self._values.take(spellings)


def _index(text: str) -> int:
    if re.fullmatch(r"\d{1,9}", text):
        return int(text)
    if re.fullmatch(r"\d+[-.]\d+", text):
        return _NOT_A_WORD
    return _UNSPECIFIED if text == "_" else _INVALID


def _in_ten_columns(source: Source, blocks: Blocks) -> Blocks:
    """CoNLL-U Plus names its own columns on its first line."""
    rest = iter(blocks)
    _, head = first = next(rest, (1, ""))
    blocks, declared = chain([first], rest), _DECLARED_COLUMNS.match(head)
    names = declared[1].upper().split() if declared else list(_NAMES)
    if tuple(names) == _NAMES:
        return blocks
    if "FORM" not in names:
        raise source.error("global.columns has no FORM, so the file has no words", 1)
    word = 0

    def rearranged(number: int, line: str) -> str:
        nonlocal word
        cells = line.split("\t")
        if not line.strip() or (line.startswith("#") and (names[0] == "ID" or line[1:2] == " ")):
            word = 0
            return line
        if len(cells) != len(names):
            raise source.error(
                f"global.columns names {len(names)} columns, with tabs between", number
            )
        word += 1
        fields = {"ID": str(word), **dict(zip(names, cells, strict=True))}
        return "\t".join(fields.get(name, "_") for name in _NAMES)

    return (
        (
            start,
            "".join(f"{rearranged(*line)}\n" for line in enumerate(text[:-1].split("\n"), start)),
        )
        for start, text in blocks
    )


def _whole_sentences(source: Source, blocks: Blocks) -> Iterator[tuple[int, str]]:
    """The blocks, cut again so that each ends with an empty line."""
    line, rest = 1, ""
    for first_line, text in blocks:
        if not rest:
            line = first_line
        rest += _TRAILING_SPACE.sub("", text) if "\n " in text or "\n\t" in text else text
        if (cut := rest.rfind("\n\n") + 2) > 1:
            yield line, rest[:cut]
            line, rest = line + rest.count("\n", 0, cut), rest[cut:]
        elif len(rest) > MAX_LINE_LENGTH:
            raise source.error("no empty line ends this sentence", line)
    if rest:
        yield line, rest
