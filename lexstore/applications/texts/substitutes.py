"""Ranks the words that could stand in another's place in a sentence."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array
from lexstore.base.words import normalize
from lexstore.encoders.files import can_encode, open_network
from lexstore.encoders.readings import Spans
from lexstore.encoders.stored import StoredEncoder
from lexstore.errors import InvalidOption, UnknownWord
from lexstore.parameters import ModelRef
from lexstore.scoring.query import Rows
from lexstore.storage.catalog import Catalog
from lexstore.wordnet.hierarchy import first_parents
from lexstore.wsd.disambiguator import Disambiguator
from lexstore.wsd.text import Target, Text

# No data were at hand to fit these, so they are round numbers.
_SHARE_OF_A_RELATIVE = 0.15  # a hypernym, or an adjective's head, against the synset itself
_SENSE_SHARPNESS = 2  # so that a sense with many words does not outweigh a likelier one with few
_FIT_SHARPNESS = 6
_MOST_TRIED, _CHARACTERS_AROUND = 60, 200


class Substitute(NamedTuple):
    word: str  # its lemma
    score: float  # its share among all that were considered
    synset: str  # the sense in which it fits
    definition: str | None


def substitutes(
    catalog: Catalog, word: str, sentence: str, model: ModelRef | None, lang: str | None, k: int
) -> Rows[Substitute]:
    """The wordnet offers words by the chance of each sense, and an encoder judges their fit."""
    if model is None and can_encode():
        model = next((each for each in catalog.unnamed("encoder") if each.is_default), None)
    disambiguator = Disambiguator(catalog, model=model, lang=lang)
    inventory, text = disambiguator.inventory, disambiguator.read(sentence)
    target = _target(disambiguator, text, word, sentence)
    if target is None:

        def explain() -> None:
            raise UnknownWord(f'{inventory.lexicon.model.name} lacks "{word}".')

        return Rows(Substitute, is_ranked=True, if_empty=explain)
    _, choices, shares = disambiguator.shares(text.with_targets([target]))
    offers: dict[str, dict[int, float]] = defaultdict(dict)
    for sense, weight in _offers(disambiguator, choices.values, shares**_SENSE_SHARPNESS):
        other = inventory.lexicon.index.words[sense]
        if f" {target.word} " not in f" {other} ":  # as "bank building" would be for "bank"
            offers[other][sense] = offers[other].get(sense, 0) + weight
    tried = sorted(offers.values(), key=lambda each: -sum(each.values()))[:_MOST_TRIED]
    senses = [max(each, key=each.__getitem__) for each in tried]
    lemmas = [inventory.lexicon.sense_column("lemma")[each].replace("_", " ") for each in senses]
    scores = np.array([sum(each.values()) for each in tried])
    if disambiguator.encoded and tried:
        scores *= np.exp(
            _FIT_SHARPNESS * _fits(disambiguator.encoded.encoder, sentence, target, lemmas)
        )
    found = Rows(Substitute, model=disambiguator.label, is_ranked=True)
    for best in np.argsort(-scores, stable=True)[:k].tolist():
        _, _, synset, definition = inventory.description(senses[best])
        found.append(
            Substitute(lemmas[best], float(scores[best] / scores.sum()), str(synset), definition)
        )
    return found


def _target(disambiguator: Disambiguator, text: Text, word: str, sentence: str) -> Target | None:
    """Its first use, as spelled or else in another form. None if the wordnet lacks it."""
    wanted, lexicon = normalize(word), disambiguator.inventory.lexicon
    spelled = [each for each in text.targets if normalize(text.forms[each.token]) == wanted]
    for target in spelled or [each for each in text.targets if each.word == wanted]:
        return target
    if not (readings := lexicon.readings(wanted)):
        return None
    # The tagger took it for a part of a phrase, or took its parts by themselves.
    if typed := re.search(rf"\b{re.escape(word.strip())}\b", sentence, re.IGNORECASE):
        for each in text.targets:
            if (each.span[0] or 0) < typed.end() and (each.span[1] or 0) > typed.start():
                lemma, pos, _ = next((x for x in readings if x.pos == each.pos), readings[0])
                return Target(each.token, each.id, lemma, pos, typed.span())
    raise InvalidOption(f'The sentence has no content word "{word}".')


def _offers(
    disambiguator: Disambiguator, senses: Array, shares: Array
) -> Iterator[tuple[int, float]]:
    """The senses of their synsets and of those just above. A rare word counts for less."""
    inventory, wordnet = disambiguator.inventory, disambiguator.inventory.lexicon.wordnet
    parents = inventory.catalog.load(first_parents, wordnet)
    sources, targets, relations = (
        inventory.catalog.column(wordnet, "lex_wordnet.relation", name)
        for name in ("source_id", "target_id", "relation")
    )
    for sense, share in zip(senses.tolist(), shares.tolist(), strict=True):
        if sense >= inventory.size:
            continue
        synset = inventory.synsets[sense]
        alike = [targets[n] for n in np.flatnonzero(sources == synset) if relations[n] == "similar"]
        relatives = dict.fromkeys([parents[synset], *alike], _SHARE_OF_A_RELATIVE)
        for other, closeness in (relatives | {synset: 1.0}).items():
            for member in np.flatnonzero(inventory.synsets == other).tolist():
                yield member, share * closeness * (inventory.tag_counts[member] + 0.5) ** 0.4


def _fits(encoder: StoredEncoder, sentence: str, target: Target, lemmas: list[str]) -> Array:
    """The cosine of each lemma, read in the target's place, with the target there."""
    start, end = target.span[0] or 0, target.span[1] or 0
    before, after = sentence[:start][-_CHARACTERS_AROUND:], sentence[end:][:_CHARACTERS_AROUND]
    words = [sentence[start:end], *lemmas]
    spans = Spans.of([(n, len(before), len(before + each)) for n, each in enumerate(words)])
    read = open_network(encoder.model).read([before + each + after for each in words], spans)
    vectors = encoder.centred(read.spans, "span")
    cosines: Array = vectors[1:] @ vectors[0]
    return cosines
