"""Applies a weight's formula to many cells at once."""

from functools import cached_property
from typing import Annotated, Any

import numpy as np
from scipy.sparse import csr_array

from lexstore.base.arrays import Array, Floats
from lexstore.base.on_arrays import on_arrays
from lexstore.errors import InvalidOption, check_choice
from lexstore.measures.weights import SMOOTHING, WEIGHTS, Weight

from .counts import FeatureTable, Matrix

WeightName = Annotated[str, f"One of {', '.join(WEIGHTS)}."]

_CELLS_IN_CACHE = 1 << 15


def find_weight(name: str, has_frequencies: bool = True) -> Weight:
    """`has_frequencies` says whether the features are words with frequencies in a corpus."""
    check_choice("weight", name.lower(), WEIGHTS)
    if name.lower() in ("pmi_tokens", "pmi_corrected") and not has_frequencies:
        raise InvalidOption(
            f"{name} needs the frequencies of both words in a corpus, and these features are not "
            "words from one. Use pmi or pmi_discounted."
        )
    return WEIGHTS[name.lower()]


class Weigher:
    """The sums over a whole table that weights draw on."""

    def __init__(self, table: FeatureTable, weight: Weight) -> None:
        self.table = table
        self._formula = on_arrays(weight)
        self.word_totals, self.feature_totals = table.counts.row_totals, table.counts.column_totals
        self.smoothed_totals = self.feature_totals**SMOOTHING
        self.total, self.smoothed_total = self.word_totals.sum(), self.smoothed_totals.sum()

    def weigh(self, words: Array, features: Array, counts: Array) -> Array:
        """The weight of each cell, as it is stored."""
        weights = np.empty(len(counts), np.float32)
        for start in range(0, len(counts), _CELLS_IN_CACHE):
            part = slice(start, start + _CELLS_IN_CACHE)
            weights[part] = self._formula(_Cells(self, words[part], features[part], counts[part]))
        return weights

    @cached_property
    def relation_of(self) -> Array:
        numbers: dict[str | None, int] = {}
        relations = self.table.relations or [None] * len(self.table.features)
        return np.array([numbers.setdefault(each, len(numbers)) for each in relations])

    @cached_property
    def relation_totals(self) -> Floats:
        return np.bincount(self.relation_of, self.feature_totals).astype(np.float64)

    @cached_property
    def collocate_totals(self) -> Floats:
        """For each feature, the sum over all that have its word."""
        numbers: dict[str, int] = {}
        relations = self.table.relations or [None] * len(self.table.features)
        collocates = (
            feature[len(relation) + 1 :] if relation else feature
            for feature, relation in zip(self.table.features, relations, strict=True)
        )
        ids = np.array([numbers.setdefault(each, len(numbers)) for each in collocates])
        return np.bincount(ids, self.feature_totals).astype(np.float64).take(ids)

    @cached_property
    def word_relation_totals(self) -> Matrix:
        size = len(self.relation_of)
        grouping = csr_array((np.ones(size), self.relation_of, np.arange(size + 1)))
        totals = csr_array((len(self.word_totals), grouping.shape[1]))
        for part in self.table.counts.parts():
            totals += part @ grouping
        totals.sum_duplicates()
        return totals


class _Cells:
    """A `Cell` whose facts are arrays, each gathered only if the formula asks for it."""

    def __init__(self, sums: Weigher, words: Array, features: Array, counts: Array) -> None:
        self._sums, self._words, self._features = sums, words, features
        self.observed = counts.astype(np.float64)
        self.total, self.smoothed_total = sums.total, sums.smoothed_total
        self.tokens = sums.table.tokens

    @property
    def word_total(self) -> Floats:
        return self._sums.word_totals.take(self._words)

    @property
    def feature_total(self) -> Floats:
        return self._sums.feature_totals.take(self._features)

    @property
    def smoothed_feature_total(self) -> Floats:
        return self._sums.smoothed_totals.take(self._features)

    @property
    def collocate_total(self) -> Floats:
        return self._sums.collocate_totals.take(self._features)

    @property
    def word_frequency(self) -> Any:
        return np.take(self._sums.table.word_frequencies, self._words)  # type: ignore[arg-type]

    @property
    def feature_frequency(self) -> Any:
        return np.take(self._sums.table.feature_frequencies, self._features)  # type: ignore[arg-type]

    @property
    def relation_total(self) -> Floats:
        return self._sums.relation_totals.take(self._sums.relation_of.take(self._features))

    @property
    def word_relation_total(self) -> Any:
        if self._sums.table.relations is None:
            return self.word_total
        relations = self._sums.relation_of.take(self._features)
        return self._sums.word_relation_totals[self._words, relations]
