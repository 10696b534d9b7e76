"""Reads WN-LMF 1.0 to 1.4 as a stream. No entity is expanded and no DTD is fetched."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple
from xml.parsers import expat

from lexstore.base.progress import counted
from lexstore.errors import BadFile, InvalidOption
from lexstore.files.sources import Source
from lexstore.wordnet.contents import Contents, IrregularForm, SenseEntry, SynsetEntry
from lexstore.wordnet.vocabulary import INVERSES, OWN_LMF, POS_ORDER, RELATION_NAMES

from .offsets import offset_id

Attributes = dict[str, str]

MAX_DEPTH = 50

_SYNSET_ELEMENTS = ("Synset", "Definition", "Example", "SynsetRelation")
_UNRANKED = 1 << 30
_OFFSET = re.compile(r"(?<!\d)(\d{8})-([nvars])$")
_KEY_IN_ID = re.compile(r".*__(\d)\.(\d\d)\.(\d\d)\.(.*)\.(\d\d)?")
# Editions of Open English WordNet escape the characters that an XML id cannot hold differently.
_ESCAPES = {"ap": "'", "apos": "'", "sl": "/", "sol": "/", "ex": "!", "excl": "!", "sp": "_"}
_ESCAPE = re.compile(f"-({'|'.join(_ESCAPES)})-")
_LEMMA_IN_ID = re.compile(r"[^-]+-(.+)-([nvars])(?:-\d+)?")
_OFFSET_OF_A_SENSE = re.compile(r"-(\d{8})-([nvars])\b|-([nvars])-(\d{8})")


class _Sense(NamedTuple):
    entry: SenseEntry
    id: str
    entry_id: str
    synset_id: str
    pos: str
    line: int


class OtherLexicons(InvalidOption):
    """A file does not hold the lexicon that is wanted."""

    def __init__(self, label: str, lexicons: list[str]) -> None:
        super().__init__(
            f"{label} holds these lexicons: {', '.join(lexicons)}. Pick one with --lexicon."
        )
        self.lexicons = lexicons


def read_lmf(source: Source, lexicon: str | None, is_extension: bool = False) -> Contents:
    """The file's one lexicon, or the one with this id.

    In an extension, a synset with a `name` stands for the one that this names in another wordnet.
    """
    reader = _Reader(source, lexicon, is_extension)
    try:
        while data := source.read():
            reader.parser.Parse(data)
        reader.parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = f"is truncated, or is not XML: {expat.ErrorString(error.code)}"
        raise source.error(cause, error.lineno) from None
    except KeyError as missing:
        raise reader.error(f"an element lacks its {missing} attribute") from None
    except (ValueError, LookupError) as error:
        raise reader.error(f"is not valid WN-LMF: {error}") from None
    else:
        return reader.finish()
    finally:
        vars(reader).clear()  # the handlers refer back to it, and would keep its tables alive


class _Reader:
    """Each element's handler is the method of its name."""

    def __init__(self, source: Source, wanted: str | None, is_extension: bool) -> None:
        self.contents, self.wanted = Contents(source.label), wanted
        self.is_extension, self.is_own = is_extension, False
        self.source_ids: dict[str, str] = {}  # in lexstore's own files, by the id in the XML
        self.lexicons: list[str] = []
        self.extensions: list[str] = []
        self.lines: dict[str, int] = {}  # where each id is defined
        self.duplicates: list[str] = []
        self.senses: list[_Sense] = []
        self.members: dict[str, list[str]] = {}
        self.lexicon_of: list[str] = []  # for each synset
        self.synset_relations: list[tuple[str, str, str, int]] = []
        self.sense_relations: list[tuple[_Sense, str, str, int]] = []
        self.frames: dict[str, str] = {}
        self.frames_by_sense: dict[str, list[str]] = {}
        self.entry_id = self.lemma = self.pos = ""
        self.first_sense = self.depth = 0
        self.pronunciations: list[str] = []
        self.owner: SenseEntry | SynsetEntry | None = None  # of the next example
        self.text: list[str] = []
        self.take_text: Callable[[str], None] | None = None

        self.handlers: dict[str, Callable[[Attributes], None]] = {}
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.EntityDeclHandler = self._refuse_entity

    def error(self, cause: str) -> BadFile:
        return BadFile(self.contents.label, cause, self.parser.CurrentLineNumber)

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise self.error(f"declares the entity {name!r}. Write its text out instead.")

    def _start(self, element: str, attributes: Attributes) -> None:
        self.depth += 1
        if self.depth == 2:
            self._start_lexicon(element, attributes)
        elif self.depth > MAX_DEPTH:
            raise self.error(f"elements are nested over {MAX_DEPTH} deep")
        elif handler := self.handlers.get(element):
            handler(attributes)

    def _end(self, _: str) -> None:
        self.depth -= 1
        if self.take_text:
            self.take_text(" ".join("".join(self.text).split()))
            self.take_text = self.parser.CharacterDataHandler = None

    def _on_text(self, take: Callable[[str], None]) -> None:
        self.text = []
        self.take_text, self.parser.CharacterDataHandler = take, self.text.append

    def _start_lexicon(self, element: str, attributes: Attributes) -> None:
        self.handlers = {}
        if element == "LexiconExtension" and not self.is_extension:
            self.extensions.append(attributes["id"])
        elif element == ("LexiconExtension" if self.is_extension else "Lexicon"):
            self.lexicons.append(attributes["id"])
            if (self.wanted or self.lexicons[0]) == attributes["id"]:
                self.handlers = {
                    name: getattr(self, name) for name in dir(self) if name[0].isupper()
                }
                self.contents.language = attributes["language"]
                self.contents.licence = attributes.get("license") or None
                self.is_own = attributes.get("dc:format") == OWN_LMF
                if self.is_own:
                    del self.handlers["Form"]
                    forms = json.loads(attributes.get("dc:relation", "[]"))
                    self.contents.irregular_forms = [
                        IrregularForm(str(form), str(pos), str(base)) for form, pos, base in forms
                    ]
                self.contents.is_taxonomy = attributes.get("dc:type") == "taxonomy"
            elif self.wanted:  # its senses may belong to this lexicon's synsets
                self.handlers = {name: getattr(self, name) for name in _SYNSET_ELEMENTS}
                self.owner = None

    def _define(self, identifier: str) -> int:
        line = self.parser.CurrentLineNumber
        if identifier in self.lines:
            first = self.lines[identifier]
            self.duplicates.append(f"line {line}: the id {identifier} is also on line {first}")
        self.lines[identifier] = line
        return line

    def LexicalEntry(self, attributes: Attributes) -> None:
        self.entry_id, self.first_sense, self.pronunciations = (
            attributes["id"],
            len(self.senses),
            [],
        )
        self._define(self.entry_id)

    def ExternalLexicalEntry(self, attributes: Attributes) -> None:
        """A store keeps no ids of entries, so the id itself must show the lemma."""
        self.LexicalEntry(attributes)
        if not (parts := _LEMMA_IN_ID.fullmatch(self.entry_id)):
            raise self.error(f"the id {self.entry_id} does not show its word, as oewn-dog-n does")
        self.lemma, self.pos = _unescaped(parts[1]).replace("_", " "), parts[2]

    def ExternalSense(self, attributes: Attributes) -> None:
        identifier = attributes["id"]
        offset = _OFFSET_OF_A_SENSE.search(identifier)
        name = offset and f"{offset[1] or offset[4]}-{offset[2] or offset[3]}"
        name = _sense_key(self.lemma, identifier, "") or name or identifier
        self.ExternalSynset({"id": f"{identifier} synset"})
        self.contents.synsets[-1].name = name
        self.Sense({"id": identifier, "synset": f"{identifier} synset"})

    def ExternalSynset(self, attributes: Attributes) -> None:
        self.Synset(attributes)
        synset = self.contents.synsets[-1]
        synset.name = synset.offset_id or synset.source_id

    def Lemma(self, attributes: Attributes) -> None:
        self.lemma, self.pos = attributes["writtenForm"], attributes["partOfSpeech"]

    def Form(self, attributes: Attributes) -> None:
        form = IrregularForm(attributes["writtenForm"], self.pos.replace("s", "a"), self.lemma)
        self.contents.irregular_forms.append(form)

    def Pronunciation(self, _: Attributes) -> None:
        self._on_text(self.pronunciations.append)

    def Sense(self, attributes: Attributes) -> None:
        identifier = attributes["id"]
        self.owner = entry = SenseEntry(
            self.lemma,
            -1,
            int(attributes.get("n", _UNRANKED)),
            _sense_key(self.lemma, identifier, attributes.get("dc:identifier", "")),
            adjective_position=attributes.get("adjposition"),
            frames=attributes.get("subcat", "").split(),
            pronunciations=self.pronunciations,
        )
        line = self._define(identifier)
        self.senses.append(
            _Sense(entry, identifier, self.entry_id, attributes["synset"], self.pos, line)
        )

    def Count(self, _: Attributes) -> None:
        def add(text: str) -> None:
            self.senses[-1].entry.tag_count += int(text)

        self._on_text(add)

    def SenseRelation(self, attributes: Attributes) -> None:
        line = self.parser.CurrentLineNumber
        self.sense_relations.append(
            (self.senses[-1], self._kind(attributes), attributes["target"], line)
        )

    def SyntacticBehaviour(self, attributes: Attributes) -> None:
        frame = self.frames[attributes.get("id", "")] = attributes["subcategorizationFrame"]
        senses = attributes.get("senses", "").split()
        if not senses and self.depth > 3:  # inside an entry, it applies to all of its senses
            senses = [sense.id for sense in self.senses[self.first_sense :]]
        for sense in senses:
            self.frames_by_sense.setdefault(sense, []).append(frame)

    def Synset(self, attributes: Attributes) -> None:
        identifier, ili = attributes["id"], attributes.get("ili")
        offset = _OFFSET.search(identifier)
        self.owner = SynsetEntry(
            identifier,
            attributes.get("partOfSpeech", ""),
            offset_id(*offset.groups()) if offset else None,
            None if ili in ("", "in") else ili,  # "in" proposes a new concept
            attributes.get("lexfile") or attributes.get("dc:subject"),
            line=self._define(identifier),
        )
        if " " in (members := attributes.get("members", "")):
            self.members[identifier] = members.split()
        if self.is_own:
            self.source_ids[identifier] = attributes["dc:identifier"]
            self.owner.aliases = list(map(str, json.loads(attributes.get("dc:relation", "[]"))))
        self.contents.synsets.append(self.owner)
        self.lexicon_of.append(self.lexicons[-1])

    def Definition(self, _: Attributes) -> None:
        self._on_text(self._add_definition)

    def _add_definition(self, text: str) -> None:
        synset = self.contents.synsets[-1]
        synset.definition = f"{synset.definition}; {text}" if synset.definition else text

    def Example(self, _: Attributes) -> None:
        self._on_text(self._add_example)

    def _add_example(self, text: str) -> None:
        if self.owner:
            self.owner.examples = [*self.owner.examples, text]

    def SynsetRelation(self, attributes: Attributes) -> None:
        source, line = self.contents.synsets[-1].source_id, self.parser.CurrentLineNumber
        self.synset_relations.append((source, self._kind(attributes), attributes["target"], line))

    def _kind(self, attributes: Attributes) -> str:
        kind, named = attributes["relType"], attributes.get("dc:type", "")
        is_named = named in RELATION_NAMES or (self.is_own and named)
        return named if is_named and kind == "other" else kind

    def finish(self) -> Contents:
        self._check_choice()
        if self.duplicates:
            listed = "\n  ".join(self.duplicates[:10])
            ids = counted(len(self.duplicates), "ids")
            raise BadFile(self.contents.label, f"repeats {ids}, which must be unique:\n  {listed}")
        self._drop_unused_lexicons()
        places = {synset.source_id: place for place, synset in enumerate(self.contents.synsets)}
        self._link_senses(places)
        if not self.is_own:
            self._rank_entries()
        self._link_relations(places)
        for synset in self.contents.synsets if self.is_own else ():
            synset.source_id = self.source_ids.get(synset.source_id, synset.source_id)
        return self.contents

    def _check_choice(self) -> None:
        label = self.contents.label
        if self.wanted in self.extensions or (self.extensions and not self.lexicons):
            name = self.wanted or self.extensions[0]
            raise BadFile(label, f"{name} is a lexicon extension. Use `load additions`.")
        if not self.lexicons:
            wanted = (
                "LexiconExtension element"
                if self.is_extension
                else "Lexicon element, so it is not WN-LMF"
            )
            raise BadFile(label, f"holds no {wanted}")
        if self.wanted not in self.lexicons and (self.wanted or len(self.lexicons) > 1):
            raise OtherLexicons(label, self.lexicons)
        for extension in self.extensions:
            self.contents.report(f"the lexicon extension {extension} was not applied")

    def _drop_unused_lexicons(self) -> None:
        if len(self.lexicons) > 1:
            owners = list(zip(self.contents.synsets, self.lexicon_of, strict=True))
            meant = {sense.synset_id for sense in self.senses}
            used = {self.wanted} | {name for synset, name in owners if synset.source_id in meant}
            self.contents.synsets = [synset for synset, name in owners if name in used]

    def _link_senses(self, places: dict[str, int]) -> None:
        contents = self.contents
        members: list[list[_Sense]] = [[] for _ in contents.synsets]
        for sense in self.senses:
            entry = sense.entry
            entry.synset = places.get(sense.synset_id, -1)
            if entry.synset < 0:
                problem = f"the synset {sense.synset_id} of {sense.id} is missing"
                contents.report(f"{problem}, so the sense was left out", sense.line)
                continue
            if entry.frames or sense.id in self.frames_by_sense:
                named = [self.frames.get(frame, frame) for frame in entry.frames]
                entry.frames = named + self.frames_by_sense.get(sense.id, [])
            members[entry.synset].append(sense)
            contents.senses.append(entry)
        for synset_id, order in self.members.items():  # which lists either senses or entries
            if (place := places.get(synset_id)) is None:
                continue
            ranks = dict(zip(order, range(len(order)), strict=True))
            members[place].sort(key=lambda s: ranks.get(s.id, ranks.get(s.entry_id, _UNRANKED)))
        if self.is_own:  # of two senses that differ only in letter case, the first is stored
            contents.senses = [sense.entry for senses in members for sense in senses]
        for synset, senses in zip(contents.synsets, members, strict=True):
            synset.lemmas = [sense.entry.lemma for sense in senses]
            synset.pos = synset.pos or (senses[0].pos if senses else "u")
            if len(synset.pos) > 1 or synset.pos not in f"{POS_ORDER}s":
                raise BadFile(contents.label, f"unknown part of speech {synset.pos!r}", synset.line)

    def _rank_entries(self) -> None:
        """Senses are in order only within an entry, unless they are numbered across entries.

        So the common word's entry goes before those with capitals: man, and then the Isle of Man.
        """
        capitalised = {
            each.lemma.lower() for each in self.contents.senses if not each.lemma.islower()
        }
        groups: dict[tuple[str, str], list[SenseEntry]] = {}
        for sense in self.senses:
            if (word := sense.entry.lemma.lower()) in capitalised:
                groups.setdefault((word, sense.pos.replace("s", "a")), []).append(sense.entry)
        for group in groups.values():
            if len({each.rank for each in group} - {_UNRANKED}) < len(group):
                group.sort(key=lambda each: (sum(map(str.isupper, each.lemma)), each.rank))
                for rank, each in enumerate(group, 1):
                    each.rank = rank

    def _link_relations(self, places: dict[str, int]) -> None:
        relations = self.contents.relations
        senses = {sense.id: sense.entry for sense in self.senses if sense.entry.synset >= 0}

        def dangling(kind: str, target: str, line: int) -> None:
            self.contents.report(f"the {kind} {target} is missing, so it was left out", line)

        for source, kind, target, line in self.synset_relations:
            if source in places and target in places:
                relations.append((places[source], places[target], kind, None, None))
            elif source in places:
                dangling(kind, target, line)
        # Some files state the hierarchy in one direction only. Repeats are dropped on storing.
        if not self.is_own:
            relations += [
                (b, a, INVERSES[k], None, None) for a, b, k, _, _ in relations if k in INVERSES
            ]
        for (entry, *_), kind, target, line in self.sense_relations:
            if entry.synset >= 0 and (other := senses.get(target)):
                relations.append((entry.synset, other.synset, kind, entry.lemma, other.lemma))
            elif entry.synset >= 0 and target in places:
                relations.append((entry.synset, places[target], kind, entry.lemma, None))
            else:
                dangling(kind, target, line)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPES[escape[1]], text)


def _sense_key(lemma: str, identifier: str, stated: str) -> str | None:
    if "%" in stated:
        return stated.lower()
    if key := _KEY_IN_ID.fullmatch(identifier):
        kind, lexfile, lexical_id, head, head_id = key.groups("")
        head = _unescaped(head)
        return f"{lemma.replace(' ', '_')}%{kind}:{lexfile}:{lexical_id}:{head}:{head_id}".lower()
    return None
