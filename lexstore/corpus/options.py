"""The parameters by which a corpus is named and read. They import nothing heavy."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

from lexstore.files.streams import Stream
from lexstore.parameters import ModelRef, Use

FORMATS = ("text", "lines", "tokens", "tagged", "conllu", "semcor", "jsonl", "csv", "html")

Corpus = Annotated[
    Sequence[str | Path] | str | Path | Iterable[Any] | Stream,
    "Files, folders or archives, nltk:NAME such as nltk:brown, or - for standard input.",
    Use.ARGUMENT,
]
Format = Annotated[str | None, f"One of {', '.join(FORMATS)}. Else each file's own.", Use.FOR_FILES]
TextColumn = Annotated[
    str | None, "The column or JSON field that holds the text. Else text.", Use.FOR_FILES
]
CorpusName = Annotated[ModelRef | None, "A stored corpus. Else the default."]
Filter = Annotated[
    str | None, 'Only the documents with this metadata, as "genre=news|blog; year>=2000".'
]
