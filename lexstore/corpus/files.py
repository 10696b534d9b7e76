"""Opens the files of a corpus, and brings each to one of a few forms."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from lexstore.files.sources import Source, describe_sources, open_sources

from . import formats, records
from .plain import Blocks, Layout
from .tokens import DOCUMENT

Corpus = Annotated[
    Sequence[str | Path] | str | Path,
    "Files, folders or archives, or nltk:NAME such as nltk:brown.",
]
Format = Annotated[str | None, f"One of {', '.join(formats.FORMATS)}. Else each file's own."]
TextColumn = Annotated[str | None, "The column or JSON field that holds the text. Else text."]


class Content(NamedTuple):
    """Text to read. Tables, JSON Lines and markup have become raw text."""

    name: str
    format: str  # text, tokens, tagged, conllu or semcor
    blocks: Blocks
    layout: Layout = formats.WRAPPED
    has_many_documents: bool = False

    @classmethod
    def of_texts(cls, texts: Iterable[str], name: str = "text") -> "Content":
        return cls(name, "text", records.as_blocks(texts), has_many_documents=True)

    @classmethod
    def of_file(
        cls, source: Source, is_alone: bool, format: str | None, text_column: str | None
    ) -> "Content":
        """`is_alone` says that the file is the whole corpus."""
        format = format or ("csv" if source.is_sheet else formats.BY_SUFFIX.get(source.suffix))
        if format in ("jsonl", "csv"):
            find = records.json_texts if format == "jsonl" else records.table_texts
            return cls.of_texts(find(source, text_column), source.name)
        rest = source.blocks()
        _, head = first = next(rest, (1, ""))
        blocks, format = chain([first], rest), format or formats.guess_format(head)
        if format == "html":
            from .markup import visible_text

            return cls(source.name, "text", [(1, visible_text("".join(t for _, t in blocks)))])
        layout = formats.layout_of(format, head, is_alone)
        has_many = format != "semcor" and layout[0] == DOCUMENT
        return cls(source.name, "text" if format == "lines" else format, blocks, layout, has_many)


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


def _parts(corpus: Corpus) -> list[str | Path]:
    return [corpus] if isinstance(corpus, str | PathLike) else list(corpus)
