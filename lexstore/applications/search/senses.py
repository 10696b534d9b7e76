"""Finds synsets, or a taxonomy's concepts, by a description."""

from typing import NamedTuple

import numpy as np

from lexstore.encoders.stored import StoredEncoder
from lexstore.parameters import ModelRef
from lexstore.scoring.query import Rows
from lexstore.scoring.session import Session
from lexstore.wordnet.lexicon import Lexicon

# People mostly describe everyday things, so a sense gains this for each doubling of its uses.
_FOR_FREQUENCY = 0.01


class Concept(NamedTuple):
    synset: str
    score: float  # the cosine of the description with its gloss, and a little for being common
    lemmas: list[str]
    definition: str | None


def search(
    store: Session, description: str, model: ModelRef | None, pos: str | None, k: int
) -> Rows[Concept]:
    chosen = store.catalog.find(model, "encoder")
    pos = store.request("walk", chosen, pos=pos).pos_a
    encoder = store.catalog.load(StoredEncoder, chosen)
    lexicon = store.catalog.load(Lexicon, encoder.wordnet, encoder.wordnet)
    uses = np.bincount(
        lexicon.sense_column("synset_id"), lexicon.sense_column("tag_count"), lexicon.size
    )
    scores = encoder.glosses.cosines(encoder.encode([description], "gloss")[0])
    scores += _FOR_FREQUENCY * np.log2(uses + 1)
    names, kinds, lemmas, definitions = map(
        lexicon.synset_column, ("name", "pos", "lemmas", "definition")
    )
    rows = np.arange(lexicon.size) if pos is None else np.flatnonzero(np.array(kinds) == pos)
    best = rows[np.argsort(-scores[rows], stable=True)[:k]].tolist()
    found = (Concept(names[n], float(scores[n]), lemmas[n], definitions[n]) for n in best)
    return Rows(Concept, found, model=chosen.name, is_ranked=True)
