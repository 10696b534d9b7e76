"""Runs a formula on whole arrays, by giving its operators NumPy's meaning."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lexstore.kernels import rebind

Operator = Callable[..., Any]


def _ratio(numerator: Any, denominator: Any, if_zero: Any = np.nan) -> Any:
    if np.all(denominator):
        return np.divide(numerator, denominator)
    is_zero = np.equal(denominator, 0)
    return np.where(is_zero, if_zero, numerator / np.where(is_zero, 1, denominator))


def _ln(x: Any) -> Any:
    is_positive = np.greater(x, 0)
    return np.log(x if is_positive.all() else np.where(is_positive, x, np.nan))


_OPERATORS: dict[str, Operator] = {
    "ratio": _ratio,
    "ln": _ln,
    "sqrt": lambda x: np.sqrt(np.maximum(x, 0)),
    "minimum": np.minimum,
    "maximum": np.maximum,
    "power": np.power,
    "is_defined": lambda x: ~np.isnan(x),
    "absolute": np.abs,
    "where": np.where,
}


def on_arrays(formula: Callable[..., float]) -> Operator:
    return rebind(formula, {name: _plain(operator) for name, operator in _OPERATORS.items()})


def _plain(operator: Operator) -> Operator:
    """`rebind` takes only Python functions."""
    return lambda *arrays, **named: operator(*arrays, **named)
