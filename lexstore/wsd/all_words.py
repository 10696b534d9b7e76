"""Reads the all-words XML of Raganato et al. (2017), and the key files that hold its answers."""

import re
from pathlib import Path
from xml.parsers import expat

from lexstore.base.words import normalize
from lexstore.corpus.tags import POS_OF_TAG, universal_tag
from lexstore.files.sources import Source, open_source

from .tagging import Annotator
from .text import Target, Text

Keys = dict[str, list[str]]  # each instance's right senses

_KEY_SUFFIX = re.compile(r"(\.gold)?\.key(\.txt)?(\.(gz|bz2|xz))?$", re.IGNORECASE)
_DATA_SUFFIX = re.compile(r"(\.data)?\.xml(\.\w+)?$", re.IGNORECASE)
# A DOCTYPE that declares anything stays, and is refused, so no entity is ever expanded.
_PROLOG = re.compile(r"<\?xml[^>\n]*>|<!DOCTYPE[^>\[\n]*>")


class AnswerKeys:
    """Pairs each XML file with its own key file, since different sets use the same ids."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._keys: dict[str, Keys] = {}  # by the path without its suffixes
        self._needs: list[tuple[Source, range]] = []

    def is_key_file(self, source: Source) -> bool:
        return _KEY_SUFFIX.search(source.label) is not None

    def read(self, source: Source) -> None:
        keys = self._keys[_KEY_SUFFIX.sub("", source.label)] = {}
        for line, row in source.lines():
            if len(fields := row.split()) == 1:
                raise source.error("expected an instance's id and then its sense keys", line)
            if fields:
                keys[fields[0]] = fields[1:]

    def need(self, source: Source, targets: range) -> None:
        self._needs.append((source, targets))

    def answer(self, text: Text) -> None:
        stems = [_DATA_SUFFIX.sub("", source.label) for source, _ in self._needs]
        spare = [stem for stem in self._keys if stem not in stems]
        paired = [self._own_keys(stem, spare) for stem in stems]
        if paired.count(None) == len(spare) == 1:  # two files, named together but not alike
            paired[paired.index(None)] = self._keys[spare[0]]
        for (source, targets), keys in zip(self._needs, paired, strict=True):
            if not (keys and any(text.targets[place].id in keys for place in targets)):
                raise source.error("has no answers. Put NAME.gold.key.txt beside NAME.data.xml.")
            for place in targets:
                target = text.targets[place]
                text.targets[place] = target._replace(answers=keys.get(target.id, ()))

    def _own_keys(self, stem: str, spare: list[str]) -> Keys | None:
        folder = Path(stem).parent
        for file in sorted(folder.iterdir()) if folder.is_dir() and stem not in self._keys else ():
            if _KEY_SUFFIX.sub("", str(file)) == stem != str(file):
                with open_source(file, self._encoding) as source:
                    self.read(source)
        elsewhere = [each for each in spare if Path(each).name == Path(stem).name]
        return self._keys.get(stem) or (self._keys[elsewhere[0]] if len(elsewhere) == 1 else None)


def read_all_words(source: Source, annotator: Annotator, text: Text) -> None:
    parser, content, token = expat.ParserCreate("utf-8"), list[str](), dict[str, str]()
    size = len(text.forms)

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal token
        token = attributes
        content.clear()
        if name in ("corpus", "text", "sentence"):
            text.begin_sentence(name != "sentence")

    def end(name: str) -> None:
        if name in ("wf", "instance"):
            form, tag = "".join(content).strip(), universal_tag(token.get("pos"))
            lemma = normalize(token.get("lemma", "")) or annotator.lemma(form, tag)
            place = text.add(form, lemma, tag)
            if name == "instance":
                if "id" not in token:
                    raise source.error("an instance has no id", parser.CurrentLineNumber)
                text.targets.append(Target(place, token["id"], lemma, POS_OF_TAG.get(tag)))

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = content.append
    text.begin_sentence(begins_document=True)
    try:
        parser.Parse(b"<corpora>")  # a file may hold several, one after another
        for _, block in source.blocks():
            parser.Parse(_PROLOG.sub("", block).encode())
        parser.Parse(b"</corpora>", True)
    except expat.ExpatError as error:
        cause = f"is not well-formed XML: {expat.ErrorString(error.code)}"
        raise source.error(cause, error.lineno) from None
    if len(text.forms) == size:
        raise source.error("is XML, but has no <wf> or <instance> of the all-words format")
