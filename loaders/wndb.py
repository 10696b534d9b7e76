"""Reads Princeton's database format, WNDB. Offsets are taken as labels, never as file positions."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath

from lexstore.base import progress
from lexstore.errors import BadFile
from lexstore.files.sources import AnyPath, open_sources
from lexstore.wordnet.contents import Contents, IrregularForm, SenseEntry, SynsetEntry

from .wndb_codes import FRAMES, LEXNAMES, POINTERS

_CLASSES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_TYPE_NUMBERS = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}
_FILE = re.compile(
    r"((data|index)\.(noun|verb|adj|adv)|(noun|verb|adj|adv)\.exc|index\.sense|cntlist\.rev"
    r"|lexnames|license)(\.gz|\.bz2|\.xz)?"
)
# An example stands between punctuation marks, perhaps with its author. Other quotes are text.
_EXAMPLE = re.compile(
    r"""(?:^\s*|\s*[;:,]\s*|(?<=[.)"])\s*|\s+(?="[^"]*"\s*$))
        "([^"]*)(?:"|$)
        (?:\s*-[^;"]*)?(?=\s*(?:[;:,.()"]|$))""",
    re.VERBOSE,
)
_SYNSETS_OF_3_0 = {"a": 18156, "r": 3621, "v": 13767, "n": 82115}


@dataclass
class _File:
    label: str
    lines: list[str]
    number: int = 0  # of the line being read

    def records(self) -> Iterator[str]:
        """Every line but blank ones and the licence, whose lines start with spaces."""
        for self.number, line in enumerate(self.lines, 1):  # noqa: B020
            if line and not line[0].isspace():
                yield line

    def error(self, cause: str) -> BadFile:
        return BadFile(self.label, f"{cause}. The wordnet may be truncated.", self.number or None)

    @contextmanager
    def parsing(self) -> Iterator[Iterator[str]]:
        try:
            yield self.records()
        except ValueError, LookupError:
            raise self.error("the line is not in WNDB form") from None


def is_wndb_file(path: str) -> bool:
    return bool(_FILE.fullmatch(PurePath(path).name.lower()))


def read_wndb(path: AnyPath, encoding: str, wanted: Callable[[str], bool]) -> Contents | None:
    """The wordnet in a folder or archive, or None if it has no data file."""
    folders: dict[PurePath, dict[str, _File]] = defaultdict(dict)
    for source in open_sources(path, encoding, lambda label: is_wndb_file(label) and wanted(label)):
        lines = "".join(block for _, block in source.blocks()).split("\n")
        folders[PurePath(source.label).parent][source.name.lower()] = _File(source.label, lines)
    found = [folder for folder in folders if any(n.startswith("data.") for n in folders[folder])]
    if len(found) > 1:
        names = ", ".join(folder.name for folder in found)
        raise BadFile(path, f"holds several wordnets ({names}). Unpack it, and name one folder.")
    return _Reader(str(found[0]), folders[found[0]]).read() if found else None


class _Reader:
    def __init__(self, folder: str, files: dict[str, _File]) -> None:
        self.files = files
        self.contents = Contents(folder, language="en")
        self.places: dict[str, dict[str, int]] = {pos: {} for pos in _CLASSES}
        self.places["s"] = self.places["a"]
        self.pointers: list[tuple[_File, list[str]]] = []  # for each synset
        self.lexical_ids: list[
            tuple[int, list[str]]
        ] = []  # its lexicographer file, and its lemmas'
        self.senses: dict[tuple[str, int], SenseEntry] = {}
        self.lexnames = dict(enumerate(LEXNAMES))

    def read(self) -> Contents:
        if "lexnames" in self.files:
            with self.files["lexnames"].parsing() as records:
                self.lexnames = {int(line.split()[0]): line.split()[1] for line in records}
        classes = {
            pos: (self._file(f"data.{name}"), self._file(f"index.{name}"))
            for pos, name in _CLASSES.items()
            if self.files.keys() & {f"data.{name}", f"index.{name}"}
        }
        with progress.task("Parsing the wordnet", len(classes) + 2) as advance:
            for pos, (data, index) in classes.items():
                self._read_synsets(data)
                self._read_sense_order(index, pos)
                self._read_exceptions(pos)
                advance(1)
            self._link_pointers()
            advance(1)
            self._read_sense_keys() if "index.sense" in self.files else self._derive_sense_keys()
        self.contents.senses = list(self.senses.values())
        self._read_licence(next(iter(classes.values()))[0])
        return self.contents

    def _file(self, name: str) -> _File:
        if name not in self.files:
            raise BadFile(self.contents.label, f"has no {name}. Get a whole copy of the wordnet.")
        return self.files[name]

    def _read_synsets(self, file: _File) -> None:
        synsets, senses = self.contents.synsets, self.senses
        with file.parsing() as records:
            for line in records:
                head, gloss = line.split("|", 1)
                fields = head.split()
                offset, lexfile, pos = fields[0], int(fields[1]), fields[2]
                place = len(synsets)
                if self.places[pos].setdefault(offset, place) != place:
                    raise BadFile(file.label, f"the offset {offset} is used twice", file.number)
                pointers_at = 5 + 2 * int(fields[3], 16)
                frames_at = pointers_at + 4 * int(fields[pointers_at - 1])
                if len(fields) < frames_at:
                    raise ValueError
                lemmas = []
                for number, word in enumerate(fields[4 : pointers_at - 1 : 2], 1):
                    sense = SenseEntry(word.replace("_", " "), place)
                    if word[-1] == ")" and pos in "as":
                        word, _, sense.adjective_position = word[:-1].rpartition("(")
                        sense.lemma = word.replace("_", " ")
                    if pos == "v":
                        sense.frames = _frames(fields[frames_at + 1 :], number)
                    senses.setdefault((word.lower(), place), sense)
                    lemmas.append(sense.lemma)
                label = f"{offset}-{'a' if pos == 's' else pos}"
                lexname = self.lexnames.get(lexfile)
                synsets.append(
                    SynsetEntry(
                        label, pos, label, None, lexname, *_split(gloss), lemmas, file.number
                    )
                )
                self.pointers.append((file, fields[pointers_at:frames_at]))
                self.lexical_ids.append((lexfile, fields[5 : pointers_at - 1 : 2]))

    def _read_sense_order(self, file: _File, pos: str) -> None:
        places = self.places[pos]
        with file.parsing() as records:
            for line in records:
                fields = line.split()
                for rank, offset in enumerate(fields[6 + int(fields[3]) :], 1):
                    sense = self.senses.get((fields[0].lower(), places.get(offset, -1)))
                    if sense is None:
                        raise file.error(f"data.{_CLASSES[pos]} has no {fields[0]} at {offset}")
                    sense.rank = rank
        self._require(file, lambda sense: sense.rank)

    def _require(self, file: _File, is_listed: Callable[[SenseEntry], object]) -> None:
        for sense in self.senses.values():
            if not is_listed(sense):
                synset = self.contents.synsets[sense.synset].source_id
                raise file.error(f"the file ends without listing {sense.lemma!r} of {synset}")

    def _read_exceptions(self, pos: str) -> None:
        if file := self.files.get(f"{_CLASSES[pos]}.exc"):
            for form, *bases in map(str.split, file.records()):
                self.contents.irregular_forms += [IrregularForm(form, pos, base) for base in bases]

    def _link_pointers(self) -> None:
        synsets, add, places = self.contents.synsets, self.contents.relations.append, self.places
        for source, (file, fields) in enumerate(self.pointers):
            stream = iter(fields)
            for symbol, offset, pos, words in zip(stream, stream, stream, stream, strict=True):
                try:
                    target = places[pos][offset]
                    if words == "0000":
                        add((source, target, POINTERS[symbol], None, None))
                    else:
                        lemma = synsets[source].lemmas[int(words[:2], 16) - 1]
                        other = synsets[target].lemmas[int(words[2:], 16) - 1]
                        add((source, target, POINTERS[symbol], lemma, other))
                except ValueError, LookupError:
                    file.number = synsets[source].line or 0
                    raise file.error(f"the pointer {symbol} {offset} {pos} leads nowhere") from None

    def _read_sense_keys(self) -> None:
        file = self.files["index.sense"]
        places = {str(number): self.places[pos] for pos, number in _TYPE_NUMBERS.items()}
        with file.parsing() as records:
            for line in records:
                key, offset, _, tag_count = line.split()
                word, _, kind = key.lower().rpartition("%")
                sense = self.senses.get((word, places[kind[0]].get(offset, -1)))
                if sense is not None and sense.key is None:
                    sense.key, sense.tag_count = f"{word}%{kind}", int(tag_count)
        self._require(file, lambda sense: sense.key)

    def _derive_sense_keys(self) -> None:
        """Make the keys as WordNet's compiler does, and take the counts from cntlist.rev."""
        tag_counts: Counter[str] = Counter()
        if file := self.files.get("cntlist.rev"):
            with file.parsing() as records:
                for key, _, tag_count in map(str.split, records):
                    tag_counts[re.sub(r"\((a|p|ip)\)", "", key)] += int(tag_count)
        synsets = self.contents.synsets
        heads = {
            source: target
            for source, target, relation, _, _ in self.contents.relations
            if relation == "similar" and synsets[source].pos == "s"
        }
        for (word, place), sense in self.senses.items():
            lexfile, lexical_ids = self.lexical_ids[place]
            lexical_id = int(lexical_ids[synsets[place].lemmas.index(sense.lemma)], 16)
            head = ":"
            if place in heads:
                head_word = synsets[heads[place]].lemmas[0].lower().replace(" ", "_")
                head = f"{head_word}:{int(self.lexical_ids[heads[place]][1][0], 16):02}"
            kind = _TYPE_NUMBERS[synsets[place].pos]
            sense.key = f"{word}%{kind}:{lexfile:02}:{lexical_id:02}:{head}"
            sense.tag_count = tag_counts[sense.key]

    def _read_licence(self, data: _File) -> None:
        header = [
            re.sub(r"^ +\d+ ?", "", line).rstrip() for line in data.lines[:99] if line[:1] == " "
        ]
        lines = self.files["license"].lines if "license" in self.files else header
        self.contents.licence = "\n".join(lines).strip() or None
        sizes = {pos: len(self.places[pos]) for pos in _SYNSETS_OF_3_0}
        if sizes == _SYNSETS_OF_3_0 and "WordNet 3.0" in " ".join(header):
            # The interlingual index began as WordNet 3.0's synsets, numbered in this order.
            in_order = (place for pos in _SYNSETS_OF_3_0 for place in self.places[pos].values())
            for number, place in enumerate(in_order, 1):
                self.contents.synsets[place].ili = f"i{number}"


def _split(gloss: str) -> tuple[str, list[str]]:
    """A gloss's definition and examples."""
    if '"' not in gloss:
        return gloss.strip("; "), []
    examples = [example.strip() for example in _EXAMPLE.findall(gloss)]
    return _EXAMPLE.sub("", gloss).strip("; "), [example for example in examples if example]


def _frames(fields: list[str], lemma_number: int) -> list[str]:
    """The frames, each as `+ number lemma`, that apply to all lemmas or to this one."""
    numbers = zip(fields[1::3], fields[2::3], strict=True)
    return [
        FRAMES[int(frame) - 1] for frame, lemma in numbers if int(lemma, 16) in (0, lemma_number)
    ]
