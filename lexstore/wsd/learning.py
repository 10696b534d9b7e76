"""Learns the weights of the `combined` method from sense-tagged text, by maximum likelihood."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Array, Floats
from lexstore.kernels import compiled

from .candidates import Candidates
from .encoded import EncodedSenses, Uses
from .inventory import Inventory
from .ranker import (
    BAG_VALUE,
    Instances,
    instances_of,
    place_in_table,
    trained_score,
    weigh_evidence,
)
from .text import Text
from .weights import TABLE_BITS, UNTRAINED, Weights

_EPOCHS, _RATE, _DAMPING = 3, 0.008, 0.5
_LEAST_ERROR = 0.02  # below which a candidate changes no weight
# What fewer instances teach a hypernym or a lexicographer file misleads on other words.
ENOUGH_TO_GENERALISE = 20_000


class Examples(NamedTuple):
    candidates: Candidates  # with each document's own counts held out
    is_right: Array  # for each candidate
    usable: Array  # the targets that have several candidates, with the answer among them


def examples_in(text: Text, inventory: Inventory) -> Examples:
    choices = inventory.choices(text)
    found = (inventory.find(each.word, each.pos, each.answers[0]) for each in text.targets)
    answers = np.array([-1 if each is None else each for each in found], np.int64)
    documents, targets = text.documents[0], choices.owners()
    tally = Counter(zip(documents.tolist(), answers.tolist(), strict=True))
    uses = zip(documents[targets].tolist(), choices.values.tolist(), strict=True)
    candidates = Candidates(inventory, text, choices, np.array([tally[each] for each in uses]))
    is_right = answers[targets] == choices.values
    has_answer = np.bincount(targets, is_right, len(answers)) > 0
    return Examples(
        candidates, is_right, np.flatnonzero(has_answer & (np.diff(choices.starts) > 1))
    )


def train(text: Text, inventory: Inventory) -> Weights:
    """Learn what the context adds to the wordnet's evidence, whose own weights stay."""
    return Weights(UNTRAINED.evidence, _learnt_table(examples_in(text, inventory))[0])


def train_with_an_encoder(
    text: Text, inventory: Inventory, encoded: EncodedSenses
) -> tuple[Array, Uses]:
    """The table of `train`, and what the same text teaches an encoder."""
    examples = examples_in(text, inventory)
    targets = encoded.contexts(text).targets
    table, evidence = _learnt_table(examples)
    return table, encoded.learn(targets, examples.candidates.choices, examples.is_right, evidence)


def _learnt_table(examples: Examples) -> tuple[Array, Floats]:
    """With the scores that the wordnet's evidence gives."""
    candidates, is_right, usable = examples
    with progress.task("Gathering evidence"):
        instances, evidence = instances_of(candidates), weigh_evidence(candidates, UNTRAINED)
    if len(usable) < ENOUGH_TO_GENERALISE:
        instances = instances._replace(classes=instances.classes[:, :1].copy())  # the sense itself
    table = np.zeros(1 << TABLE_BITS, np.float32)
    # The sums of squared gradients, which slow each weight down (AdaGrad).
    squares = np.full_like(table, _DAMPING)
    draw, epoch = np.random.default_rng(0), compiled(_epoch)
    with progress.task("Training", _EPOCHS) as advance:
        for _ in range(_EPOCHS):
            epoch(draw.permutation(usable), instances, evidence, is_right, table, squares)
            advance(1)
    return table, evidence


def _step(
    features: Array, sense_class: np.uint32, slope: float, table: Array, squares: Array
) -> None:
    for feature in features:
        place = place_in_table(feature, sense_class)
        squares[place] += slope * slope
        table[place] += _RATE * slope / np.sqrt(squares[place])


def _epoch(
    targets: Array,
    instances: Instances,
    evidence: Floats,
    is_right: Array,
    table: Array,
    squares: Array,
) -> None:
    local, bags, firsts, classes = instances
    odds = np.empty(len(evidence))
    for target in targets:
        bag = bags.values[bags.starts[target] : bags.starts[target + 1]]
        rivals, best, total = range(firsts[target], firsts[target + 1]), -np.inf, 0.0
        for each in rivals:
            odds[each] = evidence[each] + trained_score(table, local[target], bag, classes[each])
            best = max(best, odds[each])
        for each in rivals:
            odds[each] = np.exp(odds[each] - best)
            total += odds[each]
        for each in rivals:
            error = is_right[each] - odds[each] / total
            if abs(error) >= _LEAST_ERROR:
                for sense_class in classes[each]:
                    _step(local[target], sense_class, error, table, squares)
                    _step(bag, sense_class, error * BAG_VALUE, table, squares)
