"""Scores the neighbours in a thesaurus, space or set of vectors against a wordnet."""

import random
from typing import Annotated, NamedTuple

import numpy as np

from lexstore.base import progress
from lexstore.corpus.stop_words import ENGLISH
from lexstore.errors import InvalidOption
from lexstore.parameters import Lang, ModelRef
from lexstore.scoring.session import Session
from lexstore.spaces.matching import Words
from lexstore.spaces.thesaurus import space_of
from lexstore.wordnet.navigation import open_wordnet


class Agreement(NamedTuple):
    neighbors: str
    words: int
    covered: float  # the share of neighbours that the wordnet has; the rest are shares of those
    synonyms: float
    close: float  # at most two edges apart: also hypernyms, hyponyms and their like
    mean_wup: float


def evaluate_thesaurus(
    store: Session,
    model: Annotated[ModelRef, "A thesaurus, space or vectors model."],
    *,
    measure: Annotated[str | None, "Else the thesaurus's own, or cosine."] = None,
    wordnet: Annotated[ModelRef | None, "The wordnet to judge by. Else the default."] = None,
    pos: Annotated[str, "n or v."] = "n",
    lang: Lang = None,
    k: Annotated[int, "How many neighbours of each word to judge."] = 10,
    words: Annotated[int, "How many of the most frequent words to try."] = 1000,
) -> list[Agreement]:
    """Judge the neighbours of frequent words by how close a wordnet puts them, beside chance."""
    if k < 1 or words < 2 or pos not in ("n", "v"):
        raise InvalidOption("Give -k of at least 1, --words of at least 2, and --pos n or v.")
    chosen = store.catalog.find(model, "thesaurus", "space", "vectors")
    measure = measure or chosen.options.get("measure", "cosine")
    lexicon, own_pos = open_wordnet(store, wordnet, lang), pos if chosen.has_pos else None
    known = set(lexicon.words(pos)) - ENGLISH
    vocabulary = store.catalog.load(Words, space_of(store.catalog, chosen))
    entries = zip(vocabulary.texts, vocabulary.normalized, vocabulary.pos, strict=True)
    usable = [text for text, key, kind in entries if key in known and kind == own_pos]
    if len(targets := usable[:words]) < 2:
        raise InvalidOption(
            f"{chosen.name} shares no words with {lexicon.model.name}. Check --lang."
        )
    store.preload(measure, model, pos=own_pos)
    ranked = []
    with progress.task("Finding neighbours", len(targets)) as advance:
        for word in targets:
            ranked.append([near.word for near in store.nearest(word, measure, model, own_pos, k=k)])
            advance(1)
    draw = random.Random(0)
    by_chance = [[each for each in draw.choices(usable, k=k) if each != word] for word in targets]

    def agreement(name: str, lists: list[list[str]]) -> Agreement:
        a = [word for word, found in zip(targets, lists, strict=True) for _ in found]
        b = [neighbor for found in lists for neighbor in found]
        path, wup = (store.similarities(a, b, each, wordnet, pos, lang) for each in ("path", "wup"))
        inside = ~np.isnan(path)
        shares = (path[inside] == 1, path[inside] >= 1 / 3, wup[inside])
        means = (float(each.mean()) if len(each) else np.nan for each in (inside, *shares))
        return Agreement(name, len(targets), *means)

    return [
        agreement("first", [found[:1] for found in ranked]),
        agreement(f"first {k}", ranked),
        agreement("random", by_chance),
    ]
