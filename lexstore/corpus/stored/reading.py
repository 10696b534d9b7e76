"""Reads a stored corpus as the runs that its files gave, with each token's position."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Array, starts_of
from lexstore.corpus.reader import CorpusReader
from lexstore.corpus.tokens import DOCUMENT, PARAGRAPH, SENTENCE, Run, Token
from lexstore.errors import DamagedModel
from lexstore.storage.catalog import Catalog, Model

from .layout import MAX_SENTENCE_TOKENS, TOKEN

_SENTENCES_AT_ONCE = 10_000
_COLUMNS = "sentence.id, document_id, begins_paragraph, sentence.tokens"
_OF_DOCUMENTS = f"""
    SELECT {_COLUMNS} FROM lex_text.sentence
    WHERE model_id = %(corpus)s AND (%(filter)s::text IS NULL
        OR document_id IN (SELECT lex_measure.filtered(%(corpus)s, %(filter)s)))
    ORDER BY id"""
_AT_POSITIONS = f"""
    SELECT {_COLUMNS} FROM lex_text.sentence
    WHERE model_id = %(corpus)s AND id = ANY (%(ids)s::integer[]) ORDER BY id"""


class StoredCorpus:
    """`reader` holds the tables that its runs refer to."""

    def __init__(self, catalog: Catalog, model: Model) -> None:
        self._catalog, self.model, self.reader = catalog, model, CorpusReader()
        columns = catalog.read(model, "lex_text.entry", *Token._fields)
        self._entries = self.reader.entries.of_texts(
            [
                "\t".join(field or "" for field in fields).rstrip("\t")
                for fields in zip(*columns, strict=True)
            ]
        )
        self.reader.relations.of_texts(*catalog.read(model, "lex_text.relation", "name"))

    def runs(self, filter: str | None = None) -> Iterator[Run]:
        """The documents that a filter picks, or all."""
        (names,) = self._catalog.read(self.model, "lex_text.document", "name")
        total, latest = self.model.details["sentences"], -1
        with (
            self._catalog.snapshot(self.model) as connection,
            connection.cursor("sentences", binary=True) as cursor,
            progress.task(f"Reading {self.model.name}", None if filter else total) as advance,
        ):
            cursor.execute(_OF_DOCUMENTS, {"corpus": self.model.id, "filter": filter})
            while rows := cursor.fetchmany(_SENTENCES_AT_ONCE):
                documents = np.array([document for _, document, *_ in rows])
                self._check(0 <= documents.min() <= documents.max() < len(names))
                is_first = np.diff(documents, prepend=latest) != 0
                self.reader.document_names += [names[each] for each in documents[is_first]]
                latest = documents[-1]
                yield self._run(rows, is_first)
                advance(len(rows))

    def sentences(self, ids: Sequence[int]) -> Run:
        """Some sentences, of which there must be one. Those of one document are one document."""
        arguments = {"corpus": self.model.id, "ids": list(ids)}
        with self._catalog.snapshot(self.model) as connection:
            rows = connection.execute(_AT_POSITIONS, arguments, binary=True).fetchall()
        return self._run(rows, np.diff([document for _, document, *_ in rows], prepend=-1) != 0)

    def _run(self, rows: list[Any], begins_document: Array) -> Run:
        ids, _, begins_paragraph, packed = zip(*rows, strict=True)
        lengths, rest = np.divmod(np.fromiter(map(len, packed), np.int64), TOKEN.itemsize)
        self._check(not rest.any() and 0 < lengths.min() <= lengths.max() <= MAX_SENTENCE_TOKENS)
        tokens, starts = np.frombuffer(b"".join(packed), TOKEN), starts_of(lengths)[:-1]
        places = np.arange(len(tokens)) - np.repeat(starts, lengths)
        entries, heads, relations = (tokens[name].astype(np.int32) for name in TOKEN.names or ())
        for values, limit in (
            (entries, len(self._entries)),
            (relations, len(self.reader.relations.texts)),
            (places + heads, np.repeat(lengths, lengths)),
        ):
            self._check(bool(((values >= 0) & (values < limit)).all()))
        begins = np.zeros(len(tokens), np.uint8)
        begins[starts] = np.select(
            [begins_document, np.array(begins_paragraph)], [DOCUMENT, PARAGRAPH], SENTENCE
        )
        positions = (np.repeat(ids, lengths) + places).astype(np.int32)
        run = Run(self._entries[entries], begins, positions=positions)
        return run._replace(heads=heads, relations=relations) if self.is_parsed else run

    @property
    def is_parsed(self) -> bool:
        return bool(self.model.details.get("is_parsed"))

    def _check(self, holds: bool) -> None:
        """An archive can hold any bytes, and kernels check no index."""
        if not holds:
            raise DamagedModel(
                f"Model {self.model.name} is damaged: a sentence is malformed. Load it again."
            )
