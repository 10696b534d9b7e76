"""Reads a corpus in any format as documents of sentences.

for sentence in read_sentences("nltk:brown"):
    nouns = [form for form, pos in zip(sentence.forms, sentence.pos) if pos == "n"]
"""

from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from lexstore.files.sources import Source

from .plain import Blocks
from .reader import Corpus, CorpusReader, whole_sentences
from .tokens import DOCUMENT, PARAGRAPH, SENTENCE, Run, Token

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
    begins_paragraph: bool


class Document(NamedTuple):
    name: str
    sentences: Iterator[Sentence]  # to be read before the next document is


def read_documents(
    corpus: Corpus,
    format: str | None = None,
    encoding: str = "utf-8",
    text_column: str | None = None,
) -> Iterator[Document]:
    """Stream files, folders, archives or `nltk:NAME`. With no `format`, each file's is found."""
    reader = CorpusReader(format, encoding, text_column)
    return _documents(reader, reader.read(corpus))


def source_documents(source: Source, blocks: Blocks, format: str) -> Iterator[Document]:
    """The documents of one open file, whose format is known."""
    reader = CorpusReader()
    return _documents(reader, reader.read_blocks(source, blocks, format, (SENTENCE, PARAGRAPH)))


def _documents(reader: CorpusReader, runs: Iterator[Run]) -> Iterator[Document]:
    for number, group in groupby(_numbered_sentences(reader, runs), itemgetter(0)):
        yield Document(reader.document_names[number], map(itemgetter(1), group))


def read_sentences(
    corpus: Corpus,
    format: str | None = None,
    encoding: str = "utf-8",
    text_column: str | None = None,
) -> Iterator[Sentence]:
    """The sentences of `read_documents`, one after another."""
    reader = CorpusReader(format, encoding, text_column)
    return map(itemgetter(1), _numbered_sentences(reader, reader.read(corpus)))


def _numbered_sentences(
    reader: CorpusReader, runs: Iterator[Run]
) -> Iterator[tuple[int, Sentence]]:
    document = -1
    tokens: list[tuple[str | None, ...]] = []
    for run in whole_sentences(runs, _RUN_SIZE):
        tokens += map(_fields, reader.entries.texts[len(tokens) :])
        starts = np.flatnonzero(run.begins)
        columns: list[list[Any]] = [
            *map(list, zip(*map(tokens.__getitem__, run.entries.tolist()), strict=True)),
            *_syntax(run, starts, reader.relations.texts),
        ]
        bounds = pairwise([*starts.tolist(), len(run.entries)])
        for (start, stop), level in zip(bounds, run.begins[starts].tolist(), strict=True):
            document += level == DOCUMENT
            fields: list[Any] = [column[start:stop] for column in columns]
            yield document, Sentence._make([*fields, level >= PARAGRAPH])


def _fields(entry: str) -> tuple[str | None, ...]:
    token = Token.parse(entry)
    tag = (token.fine_tag if token.sense_key else token.tag) or token.fine_tag
    return token.form, token.lemma or None, token.pos, tag or None, token.sense_key or None


def _syntax(run: Run, starts: Any, relations: list[str]) -> list[list[Any]]:
    size = len(run.entries)
    if run.heads is None or run.relations is None:
        return [[None] * size] * 2
    places = np.arange(size) - np.repeat(starts, np.diff(starts, append=size))
    heads = (places + run.heads).astype(object)
    heads[run.heads == 0] = None
    names = np.array([None if name == "_" else name for name in relations], object)
    return [heads.tolist(), names[run.relations].tolist()]
