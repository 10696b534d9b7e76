"""The `lexstore` command.

Queries, `load`, `build` and `evaluate` are the library's own typed functions. The commands that
only the shell has are in `commands/`, where each module holds the function of its own name, and
each package is a group.
"""

import gc
import keyword
import logging
import os
import pkgutil
import signal
import sys
import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Annotated, NamedTuple

import typer

from lexstore import Error, __version__
from lexstore.base.progress import say
from lexstore.scoring.query import QUERIES
from lexstore.store.namespaces import Builders, Evaluations, Loaders, Namespace

from . import views
from .deriving import URL_HELP, Command, as_command
from .output import Table

# For each name, a function that imports the command or group. A run imports only what it uses.
Menu = dict[str, Callable[[], "Command | Group"]]


class Group(NamedTuple):
    help: str | None
    menu: Menu


def run() -> None:
    """The program. A request to end unwinds it as Ctrl-C does, which cancels any running query."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is signal.SIG_DFL:  # `nohup` ignores SIGHUP
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    gc.set_threshold(200_000)  # loads make millions of objects, and nearly no cycles
    main()


def main() -> None:
    logging.getLogger("psycopg").disabled = True  # it would repeat a lost connection's message
    warnings.showwarning = lambda message, *_, **__: say(f"lexstore: {message}")
    try:
        application(sys.argv[1:])(prog_name="lexstore")
    except Error as error:
        print(f"lexstore: {error}", file=sys.stderr)
        sys.exit(1)
    except MemoryError:
        sys.exit("lexstore: out of memory. Nothing was stored.")
    except BrokenPipeError:  # the reader of our output, such as `head`, has had enough
        os._exit(141)
    except OSError as error:
        sys.exit(f"lexstore: {error}")


def application(words: list[str]) -> typer.Typer:
    """The commands that these command-line words could run; all of them if they name none."""
    menu = _package("lexstore.interfaces.cli.commands").menu
    for query in QUERIES.values():
        if query.command:
            menu[query.command] = partial(Command, query.function, views.of_query(query.command))
    menu["load"] = partial(_namespace, Loaders)
    menu["build"] = partial(_namespace, Builders)
    menu["evaluate"] = partial(_namespace, Evaluations, views.of_evaluation)
    app = _typer(Group("How alike are these words, and which sense is meant?", menu), words)
    app.callback()(_global_options)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"lexstore {__version__}")
        raise typer.Exit


def _global_options(
    url: Annotated[str | None, typer.Option(help=URL_HELP)] = None,
    version: Annotated[
        bool, typer.Option("--version", help="Print the release.", callback=_print_version)
    ] = False,
) -> None:
    pass


def _command(path: str, view: Callable[..., Table] | None = None) -> Command:
    return Command(pkgutil.resolve_name(path), view)


def _namespace(
    kind: type[Namespace], view_of: Callable[[str], Callable[..., Table] | None] = lambda _: None
) -> Group:
    members = kind.paths().items()
    return Group(kind.__doc__, {name: partial(_command, at, view_of(name)) for name, at in members})


def _package(name: str) -> Group:
    package = import_module(name)
    menu: Menu = {}
    for _, module, is_package in pkgutil.iter_modules(package.__path__):
        command = module[:-1] if keyword.iskeyword(module[:-1]) else module
        if is_package:
            menu[command] = partial(_package, f"{name}.{module}")
        elif not module.startswith("_"):
            menu[command] = partial(_command, f"{name}.{module}:{module}")
    return Group(package.__doc__, menu)


def _typer(group: Group, words: list[str]) -> typer.Typer:
    app = typer.Typer(
        help=group.help,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    while words and words[0].startswith("--url"):
        words = words[1 if "=" in words[0] else 2 :]
    for name in words[:1] if words and words[0] in group.menu else sorted(group.menu):
        try:
            entry = group.menu[name]()
        except ImportError as error:  # a group's own loader may be broken; the others still work
            say(f"`{name}` is not available: {error}")
            continue
        if isinstance(entry, Group):
            app.add_typer(_typer(entry, words[1:]), name=name)
        else:
            app.command(name)(as_command(entry))
    return app
