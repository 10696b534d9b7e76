"""Runs the examples of every page, in order, on a copy of the starter store.

`pycon` and `console` blocks must print what they show, with `...` for anything. `python`, `sql`
and `sh` blocks must succeed. The files that they name are the small ones in `examples/`. A comment
just above a block changes this: `<!-- full data -->` where the output shown comes from a real data
set, so is not compared; `<!-- needs MODULE -->`; and `<!-- not run: why -->`.
"""

import doctest
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- ([^\n]*?) -->\n+)?^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
COMMAND = r'(?:\\.|\\\n|"[^"]*"|.)*'  # it goes on past a backslash, and within quotes
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
RUNNABLE = {"console", "pycon", "python", "sh", "sql"}


def examples(page):
    blocks = BLOCK.findall(page.read_text())
    return [
        (note, language, text)
        for note, language, text in blocks
        if language in RUNNABLE
        and not note.startswith("not run")
        and (not note.startswith("needs ") or find_spec(note.removeprefix("needs ")))
    ]


@pytest.fixture
def page_store(databases, starter_template, tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("examples"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for store in databases.clone(starter_template):
        monkeypatch.setenv("LEXSTORE_URL", store.database.server.url)
        yield store


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, page_store, cli):
    def shell(command):
        command = command.replace("\\\n", " ")
        words = shlex.split(command, comments=True)
        if words[0] == "lexstore" and not re.search(r"\s[|>&]|\$\(", command):
            status, output, errors = cli(page_store, *words[1:])
        else:
            done = subprocess.run(["bash", "-ec", command], capture_output=True, text=True)
            status, output, errors = done.returncode, done.stdout, done.stderr
        return status, output + errors * bool(status)

    names = {}
    for note, language, text in examples(page):
        if language == "sql":
            page_store.sql(text)
        elif language == "python":
            exec(text, names)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
            test.globs = names
            for example in test.examples if note == "full data" else ():
                exec(example.source, names)
            if note != "full data":
                assert (
                    not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
                )
        elif language == "sh":
            for command in re.findall(r"^[^#\n](?:.*\\\n)*.*", text, re.MULTILINE):
                status, output = shell(command)
                assert status == 0, f"{command}\n{output}"
        else:
            for command, shown in re.findall(rf"^\$ ({COMMAND})\n((?:(?!\$ ).*\n)*)", text, re.M):
                status, output = shell(command)
                assert bool(status) == shown.startswith("lexstore: "), f"{command}\n{output}"
                if shown and note != "full data":
                    assert doctest.OutputChecker().check_output(shown, output, FLAGS), output


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_is_current_and_complete(store):
    written = runpy.run_path(str(ROOT / "docs/reference.py"))["page"](store)
    assert written == (ROOT / "docs/reference.md").read_text(), "run: python docs/reference.py"
    assert not re.findall(r".*: None$", written, re.MULTILINE)
