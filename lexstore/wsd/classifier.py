"""What a tagged corpus shows of each sense: its frequency, and what stands around it."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged, starts_of
from lexstore.storage.catalog import Catalog, Model

from .features import Surroundings
from .overlap import Signatures
from .text import Text

_REACH = 3
# A feature's probability is drawn towards its share among all the word's senses by so many
# instances, and a sense that training never met counts as a fraction of one.
_BORROWED_INSTANCES, _UNSEEN_COUNT = 4.0, 0.1


class Labels(NamedTuple):
    """The columns of `lex_wsd.label`."""

    word: Sequence[str]
    pos: Sequence[str | None]
    label: Sequence[str]
    count: Floats  # type: ignore[assignment]
    feature_keys: Ragged
    feature_counts: Ragged
    stem_ids: Ragged

    @classmethod
    def untrained(cls, rows: Sequence[tuple[str, str | None, str, float]]) -> "Labels":
        """From words, parts of speech, labels and counts."""
        ordered = sorted(rows, key=lambda row: (row[0], row[1] or "", -row[3], row[2]))
        words, pos, labels, counts = zip(*ordered, strict=True)
        empty = Ragged(np.zeros(len(rows) + 1, np.int64), np.zeros(0, np.int32))
        return cls(words, pos, labels, np.array(counts, np.float64), empty, empty, empty)

    @classmethod
    def learnt(cls, text: Text, signatures: Signatures) -> "Labels":
        """From a text whose targets all have answers. The first answer counts."""
        seen = [(target.word, target.pos, target.answers[0]) for target in text.targets]
        labels = cls.untrained([(*key, count) for key, count in Counter(seen).items()])
        keyed = zip(labels.word, labels.pos, labels.label, strict=True)
        numbers = {key: row for row, key in enumerate(keyed)}
        rows = np.array([numbers[key] for key in seen], np.int64)
        owners, keys = _features(text)
        cells, counts = np.unique(rows[owners] << 32 | keys, return_counts=True)
        starts = starts_of(np.bincount(cells >> 32, minlength=len(numbers)))
        stems = signatures.of_tokens(text)
        around = Ragged(stems.starts[[*text.sentence_starts, -1]], stems.values)
        around = around.take(np.searchsorted(text.sentence_starts, text.places, "right") - 1)
        return labels._replace(
            feature_keys=Ragged(starts, cells.astype(np.int32)),
            feature_counts=Ragged(starts, counts),
            stem_ids=Ragged.of_sets(rows[around.owners()], around.values, len(numbers), np.int32),
        )


def read_labels(catalog: Catalog, model: Model) -> Labels:
    return Labels(*catalog.read(model, "lex_wsd.label", *Labels._fields))


class Classifier:
    """Scores choices that are rows of `labels`, or -1 for a sense that it never met."""

    def __init__(self, labels: Labels) -> None:
        self.labels = labels

    def counts(self, choices: Ragged) -> Floats:
        return np.where(choices.values < 0, 0.0, self.labels.count[choices.values])

    def bayes(self, text: Text, choices: Ragged) -> Floats:
        """The logarithm of each choice's probability, but for a constant for each target."""
        owners, keys = _features(text)
        pairs = choices.positions(owners)  # each feature of a target, with each of its choices
        feature, choice = pairs.owners(), pairs.values
        seen = self._seen(choices.values[choice] << 32 | keys[feature])
        instances = self.counts(choices)
        of_word = np.bincount(choices.owners(), instances, len(text.targets))[owners].clip(1)
        shares = (np.bincount(feature, seen, len(keys)) / of_word)[feature]
        likelihoods = (seen + _BORROWED_INSTANCES * shares) / (
            instances[choice] + _BORROWED_INSTANCES
        )
        known = shares > 0
        evidence = np.bincount(choice[known], np.log(likelihoods[known]), len(instances))
        scores: Floats = np.log(instances + _UNSEEN_COUNT) + evidence
        return np.where((instances == 0) & (self._totals(choices) > 0), -np.inf, scores)

    def _totals(self, choices: Ragged) -> Any:
        return np.bincount(choices.owners(), self.counts(choices))[choices.owners()]

    def _seen(self, cells: Array) -> Array:
        if not len(self._cells):
            return np.zeros(len(cells))
        found = np.searchsorted(self._cells, cells).clip(max=len(self._cells) - 1)
        return np.where(self._cells[found] == cells, self.labels.feature_counts.values[found], 0)

    @cached_property
    def _cells(self) -> Array:
        keys = self.labels.feature_keys
        cells: Array = keys.owners().astype(np.int64) << 32 | keys.values.astype(np.uint32)
        return cells


def _features(text: Text) -> tuple[Array, Array]:
    """Each feature's target, and its hash: the words and tags nearby, and the bag of words."""
    around = Surroundings(text)
    local, bag = around.positional(_REACH), around.bag()
    owners = np.concatenate((np.tile(np.arange(len(text.targets)), len(local)), bag.owners()))
    return owners, np.concatenate((*local, bag.values))
