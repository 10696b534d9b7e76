"""Finds likely neighbours through the strongest cells only, and then scores those exactly."""

from math import ceil
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats
from lexstore.kernels import compiled
from lexstore.measures import find_measure

from .counts import Matrix
from .heaps import best_first
from .space import MAGNITUDE, SQUARES, Rows
from .tiles import Problem
from .traversal import for_measure, score, score_pairs, term

_CANDIDATES_A_NEIGHBOR = 4
_FEWEST_CANDIDATES = 100
_WORDS_A_FEATURE = 3  # a word keeps a third as many features as a feature keeps words
_WORDS_A_LINE_FIT = 64
_GROUPS_A_CANDIDATE = 4
_VECTOR_WIDTH = 64  # a multiple of what one instruction of the processor takes


class Pruned(NamedTuple):
    problem: Problem
    rows: Rows
    strong_rows: Rows
    strong_reverse: Rows

    @classmethod
    def of(cls, problem: Problem, prune: int) -> "Pruned":
        matrix, reverse = problem.matrix, problem.matrix.T.tocsr()
        norms = np.sqrt(problem.totals[SQUARES] + 1e-30).astype(np.float32)
        # Probabilities are already on one scale.
        scales = 1 / norms if matrix.dtype == np.float32 else np.ones(len(norms))
        strong_rows = _strongest(matrix, np.ones(matrix.shape[1]), ceil(prune / _WORDS_A_FEATURE))
        return cls(problem, Rows.of(matrix), strong_rows, _strongest(reverse, scales, prune))


def _strongest(matrix: Matrix, scales: Array, most: int) -> Rows:
    """Each row's `most` largest cells, once each column is scaled."""
    kept = matrix.copy()
    for row in np.flatnonzero(np.diff(kept.indptr) > most).tolist():
        cells = slice(kept.indptr[row], kept.indptr[row + 1])
        strengths = abs(kept.data[cells]) * scales[kept.indices[cells]]
        kept.data[cells][np.argpartition(strengths, -most)[:-most]] = 0
    kept.eliminate_zeros()
    return Rows.of(kept)


def search_pruned(pruned: Pruned, words: range) -> tuple[Floats, Array]:
    """The closeness and rank of these words' best neighbours, as `best_first` gives them."""
    problem = pruned.problem
    measure, size = find_measure(problem.measure), len(problem.ranks)
    sign = -1.0 if measure.is_distance else 1.0
    wanted = min(max(_CANDIDATES_A_NEIGHBOR * problem.k, _FEWEST_CANDIDATES), size)
    # Words are dealt into groups. The best `wanted` estimates are at least as high as the peak of
    # the group that comes in that place, so only the groups above it need a second look.
    groups = min(_round_up(_GROUPS_A_CANDIDATE * wanted, _VECTOR_WIDTH), size)
    candidates = np.full((len(words), max(wanted * 5 // 4, problem.k)), -1)
    slopes, bases, sums = np.zeros((3, _round_up(size, groups)), np.float32)
    bases[size:] = -np.inf
    peaks = np.empty(groups, np.float32)
    for start in range(0, len(words), _WORDS_A_LINE_FIT):
        some = words[start : start + _WORDS_A_LINE_FIT]
        typical = some[np.argsort(problem.totals[MAGNITUDE, some])[len(some) // 2]]
        facts = problem.totals, problem.words, sign
        for_measure(_fit_lines, measure)(pruned.rows, typical, *facts, slopes, bases)
        for row, word in enumerate(some, start):
            for_measure(_estimate, measure)(
                pruned.strong_rows, word, pruned.strong_reverse, slopes, bases, sums, peaks
            )
            floor = np.partition(peaks, -wanted)[-wanted]
            compiled(_collect)(sums, peaks, floor, candidates[row])

    rows, places = np.nonzero(candidates >= 0)
    scores, spread = np.empty(len(rows)), np.zeros(problem.matrix.shape[1], problem.matrix.dtype)
    pairs = rows + words.start, candidates[rows, places]
    for_measure(score_pairs, measure)(pruned.rows, problem.totals, *pairs, True, spread, scores)
    closeness = np.full(candidates.shape, -np.inf)
    closeness[rows, places] = np.where(np.isnan(scores), -np.inf, sign * scores)
    return best_first(closeness, problem.ranks[candidates], problem.k)


def _round_up(number: int, unit: int) -> int:
    return unit * ceil(number / unit)


def _fit_lines(
    rows: Rows, word: int, totals: Floats, words: int, sign: float, slopes: Array, bases: Array
) -> None:
    """Each word's closeness to this one, as a straight line in the sum that they share.

    Words of about the same frequency can use the same lines, which cost far less than the formula.
    """
    some = 0.0
    for cell in range(rows.starts[word], rows.starts[word + 1]):
        some += 0.01 * term(np.float64(rows.values[cell]), np.float64(rows.values[cell]))
    for other in range(totals.shape[1]):
        base = sign * score(0.0, 0.0, totals, word, totals, other, words)
        slope = (sign * score(some, some, totals, word, totals, other, words) - base) / some
        bases[other], slopes[other] = (base, slope) if slope >= 0 else (-1e30, 0.0)


def _estimate(
    rows: Rows, word: int, reverse: Rows, slopes: Array, bases: Array, sums: Array, peaks: Array
) -> None:
    """Estimate each word's closeness in `sums`. Word i is in group i modulo the number of peaks."""
    for other in range(len(sums)):
        sums[other] = 0
    for cell in range(rows.starts[word], rows.starts[word + 1]):
        feature, x = np.int64(rows.ids[cell]), rows.values[cell]
        for theirs in range(reverse.starts[feature], reverse.starts[feature + 1]):
            sums[reverse.ids[theirs]] += np.float32(term(x, reverse.values[theirs]))
    sums[word] = -np.inf
    for group in range(len(peaks)):
        peaks[group] = -np.inf
    for first in range(0, len(sums), len(peaks)):
        part, slope, base = sums[first:], slopes[first:], bases[first:]
        for group in range(len(peaks)):
            part[group] = estimate = part[group] * slope[group] + base[group]
            peaks[group] = estimate if estimate > peaks[group] else peaks[group]


def _collect(estimates: Array, peaks: Array, floor: float, candidates: Array) -> None:
    """The words above the floor, and then those on it, while there is room."""
    count = 0
    for on_floor in (False, True):
        for group in range(len(peaks)):
            if peaks[group] > floor or (on_floor and peaks[group] == floor):
                for other in range(group, len(estimates), len(peaks)):
                    estimate = estimates[other]
                    chosen = estimate == floor if on_floor else estimate > floor
                    if chosen and estimate > -np.inf and count < len(candidates):
                        candidates[count] = other
                        count += 1
