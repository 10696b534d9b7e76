import hashlib
import subprocess
import sys

import pytest

import lexstore
from lexstore.build.counts import build_counts
from support.wordnets import LANDSCAPE, load_toy

STALLED_LOAD = """
import sys, time, lexstore
with lexstore.connect(sys.argv[1]).catalog.new_model("toy", "wordnet", replace=True) as draft:
    draft.write("lex_wordnet.synset", name=["half"] * 1000)
    time.sleep(0.5)
    print("written", flush=True)
    time.sleep(60)
"""
FLAT = {
    name: (lemmas, ["00000001-n"] * ("n" in name[-1] and bool(up)), text)
    for name, (lemmas, up, text) in LANDSCAPE.items()
}


def test_a_model_records_where_it_came_from(store, tmp_path):
    toy = load_toy(store, tmp_path)
    counts = build_counts(store, "shape")
    (source,) = toy.sources
    assert source["sha256"] == hashlib.sha256((tmp_path / "toy.xml").read_bytes()).hexdigest()
    assert (toy.kind, toy.language, toy.licence, toy.is_default) == ("wordnet", "en", "CC0", True)
    assert (counts.parents, counts.options["method"]) == (["toy"], "seco")
    assert load_toy(store, tmp_path, "twin").version == toy.version


def test_a_name_in_use_needs_replace_and_breaks_pins(store, tmp_path):
    old = load_toy(store, tmp_path)
    assert store.similarity("hill", "goose", "path", str(old)) == 1 / 4
    with pytest.raises(lexstore.NameInUse, match="--replace"):
        load_toy(store, tmp_path)
    assert load_toy(store, tmp_path, synsets=FLAT, replace=True).is_default
    assert store.similarity("hill", "goose", "path") == 1 / 3
    with pytest.raises(lexstore.UnknownModel, match="has been replaced"):
        store.similarity("hill", "goose", "path", str(old))
    assert store.sql("SELECT count(*) FROM lex_wordnet.synset") == [(len(FLAT),)]


def test_a_killed_load_leaves_the_store_as_it_was(store, tmp_path):
    toy = load_toy(store, tmp_path)
    command = [sys.executable, "-c", STALLED_LOAD, store.database.server.url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as loader:
        assert loader.stdout.readline() == "written\n"
        assert store.similarity("hill", "coast", "path") == 1 / 3
        with pytest.raises(lexstore.NameInUse, match="under way"):
            load_toy(store, tmp_path, replace=True)
        loader.kill()
    assert store.models() == [toy]
    assert store.sql("SELECT count(*) FROM lex_wordnet.synset") == [(len(LANDSCAPE),)]


def test_a_published_model_takes_no_more_rows(store, tmp_path):
    load_toy(store, tmp_path)
    with pytest.raises(lexstore.PermissionDenied, match="never changes"):
        store.sql("INSERT INTO lex_wordnet.word_rows (id, word) VALUES (999, 'late')")


def test_dropping_a_parent_names_its_dependents(store, tmp_path):
    load_toy(store, tmp_path)
    build_counts(store, "shape")
    with pytest.raises(lexstore.ModelInUse, match="shape"):
        store.drop("toy")
    with pytest.raises(lexstore.ModelInUse, match="shape"):
        load_toy(store, tmp_path, replace=True)
    assert store.drop("toy", dependents=True) == ["toy", "shape"]
    for (table,) in store.sql("TABLE lex_catalog.model_tables"):
        assert store.sql(f"SELECT count(*) FROM {table}") == [(0,)]


def test_the_default_counts_belong_to_the_default_wordnet(store, tmp_path):
    for name in ("one", "two"):
        load_toy(store, tmp_path, name)
        build_counts(store, f"{name}-ic", source=name)
    assert store.model_label("lin") == "one-ic"
    assert store.model_label("lin", "two") == "two-ic"
    assert store.model_label("path", "two-ic") == "two"
    with pytest.raises(lexstore.InvalidOption, match="lexstore default two"):
        store.set_default("two-ic")
    store.set_default("two")
    assert store.sql("SELECT name FROM lex_default.models ORDER BY 1") == [("two",), ("two-ic",)]
    assert store.sql("SELECT DISTINCT model FROM lex_default.senses") == [("two",)]


@pytest.mark.parametrize("name", ["", "a b", "a,b", "a@1", "-a", "x" * 64])
def test_names_that_references_could_not_spell_are_refused(store, name):
    with pytest.raises(lexstore.InvalidOption), store.catalog.new_model(name, "test"):
        pass
