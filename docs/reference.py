"""Writes reference.md from the code and from a store's own comments: python docs/reference.py"""

import inspect
import pkgutil
import re
from pathlib import Path

import typer

import lexstore
from lexstore.interfaces.cli import application
from lexstore.store.namespaces import Builders, Evaluations, Loaders
from lexstore.wordnet.navigation import Sense, Synset, Wordnet

PAGE = Path(__file__).with_suffix(".md")
FUNCTIONS = """
    SELECT proname, pg_get_function_arguments(oid), pg_get_function_result(oid),
        obj_description(oid)
    FROM pg_proc WHERE pronamespace = 'lex'::regnamespace ORDER BY proname::text COLLATE "C" """
VIEWS = """
    SELECT relname, obj_description(pg_class.oid),
        array_agg(attname::text ORDER BY attnum),
        array_agg(col_description(pg_class.oid, attnum) ORDER BY attnum)
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = 'lex'::regnamespace GROUP BY 1, 2 ORDER BY relname::text COLLATE "C" """
INTERNAL = ("request", "require_known")
OTHERS = (
    *("spaces.exchange:to_scipy", "spaces.exchange:from_scipy"),
    *("applications.texts.overlap:find_overlaps", "applications.texts.proofreading:proofread"),
)


def page(store: lexstore.Store) -> str:
    lines = [
        "# Reference",
        "",
        "[Command line](#command-line) · [Python](#python) · [SQL](#sql)",
        "",
    ]
    lines += [*_command_line(), *_python(), *_sql(store)]
    return "\n".join(lines)


def _command_line():
    yield from ("## Command line", "")
    yield "Every command takes `--url`, and one that prints a table `--json` and `--csv`. One that"
    yield "makes a model takes `--private` and `--reader ROLE`. `--help` gives the defaults.\n"
    for name, command in _commands("lexstore", typer.main.get_command(application([]))):
        shared = ("url", "as_json", "as_csv", *(("private", "reader") * ("share" not in name)))
        own = [each for each in command.params if each.name not in shared]
        names = [each.opts[0] if each.opts[0][0] == "-" else each.name.upper() for each in own]
        yield f"### {' '.join([name, *(each for each in names if each[0] != '-')])}\n"
        yield f"{_summary(command.help)}\n"
        yield from (f"- `{n}`: {each.help}" for n, each in zip(names, own, strict=True))
        yield from [""] * bool(own)


def _commands(name, command):
    if not hasattr(command, "commands"):
        yield name, command
    for word, each in sorted(getattr(command, "commands", {}).items()):
        yield from _commands(f"{name} {word}", each)


def _python():
    yield from ("## Python", "", "### lexstore", "")
    for name in ("connect", "init", "upgrade", "normalize"):
        yield _entry(name, getattr(lexstore, name))
    errors = [
        lexstore.Error,
        *sorted(lexstore.Error.__subclasses__(), key=lambda each: each.__name__),
    ]
    yield from (f"- `{error.__name__}`: {error.__doc__}" for error in errors)
    for kind in (lexstore.Store, Wordnet, Synset, Sense):
        members = {
            name: each
            for base in reversed(kind.__mro__)
            for name, each in vars(base).items()
            if name[0] != "_" and name not in INTERNAL and base.__module__.startswith("lexstore")
        }
        yield f"\n### {kind.__name__}\n\n{_summary(kind.__doc__)}\n"
        yield from (
            _entry(name, each, is_method=True)
            for name, each in members.items()
            if inspect.isfunction(each)
        )
        if attributes := [f"`{name}`" for name, each in members.items() if not callable(each)]:
            yield f"- Attributes: {', '.join(attributes)}"
    yield "\n### Making and testing models\n"
    yield "The parameters are the options of the command of that name. Each is also a function,"
    yield "which takes the store first.\n"
    for group, kind in (("load", Loaders), ("build", Builders), ("evaluate", Evaluations)):
        for name, path in sorted((kind.paths() | kind.python_paths()).items()):
            entry = _entry(f"store.{group}.{name}", pkgutil.resolve_name(path), is_method=True)
            yield f"{entry} It is `{path.replace(':', '.')}`."
    for function in (pkgutil.resolve_name(f"lexstore.{each}") for each in OTHERS):
        yield _entry(f"{function.__module__}.{function.__name__}", function)


def _entry(name, function, is_method=False):
    signature = inspect.signature(function)
    bare = [
        each.replace(annotation=each.empty)
        for each in list(signature.parameters.values())[is_method:]
    ]
    return f"- `{name}{inspect.Signature(bare)}`: {_summary(function.__doc__)}".rstrip(": ")


def _summary(text):
    return " ".join(inspect.cleandoc(text or "").partition("\n\n")[0].split())


def _sql(store):
    yield from (
        "",
        "## SQL",
        "",
        "### Functions",
        "",
        "Arguments in brackets may be left out, or named.\n",
    )
    for name, arguments, result, comment in store.sql(FUNCTIONS):
        shown = [
            f"[{each.split()[0]}]" if "DEFAULT" in each else each.split()[0]
            for each in arguments.split(", ")
        ]
        columns = re.sub(
            r"(?<=\w) [a-z][a-z \[\]]*(?=[,)])", "", result.replace('"', "").removeprefix("TABLE")
        )
        yield f"- `lex.{name}({', '.join(shown)})` → `{columns}`: {comment}"
    for name, comment, columns, comments in store.sql(VIEWS):
        yield f"\n### lex.{name}\n\n{comment}\n"
        yield from (f"- `{column}`: {text}" for column, text in zip(columns, comments, strict=True))
    yield ""


if __name__ == "__main__":
    with lexstore.connect() as opened:
        PAGE.write_text(page(opened), encoding="utf-8")
