"""Turns formulas into SQL, by giving their operators a second meaning.

Everything stays in double precision, and is NULL where PostgreSQL would raise.
"""

from collections.abc import Callable
from typing import Any, get_type_hints

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

from lexstore.kernels import rebind

Expression = sa.ColumnElement[Any]


def to_sql(formula: Callable[..., Any], *arguments: str, **facts: str) -> str:
    """A formula's SQL, given the SQL of its arguments, or of the fields of its one argument."""
    columns: list[Any] = [_column(argument) for argument in arguments]
    if facts:
        record = next(iter(get_type_hints(formula).values()))
        columns.append(record(**{name: _column(fact) for name, fact in facts.items()}))
    expression = _number(rebind(formula, _OPERATORS)(*columns))
    dialect = postgresql.dialect(paramstyle="named")  # type: ignore[no-untyped-call]
    return str(expression.compile(dialect=dialect, compile_kwargs={"literal_binds": True}))


def _column(sql: str) -> Expression:
    return sa.literal_column(f"({sql})::float8", sa.Double)


def _number(value: Expression | float) -> Expression:
    if isinstance(value, int | float):
        return sa.literal_column(f"'{value!r}'::float8", sa.Double)
    return value


def _call(name: str, *arguments: Expression | float) -> Expression:
    return sa.Function(name, *map(_number, arguments), type_=sa.Double)


def _ratio(numerator: Expression, denominator: Expression, if_zero: Any = None) -> Expression:
    def divide(divisor: Expression) -> Expression:
        return _number(numerator).self_group().op("/", precedence=100)(divisor.self_group())

    if if_zero is None:
        return divide(_call("nullif", denominator, 0))
    return _where(_number(denominator) == 0, if_zero, divide(_number(denominator)))


def _where(condition: Expression, then: Expression, otherwise: Expression) -> Expression:
    return sa.case((condition, _number(then)), else_=_number(otherwise))


# LEAST and GREATEST skip NULL; the functions behind min() and max() do not.
_OPERATORS: dict[str, Callable[..., Expression]] = {
    "ratio": _ratio,
    "ln": lambda x: _call("ln", _call("nullif", _call("float8larger", x, 0), 0)),
    "sqrt": lambda x: _call("sqrt", _call("float8larger", x, 0)),
    "power": lambda x, exponent: _call("power", x, exponent),
    "is_defined": lambda x: x.is_not(None),
    "absolute": lambda x: _call("abs", x),
    "minimum": lambda x, y: _call("float8smaller", x, y),
    "maximum": lambda x, y: _call("float8larger", x, y),
    "where": _where,
}
