"""The `combined` method: a log-linear ranking of each target's senses.

Without a trained model it weighs only the wordnet's evidence. A trained one also has a weight for
each feature of the context with each class of a sense: the sense itself, its synset, two levels of
hypernyms and its lexicographer file. So a word that training never met borrows from its relatives.
"""

from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.base.words import PARTS_OF_SPEECH
from lexstore.corpus.tags import POS_OF_TAG
from lexstore.kernels import compiled
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.hierarchy import first_parents

from .candidates import Candidates
from .evidence import gather
from .features import hashes, mixed
from .inventory import Inventory
from .text import Text
from .weights import TABLE_BITS, Weights

BAG_VALUE = 0.5  # of a word anywhere in the sentence, where a local feature has 1
_OFFSET_PAIRS = ((-2, -1), (-1, 1), (1, 2))
# The words that may be a target's object, subject, verb, preposition or adjective.
_NEAREST = (
    (("NOUN", "PRON"), 1, 5),
    (("NOUN", "PRON"), -1, 5),
    (("VERB",), -1, 5),
    (("VERB",), 1, 3),
    (("ADP", "PRT"), 1, 4),
    (("ADJ",), -1, 2),
)


class SenseClasses(NamedTuple):
    """A hash for each sense of a lexicon."""

    sense: Array
    synset: Array
    hypernym: Array
    second_hypernym: Array
    lexicographer_file: Array


class Instances(NamedTuple):
    """Targets as the trained weights see them."""

    local: Array  # a row of features for each target
    bags: Ragged  # likewise
    first_candidates: Array  # for each target, and then the end
    classes: Array  # a row for each candidate


def score_candidates(candidates: Candidates, weights: Weights) -> Floats:
    scores = weigh_evidence(candidates, weights)
    if weights.table is not None:
        compiled(_add_trained_scores)(instances_of(candidates), weights.table, scores)
    return scores


def weigh_evidence(candidates: Candidates, weights: Weights) -> Floats:
    by_pos = np.array(list(weights.evidence.values())).T
    rows = by_pos[pos_numbers(candidates.text)][candidates.targets]
    scores: Floats = np.einsum("ij,ij->i", gather(candidates, weights.evidence), rows)
    return scores


def exponentiated(scores: Floats, choices: Ragged) -> Floats:
    """Scores as odds against each target's best."""
    best = np.maximum.reduceat(scores, choices.starts[:-1])
    odds: Floats = np.exp(scores - best[choices.owners()])
    return odds


def pos_numbers(text: Text) -> Array:
    return np.array([PARTS_OF_SPEECH.index(each.pos or "n") for each in text.targets], np.int64)


def instances_of(candidates: Candidates) -> Instances:
    """The first number given to `mixed` names a feature, and stored models depend on it."""
    text, around, senses = candidates.text, candidates.surroundings, candidates.inventory.senses
    classes = candidates.table(_sense_classes, candidates.wordnet, candidates.lexicon)
    tokens = zip(text.lemmas, map(POS_OF_TAG.get, text.tags), strict=True)
    first_senses = np.array(
        [next(iter(senses(word, pos)), -1) if pos else -1 for word, pos in tokens]
    )
    files, kinds = (
        np.where(first_senses < 0, around.forms, each[first_senses])
        for each in (classes.lexicographer_file, classes.second_hypernym)
    )
    local = around.positional(2)
    for number, pair in enumerate(_OFFSET_PAIRS, 10):
        for values in (around.forms, around.tags):
            local.append(mixed(number, *(around.at(values, offset) for offset in pair)))
    local.append(mixed(13, around.at(around.forms, 1), around.at(around.tags, 2)))
    for number, (tags, direction, reach) in enumerate(_NEAREST, 20):
        offsets = around.nearest(tags, direction, reach)
        local += [mixed(number, around.at(each, offsets)) for each in (around.lemmas, files, kinds)]
    return Instances(
        local=np.column_stack(local),
        bags=around.bag(),
        first_candidates=candidates.choices.starts,
        classes=np.column_stack([each[candidates.senses] for each in classes]),
    )


def _sense_classes(catalog: Catalog, wordnet: Model, lexicon: Model) -> SenseClasses:
    inventory = catalog.load(Inventory, wordnet, lexicon)
    parents = first_parents(catalog, wordnet)
    synsets = inventory.synsets.clip(max=inventory.lexicon.size - 1)
    return SenseClasses(
        sense=mixed(0, np.arange(inventory.size)),
        synset=mixed(1, synsets),
        hypernym=mixed(1, parents[synsets]),
        second_hypernym=mixed(1, parents[parents[synsets]]),
        lexicographer_file=hashes(inventory.lexicon.synset_column("lexname"))[synsets],
    )


def place_in_table(feature: np.uint32, sense_class: np.uint32) -> np.uint64:
    key = np.uint64(feature) << np.uint64(32) | np.uint64(sense_class)
    key = (key ^ key >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)
    key = (key ^ key >> np.uint64(32)) * np.uint64(0x2545F4914F6CDD1D)
    return key >> np.uint64(64 - TABLE_BITS)


def trained_score(table: Array, local: Array, bag: Array, classes: Array) -> float:
    score = 0.0
    for sense_class in classes:
        for feature in local:
            score += table[place_in_table(feature, sense_class)]
        for feature in bag:
            score += BAG_VALUE * table[place_in_table(feature, sense_class)]
    return score


def _add_trained_scores(instances: Instances, table: Array, scores: Floats) -> None:
    local, bags, firsts, classes = instances
    for target in range(len(local)):
        bag = bags.values[bags.starts[target] : bags.starts[target + 1]]
        for candidate in range(firsts[target], firsts[target + 1]):
            scores[candidate] += trained_score(table, local[target], bag, classes[candidate])
