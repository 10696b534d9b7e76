"""Marks a function as a query, and holds what such functions return.

A query is one typed function, which `Store` has as a method. Its command, its HTTP route and its
entry in the reference are derived from its signature, and its CSV and JSON from its `Rows`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lexstore.base.forks import delays_forks


class Rows[Record: tuple[Any, ...]](list[Record]):
    """A list of named tuples, with what a table of them shows besides."""

    def __init__(
        self,
        record: type[Record],
        rows: Iterable[Record] = (),
        *,
        model: str | None = None,
        measure: str | None = None,
        is_ranked: bool = False,
        remarks: Mapping[str, Sequence[Any]] | None = None,
        if_empty: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(rows)
        self.fields: Sequence[str] = record._fields  # type: ignore[attr-defined]
        self.model = model  # the names of the models that answered
        self.measure = measure
        self.is_ranked = is_ranked
        self.remarks = remarks or {}  # columns for the shell alone, which go after the first
        self.if_empty = if_empty  # raises an error that says why, if there is a reason

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def table(self) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Its columns and rows, numbered if they are ranked."""
        if not self.is_ranked:
            return list(self.fields), list(self)
        return ["rank", *self.fields], [(rank, *row) for rank, row in enumerate(self, 1)]


@dataclass(frozen=True)
class Query:
    function: Callable[..., Any]
    command: str | None
    route: str | None
    is_in_sql: bool
    is_posted: bool
    tabulate: Callable[[Any, Mapping[str, Any]], Rows[Any]] | None
    label: Callable[[Any, Mapping[str, Any]], str] | None


QUERIES: dict[str, Query] = {}


def query[**Arguments, Result](
    *,
    command: str | bool = True,
    route: str | bool = True,
    is_in_sql: bool = False,
    is_posted: bool = False,
    tabulate: Callable[[Any, Mapping[str, Any]], Rows[Any]] | None = None,
    label: Callable[[Any, Mapping[str, Any]], str] | None = None,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """`command` and `route` give another name than the function's, or False for none.

    `is_in_sql` says that the schema `lex` has a function of the same name and parameters.
    `is_posted` takes the arguments from a JSON body. `tabulate` makes rows of any other result,
    given the arguments. `label` names the models behind a bare score, given the store and the
    arguments, where they are more than its measure's.
    """

    def register(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        def named(given: str | bool) -> str | None:
            return function.__name__ if given is True else given or None

        guarded = delays_forks(function)
        QUERIES[function.__name__] = Query(
            guarded, named(command), named(route), is_in_sql, is_posted, tabulate, label
        )
        return guarded

    return register
