"""Reads a typed function's parameters, for the command line and the API to offer."""

from collections.abc import Callable, Iterable, Sequence
from inspect import Parameter, getmodule, signature
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from lexstore.errors import InvalidOption
from lexstore.parameters import Use

_GIVEN_BY_THE_INTERFACE = ("self", "store", "url")
REQUIRED = Parameter.empty


class Input(NamedTuple):
    name: str
    kind: type  # str, int, float or bool
    default: Any = REQUIRED
    help: str | None = None
    is_list: bool = False
    takes_paths: bool = False
    takes_none: bool = False
    is_keyword_only: bool = False
    uses: tuple[Use, ...] = ()


def single_value(name: str, values: Sequence[Any]) -> Any:
    """Of an option that takes one. Several models join with commas; other repeats are refused."""
    if name == "model":
        return ",".join(dict.fromkeys(values))
    if len(set(values)) > 1:
        raise InvalidOption(f"{name} takes one value, and got {', '.join(map(str, values)):.80}.")
    return values[0]


def inputs_of(function: Callable[..., Any]) -> list[Input]:
    parameters = signature(function).parameters.values()
    return [
        _input(each, function) for each in parameters if each.name not in _GIVEN_BY_THE_INTERFACE
    ]


def _input(parameter: Parameter, function: Callable[..., Any]) -> Input:
    """A list where the function takes one, and else the simplest of its types."""
    hint = parameter.annotation
    if isinstance(hint, str):
        hint = eval(hint, vars(getmodule(function)))
    hint, *notes = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    choices = _choices(hint)
    lists = [each for each in choices if get_origin(each) in (list, Sequence)]
    if not lists and get_origin(choices[0]) is Iterable:
        lists = [each for each in choices if get_origin(each) is Iterable]
    items = [item for each in lists for item in _choices(get_args(each)[0])] or choices
    return Input(
        parameter.name,
        items[0] if items[0] in (int, float, bool) else str,
        parameter.default,
        next((note for note in notes if isinstance(note, str)), None),
        is_list=bool(lists),
        takes_paths=Path in items,
        takes_none=NoneType in choices,
        is_keyword_only=parameter.kind is Parameter.KEYWORD_ONLY,
        uses=tuple(note for note in notes if isinstance(note, Use)),
    )


def _choices(hint: Any) -> list[Any]:
    return list(get_args(hint)) if get_origin(hint) in (Union, UnionType) else [hint]
