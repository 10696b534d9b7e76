"""The corpus reader's runs as Python objects: documents of sentences of tokens.

for sentence in read_sentences("nltk:brown"):
    nouns = [form for form, pos in zip(sentence.forms, sentence.pos) if pos == "n"]
"""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from lexstore.base.arrays import Array

from .options import Corpus
from .reader import CorpusReader, whole_sentences
from .tokens import DOCUMENT, PARAGRAPH, Run, Token

_RUN_SIZE = 20_000


class Sentence(NamedTuple):
    """Each list has a value for every token, punctuation too: None where the corpus gives none."""

    forms: list[str]
    lemmas: list[str | None]
    pos: list[str | None]  # n, v, a or r; None also for other word classes
    tags: list[str | None]  # as the corpus has them; UPOS in CoNLL-U
    sense_keys: list[str | None]
    heads: list[int | None]  # the head's index in these lists; None also for the root
    relations: list[str | None]
    offsets: list[int | None]  # among the characters of a string, a record or a raw file
    begins_paragraph: bool
    document: int  # its number, from 0
    position: int | None = None  # of its first token, in a stored corpus

    def span(self, first: int, stop: int) -> tuple[int, int] | None:
        """Where these tokens start and end in raw text."""
        start, last = self.offsets[first], self.offsets[stop - 1]
        return None if start is None or last is None else (start, last + len(self.forms[stop - 1]))


class Document(NamedTuple):
    name: str
    sentences: Iterator[Sentence]  # to be read before the next document is


def read_sentences(
    corpus: Corpus,
    format: str | None = None,
    encoding: str = "utf-8",
    text_column: str | None = None,
) -> Iterator[Sentence]:
    """Stream files, folders, archives or `nltk:NAME`. With no `format`, each file's is found."""
    reader = CorpusReader(format, encoding, text_column, with_offsets=True)
    return SentenceMaker(reader).sentences(reader.read(corpus))


def read_documents(
    corpus: Corpus,
    format: str | None = None,
    encoding: str = "utf-8",
    text_column: str | None = None,
) -> Iterator[Document]:
    """The sentences of `read_sentences`, by document."""
    reader = CorpusReader(format, encoding, text_column, with_offsets=True)
    sentences = SentenceMaker(reader).sentences(reader.read(corpus))
    for number, group in groupby(sentences, lambda sentence: sentence.document):
        yield Document(reader.document_names[number], group)


def sentences_in(text: str) -> Iterator[Sentence]:
    """Those of a string. A line break is a space, and an empty line ends a sentence."""
    reader = CorpusReader(with_offsets=True)
    return SentenceMaker(reader).sentences(reader.read_texts([text]))


def tokenize(text: str) -> list[str]:
    """The words and punctuation marks of a string, as written."""
    return [form for sentence in sentences_in(text) for form in sentence.forms]


class SentenceMaker:
    """For the runs of one reader, whose tokens it parses only once."""

    def __init__(self, reader: CorpusReader) -> None:
        self._reader, self._document = reader, -1
        self._fields: list[tuple[str | None, ...]] = []

    def sentences(self, runs: Iterable[Run]) -> Iterator[Sentence]:
        for run in whole_sentences(runs, _RUN_SIZE):
            self._fields += map(_fields, self._reader.entries.texts[len(self._fields) :])
            starts, size = np.flatnonzero(run.begins), len(run.entries)
            columns: list[list[Any]] = [
                *map(list, zip(*map(self._fields.__getitem__, run.entries.tolist()), strict=True)),
                *_syntax(run, starts, self._reader.relations.texts),
                [None] * size if run.offsets is None else run.offsets.tolist(),
            ]
            bounds = pairwise([*starts.tolist(), size])
            levels = run.begins[starts].tolist()
            firsts = (
                [None] * len(starts) if run.positions is None else run.positions[starts].tolist()
            )
            for (start, stop), level, position in zip(bounds, levels, firsts, strict=True):
                self._document += level == DOCUMENT
                lists = (column[start:stop] for column in columns)
                yield Sentence._make([*lists, level >= PARAGRAPH, self._document, position])


def _fields(entry: str) -> tuple[str | None, ...]:
    token = Token.parse(entry)
    tag = (token.fine_tag if token.sense_key else token.tag) or token.fine_tag
    return token.form, token.lemma or None, token.pos, tag or None, token.sense_key or None


def _syntax(run: Run, starts: Array, relations: list[str]) -> list[list[Any]]:
    size = len(run.entries)
    if run.heads is None or run.relations is None:
        return [[None] * size] * 2
    places = np.arange(size) - np.repeat(starts, np.diff(starts, append=size))
    heads = (places + run.heads).astype(object)
    heads[run.heads == 0] = None
    names = np.array([None if name == "_" else name for name in relations], object)
    return [heads.tolist(), names[run.relations].tolist()]
