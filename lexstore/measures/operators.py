"""The operators that formulas are written in, for numbers.

`base/on_arrays.py` defines the same names for NumPy, and `storage/database/expressions.py` for SQL.
NaN here is NULL there: undefined.
Formulas may also use `+`, `-`, `*`, comparisons and each other, but divide only with `ratio`.
"""

import math

Number = float


def ratio(numerator: Number, denominator: Number, if_zero: Number = math.nan) -> Number:
    return if_zero if denominator == 0 else numerator / denominator


def ln(x: Number) -> Number:
    return math.log(x) if x > 0 else math.nan


def sqrt(x: Number) -> Number:
    """The root, with rounding errors below zero clamped."""
    return math.sqrt(maximum(x, 0.0))


def power(x: Number, exponent: Number) -> Number:
    """`x` must not be negative."""
    return math.pow(x, exponent)


def is_defined(x: Number) -> bool:
    return not math.isnan(x)


def absolute(x: Number) -> Number:
    return abs(x)


def minimum(x: Number, y: Number) -> Number:
    return x if x < y or math.isnan(x) else y


def maximum(x: Number, y: Number) -> Number:
    return x if x > y or math.isnan(x) else y


def where(condition: bool, then: Number, otherwise: Number) -> Number:
    """A comparison with an undefined number counts as false."""
    return then if condition else otherwise
