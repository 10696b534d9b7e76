"""Bounds on a query's dot product with every vector, so that few need to be scored exactly."""

import math
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats
from lexstore.kernels import compiled, in_blocks

_ROWS_A_BLOCK = 50_000
_LARGEST_BYTE = 127


def single_precision_bounds(matrix: Array, lengths: Floats, query: Floats) -> Floats:
    """The most that each product can be. It needs no preparation, and no compiled code."""
    length, limits = math.sqrt(query @ query), np.finfo(np.float32)
    with np.errstate(over="ignore", invalid="ignore"):
        products = matrix @ (query / length).astype(np.float32)
    rounding = (len(query) + 2) * (float(limits.eps) * lengths + float(limits.tiny))
    bounds: Floats = np.where(np.isfinite(products), products + rounding, lengths) * length
    return bounds


class QuantisedVectors(NamedTuple):
    """Vectors at a byte a value. A scan is bound by memory, so it takes a quarter of the time."""

    codes: Array
    scales: Floats  # what one unit of a row's codes stands for
    errors: Floats  # the length of what rounding took from a row
    lengths: Floats

    @classmethod
    def of(cls, matrix: Array, lengths: Floats, largest: int = _LARGEST_BYTE) -> "QuantisedVectors":
        codes = np.empty(matrix.shape, np.int8 if largest <= _LARGEST_BYTE else np.int16)
        scales, errors = np.empty((2, len(matrix)))
        encode = compiled(_encode)
        in_blocks(
            lambda rows: encode(matrix[rows], largest, codes[rows], scales[rows], errors[rows]),
            len(matrix),
            _ROWS_A_BLOCK,
        )
        return cls(codes, scales, errors, lengths)

    def bounds(self, query: Floats) -> Floats:
        """The most that each product can be."""
        largest = min(2**15 - 1, (2**31 - 1) // (_LARGEST_BYTE * len(query)))  # for 32-bit sums
        quantised = self.of(query[None], np.sqrt([query @ query]), largest)
        scan, bounds = compiled(_scan), np.empty(len(self.codes))
        in_blocks(
            lambda rows: scan(self, rows.start, rows.stop, quantised, bounds),
            len(bounds),
            _ROWS_A_BLOCK,
        )
        return bounds


def _encode(matrix: Array, largest: int, codes: Array, scales: Floats, errors: Floats) -> None:
    for row in range(len(matrix)):
        scale, error = 1e-300, 0.0
        for at in range(matrix.shape[1]):
            scale = max(scale, abs(np.float64(matrix[row, at])))
        scale /= largest
        for at in range(matrix.shape[1]):
            codes[row, at] = code = np.rint(matrix[row, at] / scale)
            error += (matrix[row, at] - code * scale) ** 2
        scales[row], errors[row] = scale, math.sqrt(error)


def _scan(
    vectors: QuantisedVectors, start: int, stop: int, query: QuantisedVectors, bounds: Floats
) -> None:
    codes, query_codes = vectors.codes[start:stop], query.codes[0]
    for place in range(len(codes)):
        total = np.int32(0)
        for at in range(len(query_codes)):
            total = np.int32(total + np.int32(query_codes[at]) * np.int32(codes[place, at]))
        row = start + place
        product, error = total * vectors.scales[row] * query.scales[0], vectors.errors[row]
        # By Cauchy and Schwarz, rounding took no more than this from the product.
        lost = error * query.lengths[0] + query.errors[0] * (vectors.lengths[row] + error)
        bounds[row] = product + lost + 1e-12 * abs(product)
