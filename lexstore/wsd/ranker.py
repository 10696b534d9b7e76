"""The `combined` method: a log-linear ranking of each target's senses.

Without a trained model it weighs only the wordnet's evidence. Training also learns a weight for
each feature of the context with each class of a sense: the sense itself, its synset, two levels of
hypernyms and its lexicographer file. So a word that training never met borrows from its relatives.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.base.words import PARTS_OF_SPEECH
from lexstore.corpus.tags import POS_OF_TAG
from lexstore.kernels import compiled
from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.catalog.draft import Draft
from lexstore.wordnet.hierarchy import read_hierarchy

from .evidence import KINDS, Evidence
from .features import Surroundings, hashes, mixed
from .inventory import Inventory
from .text import Text

# For nouns, verbs, adjectives and adverbs. Fitted on SemCor by maximum likelihood, with each
# text's own counts held out. WordNet's order of senses comes from SemCor too, which flatters the
# first four, so they were then scaled by 0.65, as SemEval-2007 favoured.
_UNTRAINED = {
    "prior": (0.09, 0.4, 0.19, 0.55),
    "untagged": (-0.13, -0.2, -0.16, -0.33),
    "rank": (-0.75, -0.4, -0.83, -0.24),
    "synset_prior": (-0.07, 0.01, -0.02, -0.01),
    "capital": (0.66, 0.0, 0.17, 0.0),
    "frame": (0.0, 0.94, 0.0, 0.0),
    "walk_near": (0.62, 0.61, 0.9, 0.59),
    "walk_sentence": (1.03, 0.78, 0.76, 0.22),
    "walk_passage": (1.2, 0.02, 0.53, 0.16),
    "visit_passage": (1.19, 0.04, 0.71, 0.07),
    "definition": (0.03, 0.41, -0.01, -0.06),
    "examples": (0.21, 0.74, 0.41, 0.24),
    "relatives": (0.33, -0.15, 0.22, 0.13),
    "passage_glosses": (0.38, 0.22, 0.22, 0.09),
    "word_before": (0.48, 0.39, 0.18, 0.52),
    "word_after": (0.62, 0.64, 1.04, 0.94),
}
_TABLE_BITS = 24
_EPOCHS, _RATE, _BAG_VALUE, _DAMPING = 3, 0.008, 0.5, 0.5
_LEAST_WEIGHT = 0.012
_WEIGHTS_A_ROW = 100_000


class Weights(NamedTuple):
    evidence: Floats  # a row a part of speech, a column for each of `KINDS`
    table: Array | None = None  # by hash of a feature and a class


UNTRAINED = Weights(np.array([_UNTRAINED[kind] for kind in KINDS]).T.copy())


def read_weights(catalog: Catalog, model: Model) -> Weights:
    if "evidence" not in model.details:
        return UNTRAINED
    places, weights = catalog.read(model, "lex_wsd.weight", "places", "weights")
    table = np.zeros(1 << _TABLE_BITS, np.float32)
    table[places.values] = weights.values
    return Weights(np.array([model.details["evidence"][kind] for kind in KINDS]).T.copy(), table)


def write_weights(draft: Draft, weights: Weights) -> None:
    assert weights.table is not None
    places = np.flatnonzero(abs(weights.table) >= _LEAST_WEIGHT)
    starts = np.append(np.arange(0, len(places), _WEIGHTS_A_ROW), len(places))
    draft.write(
        "lex_wsd.weight",
        places=Ragged(starts, places),
        weights=Ragged(starts, weights.table[places]),
    )
    draft.details["evidence"] = dict(zip(KINDS, weights.evidence.T.round(5).tolist(), strict=True))


class Ranker:
    """Get one with `catalog.load(Ranker, wordnet, lexicon)`."""

    def __init__(self, catalog: Catalog, wordnet: Model, lexicon: Model) -> None:
        self._inventory = inventory = catalog.load(Inventory, wordnet, lexicon)
        self._evidence = catalog.load(Evidence, wordnet, lexicon)
        hierarchy = catalog.load(read_hierarchy, wordnet)
        parents, direct = np.arange(hierarchy.root + 1), hierarchy.distances == 1
        parents[hierarchy.ancestors.owners()[direct][::-1]] = hierarchy.ancestors.values[direct][
            ::-1
        ]
        parents = np.where(parents == hierarchy.root, np.arange(len(parents)), parents)
        synsets = inventory.synsets.clip(max=hierarchy.root - 1)
        self._files = hashes(inventory.lexicon.synset_column("lexname"))[synsets]
        above = (mixed(1, each) for each in (synsets, parents[synsets], parents[parents[synsets]]))
        self._classes = np.column_stack((mixed(0, np.arange(inventory.size)), *above, self._files))

    def scores(self, text: Text, choices: Ragged, weights: Weights) -> Floats:
        evidence = self._evidence.of(text, choices)
        if weights.table is None:
            rows = weights.evidence[_pos_numbers(text)][choices.owners()]
            return np.einsum("ij,ij->i", evidence, rows)  # type: ignore[no-any-return]
        scores, none = np.empty(len(evidence)), np.zeros(0, np.float32)
        problem = self._problem(text, choices, evidence)
        order = np.arange(len(text.targets))
        _compiled_pass()(order, *problem, *weights, np.zeros(0, bool), none, scores)
        return scores

    def train(self, text: Text) -> Weights:
        """Learn from the targets whose answers are senses of the wordnet."""
        inventory, choices = self._inventory, self._inventory.choices(text)
        answers = [inventory.find(each.word, each.pos, each.answers[0]) for each in text.targets]
        documents, owners = text.documents[0].tolist(), choices.owners()
        is_right = (
            np.array([-1 if each is None else each for each in answers])[owners] == choices.values
        )
        tally = Counter(zip(documents, answers, strict=True))
        held_out = [
            tally[key]
            for key in zip(text.documents[0][owners].tolist(), choices.values.tolist(), strict=True)
        ]
        with progress.task("Gathering evidence"):
            problem = self._problem(
                text, choices, self._evidence.of(text, choices, np.array(held_out))
            )
        has_answer = np.bincount(owners, is_right, len(answers)) > 0
        usable = np.flatnonzero(has_answer & (np.diff(choices.starts) > 1))
        weights = Weights(UNTRAINED.evidence, np.zeros(1 << _TABLE_BITS, np.float32))
        # The sums of squared gradients, which slow each weight down (AdaGrad).
        squares = np.full(1 << _TABLE_BITS, _DAMPING, np.float32)
        draw, scores = np.random.default_rng(0), np.empty(len(is_right))
        with progress.task("Training", _EPOCHS) as advance:
            for _ in range(_EPOCHS):
                _compiled_pass()(
                    draw.permutation(usable), *problem, *weights, is_right, squares, scores
                )
                advance(1)
        return weights

    def _problem(self, text: Text, choices: Ragged, evidence: Floats) -> tuple[Array, ...]:
        around = Surroundings(text)
        tokens = zip(text.lemmas, map(POS_OF_TAG.get, text.tags), strict=True)
        firsts = np.array(
            [((pos and self._inventory.senses(word, pos)) or [-1])[0] for word, pos in tokens]
        )
        files = np.where(firsts < 0, around.forms, self._files[firsts])
        kinds = np.where(firsts < 0, around.forms, self._classes[firsts, 3])
        local = around.positional(2)
        for n, pair in enumerate(((-2, -1), (-1, 1), (1, 2))):
            local += [
                mixed(10 + n, *(around.at(each, at) for at in pair))
                for each in (around.forms, around.tags)
            ]
        local.append(mixed(13, around.at(around.forms, 1), around.at(around.tags, 2)))
        heads = [
            (("NOUN", "PRON"), 1, 5),
            (("NOUN", "PRON"), -1, 5),
            (("VERB",), -1, 5),
            (("VERB",), 1, 3),
        ]
        for n, search in enumerate([*heads, (("ADP", "PRT"), 1, 4), (("ADJ",), -1, 2)]):
            offsets = around.nearest(*search)
            local += [
                mixed(20 + n, around.at(each, offsets)) for each in (around.lemmas, files, kinds)
            ]
        bag = around.bag()
        classes = self._classes[choices.values]
        return _pos_numbers(text), np.column_stack(local), *bag, choices.starts, classes, evidence


def _compiled_pass() -> Callable[..., None]:
    return compiled(_pass)


def _pos_numbers(text: Text) -> Array:
    return np.array([PARTS_OF_SPEECH.index(each.pos or "n") for each in text.targets], np.int64)


def _place(feature: np.uint32, sense_class: np.uint32) -> np.uint64:
    key = np.uint64(feature) << np.uint64(32) | np.uint64(sense_class)
    key = (key ^ key >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)
    return (key ^ key >> np.uint64(32)) * np.uint64(0x2545F4914F6CDD1D) >> np.uint64(
        64 - _TABLE_BITS
    )


def _pass(
    order: Array,
    pos: Array,
    local: Array,
    bag_starts: Array,
    bags: Array,
    choice_starts: Array,
    classes: Array,
    evidence: Floats,
    evidence_weights: Floats,
    table: Array,
    is_right: Array,  # empty, unless the weights are to learn
    table_squares: Array,
    scores: Floats,
) -> None:
    for target in order:
        first, stop, own = choice_starts[target], choice_starts[target + 1], pos[target]
        bag = bags[bag_starts[target] : bag_starts[target + 1]]
        best, total = -np.inf, 0.0
        for choice in range(first, stop):
            score = 0.0
            for kind in range(evidence.shape[1]):
                score += evidence[choice, kind] * evidence_weights[own, kind]
            for sense_class in classes[choice]:
                for feature in local[target]:
                    score += table[_place(feature, sense_class)]
                for feature in bag:
                    score += _BAG_VALUE * table[_place(feature, sense_class)]
            scores[choice], best = score, max(best, score)
        if not len(is_right):
            continue
        for choice in range(first, stop):
            total += np.exp(scores[choice] - best)
        for choice in range(first, stop):
            error = is_right[choice] - np.exp(scores[choice] - best) / total
            if abs(error) < 0.02:
                continue
            for sense_class in classes[choice]:
                for at in range(local.shape[1] + len(bag)):
                    in_bag = at - local.shape[1]
                    place = _place(local[target, at] if in_bag < 0 else bag[in_bag], sense_class)
                    slope = error * (1.0 if in_bag < 0 else _BAG_VALUE)
                    table_squares[place] += slope * slope
                    table[place] += _RATE * slope / np.sqrt(table_squares[place])
