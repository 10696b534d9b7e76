"""What CoNLL-U says beside its words: how the text was written, and what each document is."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array

from .tokens import Run
from .written import Spellings, spaced_as

_NO_SPACE = b"SpaceAfter=No"
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})\t([^\t]+)")
_TEXT = re.compile(rb"#\s*text\s*=(.*)")
_FIELD = re.compile(r"#\s*(meta::|newdoc[ _])?([^\s=][^=]*?)\s*=\s*(.*)")
_OF_A_SENTENCE = re.compile(r"#\s*(sent_id|text\b|newpar)")


class Lines(NamedTuple):
    """A block of whole sentences. The lines are numbered from 0."""

    data: bytes
    starts: Array  # of every line
    ends: Array
    words: Array  # the line of each word
    others: Array  # the lines of ranges and empty nodes
    comments: dict[int, bytes]


def written(
    run: Run, lines: Lines, spellings: Spellings, contractions: dict[str, list[str]]
) -> Array:
    """The run's `written` column. It notes each contraction's words, as di and la for della."""
    marks = [match.start() for match in re.finditer(_NO_SPACE, lines.data)]
    lacks_space = np.zeros(len(lines.starts), bool)
    lacks_space[np.searchsorted(lines.starts, marks, "right") - 1] = True
    joins_next, ranges = lacks_space[lines.words], []
    for line in lines.others.tolist():
        match = _RANGE.match(lines.data[lines.starts[line] : lines.ends[line]].decode())
        first = int(np.searchsorted(lines.words, line))
        last = first + int(match[2]) - int(match[1]) if match else first
        if match and first < last < len(joins_next) and not run.begins[first + 1 : last + 1].any():
            joins_next[last] = lacks_space[line]
            ranges.append((first, last, match[3]))
    pieces = spellings.written(run.entries, np.roll(joins_next, 1) & (run.begins == 0))
    for first, last, form in ranges:
        parts = [piece.lstrip(" ") for piece in pieces[first : last + 1]]
        contractions.setdefault(form.lower(), parts)
        space = " " * pieces[first].startswith(" ")
        # The words of "don't" can each be shown, and those of "della" cannot.
        pieces[first : last + 1] = (
            parts if "".join(parts) == form else [form, *[""] * (last - first)]
        )
        pieces[first] = space + pieces[first]
    if not marks:
        _follow_text_comments(run, lines, pieces)
    return pieces


def _follow_text_comments(run: Run, lines: Lines, pieces: Array) -> None:
    """Many tools write each sentence's text, and no SpaceAfter."""
    bounds = np.append(np.flatnonzero(run.begins), len(pieces))
    sentences = np.searchsorted(lines.words[bounds[:-1]], list(lines.comments)).tolist()
    for sentence, comment in zip(sentences, lines.comments.values(), strict=True):
        if (text := _TEXT.match(comment)) and sentence < len(bounds) - 1:
            tokens = slice(bounds[sentence], bounds[sentence + 1])
            pieces[tokens] = spaced_as(text[1].decode(), pieces[tokens].tolist())


def document_metadata(comments: Iterable[bytes]) -> dict[str, str]:
    """From the comments above a document's first word.

    A field is `# meta::genre = news`, or any `# genre = news` before those of the first sentence.
    """
    fields, is_in_sentence = {}, False
    for comment in map(bytes.decode, comments):
        is_in_sentence |= bool(_OF_A_SENTENCE.match(comment))
        if field := _FIELD.match(comment):
            prefix, name, value = field.groups()
            if prefix or not (is_in_sentence or name.startswith("global.")):
                fields[name] = value.strip()
    fields.pop("id", None)  # it is the document's name
    return fields
