"""Suggests where a word belongs: its neighbours vote for their ancestors (Widdows 2003)."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexstore.base.words import normalize
from lexstore.encoders.stored import StoredEncoder
from lexstore.errors import InvalidOption
from lexstore.parameters import ModelRef
from lexstore.scoring.results import Neighbor
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.wordnet.navigation import Synset, Wordnet, open_wordnet
from lexstore.wordnet.walks.meanings import is_new_text

_VOTERS = 20
_DECAY = 0.6  # of a vote, for each level above the neighbour's own hypernym


class Suggestion(NamedTuple):
    synset: str
    score: float  # its share of the neighbours' support
    neighbors: list[str]  # those that are below it
    definition: str | None


class Proposal(NamedTuple):
    """A row for `load additions`, which reads the first four fields. The rest help a reviewer."""

    word: str
    pos: str
    hypernym: str | None
    definition: None
    meaning: str | None  # of the hypernym
    alternatives: str


def proposals(
    store: Session,
    words: Iterable[str],
    model: ModelRef,
    wordnet: ModelRef | None,
    pos: str,
    k: int,
) -> Iterator[Proposal]:
    for word in words:
        found = suggest_hypernyms(store, word, model, wordnet, pos, k)
        best, meaning = (found[0].synset, found[0].definition) if found else (None, None)
        yield Proposal(word, pos, best, None, meaning, "; ".join(x.synset for x in found[1:]))


def suggest_hypernyms(
    store: Session, word: str, model: ModelRef | None, wordnet: ModelRef | None, pos: str, k: int
) -> list[Suggestion]:
    if pos not in ("n", "v"):
        raise InvalidOption("Only nouns and verbs have hypernyms.")
    if k < 0:
        raise InvalidOption("k cannot be negative.")
    if (chosen := source_of_neighbors(store, model)).kind == "encoder":
        if wordnet and store.catalog.find(wordnet).id != chosen.wordnet_id:
            raise InvalidOption(f"{chosen.name} is not of {wordnet}. Name an encoder that is.")
        wordnet = chosen
    return vote(open_wordnet(store, wordnet), voters(store, word, model, pos), pos)[:k]


def source_of_neighbors(store: Session, model: ModelRef | None) -> Model:
    """An encoder serves only if it is named."""
    return store.catalog.find(model, "space", "thesaurus", "vectors", *["encoder"] * bool(model))


def _encoded_voters(encoder: StoredEncoder, word: str) -> list[Neighbor]:
    if not is_new_text(word):
        return []
    cosines = encoder.words.cosines(encoder.encode([word], "word")[0])
    closest = np.argsort(-cosines)[: _VOTERS + 1].tolist()
    found = (Neighbor(encoder.spellings[row], float(cosines[row])) for row in closest)
    return [each for each in found if each.word != normalize(word)][:_VOTERS]


def voters(store: Session, word: str, model: ModelRef | None, pos: str) -> list[Neighbor]:
    chosen = source_of_neighbors(store, model)
    if chosen.kind == "encoder":
        return _encoded_voters(store.catalog.load(StoredEncoder, chosen), word)
    measure = chosen.options.get("measure", "cosine")
    return store.nearest(word, measure, chosen.name, pos if chosen.has_pos else None, k=_VOTERS)


def vote(
    wordnet: Wordnet, neighbors: Sequence[Neighbor], pos: str, hidden: Collection[Synset] = ()
) -> list[Suggestion]:
    """Each neighbour backs a synset through its best sense. Earlier ones count for more."""
    votes: dict[Synset, dict[str, float]] = defaultdict(dict)
    weights = [1 / (rank + 3) for rank in range(len(neighbors))]
    for (word, _), weight in zip(neighbors, weights, strict=True):
        senses = [synset for synset in wordnet.synsets(word, pos) if synset not in hidden]
        for number, sense in enumerate(senses, 1):
            for above, distance in sense.ancestors().items():
                support = weight * _DECAY ** abs(distance - 1) / number**0.3
                if above not in hidden:
                    votes[above][word] = max(votes[above].get(word, 0), support)
    found = (
        Suggestion(synset.name, sum(each.values()) / sum(weights), list(each), synset.definition)
        for synset, each in votes.items()
    )
    return sorted(found, key=lambda each: (-each.score, each.synset))
