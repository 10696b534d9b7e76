import os
import stat

import numpy as np
import pytest

import lexstore
from lexstore.spaces.vectors.writing import write_vectors
from lexstore.storage.catalog import Catalog

WORDS = [f"w{n}" for n in range(500)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXSTORE_CACHE", str(tmp_path))
    return tmp_path / "arrays"


def add(store, name, seed=0):
    vectors = np.random.default_rng(seed).normal(size=(len(WORDS), 100)).astype(np.float32)
    with store.catalog.new_model(name, "vectors", replace=True) as draft:
        write_vectors(draft, WORDS, vectors)
    return vectors.ravel()


def read(store, name):
    """As a new process would."""
    with lexstore.connect(store.database.server.url) as fresh:
        return fresh.catalog.read(fresh.model(name), "lex_space.dense", "vector")[0].values


def test_a_later_process_reads_no_rows(folder, store, monkeypatch):
    vectors = add(store, "v")
    read(store, "v")
    monkeypatch.delattr(Catalog, "snapshot")
    np.testing.assert_array_equal(read(store, "v"), vectors)
    assert {stat.S_IMODE(each.stat().st_mode) for each in (folder, *folder.iterdir())} == {
        0o700,
        0o600,
    }


def test_a_replaced_model_is_read_anew_and_a_dropped_one_leaves_no_file(folder, store):
    for seed in (0, 1):
        vectors = add(store, "v", seed)
        np.testing.assert_array_equal(read(store, "v"), vectors)
        assert len(list(folder.iterdir())) == 1
    with lexstore.connect(store.database.server.url) as fresh:
        fresh.drop("v")
    assert not list(folder.iterdir())


@pytest.mark.parametrize("kept_bytes", [None, 0, 10, 100_000])
def test_files_may_be_deleted_or_cut_short(folder, store, kept_bytes):
    vectors = add(store, "v")
    read(store, "v")
    (file,) = folder.iterdir()
    file.unlink() if kept_bytes is None else os.truncate(file, kept_bytes)
    np.testing.assert_array_equal(read(store, "v"), vectors)


def test_the_files_used_longest_ago_make_room(folder, store, monkeypatch):
    monkeypatch.setenv("LEXSTORE_CACHE_GB", "0.0005")  # two of these models
    for name in "abc":
        add(store, name)
    for name in "abac":
        read(store, name)
    kept = {file.name.split(".")[1] for file in folder.iterdir()}
    assert kept == {store.model(name).uuid.hex for name in "ac"}


def test_a_folder_that_others_can_enter_is_not_used(folder, store):
    vectors = add(store, "v")
    folder.mkdir()
    folder.chmod(0o777)
    np.testing.assert_array_equal(read(store, "v"), vectors)
    assert not list(folder.iterdir())
