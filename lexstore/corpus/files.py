"""Opens the files of a corpus, and brings each to one of a few forms."""

from collections.abc import Iterator
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from lexstore.files.sources import Source, describe_sources, open_sources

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
