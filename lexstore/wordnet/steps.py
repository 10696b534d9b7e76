"""Makes the graph that random walks follow: relations, and links through the words of glosses."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged, distinct, starts_of
from lexstore.corpus.stop_words import ENGLISH

from .contents import Contents
from .glosses import Glosses
from .morphology import WordIndex, plausibility
from .vocabulary import GLOSS_RELATIONS, HIERARCHY

WEIGHTS = {
    "hypernym": 0.5,
    "hyponym": 1.0,
    "instance": 0.3,
    "similar": 2.0,
    "also": 1.0,
    "derivation": 2.0,
    "part": 0.25,
    "attribute": 1.0,
    "entailment": 0.5,
    "to_topic": 0.25,
    "from_topic": 1.0,
    "antonym": 0.5,
    "to_definition": 0.25,  # from a synset to the senses of its definition's words
    "from_definition": 1.0,
    "to_examples": 0.2,
    "from_examples": 0.05,
}
_RELATIONS = {
    "hypernym": HIERARCHY,
    "hyponym": ("hyponym",),
    "instance": ("instance_hyponym",),
    "similar": ("similar", "eq_synonym", "ir_synonym"),
    "also": ("also",),
    "derivation": ("derivation", "pertainym", "participle"),
    "part": [name for name in GLOSS_RELATIONS if name.startswith(("mero", "holo"))],
    "attribute": ("attribute",),
    "entailment": ("entails", "causes", "is_entailed_by", "is_caused_by"),
    "to_topic": ("domain_topic",),
    "from_topic": ("has_domain_topic",),
    "antonym": ("antonym", "anto_gradable", "anto_simple", "anto_converse"),
}
_FOLLOWED_BOTH_WAYS = ("also", "derivation", "entailment")
_LEAST_SENSE_SHARE = 0.15
_LEAST_PROBABILITY = 1e-3


class Edges(NamedTuple):
    sources: Array
    targets: Array  # an antonym's id is raised by the number of synsets
    weights: Floats


def edges_by_kind(
    contents: Contents, glosses: Glosses, index: WordIndex, senses: Mapping[str, Array]
) -> dict[str, Edges]:
    """`senses` has the columns `synset_id`, `tag_count` and `sense_number`."""
    words = (
        [sense for sense in index.senses(word) if plausibility(word, index.words[sense]) == 1]
        if word not in ENGLISH
        else []
        for word in glosses.words
    )
    of_words = Ragged.of(list(words), np.int64)
    owners = of_words.owners()
    priors = (senses["tag_count"] + 1 / senses["sense_number"])[of_words.values]
    shares = priors / np.bincount(owners, priors)[owners]
    likely = np.flatnonzero(shares >= _LEAST_SENSE_SHARE)
    meanings = Ragged.grouped(owners[likely], likely, len(glosses.words))

    edges, size = _relation_edges(contents), len(contents.synsets)
    for name, texts in (("definition", glosses.definitions), ("examples", glosses.examples)):
        found = meanings.take(texts.values)
        tokens, share = found.owners(), shares[found.values]
        glossed, used = texts.owners()[tokens], senses["synset_id"][of_words.values[found.values]]
        rarity = np.log1p(size / np.bincount(texts.values).clip(1))[texts.values[tokens]] / 10
        edges[f"to_{name}"] = _spread(glossed, used, share, rarity)
        edges[f"from_{name}"] = _spread(used, glossed, share, rarity)
    return edges


def step_columns(
    edges: Mapping[str, Edges], size: int, weights: Mapping[str, float] = WEIGHTS
) -> dict[str, Ragged]:
    """Each synset's steps, the likeliest first. A cost is 1 over a probability.

    Antonyms have columns of their own while edges are summed, and are stored as `~id`.
    """
    from scipy.sparse import coo_array

    weighted = np.concatenate([weights[kind] * each.weights for kind, each in edges.items()])
    sources = np.concatenate([each.sources for each in edges.values()])
    targets = np.concatenate([each.targets for each in edges.values()])
    graph = coo_array((weighted, (sources, targets)), (size, 2 * size)).tocsr()
    sources = Ragged(graph.indptr, graph.indices).owners()
    costs = (np.bincount(sources, graph.data)[sources] / graph.data).astype(np.float32)
    kept = np.flatnonzero(costs <= 1 / _LEAST_PROBABILITY)
    # The bits of a positive float sort as it does.
    keys = sources[kept].astype(np.int64) << 32 | costs[kept].view(np.int32)
    order = kept[np.argsort(keys, stable=True)]
    starts, targets = starts_of(np.bincount(sources[kept], minlength=size)), graph.indices[order]
    return {
        "target_ids": Ragged(starts, np.where(targets < size, targets, ~(targets - size))),
        "costs": Ragged(starts, costs[order]),
    }


def _relation_edges(contents: Contents) -> dict[str, Edges]:
    size, edges = len(contents.synsets), {}
    number_of = {name: number for number, names in enumerate(_RELATIONS.values()) for name in names}
    numbers = np.array([number_of.get(relation[2], -1) for relation in contents.relations])
    ends = np.array([[each[end] for each in contents.relations] for end in (0, 1)], np.int64)
    for number, kind in enumerate(_RELATIONS):
        pairs = ends[:, numbers == number]
        if kind in _FOLLOWED_BOTH_WAYS:
            pairs = np.hstack((pairs, pairs[::-1]))
        sources, targets = np.divmod(distinct(pairs[0] * size + pairs[1]), size)
        targets += size * (kind == "antonym")
        edges[kind] = _spread(sources, targets, np.ones(len(sources)), 1.0)
    return edges


def _spread(sources: Array, targets: Array, shares: Floats, weights: Floats | float) -> Edges:
    """Many edges of one kind from a synset weigh only the root of their number."""
    shares = shares * (sources != targets)
    weighted = weights * shares / np.sqrt(np.bincount(sources, shares).clip(1))[sources]
    kept = shares > 0
    return Edges(sources[kept].astype(np.int32), targets[kept].astype(np.int32), weighted[kept])
