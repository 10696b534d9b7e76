"""Truncated SVD of a sparse matrix, by randomised subspace iteration.

Halko, Martinsson and Tropp (2011), with the shifts of Feng, Yu, Xie and Tang (2024), which reach
the same error in fewer passes.
"""

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Array, Floats
from lexstore.kernels import compiled, in_blocks

from .counts import Matrix
from .space import Rows

_ITERATIONS = 6
_SPARE_SHARE = 0.125  # of dimensions beyond those asked for, which speed convergence
_ROWS_A_BLOCK = 512


def reduce_rows(matrix: Matrix, dimensions: int) -> tuple[Array, Floats]:
    """The rows of `U S`, and the singular values, largest first."""
    scale = abs(matrix.data).max()  # so that fourth powers neither overflow nor vanish
    matrix = matrix / scale
    forward, backward = Rows.of(matrix), Rows.of(matrix.T.tocsr())
    is_tall = matrix.shape[0] >= matrix.shape[1]
    there, back = (forward, backward) if is_tall else (backward, forward)
    size = min(matrix.shape)
    width = min(size, 32 * -(-int(dimensions * (1 + _SPARE_SHARE) + 8) // 32))
    basis = np.random.default_rng(0).standard_normal((size, width), np.float32)
    with progress.task("Finding dimensions", _ITERATIONS + 1) as advance:
        shift = 0.0
        for iteration in range(_ITERATIONS):
            image = _product(back, _product(there, basis))
            image -= np.float32(shift) * basis
            values, axes = _singular(image)
            kept = values > values[0] * 1e-7
            basis = image @ (axes * kept / np.where(kept, values, 1)).astype(np.float32)
            if iteration and values[-1] > shift:
                shift = (shift + values[-1]) / 2
            advance(1)
        image = _product(there, basis)
        values, axes = (each[..., :dimensions] for each in _singular(image))
    rows = (
        image @ axes.astype(np.float32) if is_tall else basis @ (axes * values).astype(np.float32)
    )
    return rows * scale, values * scale


def _singular(tall: Array) -> tuple[Floats, Floats]:
    """The singular values and right singular vectors of a matrix with few columns."""
    gram = np.zeros((tall.shape[1], tall.shape[1]))
    for start in range(0, len(tall), 4096):
        part = tall[start : start + 4096].astype(np.float64)
        gram += part.T @ part
    squares, axes = np.linalg.eigh(gram)
    return np.sqrt(squares[::-1].clip(min=0)), axes[:, ::-1]


def _product(rows: Rows, dense: Array) -> Array:
    out = np.zeros((len(rows.starts) - 1, dense.shape[1]), np.float32)
    multiply = compiled(_multiply)
    in_blocks(lambda block: multiply(rows, block.start, dense, out[block]), len(out), _ROWS_A_BLOCK)
    return out


def _multiply(rows: Rows, first: int, dense: Array, sums: Array) -> None:
    starts, ids, values = rows
    one, four = np.uint64(1), np.uint64(4)
    for row in range(len(sums)):
        cell, stop = starts[first + row], starts[first + row + 1]
        while cell + four <= stop:  # four at a time, which spares most loads and stores of the sums
            b, c, d = cell + one, cell + one + one, cell + four - one
            xa, xb, xc, xd = values[cell], values[b], values[c], values[d]
            ia, ib, ic, id = ids[cell], ids[b], ids[c], ids[d]
            for at in range(dense.shape[1]):
                left = xa * dense[ia, at] + xb * dense[ib, at]
                sums[row, at] += left + (xc * dense[ic, at] + xd * dense[id, at])
            cell += four
        for last in range(cell, stop):
            x, line = values[last], ids[last]
            for at in range(dense.shape[1]):
                sums[row, at] += x * dense[line, at]
