"""Learns to carry a word's vector in context to those of its sense. The encoder stays frozen."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from lexstore.base import progress
from lexstore.base.arrays import Array, Ragged

_RIDGE = 5.0
_EPOCHS, _BATCH, _RATE = 2, 500, 0.03
_MOMENTUM, _MEMORY = 0.9, 0.999  # Adam's


def by_least_squares(contexts: Array, wanted: Array) -> Array:
    """With few examples, it stays near to changing nothing."""
    pull = np.eye(contexts.shape[1], dtype=np.float32)
    projection: Array = np.linalg.solve(
        contexts.T @ contexts + _RIDGE * pull, contexts.T @ wanted + pull
    )
    return projection


def by_likelihood(
    start: Array,
    contexts: Array,
    rivals: Ragged,
    is_right: Array,
    vectors_of: Callable[[Array], Array],
    other_scores: Array,
) -> Array:
    """Improve a projection, so that its products with the rivals' vectors favour the right one.

    `rivals` has a row for each context. `is_right` and `other_scores` have a value for each rival.
    """
    projection, draw = start.astype(np.float32), np.random.default_rng(0)
    slope, variance = np.zeros_like(projection), np.zeros_like(projection)
    batches = [
        batch
        for _ in range(_EPOCHS)
        for batch in np.array_split(draw.permutation(len(contexts)), len(contexts) // _BATCH or 1)
    ] * (len(contexts) >= _BATCH)  # fewer would only be learnt by heart
    with progress.task("Learning from examples", len(batches)) as advance:
        for step, batch in enumerate(batches, 1):
            cells = rivals.positions(batch)
            firsts, owners = cells.starts[:-1], cells.owners()
            vectors = vectors_of(rivals.values[cells.values])
            scores = np.einsum("ij,ij->i", (contexts[batch] @ projection)[owners], vectors)
            scores += other_scores[cells.values]
            odds = np.exp(scores - np.maximum.reduceat(scores, firsts)[owners])
            errors = odds / np.add.reduceat(odds, firsts)[owners] - is_right[cells.values]
            summed = csr_array((errors, np.arange(len(errors)), cells.starts)) @ vectors
            gradient = contexts[batch].T @ summed / len(batch)
            slope += (1 - _MOMENTUM) * (gradient - slope)
            variance += (1 - _MEMORY) * (gradient * gradient - variance)
            rate = _RATE * (1 - _MEMORY**step) ** 0.5 / (1 - _MOMENTUM**step)
            projection -= rate * slope / (np.sqrt(variance) + 1e-9)
            advance(1)
    return projection
