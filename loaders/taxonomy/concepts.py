"""A taxonomy as any format gives it, and how it becomes a wordnet."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lexstore.base.languages import is_english
from lexstore.base.words import MAX_WORD_LENGTH, normalize
from lexstore.errors import BadFile, InvalidOption
from lexstore.storage.catalog.draft import language_codes
from lexstore.wordnet.contents import Contents, IrregularForm, SenseEntry, SynsetEntry

PREFERRED, SYNONYM, LOOSE_SYNONYM = range(3)

_INVERSES = {"hypernym": "hyponym", "holo_part": "mero_part", "mero_part": "holo_part"}
_OUTSIDE_THE_HIERARCHY = "u"  # WN-LMF's unknown part of speech
_PLURAL = re.compile(r"(?<=[^aeiou])ies$|(?<=ss|sh|ch)es$|(?<=x)es$|(?<=[a-z][a-z][^sui'])s$")


class Text(NamedTuple):
    text: str
    language: str = ""  # the main one, unless it is given
    rank: int = PREFERRED


class Link(NamedTuple):
    relation: str  # its WN-LMF name, where it has one
    target: str
    line: int | None = None


@dataclass(slots=True)
class Concept:
    id: str
    line: int | None = None
    labels: list[Text] = field(default_factory=list)
    definitions: tuple[Text, ...] = ()
    examples: tuple[Text, ...] = ()
    links: list[Link] = field(default_factory=list)
    aliases: tuple[str, ...] = ()
    is_obsolete: bool = False
    successor: str | None = None  # of an obsolete one


@dataclass
class Taxonomy:
    label: str  # the file, for messages
    concepts: dict[str, Concept] = field(default_factory=dict)
    licence: str | None = None
    locate: Callable[[str], int | None] = lambda _: None

    def as_wordnet(self, lang: str | None) -> tuple[Contents, list[tuple[Contents, list[int]]]]:
        """The wordnet, and each other language's words with the places of their synsets in it."""
        concepts = self._current()
        if not concepts:
            raise BadFile(self.label, "holds no concepts")
        languages = Counter(text.language for each in concepts for text in each.labels)
        main = self._main_language(languages, lang)
        contents = Contents(self.label, main, self.licence, is_taxonomy=True, locate=self.locate)
        _add_words(contents, concepts, {"", main.partition("-")[0]}, needs_a_label=True)
        self._add_links(contents, concepts)
        if is_english(main):
            contents.irregular_forms = list(_singulars(contents))
        translations = []
        for language in sorted(languages.keys() - {"", main.partition("-")[0]}):
            places = [
                place
                for place, concept in enumerate(concepts)
                if any(text.language == language for text in concept.labels)
            ]
            words = Contents(self.label, language, self.licence)
            _add_words(words, [concepts[place] for place in places], {language})
            translations.append((words, places))
        return contents, translations

    def _main_language(self, languages: Counter[str], lang: str | None) -> str:
        tagged = [language for language, _ in languages.most_common() if language]
        if lang is None:
            is_mostly_english = 2 * (languages[""] + languages["en"]) >= max(
                languages.values(), default=0
            )
            return "en" if is_mostly_english else tagged[0]
        code = language_codes(lang)[0]
        if tagged and "" not in languages and code.partition("-")[0] not in tagged:
            raise InvalidOption(
                f"{self.label} has labels in {', '.join(tagged)}, and not in {lang}."
            )
        return code

    def _current(self) -> list[Concept]:
        """All but the obsolete concepts whose ids now stand for others."""
        alternative_ids = {alias for each in self.concepts.values() for alias in each.aliases}
        kept = []
        for concept in self.concepts.values():
            heir, seen = concept, set()
            while heir.is_obsolete and heir.successor in self.concepts and heir.id not in seen:
                seen.add(heir.id)
                heir = self.concepts[heir.successor]
            if heir is not concept and not heir.is_obsolete:
                heir.aliases += (concept.id, *concept.aliases)
            elif not (concept.is_obsolete and concept.id in alternative_ids):
                kept.append(concept)
        return kept

    def _add_links(self, contents: Contents, concepts: list[Concept]) -> None:
        places = {alias: place for place, each in enumerate(concepts) for alias in each.aliases}
        places |= {concept.id: place for place, concept in enumerate(concepts)}
        for place, concept in enumerate(concepts):
            for relation, target, line in concept.links:
                if (other := places.get(target)) is None:
                    what = "parent" if relation == "hypernym" else relation
                    contents.report(
                        f"the {what} {target} of {concept.id} is missing, so the link was left out",
                        line or self.locate(target) or concept.line,
                    )
                    continue
                contents.relations.append((place, other, relation, None, None))
                if relation in _INVERSES:
                    contents.relations.append((other, place, _INVERSES[relation], None, None))


def _add_words(
    contents: Contents, concepts: list[Concept], languages: set[str], needs_a_label: bool = False
) -> None:
    def own(texts: list[Text] | tuple[Text, ...]) -> list[Text]:
        return [text for text in texts if text.language in languages and text.text]

    has_loose = any(text.rank == LOOSE_SYNONYM for each in concepts for text in each.labels)
    preferred = {
        normalize(text.text)
        for concept in concepts * has_loose
        for text in own(concept.labels)
        if text.rank == PREFERRED
    }
    for place, concept in enumerate(concepts):
        labels = own(concept.labels)
        if needs_a_label and not labels:
            labels = concept.labels[:1] or [Text(re.split("[/#]", concept.id)[-1] or concept.id)]
        lemmas: list[str] = []
        for text, _, rank in sorted(labels, key=lambda each: each.rank):
            # A related term must not make another concept's own label ambiguous.
            is_taken = rank == LOOSE_SYNONYM and normalize(text) in preferred
            if text not in lemmas and not (lemmas and (is_taken or len(text) > MAX_WORD_LENGTH)):
                lemmas.append(text)
                contents.senses.append(SenseEntry(text, place, rank))
        if len(concept.id) > MAX_WORD_LENGTH:
            cause = f"an id or path is over {MAX_WORD_LENGTH} characters long"
            raise BadFile(contents.label, cause, concept.line)
        contents.synsets.append(
            SynsetEntry(
                concept.id,
                pos=_OUTSIDE_THE_HIERARCHY if concept.is_obsolete else "n",
                definition="; ".join(each.text for each in own(concept.definitions)) or None,
                examples=[each.text for each in own(concept.examples)],
                lemmas=lemmas,
                line=concept.line,
                aliases=concept.aliases,
            )
        )


def _singulars(contents: Contents) -> Iterator[IrregularForm]:
    """Categories are named in the plural, and asked for in the singular too."""
    labels = {sense.lemma.lower() for sense in contents.senses}
    for label in sorted(labels):
        if label[-1] == "s" and (plural := _PLURAL.search(label, len(label) - 3)):
            singular = label[: plural.start()] + "y" * (plural[0] == "ies")
            if singular not in labels:
                yield IrregularForm(singular, "n", label)
