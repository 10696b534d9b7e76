"""Weights a table of counts and stores it, for a model of any kind."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from lexstore.base import progress
from lexstore.base.arrays import Array, Floats, Ragged, starts_of
from lexstore.base.words import normalize
from lexstore.measures.weights import Weight
from lexstore.storage.catalog.draft import Draft
from lexstore.storage.database.columns import Column

from .counts import FeatureTable, Matrix, ShardedCounts
from .shards import thread_map
from .weighting import Weigher

Columns = dict[str, Any]


def write_space(draft: Draft, table: FeatureTable, weight: Weight) -> None:
    """Write every table that the `space` engine and the views read."""
    weigher = Weigher(table, weight)
    counts, totals, sizes = table.counts, [], []
    with progress.task("Weighting and storing", 2 * counts.row_totals.sum()) as advance:
        for rows, by_word, by_feature in _blocks(counts, weigher, True, table.is_symmetric):
            draft.write("lex_space.word_vector", **by_word)
            if table.is_symmetric:
                draft.write("lex_space.feature_vector", **by_feature)
            totals.append(_totals(by_word["weights"]))
            sizes.append(np.diff(by_word["ids"].starts))
            advance(counts.row_totals[rows].sum() * (1 + table.is_symmetric))
        if not table.is_symmetric:
            for rows, _, by_feature in _blocks(counts.transposed(), weigher, False, True):
                draft.write("lex_space.feature_vector", **by_feature)
                advance(counts.column_totals[rows].sum())

    squares, magnitude, positive = np.concatenate(totals, axis=1)
    frequencies = table.word_frequencies
    write_words(
        draft,
        table.words,
        table.pos,
        table.forms,
        frequency=counts.row_totals if frequencies is None else frequencies,
        count=counts.row_totals,
        squares=squares,
        magnitude=magnitude,
        positive=positive,
        features=np.concatenate(sizes),
    )
    draft.write(
        "lex_space.feature",
        feature=table.features,
        count=counts.column_totals,
        **_given(relation=table.relations, frequency=table.feature_frequencies),
    )
    cells = sum(int(each.sum()) for each in sizes)
    sizes_of = {"words": len(table.words), "features": len(table.features), "cells": cells}
    draft.details |= _given(tokens=table.tokens, **sizes_of, is_symmetric=table.is_symmetric)


def write_words(
    draft: Draft,
    words: Sequence[str],
    pos: Sequence[str | None] | None,
    forms: Sequence[tuple[str, int]],
    **columns: Column | None,
) -> None:
    """Append to the words of a sparse or dense model, and to their inflected forms."""
    normalized = list(map(normalize, words))
    draft.write("lex_space.word", word=words, normalized=normalized, **_given(pos=pos, **columns))
    if forms:
        spellings, word_ids = zip(*forms, strict=True)
        draft.write("lex_space.form", form=spellings, word_id=word_ids)
    draft.has_pos = pos is not None


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _blocks(
    counts: ShardedCounts, weigher: Weigher, as_words: bool, as_features: bool
) -> Iterator[tuple[slice, Columns, Columns]]:
    """Each block's columns, with its rows taken as words, as features, or both."""

    def prepare(rows: slice) -> tuple[slice, Columns, Columns]:
        block = counts.rows(rows)
        owners = np.repeat(np.arange(rows.start, rows.stop), np.diff(block.indptr))
        others = block.indices.astype(np.intp)
        by_word: Columns = {}
        by_feature: Columns = {}
        if as_words:
            by_word["weights"] = Ragged(block.indptr, weigher.weigh(owners, others, block.data))
        if as_features:
            by_feature["weights"] = Ragged(block.indptr, weigher.weigh(others, owners, block.data))
        (by_word or by_feature).update(ids=Ragged(block.indptr, block.indices), **_counts(block))
        return rows, by_word, by_feature

    # One thread works ahead, while the server stores what came before.
    return thread_map(prepare, counts.blocks(), workers=1)


def _counts(block: Matrix) -> Columns:
    """Each row's counts as small integers if they all are, which saves the most room."""
    small = block.data.clip(max=2**15 - 1).astype(np.int16)
    lengths = np.diff(block.indptr)
    needs_more = np.zeros(len(lengths), bool)
    needs_more[np.searchsorted(block.indptr, np.flatnonzero(small != block.data), "right") - 1] = 1
    moved = np.repeat(needs_more, lengths)
    return {
        "small_counts": Ragged(starts_of(lengths * ~needs_more), small[~moved]),
        "other_counts": Ragged(starts_of(lengths * needs_more), block.data[moved]),
    }


def _totals(weights: Ragged) -> Floats:
    """Summed in order, as the engines sum terms, so that a row is at distance 0 from itself."""
    values = weights.values.astype(np.float64)
    shape = len(weights.starts) - 1, 1
    column = np.zeros(len(values), weights.starts.dtype)

    def row_sums(terms: Array) -> Any:
        return csr_array((terms, column, weights.starts), shape) @ np.ones(1)

    return np.array([row_sums(each) for each in (values**2, abs(values), values.clip(min=0))])
