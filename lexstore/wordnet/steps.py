"""Stores the graph that random walks follow: relations, and links through the words of glosses."""

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged, distinct, starts_of
from lexstore.corpus.stop_words import ENGLISH
from lexstore.storage.catalog.draft import Draft

from .contents import Contents
from .glosses import Glosses
from .morphology import WordIndex
from .vocabulary import GLOSS_RELATIONS, HIERARCHY

# Relations that count as one kind, their weight, and whether they are also followed backwards.
_KINDS = (
    (HIERARCHY, 0.5, False),
    (("hyponym",), 1.0, False),
    (("instance_hyponym",), 0.3, False),
    (("similar", "eq_synonym", "ir_synonym"), 2.0, False),
    (("also",), 1.0, True),
    (("derivation", "pertainym", "participle"), 2.0, True),
    ([name for name in GLOSS_RELATIONS if name.startswith(("mero", "holo"))], 0.25, False),
    (("attribute",), 1.0, False),
    (("entails", "causes", "is_entailed_by", "is_caused_by"), 0.5, True),
    (("domain_topic",), 0.25, False),
    (("has_domain_topic",), 1.0, False),
    (("antonym", "anto_gradable", "anto_simple", "anto_converse"), 0.5, False),
)
_ANTONYMS = len(_KINDS) - 1
# From a synset to the senses of its text's words, and back.
_DEFINITION_WEIGHTS, _EXAMPLE_WEIGHTS = (0.25, 1.0), (0.2, 0.05)
_LEAST_SENSE_SHARE = 0.15
_LEAST_PROBABILITY = 1e-3

Edges = tuple[Array, Array, Floats]  # sources, targets and weights


def write_steps(
    draft: Draft,
    contents: Contents,
    glosses: Glosses,
    index: WordIndex,
    sense_synsets: Array,
    sense_priors: Floats,
) -> None:
    from scipy.sparse import coo_array

    size = len(contents.synsets)
    words = ([] if word in ENGLISH else index.senses(word) for word in glosses.words)
    senses = Ragged.of(list(words), np.int64)
    owners, priors = senses.owners(), sense_priors[senses.values]
    shares = priors / np.bincount(owners, priors)[owners]
    likely = np.flatnonzero(shares >= _LEAST_SENSE_SHARE)
    meanings = Ragged.grouped(owners[likely], likely, len(glosses.words))

    edges = _relation_edges(contents)
    for texts, both_ways in (
        (glosses.definitions, _DEFINITION_WEIGHTS),
        (glosses.examples, _EXAMPLE_WEIGHTS),
    ):
        found = meanings.take(texts.values)
        tokens, share = found.owners(), shares[found.values]
        ends = texts.owners()[tokens], sense_synsets[senses.values[found.values]]
        rarity = np.log1p(size / np.bincount(texts.values).clip(1))[texts.values[tokens]] / 10
        for weight, (sources, targets) in zip(both_ways, (ends, ends[::-1]), strict=True):
            edges.append(_spread(sources, targets, share, weight * rarity))

    sources, targets, weights = map(np.concatenate, zip(*edges, strict=True))
    graph = coo_array((weights, (sources, targets)), (size, 2 * size)).tocsr()
    sources = Ragged(graph.indptr, graph.indices).owners()
    costs = (np.bincount(sources, graph.data)[sources] / graph.data).astype(np.float32)
    kept = np.flatnonzero(costs <= 1 / _LEAST_PROBABILITY)
    # The bits of a positive float sort as it does.
    keys = sources[kept].astype(np.int64) << 32 | costs[kept].view(np.int32)
    order = np.argsort(keys, stable=True)
    starts = starts_of(np.bincount(sources[kept], minlength=size))
    targets = graph.indices[kept[order]]
    draft.write(
        "lex_wordnet.step",
        target_ids=Ragged(starts, np.where(targets < size, targets, ~(targets - size))),
        costs=Ragged(starts, costs[kept[order]]),
    )


def _relation_edges(contents: Contents) -> list[Edges]:
    """An antonym's id is raised by the number of synsets."""
    size, relations = len(contents.synsets), contents.relations
    kind_of = {name: kind for kind, (names, _, _) in enumerate(_KINDS) for name in names}
    kinds = np.array([kind_of.get(relation[2], -1) for relation in relations])
    ends = np.array([[relation[end] for relation in relations] for end in (0, 1)], np.int64)
    edges = []
    for kind, (_, weight, both_ways) in enumerate(_KINDS):
        pairs = ends[:, kinds == kind]
        pairs = np.hstack((pairs, pairs[::-1])) if both_ways else pairs
        sources, targets = np.divmod(distinct(pairs[0] * size + pairs[1]), size)
        targets += size * (kind == _ANTONYMS)
        edges.append(_spread(sources, targets, np.ones(len(sources)), weight))
    return edges


def _spread(sources: Array, targets: Array, shares: Floats, weights: Floats | float) -> Edges:
    """Many edges of one kind from a synset weigh only the root of their number."""
    shares = shares * (sources != targets)
    weighted = weights * shares / np.sqrt(np.bincount(sources, shares).clip(1))[sources]
    kept = shares > 0
    return sources[kept].astype(np.int32), targets[kept].astype(np.int32), weighted[kept]
