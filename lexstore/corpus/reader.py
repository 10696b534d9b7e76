"""Reads files, rows and strings as runs of numbers. All text passes through here."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from lexstore.base.numbering import Numbering
from lexstore.errors import check_choice
from lexstore.files.sources import Source

from .conllu import ConlluReader
from .files import Content, corpus_sources
from .formats import BY_SUFFIX, WRAPPED
from .options import FORMATS, Corpus
from .plain import DOCUMENT_MARK, TagSplitter, TextSplitter, chunk_runs
from .records import as_blocks, is_table, json_texts, table_texts
from .semcor import semcor_runs
from .tokenizer import WHITE_SPACE
from .tokens import DOCUMENT, Run


class CorpusReader:
    """The tables that runs refer to grow as the corpus is read. Counting needs no `offsets`."""

    def __init__(
        self,
        format: str | None = None,
        encoding: str = "utf-8",
        text_column: str | None = None,
        *,
        with_offsets: bool = False,
    ) -> None:
        if format is not None:
            check_choice("format", format, FORMATS)
        self._format, self._encoding, self._text_column = format, encoding, text_column
        self.entries = Numbering()  # each distinct token, as `Token.parse` reads it
        self.relations = Numbering()
        self.document_names: list[str] = []
        self._text = TextSplitter(self.entries, with_offsets)
        self._tagged = TagSplitter(self.entries)
        self._conllu = ConlluReader(self.entries, self.relations, self.document_names)

    def read(self, corpus: Corpus) -> Iterator[Run]:
        """The corpus in order. A run may end in the middle of a sentence."""
        for source, is_alone in corpus_sources(corpus, self._encoding, self._format):
            yield from self.read_file(source, is_alone)

    def read_file(self, source: Source, is_alone: bool) -> Iterator[Run]:
        format = "jsonl" if source.has_documents else self._format or BY_SUFFIX.get(source.suffix)
        if format is None and is_table(source, self._text_column, is_alone):
            format = "csv"
        if format in ("jsonl", "csv"):
            texts = (json_texts if format == "jsonl" else table_texts)(source, self._text_column)
            return self._text.runs(
                as_blocks(self._filled(enumerate(texts, 1), source.name)), WRAPPED
            )
        content = Content.of_file(source, is_alone, format)
        if content.format == "conllu":
            return self._conllu.runs(source, content.blocks)
        if content.format == "semcor":
            runs = semcor_runs(source, content.blocks, self.entries)
        elif content.format == "tokens":
            runs = chunk_runs(content.blocks, content.layout, self.entries)
        elif content.format == "tagged":
            runs = self._tagged.runs(source, content.blocks, content.layout)
        else:
            runs = self._text.runs(content.blocks, content.layout)
        return self._named(content, runs)

    def read_texts(self, texts: Iterable[str] | Mapping[str, str]) -> Iterator[Run]:
        """Raw texts from memory, a document each, unless one is blank. A mapping names them."""
        named = texts.items() if isinstance(texts, Mapping) else enumerate(texts, 1)
        return self._text.runs(as_blocks(self._filled(named, "text")), WRAPPED)

    def _filled(self, texts: Iterable[tuple[str | int, str]], whole: str) -> Iterator[str]:
        """The texts that have tokens, whose names it notes. A number is a place in the whole."""
        for name, text in texts:
            if text.strip(WHITE_SPACE + DOCUMENT_MARK):
                self.document_names.append(f"{whole}#{name}" if isinstance(name, int) else name)
                yield text

    def _named(self, content: Content, runs: Iterable[Run]) -> Iterator[Run]:
        named, name = 0, content.name
        for run in runs:
            begun = named + int(np.count_nonzero(run.begins == DOCUMENT))
            self.document_names += [
                f"{name}#{number}" if content.has_many_documents else name
                for number in range(named + 1, begun + 1)
            ]
            named = begun
            yield run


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
