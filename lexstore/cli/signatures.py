"""Makes a command from a typed function, so that the two cannot drift apart.

Positional parameters become arguments, keyword-only ones options, and `Annotated` text their help.
A parameter named `store` receives the open store, and one named `url` the `--url` option.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from inspect import Parameter, Signature, signature
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import typer

from lexstore import Model, connect

from .output import Table, show

URL_HELP = "A PostgreSQL server. Else LEXSTORE_URL, the one from `use`, or the embedded one."

_FLAGS = {
    "k": ["-k", "--k"],
    "measure": ["--measure", "-m"],
    "output": ["--output", "-o"],
    "source": ["--from"],
    "yes": ["--yes", "-y"],
    "as_json": ["--json"],
    "as_csv": ["--csv"],
}


def as_command(function: Callable[..., Any]) -> Callable[..., None]:
    hints = get_type_hints(function, include_extras=True)
    declared = signature(function).parameters
    parameters = [
        _for_typer(parameter.replace(annotation=hints[name]))
        for name, parameter in declared.items()
        if name not in ("store", "url")
    ]
    if Table in (hints.get("return"), *get_args(hints.get("return"))):
        parameters.append(_option("as_json", Annotated[bool, "Print JSON records."], False))
        parameters.append(_option("as_csv", Annotated[bool, "Print CSV."], False))
    if hints.get("return") is Model:
        parameters.append(_option("private", Annotated[bool, "Hide it from other roles."], False))
        readers = Annotated[Sequence[str], "Hide it from all but this role; repeat for more."]
        parameters.append(_option("reader", readers, ()))
    parameters.append(_option("url", Annotated[str | None, URL_HELP], None))

    def command(
        typer_context: typer.Context,
        url: str | None,
        as_json: bool = False,
        as_csv: bool = False,
        **arguments: Any,
    ) -> None:
        url = url or typer_context.find_root().params.get("url")
        arguments = {name: value for name, value in arguments.items() if value is not None}
        with ExitStack() as stack:
            if "store" in declared:
                arguments["store"] = stack.enter_context(connect(url))
            if hints.get("return") is Model:
                is_private, roles = arguments.pop("private"), arguments.pop("reader", ())
                if is_private or roles:
                    stack.enter_context(arguments["store"].private_to(roles))
            if "url" in declared:
                arguments["url"] = url
            show(function(**arguments), "json" if as_json else "csv" if as_csv else None)

    context = Parameter("typer_context", Parameter.POSITIONAL_OR_KEYWORD, annotation=typer.Context)
    command.__signature__ = Signature([context, *parameters])  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in [context, *parameters]}
    command.__doc__ = function.__doc__
    return command


def _option(name: str, hint: Any, default: Any) -> Parameter:
    return _for_typer(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=hint))


def _for_typer(parameter: Parameter) -> Parameter:
    hint, name = parameter.annotation, parameter.name
    kind, help_text = get_args(hint)[:2] if get_origin(hint) is Annotated else (hint, None)
    if parameter.default == ():
        parameter = parameter.replace(default=None)
    if parameter.kind is not Parameter.KEYWORD_ONLY:
        described: Any = typer.Argument(help=help_text)
    else:
        dashed = name.replace("_", "-")
        flag = f"--{dashed}/--no-{dashed}" if parameter.default is True else f"--{dashed}"
        described = typer.Option(*_FLAGS.get(name, [flag]), help=help_text)
    return parameter.replace(annotation=Annotated[_shell_type(kind), described])


def _shell_type(kind: Any) -> Any:
    """The simplest of the types that a function accepts: a list if any, and text for a path."""
    if get_origin(kind) in (Union, UnionType):
        choices = [_shell_type(choice) for choice in get_args(kind) if choice is not NoneType]
        return next((choice for choice in choices if get_origin(choice) is list), choices[0])
    if get_origin(kind) in (list, Sequence):
        return list[_shell_type(get_args(kind)[0])]  # type: ignore[misc]
    return str if kind is Path else kind
