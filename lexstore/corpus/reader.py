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
from .records import Record, as_blocks, is_table, json_records, own_name, table_records
from .semcor import semcor_runs
from .tokenizer import WHITE_SPACE
from .tokens import DOCUMENT, Run
from .written import Spellings


class CorpusReader:
    """The tables that runs refer to grow as the corpus is read.

    Counting needs neither `with_offsets` nor `as_written`, which gives all that a stored corpus
    keeps: how each token is written, and each document's metadata.
    """

    def __init__(
        self,
        format: str | None = None,
        encoding: str = "utf-8",
        text_column: str | None = None,
        *,
        with_offsets: bool = False,
        as_written: bool = False,
    ) -> None:
        if format is not None:
            check_choice("format", format, FORMATS)
        self._format, self._encoding, self._text_column = format, encoding, text_column
        self.entries = Numbering()  # each distinct token, as `Token.parse` reads it
        self.relations = Numbering()
        self.document_names: list[str] = []
        self.document_metadata: list[dict[str, str]] = []
        self.spellings = Spellings(self.entries) if as_written else None
        self._file = ""
        self._text = TextSplitter(self.entries, with_offsets or as_written)
        self._tagged = TagSplitter(self.entries)
        self._conllu = ConlluReader(
            self.entries, self.relations, self._note_document, self.spellings
        )
        self.contractions = self._conllu.contractions

    def read(self, corpus: Corpus) -> Iterator[Run]:
        """The corpus in order. A run may end in the middle of a sentence."""
        for source, is_alone in corpus_sources(corpus, self._encoding, self._format):
            self._file = source.name
            runs = self.read_file(source, is_alone)
            yield from map(self.spellings.with_written, runs) if self.spellings else runs

    def read_file(self, source: Source, is_alone: bool) -> Iterator[Run]:
        format = "jsonl" if source.has_documents else self._format or BY_SUFFIX.get(source.suffix)
        if format is None and is_table(source, self._text_column, is_alone):
            format = "csv"
        if format in ("jsonl", "csv"):
            read = json_records if format == "jsonl" else table_records
            records = enumerate(read(source, self._text_column), 1)
            return self._of_records((f"{source.name}#{n}", record) for n, record in records)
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
        return self._of_records(
            (f"text#{name}" if isinstance(name, int) else name, Record(text))
            for name, text in named
        )

    def _of_records(self, records: Iterable[tuple[str, Record]]) -> Iterator[Run]:
        def filled() -> Iterator[str]:
            for name, record in records:
                if record.text.strip(WHITE_SPACE + DOCUMENT_MARK):
                    metadata = record.metadata() if self.spellings else {}
                    self._note_document(own_name(metadata) or name, metadata)
                    yield record.text

        return self._text.runs(as_blocks(filled()), WRAPPED)

    def _named(self, content: Content, runs: Iterable[Run]) -> Iterator[Run]:
        named, name = 0, content.name
        for run in runs:
            begun = named + int(np.count_nonzero(run.begins == DOCUMENT))
            for number in range(named + 1, begun + 1):
                self._note_document(f"{name}#{number}" if content.has_many_documents else name, {})
            named = begun
            yield run

    def _note_document(self, name: str, metadata: dict[str, str]) -> None:
        self.document_names.append(name)
        if self.spellings:
            folder = self._file.rpartition("/")[0]
            place = {"file": self._file, "folder": folder} if folder else {"file": self._file}
            self.document_metadata.append(place | metadata)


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
