"""Vectors at a byte a value. A scan is bound by memory, so it takes a quarter of the time."""

import math

import numpy as np

from lexstore.base.arrays import Array, Floats
from lexstore.kernels import compiled, in_blocks
from lexstore.measures import Measure
from lexstore.measures.vector import VectorPair

_ROWS_A_BLOCK = 50_000


class Sketch:
    def __init__(self, matrix: Array, squares: Floats) -> None:
        self._codes = np.empty(matrix.shape, np.int8)
        self._facts = np.empty((len(matrix), 3))  # the scale, the length of the error, the squares
        self._facts[:, 2], encode = squares, compiled(_encode)
        in_blocks(
            lambda rows: encode(matrix[rows], 127, self._codes[rows], self._facts[rows]),
            len(matrix),
            _ROWS_A_BLOCK,
        )

    def least_remoteness(self, query: Floats, measure: Measure) -> Floats:
        """For each row, a bound on its distance from the query, or on minus its similarity."""
        codes, facts = np.empty((1, len(query)), np.int16), np.array([[0, 0, query @ query]])
        largest = min(2**15 - 1, (2**31 - 1) // (127 * len(query)))  # so that sums fit in 32 bits
        compiled(_encode)(query[None], largest, codes, facts)
        scan, out = compiled(_scan, formula=measure.formula), np.empty(len(self._codes))
        own = codes[0], facts[0], 1.0 if measure.is_distance else -1.0
        in_blocks(
            lambda rows: scan(*own, self._codes[rows], self._facts[rows], out[rows]),
            len(out),
            _ROWS_A_BLOCK,
        )
        return out


def formula(pair: VectorPair) -> float:
    """Stands for the measure, which `compiled` puts in its place."""
    raise NotImplementedError


def _encode(matrix: Array, largest: int, codes: Array, facts: Floats) -> None:
    for row in range(len(matrix)):
        scale, error = 1e-300, 0.0
        for at in range(matrix.shape[1]):
            scale = max(scale, abs(np.float64(matrix[row, at])))
        scale /= largest
        for at in range(matrix.shape[1]):
            codes[row, at] = code = np.rint(matrix[row, at] / scale)
            error += (matrix[row, at] - code * scale) ** 2
        facts[row, 0], facts[row, 1] = scale, math.sqrt(error)


def _scan(query: Array, own: Floats, sign: float, codes: Array, facts: Floats, out: Floats) -> None:
    length = math.sqrt(own[2])
    for row in range(len(codes)):
        total = np.int32(0)
        for at in range(len(query)):
            total = np.int32(total + np.int32(query[at]) * np.int32(codes[row, at]))
        scale, error, squares = facts[row, 0], facts[row, 1], facts[row, 2]
        # By Cauchy and Schwarz, the true product is no greater.
        most = total * scale * own[0] + error * length + own[1] * (math.sqrt(squares) + error)
        pair = VectorPair(
            most * (1 + math.copysign(1e-12, most)), 0.0, own[2], squares, 0.0, 0.0, 0.0, 0.0, 0.0
        )
        out[row] = sign * formula(pair)
