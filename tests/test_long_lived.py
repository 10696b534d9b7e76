"""What goes wrong only in programs that fork, run for long, or are told to stop."""

import os
import signal
import subprocess
import sys
import time
import weakref

import numpy as np
import pandas as pd
import pytest

import lexstore
from lexstore import DamagedModel, InvalidOption, LimitExceeded
from lexstore.loaders.vectors import load_vectors
from lexstore.spaces.shards import Workspace
from lexstore.spaces.vectors.scorer import DenseVectors
from support import ROOT
from support.spaces import small_space
from support.wordnets import load_toy

FORKING = """
import os, signal, sys, threading, time, lexstore
store = lexstore.connect(sys.argv[1])
def ask():
    store.preload("path")
    scores = store.similarities(["hill"] * 99, ["coast"] * 99, "path")
    return scores[0] == 1 / 3 and store.wordnet().synsets("geese")
(thread := threading.Thread(target=ask)).start()
children = []
for delay in (0.01, 0.05, 0.2):
    time.sleep(delay)
    if not (pid := os.fork()):
        signal.alarm(60)
        os._exit(not ask())
    children.append(pid)
sys.exit(any(os.waitpid(pid, 0)[1] for pid in children))
"""


@pytest.fixture
def toy(store, tmp_path):
    load_toy(store, tmp_path)
    return store


def test_a_fork_during_another_threads_first_calls(toy):
    subprocess.run([sys.executable, "-P", "-c", FORKING, toy.database.server.url], check=True)


def test_a_dropped_model_is_freed(store):
    model = load_vectors(store, "vectors", ROOT / "tests/docs/examples/vectors.txt")
    store.preload("cosine", "vectors")
    assert store.nearest("man", "cosine", "vectors")
    in_memory = weakref.ref(store.catalog.load(DenseVectors, model))
    store.drop("vectors")
    assert in_memory() is None


def test_spilled_arrays_leave_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with Workspace(megabytes=1e-5) as workspace:
        kept = [workspace.keep(np.arange(size)) for size in (50, 100)]
        assert [each[40:42].tolist() for each in kept] == [[40, 41]] * 2
        assert not isinstance(kept[1], np.ndarray) and list(tmp_path.iterdir()) == []


def test_sigterm_cancels_the_running_query(store):
    running = (
        "SELECT FROM pg_stat_activity WHERE query = 'SELECT pg_sleep(99)' AND state = 'active'"
    )
    command = [sys.executable, "-P", "-m", "lexstore", "sql", "SELECT pg_sleep(99)"]
    with subprocess.Popen(
        command, env=os.environ | {"LEXSTORE_URL": store.database.server.url}
    ) as client:
        while not store.sql(running):
            time.sleep(0.02)
        client.terminate()
    deadline = time.monotonic() + 5
    while store.sql(running) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert (client.returncode, store.sql(running)) == (128 + signal.SIGTERM, [])


@pytest.mark.parametrize("in_memory", [False, True])
@pytest.mark.parametrize("measure", ["path", "walk"])
def test_odd_arguments_have_one_behaviour(toy, measure, in_memory):
    if in_memory:
        toy.preload(measure)
    assert len(toy.nearest("hill", measure, k=np.int64(2))) == 2
    column = np.array([["hill"], ["goose"]])
    for words in (column, pd.DataFrame(column), [("hill",), ("goose",)]):
        assert toy.similarities(words, ["hill", "goose"], measure) == pytest.approx([1, 1])
    for call in (
        lambda: toy.nearest("hill", measure, k=2.5),
        lambda: toy.nearest(["hill"], measure),
        lambda: toy.similarity(["hill"], "coast", measure),
        lambda: toy.similarities(["hill", ["coast"]], ["a", "b"], measure),
        lambda: toy.similarities(np.array([["a", "b"]]), ["a"], measure),
    ):
        with pytest.raises(InvalidOption):
            call()
    with pytest.raises(LimitExceeded, match="50,000 by 50,000"):
        toy.matrix(["hill"] * 50_000, None, measure)


@pytest.mark.parametrize(
    ("measure", "damage"),
    [
        ("cosine", "lex_space.word_vector SET ids[1] = 1000000"),
        ("cosine", "lex_space.word_vector SET ids[2] = ids[1]"),
        ("cosine", "lex_space.word_vector SET weights = '{}'"),
        ("cosine", """lex_catalog.model SET details = details || '{"features": 1}'"""),
        ("path", """lex_catalog.model SET details = details || '{"synsets": 99}'"""),
        ("path", "lex_wordnet.ancestry SET ancestor_ids[1] = -5"),
        ("walk", "lex_wordnet.step SET target_ids[1] = 99 WHERE id = 1"),
        ("walk", "lex_wordnet.step SET costs[1] = 1 WHERE id = 1"),
        ("extended_lesk", "lex_wordnet.gloss SET tokens[1] = 999"),
    ],
)
def test_rows_that_would_overrun_a_kernel_are_refused(toy, measure, damage):
    small_space(toy, "space")
    toy.sql(f"UPDATE {damage}")
    with lexstore.connect(toy.database.server.url) as store, pytest.raises(DamagedModel):
        store.preload(measure)
    assert toy.check()


def test_kernels_run_where_nothing_can_be_cached(tmp_path):
    program = """
from numba.core import caching
caching.CacheImpl._locator_classes = []
from lexstore.base.numbering import Numbering
print(Numbering().of_texts(["a", "b", "a"]))"""
    assert subprocess.check_output([sys.executable, "-P", "-c", program]) == b"[0 1 0]\n"
