import os
import subprocess
import threading
import zipfile

import pytest
from distributed import LocalCluster, SchedulerPlugin

import lexstore
from lexstore import BadFile, NameInUse
from lexstore.build.counts import build_counts
from lexstore.build.thesaurus import build_thesaurus
from lexstore.loaders.space import load_space
from support.spaces import random_sentences, small_space, write_sentences
from support.wordnets import LANDSCAPE, load_toy


def test_an_archive_carries_a_model_and_its_parents(group, store, tmp_path):
    counts, file = build_counts(group.writer, "counts"), tmp_path / "counts.lexstore"
    group.reader.export("counts", file)
    load_toy(store, tmp_path, synsets=dict(list(LANDSCAPE.items())[:3]))  # another of that name
    imported = store.import_archive(file)
    assert (imported.version, imported.options, imported.details) == (
        counts.version,
        counts.options,
        counts.details,
    )
    assert imported.parents == [f"toy-{group.reader.model('toy').version[:6]}"]
    assert store.explain("hill", "shore", "lin", "counts") == group.reader.explain(
        "hill", "shore", "lin", "counts"
    )
    assert store.import_archive(file) == imported and store.check() == []
    assert store.import_archive(file, "copy").parents == imported.parents
    with pytest.raises(NameInUse):
        store.import_archive(file, "toy")


def test_a_private_model_is_imported_as_private(group, store, tmp_path):
    with store.private_to():
        small_space(store, "licensed")
    store.export("licensed", tmp_path / "a.lexstore")
    group.writer.import_archive(tmp_path / "a.lexstore")
    assert [model.name for model in group.reader.models()] == ["toy"]


@pytest.mark.parametrize("damage", ["truncate", "alter", "table", "newer"])
def test_a_damaged_archive_stores_nothing(group, store, tmp_path, damage):
    build_counts(group.writer, "counts")
    group.writer.export("counts", file := tmp_path / "a.lexstore")
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name, old, new = {
        "alter": ("1/lex_wordnet.ancestry.0.copy", b"hill", b"pill"),
        "table": ("manifest.json", b'"lex_corpus.concept"', b'"x; DROP SCHEMA lex"'),
    }.get(damage, ("manifest.json", b'"format_version": 1', b'"format_version": 99'))
    parts[name] = parts[name].replace(old, new)
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    if damage == "truncate":
        file.write_bytes(file.read_bytes()[:-99])
    with pytest.raises(BadFile, match="newer lexstore" if damage == "newer" else "damaged"):
        store.import_archive(file)
    assert store.models() == []


def test_pg_dump_and_pg_restore(group, tmp_path):
    with group.writer.private_to():
        small_space(group.writer, "space")
    programs, dump = group.server.programs, tmp_path / "dump"
    group.server.execute("CREATE DATABASE restored OWNER owner")
    subprocess.run([programs / "pg_dump", "-Fc", "-f", dump, group.url("owner")], check=True)
    subprocess.run(
        [programs / "pg_restore", "-1", "-d", group.server.url_of("owner", "restored"), dump],
        check=True,
    )
    with lexstore.connect(group.server.url_of("writer", "restored")) as restored:
        assert restored.check() == [] and restored.similarity("a", "b", "cosine") == 0.5
        assert small_space(restored, "another").id > restored.model("space").id
    with lexstore.connect(group.server.url_of("reader", "restored")) as restored:
        assert [model.name for model in restored.models()] == ["another", "toy"]


class Killer(SchedulerPlugin):
    """Kills the worker that holds the first shard's result."""

    def __init__(self, pids):
        self.pids, self.done = pids, threading.Event()

    def transition(self, key, start, finish, *_, worker=None, **__):
        if finish == "memory" and key.startswith("call") and not self.done.is_set():
            self.done.set()
            os.kill(self.pids[worker], 9)


def test_a_cluster_gives_the_same_models_though_a_worker_dies(store, tmp_path):
    corpus = write_sentences(tmp_path / "a.txt", random_sentences())
    options = {"format": "tokens", "memory": 0.2}
    space = load_space(store, "local", corpus, **options)
    local = [build_thesaurus(store, f"t{prune}", prune=prune).version for prune in (None, 9)]
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        killer = Killer({each.worker_address: each.pid for each in cluster.workers.values()})
        cluster.scheduler.add_plugin(killer)
        on_cluster = {"scheduler": cluster.scheduler_address}
        assert load_space(store, "remote", corpus, **options, **on_cluster).version == space.version
        remote = [
            build_thesaurus(store, f"r{prune}", prune=prune, **on_cluster).version
            for prune in (None, 9)
        ]
    assert killer.done.is_set() and remote == local
