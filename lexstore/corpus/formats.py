"""Which files make up a corpus, and how each is laid out."""

import re
from itertools import pairwise
from pathlib import Path, PurePosixPath

from lexstore.errors import BadFile
from lexstore.files import nltk_data
from lexstore.files.sources import is_readme

from .plain import Layout
from .tokens import DOCUMENT, PARAGRAPH, SENTENCE

BY_SUFFIX = {".conllu": "conllu", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}
BY_SUFFIX |= {".csv": "csv", ".tsv": "csv", ".html": "html", ".htm": "html", ".xhtml": "html"}

WRAPPED: Layout = (0, PARAGRAPH)

NLTK_ENCODINGS = {
    f"nltk:{name}": "windows-1252"
    for name in ("gutenberg", "inaugural", "reuters", "state_union", "webtext")
}

_NLTK_NOTES = {"cats.txt", "citation.bib", "CONTENTS", "INSTALL", "stopwords", "categories.pickle"}
_CONLLU = re.compile(r"\s*# global\.columns|(?:[ \t]*\n|#.*\n)*+\d[-.\d]*(?:\t[^\t\n]*){6}")
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|!--|(html|head|body|div|p|h1|corpus|tei)[\s>])", re.I)
_TAGGED = re.compile(r".+/[^/\d]{1,20}")
_SAMPLE = 20_000


def locate(corpus: str | Path) -> Path:
    """A path as it stands, or where NLTK keeps the corpus that `nltk:NAME` names."""
    if not str(corpus).startswith("nltk:"):
        return Path(corpus).expanduser()
    name = str(corpus).removeprefix("nltk:")
    if re.fullmatch(r"[\w-]+", name) and (paths := nltk_data.installed(f"corpora/{name}")):
        return paths[0]
    raise BadFile(corpus, f"is not installed. Run `python -m nltk.downloader {name}`.")


def is_note(label: str, from_nltk: bool) -> bool:
    """Whether a file in a folder or archive is about the corpus, rather than part of it."""
    name = PurePosixPath(label.replace("\\", "/")).name
    return is_readme(name) or (from_nltk and name in _NLTK_NOTES)


def guess_format(head: str) -> str:
    """The format of a file whose suffix does not tell, from its first lines."""
    head = head[:_SAMPLE]
    if _CONLLU.match(head):
        return "conllu"
    if "<contextfile" in head[:200]:
        return "semcor"
    if _MARKUP.match(head):
        return "html"
    chunks = head.split()[:200]
    tagged = sum(1 for chunk in chunks if _TAGGED.fullmatch(chunk) and "//" not in chunk)
    return "tagged" if tagged > 0.8 * len(chunks) else "text"


def layout_of(format: str, head: str, alone: bool) -> Layout:
    """What the line breaks of a file mean. `alone` says that it is the whole corpus."""
    lines = [line.strip() for line in head[: 10 * _SAMPLE].strip().split("\n")]
    if format == "text" and _is_wrapped(lines):
        return WRAPPED
    if format == "lines" or (alone and all(lines)):
        return DOCUMENT, DOCUMENT
    return (PARAGRAPH if format == "text" else SENTENCE), PARAGRAPH


def _is_wrapped(lines: list[str]) -> bool:
    """Whether lines end because they are full: many are about as wide, and stop in mid-sentence."""
    widths = sorted(len(line) for line in lines if line)
    margin = widths[len(widths) * 9 // 10] if widths else 0
    full = [line for line, following in pairwise(lines) if following and 0.75 * margin <= len(line)]
    broken = sum(line[-1] not in '.!?…。"”' for line in full if line)
    if not all(lines):  # where empty lines mark paragraphs, other line breaks seldom do
        return margin <= 132 or broken > len(full) / 2
    has_stops = any(re.search(r"[.!?](\s|$)", line) for line in lines)
    return has_stops and margin <= 132 and broken > len(full) / 2 and len(full) >= len(lines) / 2
