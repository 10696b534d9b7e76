import multiprocessing
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

import lexstore
from lexstore import NameInUse
from support.spaces import small_space

# Loads until it is stopped, and says when it has begun.
ENDLESS_LOAD = """
import sys, numpy, lexstore
with lexstore.connect(sys.argv[1]).catalog.new_model("victim", "space") as draft:
    print(flush=True)
    while True:
        draft.write("lex_space.feature", count=numpy.ones(5000))
"""


def score(store, model="space"):
    return store.similarity("a", "b", "cosine", model)


def test_readers_see_a_load_whole_or_not_at_all_and_are_not_blocked(group):
    small_space(group.writer, "space")
    group.reader.preload("cosine", "space")
    with group.other.catalog.new_model("loading", "space") as draft:
        draft.write("lex_space.word", word=["a"])
        assert [model.name for model in group.reader.models()] == ["space", "toy"]
        with pytest.raises(NameInUse, match="under way"):
            small_space(group.writer, "loading")
        small_space(group.writer, "space", overlap=3, replace=True)
        time.sleep(1)
        assert score(group.reader) == 0.9
    assert group.reader.model("loading")


def test_no_call_of_many_threads_mixes_two_versions(group):
    small_space(group.writer, "space")
    reader, deadline = group.reader, time.monotonic() + 60
    reader.preload("cosine", "space")

    def ask():
        seen = set()
        while (0.9,) not in seen and time.monotonic() < deadline:
            seen.add(
                tuple(np.unique(reader.similarities(["a"] * 50, ["b"] * 50, "cosine", "space")))
            )
        return seen

    with ThreadPoolExecutor(6) as pool:
        asking = [pool.submit(ask) for _ in range(6)]
        for overlap in (2, 1, 2, 3):
            small_space(group.writer, "space", overlap, replace=True)
        assert (
            {(0.9,)} <= set().union(*(each.result() for each in asking)) <= {(0.5,), (0.8,), (0.9,)}
        )


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_store_survives_a_fork_and_a_restart(group):
    small_space(group.writer, "space")
    reader = group.reader
    assert reader.similarities(["a"] * 20_000, ["b"] * 20_000, "cosine", "space")[-1] == 0.5

    def child():
        many = reader.similarities(["a"] * 20_000, ["b"] * 20_000, "cosine", "space")
        sys.exit(many[-1] != 0.5 or reader.explain("a", "b", "cosine", "space").score != 0.5)

    forked = multiprocessing.get_context("fork").Process(target=child)
    forked.start()
    forked.join(30)
    assert forked.exitcode == 0
    group.server.stop()
    with pytest.raises(lexstore.Unreachable):
        reader.models()
    group.server.start()
    assert reader.explain("a", "b", "cosine", "space").score == 0.5


def fill_the_disk(group):
    """From here on, the loader's backend cannot extend a file."""
    ((pid,),) = group.server.execute("SELECT pid FROM pg_stat_activity WHERE usename = 'writer'")
    command = f"import psutil; psutil.Process({pid}).rlimit(psutil.RLIMIT_FSIZE, (8192, 8192))"
    if owner := group.server.identity:  # root may lack the right to limit another user's process
        become = f"os.setgid({owner['group']}); os.setuid({owner['user']})"
        command = f"import os, psutil; {become}; {command}"
    subprocess.run([sys.executable, "-c", command], check=True)


FAULTS = {
    "kill the loader": lambda group, loader: loader.kill(),
    "Ctrl-C": lambda group, loader: loader.send_signal(signal.SIGINT),
    "kill the server": lambda group, loader: group.server.kill(),
    "drop the connection": lambda group, loader: group.server.execute(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'writer'"
    ),
    "fill the disk": lambda group, loader: fill_the_disk(group),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_loses_nothing_and_leaves_nothing(group, fault):
    if fault == "fill the disk" and not hasattr(psutil, "RLIMIT_FSIZE"):
        pytest.skip("this system cannot limit another process")
    small_space(group.other, "space")
    command = [sys.executable, "-P", "-c", ENDLESS_LOAD, group.url("writer")]

    def hear_ctrl_c():  # a shell's background jobs ignore it
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with subprocess.Popen(command, stdout=-1, stderr=-1, preexec_fn=hear_ctrl_c) as loader:
        try:
            loader.stdout.readline()
            time.sleep(random.Random(fault).random() / 4)
            FAULTS[fault](group, loader)
            assert loader.wait(60) != 0
        finally:
            loader.kill()
    for _ in range(200):  # until the server has noticed, or has recovered
        try:
            small_space(group.other, "victim")
            break
        except NameInUse, lexstore.Unreachable:
            time.sleep(0.1)
    assert group.owner.check() == []
    assert score(group.reader) == score(group.reader, "victim") == 0.5


def test_check_finds_a_changed_row(group, cli):
    small_space(group.writer, "space")
    group.owner.sql("UPDATE lex_space.word SET squares = 7 WHERE id = 1")
    status, _, errors = cli(group.reader, "check")
    assert status == 1 and "space: its rows in lex_space.word have changed" in errors


def test_a_dropped_models_space_is_reused(group):
    sizes = []
    for _ in range(3):
        with group.writer.catalog.new_model("big", "space") as draft:
            draft.write("lex_space.feature", count=np.ones(30_000))
        sizes += group.owner.sql("SELECT pg_relation_size('lex_space.feature_rows')")[0]
        group.writer.drop("big")
        group.server.execute(
            "VACUUM lex_space.feature", database=group.database
        )  # as autovacuum will
    assert sizes[-1] <= 1.1 * sizes[0]
