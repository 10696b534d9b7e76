"""Decides whether words that could be one lemma, such as "go to", are that in their sentence.

A logistic model weighs each against its parts. `fitting/multiwords.py` fits it on SemCor.
"""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lexstore.base.words import PARTS_OF_SPEECH
from lexstore.corpus.stop_words import ENGLISH
from lexstore.wordnet.lexicon import ALWAYS, Lexicon

WEIGHTS_FILE = Path(__file__).with_name("multiwords.json")

_PARTICLES = "about across along apart around aside away back down in off on out over through up"
_LONGEST_OBJECT = 4  # tokens between a verb and its particle
_IN_AN_OBJECT = ("n", "n+", "a", "a+", "NAME", "PRON", "DET", "NUM")


class Multiword(NamedTuple):
    first: int
    stop: int
    lemma: str
    pos: str
    is_split: bool = False  # only its first and last tokens belong to it: turn the offer down
    chance: float = 1.0


class TaggedWords(NamedTuple):
    """A sentence."""

    forms: Sequence[str]
    words: Sequence[str]  # normalised
    classes: Sequence[str]  # the tagger's


def candidates(sentence: TaggedWords, lexicon: Lexicon) -> Iterator[Multiword]:
    words, index, phrases = sentence.words, lexicon.index, lexicon.phrases
    for first, word in enumerate(words):
        if not phrases.may_begin(word):
            continue
        for stop, lemma in phrases.matches_at(words, first):
            # Those that were tagged as a verb and its subject or object are no noun.
            has_verb = any(
                name in ("v", "v+") and not word.endswith(("ing", "ed"))
                for word, name in zip(words[first:stop], sentence.classes[first:stop], strict=True)
            )
            for pos in PARTS_OF_SPEECH:
                if index.own_senses(lemma, pos) and not (has_verb and pos == "n"):
                    yield Multiword(first, stop, lemma, pos)
        if sentence.classes[first] in ("v", "v+"):
            last, limit = first + 1, min(first + 1 + _LONGEST_OBJECT, len(words) - 1)
            while last < limit and sentence.classes[last] in _IN_AN_OBJECT:
                last += 1
            if last > first + 1 and words[last] in _PARTICLES.split():
                for verb, _ in index.base_forms(word, "v"):
                    if index.own_senses(lemma := f"{verb} {words[last]}", "v"):
                        yield Multiword(first, last + 1, lemma, "v", is_split=True)


def features(
    found: Multiword, sentence: TaggedWords, lexicon: Lexicon, tag_counts: Sequence[int]
) -> dict[str, float]:
    first, stop, lemma, pos, is_split, _ = found
    words, classes, parts = sentence.words, sentence.classes, lemma.split()
    places = (first, stop - 1) if is_split else range(first, stop)
    senses = lexicon.index.own_senses(lemma, pos)
    count = sum(tag_counts[sense] for sense in senses)
    head = parts[0] if pos == "v" else parts[-1]
    head_count = sum(tag_counts[sense] for sense in lexicon.index.own_senses(head, pos))
    kind = "split" if is_split else pos
    before, after = classes[first - 1] if first else "start", (*classes[stop : stop + 1], "end")[0]
    last_word = parts[-1] if parts[-1] in ENGLISH or pos == "v" else "other"
    first_word = parts[0] if parts[0] in ENGLISH or pos == "v" else "other"
    has_capitals = all(lexicon.capitals[sense] == ALWAYS for sense in senses)
    flags = [
        kind,
        f"{kind} classes {' '.join(classes[place].rstrip('+') for place in places)}",
        f"{kind} first {classes[first]}",
        f"{kind} last {classes[stop - 1]}",
        f"{kind} before {before}",
        f"{kind} between {classes[stop - 1]} {after}",
        f"{kind} starts {first_word}",
        f"{kind} ends {last_word}",
        f"{kind} ends {last_word} {after}",
        f"{kind} length {min(stop - first, 5)}",
        f"{kind} inflected {words[first] != parts[0]} {words[stop - 1] != parts[-1]}",
        f"{kind} capitals {has_capitals} {sentence.forms[stop - 1][0].isupper()}",
        f"{kind} lemma {lemma}",
    ]
    values = dict.fromkeys(flags, 1.0)
    if lexicon.has_tag_counts:
        values[f"{kind} unseen {count == 0}"] = 1.0
        values[f"{kind} count"] = math.log1p(count)
        values[f"{kind} head count"] = math.log1p(head_count) / 3
    return values


def likely(found: Iterable[Multiword]) -> list[Multiword]:
    """Those that are likelier than their parts. Of two that overlap, the longer wins."""
    taken: set[int] = set()
    chosen = []
    for each in sorted(found, key=lambda each: (-each.lemma.count(" "), -each.chance)):
        places = (each.first, each.stop - 1) if each.is_split else range(each.first, each.stop)
        if each.chance >= 0.5 and taken.isdisjoint(places):
            taken.update(places)
            chosen.append(each)
    return chosen


def english_multiwords(sentence: TaggedWords, lexicon: Lexicon) -> list[Multiword]:
    weights = _weights()

    def weighed(found: Multiword) -> Multiword:
        values = features(found, sentence, lexicon, lexicon.tag_counts)
        score = sum(weights.get(name, 0.0) * value for name, value in values.items())
        return found._replace(chance=1 / (1 + math.exp(-score)))

    return likely(map(weighed, candidates(sentence, lexicon)))


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_text())
    return weights
