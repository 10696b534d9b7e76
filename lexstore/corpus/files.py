"""Opens the files of a corpus, and brings each to one of a few forms."""

import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from lexstore.files.sources import Source, describe_sources, open_sources
from lexstore.files.streams import Input, Stream, as_inputs

from . import formats
from .options import Corpus
from .plain import Blocks, Layout
from .tokens import DOCUMENT


class Content(NamedTuple):
    """The text of a file that is no table. Markup has become raw text."""

    name: str
    format: str  # text, tokens, tagged, conllu or semcor
    blocks: Blocks
    layout: Layout = formats.WRAPPED
    has_many_documents: bool = False

    @classmethod
    def of_file(cls, source: Source, is_alone: bool, format: str | None) -> "Content":
        """`is_alone` says that the file is the whole corpus."""
        rest = source.blocks()
        _, head = first = next(rest, (1, ""))
        blocks, format = chain([first], rest), format or formats.guess_format(head)
        if format == "html":
            from .markup import visible_text

            return cls(source.name, "text", [(1, visible_text("".join(t for _, t in blocks)))])
        layout = formats.layout_of(format, head, is_alone)
        has_many = format != "semcor" and layout[0] == DOCUMENT
        return cls(source.name, "text" if format == "lines" else format, blocks, layout, has_many)


def corpus_sources(
    corpus: Corpus, encoding: str, format: str | None = None
) -> Iterator[tuple[Source, bool]]:
    """Each file of a corpus, and whether it is the whole of it."""
    given = as_inputs(corpus)
    for part, path in [(part, _located(part)) for part in given]:
        if isinstance(path, Stream):
            # In a format of lines, such as CoNLL-U, a record is a line.
            path.as_documents = not path.is_file and format in (
                None,
                "text",
                "lines",
                "jsonl",
                "csv",
            )
            yield from ((source, len(given) == 1) for source in open_sources(path, encoding))
            continue

        def wanted(label: str, part: Input = part, path: Path = path) -> bool:
            return label == str(path) or not formats.is_note(label, path != Path(str(part)))

        for source in open_sources(path, formats.NLTK_ENCODINGS.get(str(part), encoding), wanted):
            if source.label != str(path):  # in a folder or archive, two files may share a name
                source.name = Path(source.label).relative_to(path).with_name(source.name).as_posix()
            yield source, len(given) == 1 and source.label == str(path)


def describe_corpus(corpus: Corpus) -> list[dict[str, Any]]:
    """The provenance of a corpus, for `draft.sources`."""
    return describe_sources(list(map(_located, as_inputs(corpus))))


def _located(part: Input) -> Path | Stream:
    return part if isinstance(part, Stream) else formats.locate(os.fspath(part))
