"""Loads Ted Pedersen's information-content files, as NLTK and WordNet::Similarity read them."""

import math
import re
from collections import Counter
from typing import Annotated, NamedTuple

import numpy as np

from lexstore.errors import BadFile
from lexstore.files.sources import Source, describe_sources, open_source
from lexstore.parameters import Encoding, File, NewName, Replace, WordnetName
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.wordnet.counts.concepts import Concepts

from .offsets import check_fit, offset_id

_ROW = re.compile(
    r'[\s"]*(\d{1,8})-?([nvars])[\s",;|]+(\d*[.,]?\d+(?:e[+-]?\d+)?)\.?(?:[\s",;|]+(root))?[\s",;|]*',
    re.IGNORECASE,
)
_LOOKS_LIKE_ROW = re.compile(r'[\s"]*\d+-?[a-z]\b', re.IGNORECASE)
_TOTAL = "0" * 8  # an offset that no synset has, which states the total outright
_HAND_WRITTEN_ROWS = 100


class _Rows(NamedTuple):
    counts: dict[str, float]
    lines: dict[str, int]
    totals: dict[str, float]


def load_ic(
    store: Session,
    name: NewName,
    path: Annotated[File, "A file such as ic-brown.dat."],
    *,
    wordnet: WordnetName = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Load summed concept counts in Pedersen's format, and use them as given."""
    base = store.catalog.find(wordnet, "wordnet")
    with store.catalog.new_model(name, "counts", replace=replace, parents=[base]) as draft:
        draft.sources = describe_sources(path)
        with open_source(path, encoding) as source:
            rows = _read(source)
        offsets = store.catalog.column(base, "lex_wordnet.synset", "offset_id")
        check_fit(path, rows.lines, set(offsets), base.name, least=1)
        _check_whole(path, rows, offsets)
        concepts = Concepts.of(store.catalog, base)
        counts = np.array([rows.counts.get(offset, 0.0) for offset in offsets])
        totals = np.array([rows.totals.get(chr(code), 0.0) for code in range(128)])
        concepts.write_counts(draft, counts, totals[concepts.pos])
    return draft.model


def _read(source: Source) -> _Rows:
    rows = _Rows({}, {}, {})
    roots: Counter[str] = Counter()
    for number, line in source.lines():
        row = _ROW.fullmatch(line)
        if row is None:
            is_stray = rows.counts and line.strip('\t ",;') and not line.lstrip().startswith("#")
            if is_stray or _LOOKS_LIKE_ROW.match(line):
                cause = "expected a row such as `1740n 1915712 ROOT`. The file may be truncated."
                raise source.error(cause, number)
            continue
        if re.fullmatch(r"\d{1,3},\d{3}", row[3]):
            raise source.error(f"{row[3]} could be thousands or a fraction. Use a point.", number)
        offset, count = offset_id(row[1], row[2]), float(row[3].replace(",", "."))
        if offset in rows.counts or not math.isfinite(count):
            raise source.error(f"{offset} is listed twice, or its count is not finite", number)
        if offset.startswith(_TOTAL):
            rows.totals[offset[-1]] = count
            continue
        rows.counts[offset], rows.lines[offset] = count, number
        if row[4]:
            roots[offset[-1]] += count  # type: ignore[assignment]
    if not rows.counts:
        raise source.error("has no rows such as `1740n 1915712 ROOT`")
    for offset, count in rows.counts.items():
        if count and not rows.totals.setdefault(offset[-1], roots[offset[-1]]):
            cause = "no row of this part of speech is marked ROOT, so it has no total"
            raise source.error(cause, rows.lines[offset])
    return rows


def _check_whole(path: File, rows: _Rows, offsets: list[str | None]) -> None:
    """These files list every noun and then every verb, so one that stops partway was cut short."""
    expected = sorted((each for each in offsets if each and each[-1] in "nv"), key=lambda o: o[-1])
    size = len(rows.counts)
    if _HAND_WRITTEN_ROWS < size < len(expected) and list(rows.counts) == expected[:size]:
        last, following = expected[size - 1 : size + 1]
        if last[-1] == following[-1]:
            cause = f"is truncated: it ends before {following}. Get a whole copy."
            raise BadFile(path, cause, rows.lines[last])
