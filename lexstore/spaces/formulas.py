"""Runs a formula on whole arrays, by giving its operators NumPy's meaning."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lexstore.kernels import rebind

Operator = Callable[..., Any]

_OPERATORS: dict[str, Operator] = {
    "ratio": np.divide,
    "ln": np.log,
    "sqrt": lambda x: np.sqrt(np.maximum(x, 0)),
    "minimum": np.minimum,
    "maximum": np.maximum,
    "power": np.power,
    "is_defined": lambda x: ~np.isnan(x),
    "absolute": np.abs,
    "where": np.where,
}


def on_arrays(formula: Callable[..., float]) -> Operator:
    """Its facts may be NaN, but must give no zero to divide by, nor to take the logarithm of."""
    return rebind(formula, {name: _plain(operator) for name, operator in _OPERATORS.items()})


def _plain(operator: Operator) -> Operator:
    return lambda *arrays: operator(*arrays)  # `rebind` takes only Python functions
