"""Writes a wordnet as WN-LMF 1.4. What that format has no place for goes into its metadata."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from lexstore.base.languages import family
from lexstore.base.words import normalize
from lexstore.storage.catalog import Catalog, Model

from .contents import Contents, SenseEntry
from .reading import read_contents
from .vocabulary import OWN_LMF, RELATIONS

_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
"""
# The DTD's relation types. Any other is written as `other`, with its name as dc:type.
_ONLY_OF_SENSES = """
    participle pertainym derivation simple_aspect_ip secondary_aspect_ip simple_aspect_pi
    secondary_aspect_pi metaphor has_metaphor metonym has_metonym material event by_means_of
    undergoer property state uses destination body_part vehicle
"""
_OF_BOTH = """
    antonym also domain_topic has_domain_topic domain_region has_domain_region exemplifies
    is_exemplified_by similar other feminine has_feminine masculine has_masculine young has_young
    diminutive has_diminutive augmentative has_augmentative anto_gradable anto_simple anto_converse
    agent instrument location result
"""
_TYPES = {
    "SenseRelation": {*_ONLY_OF_SENSES.split(), *_OF_BOTH.split()},
    "SynsetRelation": {*RELATIONS} - {*_ONLY_OF_SENSES.split()},
}
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_SPECIAL = re.compile('[&<>"\0-\x1f\ufffe\uffff]')  # XML can hold no control characters


def export_lmf(catalog: Catalog, model: Model, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(_HEAD)
        file.writelines(_Writer(read_contents(catalog, model)[0], model).lines())
        file.write("</LexicalResource>\n")


class _Writer:
    def __init__(self, contents: Contents, model: Model) -> None:
        self._contents, self._model = contents, model
        self._id = re.sub("^(?=[^A-Za-z])", "_", re.sub("[^A-Za-z0-9_.-]", "_", model.name))
        self._synset_ids = [
            f"{self._id}-{synset.offset_id or f'c{place}'}"
            for place, synset in enumerate(contents.synsets)
        ]
        self._frame_ids: dict[str, str] = {}
        self._relations: dict[str, list[str]] = defaultdict(list)  # by their source's id
        for source, target, kind, ours, theirs in contents.relations:
            element = "SenseRelation" if ours else "SynsetRelation"
            named = {"relType": kind}
            if kind not in _TYPES[element]:
                named = {"relType": "other", "dc:type": kind}
            tag = _tag(element, named | {"target": self._id_of(target, theirs)}, "/")
            self._relations[self._id_of(source, ours)].append(tag)

    def lines(self) -> Iterator[str]:
        contents, model = self._contents, self._model
        attributes = {
            "id": self._id,
            "label": model.name,
            "language": family(model.language) if model.language else "und",
            "email": "",
            "license": model.licence or "",
            "version": model.version,
            "dc:format": OWN_LMF,
            "dc:type": "taxonomy" if contents.is_taxonomy else None,
            # Form elements cannot keep their order, nor those whose base is no lemma.
            "dc:relation": json.dumps(contents.irregular_forms),
        }
        yield _tag("Lexicon", attributes)
        yield from self._entries()
        yield from self._synsets()
        for frame, frame_id in self._frame_ids.items():
            yield _tag("SyntacticBehaviour", {"id": frame_id, "subcategorizationFrame": frame}, "/")
        yield "</Lexicon>\n"

    def _id_of(self, place: int, lemma: str | None) -> str:
        """Of a synset, or of its sense with this lemma."""
        lemmas, synset_id = self._contents.synsets[place].lemmas, self._synset_ids[place]
        if lemma is None:
            return synset_id
        if lemma in lemmas:
            return f"{synset_id}-{lemmas.index(lemma) + 1}"
        return f"{synset_id}-{list(map(normalize, lemmas)).index(normalize(lemma)) + 1}"

    def _entries(self) -> Iterator[str]:
        contents = self._contents
        entries: dict[tuple[str, str], list[SenseEntry]] = defaultdict(list)
        for sense in contents.senses:
            synset, word = contents.synsets[sense.synset], normalize(sense.lemma)
            entries[sense.lemma, synset.pos].append(sense)
            for lemma in dict.fromkeys(synset.lemmas):  # Earth and earth are stored as one sense
                if lemma != sense.lemma and normalize(lemma) == word:
                    entries[lemma, synset.pos].append(SenseEntry(lemma, sense.synset, sense.rank))
        forms = defaultdict(list)
        for form, pos, base in contents.irregular_forms:
            forms[base, pos].append(form)
        for number, ((lemma, pos), senses) in enumerate(entries.items(), 1):
            yield _tag("LexicalEntry", {"id": f"{self._id}-e{number}"})
            yield _tag("Lemma", {"writtenForm": lemma, "partOfSpeech": pos})
            yield from (_text("Pronunciation", each) for each in senses[0].pronunciations)
            yield "</Lemma>\n"
            for form in forms.pop((normalize(lemma), pos.replace("s", "a")), ()):
                yield _tag("Form", {"writtenForm": form}, "/")
            for sense in senses:
                yield from self._sense(sense)
            yield "</LexicalEntry>\n"

    def _sense(self, sense: SenseEntry) -> Iterator[str]:
        sense_id, frame_ids = self._id_of(sense.synset, sense.lemma), self._frame_ids
        frames = [frame_ids.setdefault(x, f"{self._id}-f{len(frame_ids)}") for x in sense.frames]
        attributes = {
            "id": sense_id,
            "synset": self._synset_ids[sense.synset],
            "n": str(sense.rank),
            "adjposition": sense.adjective_position,
            "subcat": " ".join(frames) or None,
            "dc:identifier": sense.key,
        }
        yield _tag("Sense", attributes)
        yield from self._relations.get(sense_id, ())
        yield from (_text("Example", each) for each in sense.examples)
        if sense.tag_count:
            yield _text("Count", str(sense.tag_count))
        yield "</Sense>\n"

    def _synsets(self) -> Iterator[str]:
        for place, synset in enumerate(self._contents.synsets):
            members = dict.fromkeys(self._id_of(place, lemma) for lemma in synset.lemmas)
            attributes = {
                "id": self._synset_ids[place],
                "ili": synset.ili or "",
                "partOfSpeech": synset.pos,
                "members": " ".join(members) or None,
                "lexfile": synset.lexname,
                "dc:identifier": synset.source_id,
                "dc:relation": json.dumps(synset.aliases) if synset.aliases else None,
            }
            yield _tag("Synset", attributes)
            if synset.definition:
                yield _text("Definition", synset.definition)
            yield from self._relations.get(self._synset_ids[place], ())
            yield from (_text("Example", each) for each in synset.examples)
            yield "</Synset>\n"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], " "), text)


def _tag(element: str, attributes: Mapping[str, str | None], end: str = "") -> str:
    given = (f' {name}="{_escaped(x)}"' for name, x in attributes.items() if x is not None)
    return f"<{element}{''.join(given)}{end}>\n"


def _text(element: str, text: str) -> str:
    return f"<{element}>{_escaped(text)}</{element}>\n"
