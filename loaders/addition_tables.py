"""Reads a table of words, each a new concept below a hypernym or a synonym of a concept."""

import re
from collections import defaultdict
from typing import NamedTuple

from lexstore.base.words import POS_NAMES, normalize
from lexstore.errors import BadFile
from lexstore.files.headings import roles_in, sample_below
from lexstore.files.sources import Source
from lexstore.files.tables import Role, Table
from lexstore.wordnet.contents import Contents, SenseEntry, SynsetEntry
from lexstore.wordnet.lexicon import Lexicon

_HEADINGS = {
    "word": "(new)?(words?|terms?|lemmas?|labels?|names?)",
    "pos": "pos|partofspeech|wordclass",
    "hypernym": "(hypernyms?|parents?|broader|isa|kindof)(id)?",
    "synonym": "synonyms?(of)?|sameas|synset",
    "definition": "definitions?|gloss|descriptions?|def",
}
_SENSES_LISTED = 8


class _Addition(NamedTuple):
    line: int
    word: str
    pos: str | None
    hypernym: str
    synonym: str
    definition: str


def read_additions(source: Source, lexicon: Lexicon) -> Contents:
    """A synset that has a `name` stands for the old wordnet's."""
    reopen = source.rereadable()
    header, _ = sample_below(reopen(), _HEADINGS)
    found = roles_in(header.cells, _HEADINGS) if header else {}
    if "word" not in found or not found.keys() & {"hypernym", "synonym"}:
        raise source.error(
            "needs a header row with `word`, and `hypernym` or `synonym`. It may also have `pos` "
            "and `definition`.",
            header.line if header else 1,
        )
    table = Table(reopen(), [Role(role, (role,), chosen=name) for role, name in found.items()])
    rows = []
    for line, cells in table:
        row = dict.fromkeys(_HEADINGS, "") | {role: cells[at] for role, at in table.places.items()}
        if not row["word"] or not (row["hypernym"] or row["synonym"]):
            raise source.error("each row needs a word, and its hypernym or a synonym", line)
        pos = POS_NAMES.get(row["pos"].lower())
        if row["pos"] and pos is None:
            raise source.error(f'"{row["pos"]}" is no part of speech. Use n, v, a or r.', line)
        word = row["word"].replace("_", " ")
        rows.append(_Addition(line, word, pos, row["hypernym"], row["synonym"], row["definition"]))
    if not rows:
        raise source.error("has no rows to add")
    return _Linker(Contents(source.label), lexicon).link(rows)


class _Linker:
    def __init__(self, contents: Contents, lexicon: Lexicon) -> None:
        self._contents, self._lexicon = contents, lexicon
        self._new: dict[str, list[int]] = defaultdict(list)  # the table's concepts, by word
        self._old: dict[int, int] = {}  # the places of the old synsets that it mentions

    def link(self, rows: list[_Addition]) -> Contents:
        """With a hypernym, a row's synonyms are further words for its new concept."""
        contents = self._contents
        placed = [(row, self._concept(row)) for row in rows if row.hypernym]
        for row in rows:
            if not row.hypernym:
                self._add_word(row.word, place := self._find(row.synonym, row))
                if contents.synsets[place].name is None:
                    self._new[normalize(row.word)].append(place)
        edges = [
            (place, self._find(name.strip(), row, place))
            for row, place in placed
            for name in filter(str.strip, row.hypernym.replace("|", ";").split(";"))
        ]
        for place, above in edges:
            contents.relations.append((place, above, "hypernym", None, None))
            contents.relations.append((above, place, "hyponym", None, None))
        synsets = contents.synsets
        while inherited := [(x, y) for x, y in edges if synsets[y].pos and not synsets[x].pos]:
            for place, above in inherited:
                synsets[place].pos = synsets[above].pos
        for synset in synsets:
            synset.pos = synset.pos or "n"
        return contents

    def _concept(self, row: _Addition) -> int:
        """Rows with one word are one concept, unless their definitions or classes differ."""
        synsets = self._contents.synsets
        for place in self._new[normalize(row.word)]:
            is_same = (row.definition or None) in (None, synsets[place].definition)
            if is_same and row.pos in (None, synsets[place].pos):
                break
        else:
            place = len(synsets)
            definition = row.definition or None
            synsets.append(SynsetEntry("", row.pos or "", definition=definition, line=row.line))
        for word in (row.word, *filter(None, map(str.strip, re.split("[,;|]", row.synonym)))):
            self._add_word(word, place)
            if place not in self._new[normalize(word)]:
                self._new[normalize(word)].append(place)
        return place

    def _add_word(self, word: str, place: int) -> None:
        self._contents.synsets[place].lemmas.append(word)
        self._contents.senses.append(SenseEntry(word, place))

    def _find(self, name: str, row: _Addition, own: int | None = None) -> int:
        """The one concept that a cell means. The table's own words come first."""
        lexicon, synsets = self._lexicon, self._contents.synsets
        new = [
            place
            for place in self._new.get(normalize(name), ())
            if place != own and (row.pos is None or synsets[place].pos in ("", row.pos))
        ]
        if len(new) == 1:
            return new[0]
        old = lexicon.synset_ids(name, row.pos, exact=True) or lexicon.synset_ids(name, row.pos)
        names, pos, definitions = map(lexicon.synset_column, ("name", "pos", "definition"))
        if len(old) == 1 and not new:
            if self._old.setdefault(old[0], len(synsets)) == len(synsets):
                synsets.append(SynsetEntry("", pos[old[0]], name=names[old[0]], line=row.line))
            return self._old[old[0]]
        kind = f" as pos {row.pos}" if row.pos else ""
        cause = f'"{name}" is not in {lexicon.wordnet.name}{kind}, nor among the new words'
        if new:
            cause = f'"{name}" is several of the new concepts. Give one a word of its own.'
        elif old:
            senses = (f"\n  {names[x]}  {definitions[x] or ''}" for x in old[:_SENSES_LISTED])
            cause = f'"{name}" has {len(old)} senses. Write one in its place:{"".join(senses)}'
        raise BadFile(self._contents.label, cause, row.line)
