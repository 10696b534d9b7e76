"""A query is declared once, and every interface has it."""

import ast
import json
import os
import pickle
import re
import subprocess
import sys
from inspect import signature

import pytest
from fastapi.testclient import TestClient

from lexstore import Store, UnknownModel
from lexstore.files.records import json_ready
from lexstore.interfaces.web.app import create_app
from lexstore.scoring.query import QUERIES
from lexstore.store import namespaces
from lexstore.wsd.disambiguator import METHODS
from lexstore.wsd.options import METHOD_NAMES
from support import ROOT

EXAMPLES = ROOT / "tests/docs/examples"
ESSAYS = {file.name: file.read_text() for file in sorted((EXAMPLES / "essays").iterdir())}


def test_each_query_is_a_method_and_has_the_parameters_of_its_sql_function(store):
    for name, query in QUERIES.items():
        parameters = list(signature(getattr(store, name)).parameters)
        assert parameters == list(signature(query.function).parameters)[1:]
        if query.is_in_sql:
            ((in_sql,),) = store.sql(
                """SELECT proargnames[:pronargs] FROM pg_proc
                   WHERE pronamespace = 'lex'::regnamespace AND proname = %s""",
                [name],
            )
            assert parameters == in_sql
    assert tuple(METHODS) == METHOD_NAMES


def test_editors_see_the_same_loaders_as_programs(store):
    classes = ast.parse((ROOT / "lexstore/store/namespaces.py").read_text()).body
    for name in ("Loaders", "Builders", "Evaluations"):
        (block,) = (each.body[-1] for each in classes if getattr(each, "name", "") == name)
        typed = {line.targets[0].id: line.value.args[0].id for line in block.body}
        paths = getattr(namespaces, name).paths() | getattr(namespaces, name).python_paths()
        assert typed == {member: path.partition(":")[2] for member, path in paths.items()}
    assert "space" in dir(store.load) and "corpus" in signature(store.load.space).parameters
    assert isinstance(Store.load, property)


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("features", {"word": "violin", "k": 3}, ["violin", "-k", 3]),
        ("lookup", {"word": "bass", "pos": "n"}, ["bass", "--pos", "n"]),
        ("typed_neighbors", {"word": "violin"}, ["violin"]),
        ("disambiguate", {"text": "A steep bank"}, ["--text", "A steep bank"]),
        ("measures", {}, []),
    ],
)
def test_python_the_shell_and_http_give_the_same_rows(starter, cli, name, arguments, words):
    rows = getattr(starter, name)(**arguments)
    records = json.loads(json.dumps(json_ready(rows)))
    client = TestClient(create_app(starter), base_url="http://localhost")
    assert client.get(f"/api/{QUERIES[name].route}", params=arguments).json() == records != []
    printed = json.loads(cli(starter, QUERIES[name].command, *words, "--json")[1])
    assert [{key: row[key] for key in rows.fields} for row in printed] == records
    assert pickle.loads(pickle.dumps(rows)) == rows


def test_http_never_reads_a_file(starter):
    client = TestClient(create_app(starter), base_url="http://localhost")
    files = [str(EXAMPLES / "essays" / name) for name in ESSAYS]
    matches = client.post("/api/overlaps", json={"texts": files}).json()
    assert "doctor" not in str(matches) and "essays" in matches[0]["passage_a"]
    assert client.get("/api/proofread?text=x&encoding=utf-16").status_code == 422


def test_overlaps_takes_strings_named_strings_or_files(starter):
    named, files = starter.overlaps(ESSAYS, k=1), starter.overlaps(EXAMPLES / "essays", k=1)
    assert (named[0].a, named[0].b) == (files[0].a, files[0].b) == ("one.txt", "three.txt")
    (listed,) = starter.overlaps(["", *ESSAYS.values()], k=1)
    assert listed == named[0]._replace(a="text#2", b="text#3")


def test_a_model_serves_wherever_a_name_does(module_starter, tmp_path):
    store = module_starter
    wordnet = store.model("pwn30")
    space = store.load.space("wiki", EXAMPLES / "articles.txt", wordnet=wordnet, terms=wordnet)
    thesaurus = store.build.thesaurus("similar", source=space)
    assert store.nearest("music", "cosine", thesaurus) == store.nearest(
        "music", "cosine", "similar"
    )
    assert store.features("music", space) == store.features("music", "wiki") != []
    assert store.typed_neighbors("music", space, wordnet=wordnet)
    assert store.wordnet(wordnet).synsets("geese") and store.lookup("geese", model=wordnet)
    assert store.disambiguate("geese", "first", wordnet)[0].synset == "goose.n.01"
    (result,) = store.evaluate.ratings(EXAMPLES / "ratings.csv", "path", wordnet)
    assert result.models == str(wordnet)
    store.export(space, tmp_path / "wiki.lexstore"), store.set_default(space)
    assert store.check(space) == [] and store.drop(thesaurus) == ["similar"]
    store.load.space("wiki", EXAMPLES / "articles.txt", replace=True)
    with pytest.raises(UnknownModel, match="has been replaced"):
        store.similarity("music", "art", "cosine", space)


def test_a_load_changes_no_setting_of_the_process(store, tmp_path):
    program = f"""
import csv, gc, sys, lexstore
def refuse(*_): sys.exit("a setting was changed")
gc.disable = gc.freeze = gc.set_threshold = sys.setswitchinterval = csv.field_size_limit = refuse
store = lexstore.connect({store.database.server.url!r})
store.load.wordnet("toy", {str(EXAMPLES / "landscape.xml")!r})
store.load.features("clinic", {str(EXAMPLES / "features.csv")!r})"""
    subprocess.run([sys.executable, "-P", "-c", program], check=True, cwd=tmp_path)


def test_the_recipes_for_contributors_work(starter):
    guide = (ROOT / "CONTRIBUTING.md").read_text()
    a_query, a_provider = (
        re.search(f"## Add a {what}\n.*?```python\n(.*?)```", guide, re.DOTALL)[1]
        for what in ("query", "kind of evidence")
    )
    program = f"""
import lexstore
from lexstore.interfaces.cli import main
from lexstore.queries import words
from lexstore.wsd import evidence, weights
exec({a_query!r}, vars(words))
exec({a_provider!r}, vars(evidence))
weights.UNTRAINED.evidence["is_first"] = [99] * 4
print(lexstore.connect().disambiguate("She took her savings to the bank.")[-1].synset)
main()
"""
    printed = subprocess.check_output(
        [sys.executable, "-P", "-c", program, "definitions", "violin", "--pos", "n", "--csv"],
        env=os.environ | {"LEXSTORE_URL": starter.database.server.url},
        text=True,
    )
    assert printed.startswith("bank.n.01\nsynset,text\nviolin.n.01,")
