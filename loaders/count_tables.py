"""Reads counts from a table: of concepts with their counts, or of items with their concepts."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from lexstore.base.progress import counted, say
from lexstore.base.words import POS_NAMES
from lexstore.corpus.records import TEXT_COLUMNS
from lexstore.corpus.tags import part_of_speech
from lexstore.files.headings import roles_in, sample_below
from lexstore.files.layout import heading_key
from lexstore.files.numbers import is_number
from lexstore.files.sources import Source
from lexstore.files.tables import Role, Table
from lexstore.wordnet.lexicon import Lexicon

_HEADINGS = {
    "count": "counts?|freq|frequency|n|occurrences|total|units|quantity|qty|weight",
    "concept": "(concept|term|word|lemma|synset|category|class|label|hpo|subject|path)s?(id|code)?",
    "item": "(item|disease|gene|document|doc|product|patient|article|sku|database)s?(id)?",
    "pos": "pos|partofspeech",
    "text": "|".join(TEXT_COLUMNS),
}
_UNKNOWN_LISTED = 5


class Counted(NamedTuple):
    by_senses: dict[tuple[int, ...], float]
    is_of_items: bool


def find_columns(
    reopen: Callable[[], Source], lexicon: Lexicon, named: dict[str, str]
) -> dict[str, str] | None:
    """A heading or a number for each role, or None if this is no table of counts."""
    patterns = _HEADINGS | {role: re.escape(heading_key(x)) for role, x in named.items()}
    header, rows = sample_below(reopen(), patterns)
    width = statistics.mode(len(row.cells) for row in rows) if rows else 0
    if header and len(header.cells) < width:
        header = None
    found = roles_in(header.cells, patterns) if header else {}
    if width < 2 or (not named and ("text" in found or any(len(x.cells) > width for x in rows))):
        return None
    cells = zip(*(row.cells for row in rows if len(row.cells) == width), strict=True)
    names = header.cells if header else [str(place + 1) for place in range(width)]
    columns = dict(zip(names, cells, strict=False))
    chosen = {role: name for role, name in found.items() if role != "text"} | named
    if "item" in named and "count" not in named:
        chosen.pop("count", None)

    def share(name: str, fits: Callable[[str], object]) -> float:
        filled: Sequence[str] = [cell for cell in columns.get(name, ()) if cell]
        return sum(map(bool, map(fits, filled))) / max(len(filled), 1)

    def is_concept(cell: str) -> bool:
        return lexicon.find_synset(cell) is not None or (
            not is_number(cell) and bool(lexicon.synset_ids(_members(cell, lexicon)[0]))
        )

    if "count" in found and "count" not in named and share(found["count"], is_number) < 0.5:
        chosen.pop("count", None)
    if "concept" not in chosen:
        free = [name for name in columns if name not in (chosen.get("count"), named.get("item"))]
        best = max(free, key=lambda name: share(name, is_concept))
        if share(best, is_concept) < 0.5:
            return None
        chosen = {role: name for role, name in chosen.items() if name != best} | {"concept": best}
    others = [name for name in columns if name not in chosen.values()]
    if not chosen.keys() & {"count", "item"} and len(others) == 1:
        is_count = share(others[0], is_number) > 0.9 and not heading_key(others[0]).endswith("id")
        are_ids = share(chosen["concept"], lambda x: lexicon.find_synset(x) is not None) > 0.5
        if is_count or header or are_ids:
            chosen["count" if is_count else "item"] = others[0]
    if "count" in chosen:
        chosen.pop("item", None)
    return chosen if chosen.keys() & {"count", "item"} else None


def read_counts(source: Source, lexicon: Lexicon, columns: dict[str, str]) -> Counted:
    roles = [
        Role(role, (role,), f"--{role}-column", name, is_number=role == "count")
        for role, name in columns.items()
    ]
    table, unknown = Table(source, roles), dict[str, int]()
    by_senses: dict[tuple[int, ...], float] = defaultdict(float)
    by_item: dict[str, set[int]] = defaultdict(set)

    @cache
    def synsets_of(term: str, tag: str) -> tuple[int, ...]:
        found = lexicon.synset_ids(
            term, POS_NAMES.get(tag.lower()) or (part_of_speech(tag) if tag else None)
        )
        return tuple(sorted(each for each in found if each < lexicon.size))

    for line, cells in table:
        row = {role: cells[at] for role, at in table.places.items()}
        if not all(row[role] for role in row.keys() - {"pos"}):
            table.pass_over(line)
            continue
        count = table.number(row["count"], line) if "count" in row else 1
        if count < 0:
            raise source.error(f"a count cannot be {row['count']}", line)
        for term in _members(row["concept"], lexicon):
            if not (synsets := synsets_of(term, row.get("pos", ""))):
                unknown.setdefault(term, line)
            elif "count" in row:
                by_senses[synsets] += count
            else:
                by_item[row["item"]].update(synsets)
    if unknown:
        first = list(unknown.items())[:_UNKNOWN_LISTED]
        listed = ", ".join(f'"{term}" (line {line})' for term, line in first)
        more = ", …" * (len(unknown) > _UNKNOWN_LISTED)
        terms = counted(len(unknown), "terms")
        say(f"Left out {terms} that {lexicon.model.name} lacks: {listed}{more}.")
    if "item" in columns:
        return Counted(dict(Counter(tuple(sorted(each)) for each in by_item.values())), True)
    return Counted(by_senses, False)


def _members(cell: str, lexicon: Lexicon) -> list[str]:
    """A cell may list several concepts, between semicolons or bars."""
    if (";" not in cell and "|" not in cell) or lexicon.synset_ids(cell):
        return [cell]
    return [each.strip() for each in re.split("[;|]", cell) if each.strip()] or [cell]
