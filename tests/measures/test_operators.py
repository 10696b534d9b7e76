import itertools
import math
import subprocess
import sys

import numpy as np
import pytest

from lexstore.base.on_arrays import on_arrays
from lexstore.kernels import compiled
from lexstore.measures.operators import absolute, ln, maximum, minimum, ratio, sqrt, where
from lexstore.storage.database.expressions import to_sql


def quotients(x, y):
    return ratio(1, x) - ratio(x - 1, 2 * y, if_zero=7) * 3


def roots(x, y):
    return ln(x) + sqrt(y)


def extremes(x, y):
    return minimum(x, y) - 2 * maximum(absolute(x), y)


def choices(x, y):
    return where(x * y > 0, ratio(x, ratio(y, 3)), 0)


@pytest.mark.parametrize("formula", [quotients, roots, extremes, choices])
def test_a_formula_means_the_same_in_python_numba_numpy_and_sql(module_store, formula):
    pairs = list(itertools.product([-2.0, 0.0, 0.5, 3.0, math.nan], repeat=2))
    columns = [[None if math.isnan(v) else v for v in side] for side in zip(*pairs, strict=True)]
    query = f"SELECT {to_sql(formula, 'x', 'y')} FROM unnest(%s::float8[], %s::float8[]) t (x, y)"
    in_sql = np.array(module_store.sql(query, columns), float).ravel()
    expected = [formula(*pair) for pair in pairs]
    np.testing.assert_allclose(in_sql, expected, rtol=1e-15)
    np.testing.assert_allclose([compiled(formula)(*pair) for pair in pairs], expected, rtol=1e-15)
    np.testing.assert_allclose(on_arrays(formula)(*np.array(pairs).T), expected, rtol=1e-15)


def test_a_cached_kernel_follows_a_constant_from_another_module(tmp_path):
    (tmp_path / "kernel.py").write_text(
        "from constants import SCALE\nfrom lexstore.kernels import compiled\n"
        "def scaled(x):\n    return SCALE * x\nprint(compiled(scaled)(1))"
    )
    for scale in (2, 30):
        (tmp_path / "constants.py").write_text(f"SCALE = {scale}")
        assert int(subprocess.check_output([sys.executable, tmp_path / "kernel.py"])) == scale
