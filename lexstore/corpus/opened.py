"""A corpus that a model is about to be made from, whether it is in files or in the store."""

from collections.abc import Iterable
from typing import NamedTuple

from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.catalog.draft import Draft

from .files import describe_corpus
from .options import Corpus
from .reader import CorpusReader
from .stored.reading import StoredCorpus
from .tokens import Run


class OpenCorpus(NamedTuple):
    reader: CorpusReader
    runs: Iterable[Run]  # to be read once
    format: str | None = None
    files: Corpus = ()
    model: Model | None = None  # with one, runs have positions
    filter: str | None = None

    @classmethod
    def of_files(
        cls, files: Corpus, format: str | None, encoding: str, text_column: str | None = None
    ) -> "OpenCorpus":
        reader = CorpusReader(format, encoding, text_column)
        return cls(reader, reader.read(files), format, files)

    @classmethod
    def of_model(cls, catalog: Catalog, model: Model, filter: str | None) -> "OpenCorpus":
        if filter is not None:
            catalog.database.query(
                "SELECT lex_measure.require_documents(%s, %s)", [model.id, filter]
            )
        stored = StoredCorpus(catalog, model)
        format = model.options.get("format")
        return cls(stored.reader, stored.runs(filter), format, (), model, filter)

    @property
    def parents(self) -> list[Model]:
        return [self.model] if self.model else []

    @property
    def language(self) -> str | None:
        return self.model.language if self.model else None

    def describe_in(self, draft: Draft) -> None:
        """Record where a new model's text comes from."""
        if self.model is None:
            draft.sources = describe_corpus(self.files)
        elif self.filter:
            draft.options = {**draft.options, "filter": self.filter}
