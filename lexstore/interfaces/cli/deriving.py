"""Makes a command from a typed function, so that the two cannot drift apart.

Parameters with no default become arguments, the others options, and `Annotated` text their help. A
parameter named `store` receives the open store, and one named `url` the `--url` option.
"""

from collections.abc import Callable
from contextlib import ExitStack
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_args

import typer

from lexstore.errors import InvalidOption
from lexstore.interfaces.signatures import REQUIRED, Input, inputs_of, single_value
from lexstore.parameters import Use
from lexstore.storage.catalog import Model
from lexstore.store.opening import connect

from .output import Table, show
from .views import Answer

URL_HELP = "A PostgreSQL server. Else LEXSTORE_URL, the one from `use`, or the embedded one."

_FLAGS = {
    "k": ["-k", "--k"],
    "labels": ["--label"],
    "measure": ["--measure", "-m"],
    "measures": ["--measure", "-m"],
    "methods": ["--method"],
    "models": ["--model"],
    "output": ["--output", "-o"],
    "source": ["--from"],
    "yes": ["--yes", "-y"],
    "as_json": ["--json"],
    "as_csv": ["--csv"],
}
# What help calls an option's value. Typer would call each a list.
_VALUES = {bool: None, int: "INTEGER", float: "NUMBER", Path: "PATH"}
_FOR_TABLES = [
    Input("as_json", bool, False, "Print JSON records."),
    Input("as_csv", bool, False, "Print CSV."),
]
_FOR_NEW_MODELS = [
    Input("private", bool, False, "Hide it from other roles."),
    Input("reader", str, (), "Hide it from all but this role; repeat for more.", is_list=True),
]


class Command(NamedTuple):
    """A `view` makes a table of the function's result. Its keyword parameters are options too."""

    function: Callable[..., Any]
    view: Callable[..., Table] | None = None


def as_command(command: Command) -> Callable[..., None]:
    function, view = command
    declared, returned = signature(function).parameters, signature(function).return_annotation
    own = inputs_of(function)
    of_view = [each for each in inputs_of(view) if each.is_keyword_only] if view else []
    passage = next((each for each in own if each.takes_paths and Use.PASSAGE in each.uses), None)
    makes_model = returned in (Model, "Model")
    offered = [
        *(part for each in own for part in (_file_or_text(each) if each is passage else [each])),
        *of_view,
        *(_FOR_TABLES if view or Table in (returned, *get_args(returned)) else ()),
        *(_FOR_NEW_MODELS if makes_model else ()),
        Input("url", str, None, URL_HELP),
    ]

    singles = {each.name for each in offered if _is_single_option(each)}

    def run(typer_context: typer.Context, **given: Any) -> None:
        given = {
            name: single_value(name, value) if name in singles else value
            for name, value in given.items()
            if value is not None
        }
        url = given.get("url") or typer_context.find_root().params.get("url")
        style = "json" if given.get("as_json") else "csv" if given.get("as_csv") else None
        arguments = {each.name: given[each.name] for each in own if each.name in given}
        if passage:
            arguments[passage.name] = _passage(passage, given)
        if "url" in declared:
            arguments["url"] = url
        with ExitStack() as stack:
            if not declared.keys() & {"store", "self"}:
                return show(function(**arguments), style)
            store = stack.enter_context(connect(url))
            if makes_model and (given["private"] or given.get("reader")):
                stack.enter_context(store.private_to(given.get("reader", ())))
            result = function(store, **arguments)
            if view:
                options = {each.name: given[each.name] for each in of_view if each.name in given}
                result = view(Answer(store, arguments, result), **options)
            return show(result, style)

    context = Parameter("typer_context", Parameter.POSITIONAL_OR_KEYWORD, annotation=typer.Context)
    parameters = [context, *map(_for_typer, offered)]
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    run.__doc__ = (function.__doc__ or "").partition("\n\n")[0]
    return run


def _file_or_text(passage: Input) -> list[Input]:
    if passage.is_list:
        return [passage]
    return [
        Input("file", str, None, passage.help, uses=(Use.ARGUMENT,)),
        Input(passage.name, str, None, "Raw text, in place of a file."),
    ]


def _passage(passage: Input, given: dict[str, Any]) -> Any:
    """The function takes a string for a text, and a Path for a file."""
    if passage.is_list:
        return list(map(Path, given[passage.name]))
    if ("file" in given) == (passage.name in given):
        raise InvalidOption(f"Give either a file or --{passage.name}.")
    if " " in given.get("file", "") and not Path(given["file"][:250]).expanduser().exists():
        raise InvalidOption(
            f'There is no file "{given["file"]:.40}". For raw text, give --{passage.name}.'
        )
    return Path(given["file"]) if "file" in given else given[passage.name]


def _is_argument(given: Input) -> bool:
    is_named = given.is_keyword_only or Use.OPTION in given.uses
    return Use.ARGUMENT in given.uses or (given.default is REQUIRED and not is_named)


def _is_single_option(given: Input) -> bool:
    """Typer takes these as lists, since it would silently keep only the last of several."""
    return not (_is_argument(given) or given.is_list or given.kind is bool)


def _for_typer(given: Input) -> Parameter:
    if _is_argument(given):
        described: Any = typer.Argument(help=given.help)
    else:
        dashed = given.name.replace("_", "-")
        flag = f"--{dashed}/--no-{dashed}" if given.default is True else f"--{dashed}"
        flags, value = _FLAGS.get(given.name, [flag]), _VALUES.get(given.kind, "TEXT")
        described = typer.Option(*flags, help=given.help, metavar=value)
    is_single, default = _is_single_option(given), None if given.default == () else given.default
    kind = list[given.kind] if given.is_list or is_single else given.kind  # type: ignore[name-defined]
    return Parameter(
        given.name,
        Parameter.KEYWORD_ONLY,
        default=[default] if is_single and default not in (None, REQUIRED) else default,
        annotation=Annotated[kind, described],
    )
