"""Reads a corpus in any format as runs of numbers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from lexstore.errors import check_choice
from lexstore.files.sources import Source, describe_sources, open_sources
from lexstore.numbering import Numbering

from . import formats, records
from .conllu import ConlluReader
from .plain import Blocks, Layout, TagSplitter, TextSplitter, chunk_runs
from .tokens import DOCUMENT, Run

Corpus = Annotated[
    Sequence[str | Path] | str | Path,
    "Files, folders or archives, or nltk:NAME such as nltk:brown.",
]
Format = Annotated[str | None, f"One of {', '.join(formats.FORMATS)}. Else each file's own."]
TextColumn = Annotated[str | None, "The column or JSON field that holds the text. Else text."]


class CorpusReader:
    """The tables that runs refer to grow as the corpus is read."""

    def __init__(
        self, format: str | None = None, encoding: str = "utf-8", text_column: str | None = None
    ) -> None:
        if format is not None:
            check_choice("format", format, formats.FORMATS)
        self._format, self._encoding, self._text_column = format, encoding, text_column
        self.entries = Numbering()  # each distinct token, as `Token.parse` reads it
        self.relations = Numbering()
        self.document_names: list[str] = []
        self._text, self._tagged = TextSplitter(self.entries), TagSplitter(self.entries)
        self._conllu = ConlluReader(self.entries, self.relations, self.document_names)

    def read(self, corpus: Corpus) -> Iterator[Run]:
        """The corpus in order. A run may end in the middle of a sentence."""
        for source, alone in corpus_sources(corpus, self._encoding):
            yield from self._runs(source, alone)

    def read_texts(self, texts: Iterable[str], name: str = "text") -> Iterator[Run]:
        """Raw texts from memory, a document each."""
        return self._named(name, self._text.runs(records.as_blocks(texts), formats.WRAPPED), True)

    def _runs(self, source: Source, alone: bool) -> Iterator[Run]:
        format = self._format or formats.BY_SUFFIX.get(source.suffix)
        if format in ("jsonl", "csv"):
            find = records.json_texts if format == "jsonl" else records.table_texts
            return self.read_texts(find(source, self._text_column), source.name)
        rest = source.blocks()
        first = next(rest, (1, ""))
        format = format or formats.guess_format(first[1])
        layout = formats.layout_of(format, first[1], alone)
        return self.read_blocks(source, chain([first], rest), format, layout)

    def read_blocks(
        self, source: Source, blocks: Blocks, format: str, layout: Layout
    ) -> Iterator[Run]:
        """One file whose format is known."""
        if format == "conllu":
            return self._conllu.runs(source, blocks)
        if format == "semcor":
            from .semcor import semcor_runs

            return self._named(source.name, semcor_runs(source, blocks, self.entries), False)
        if format == "tokens":
            runs = chunk_runs(blocks, layout, self.entries)
        elif format == "tagged":
            runs = self._tagged.runs(source, blocks, layout)
        else:
            runs = self._text.runs(blocks, layout)
        return self._named(source.name, runs, layout[0] == DOCUMENT)

    def _named(self, name: str, runs: Iterable[Run], numbered: bool) -> Iterator[Run]:
        named = 0
        for run in runs:
            begun = named + int(np.count_nonzero(run.begins == DOCUMENT))
            numbers = range(named + 1, begun + 1)
            self.document_names += [f"{name}#{n}" if numbered else name for n in numbers]
            named = begun
            yield run


def corpus_sources(corpus: Corpus, encoding: str) -> Iterator[tuple[Source, bool]]:
    """Each file of a corpus, and whether it is the whole of it."""
    given = _parts(corpus)
    for part, path in [(part, formats.locate(part)) for part in given]:

        def wanted(label: str, part: str | Path = part, path: Path = path) -> bool:
            return label == str(path) or not formats.is_note(label, path != Path(part))

        for source in open_sources(path, formats.NLTK_ENCODINGS.get(str(part), encoding), wanted):
            if source.label != str(path):  # in a folder or archive, two files may share a name
                source.name = Path(source.label).relative_to(path).with_name(source.name).as_posix()
            yield source, len(given) == 1 and source.label == str(path)


def describe_corpus(corpus: Corpus) -> list[dict[str, Any]]:
    """The provenance of a corpus, for `draft.sources`."""
    return describe_sources(map(formats.locate, _parts(corpus)))


def whole_sentences(runs: Iterable[Run], size: int) -> Iterator[Run]:
    """The same tokens in runs of about `size` that split no sentence."""
    waiting: list[Run] = []
    count = 0
    for run in runs:
        while len(starts := np.flatnonzero(run.begins[(skip := max(size - count, 0)) :])):
            cut = skip + int(starts[0])
            yield Run.join([*waiting, run.part(slice(cut))])
            waiting, count, run = [], 0, run.part(slice(cut, None))
        waiting.append(run)
        count += len(run.entries)
    if count:
        yield Run.join(waiting)


def _parts(corpus: Corpus) -> list[str | Path]:
    return [corpus] if isinstance(corpus, str | PathLike) else list(corpus)
