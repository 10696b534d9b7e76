import random

import numpy as np
import pytest

from lexstore.evaluation.analogies import evaluate_analogies
from lexstore.loaders.vectors import load_vectors

KeyedVectors = pytest.importorskip("gensim.models").KeyedVectors

WORDS = [f"w{n}" for n in range(300)]


@pytest.fixture(scope="module")
def peer():
    vectors = KeyedVectors(12)
    draw = np.random.default_rng(0)
    vectors.add_vectors(WORDS, draw.normal(size=(300, 12)) * draw.lognormal(size=(300, 1)))
    return vectors


@pytest.fixture(scope="module")
def store(module_store, peer, tmp_path_factory):
    file = tmp_path_factory.mktemp("vectors") / "v.bin"
    peer.save_word2vec_format(str(file), binary=True)
    load_vectors(module_store, "v", file)
    module_store.preload("cosine", "v")
    return module_store


def same(found, expected):
    assert list(dict(found)) == list(dict(expected))
    assert dict(found) == pytest.approx(dict(expected), abs=1e-6)


def test_nearest_and_analogy(store, peer):
    for seed in range(20):
        a, b, c = random.Random(seed).sample(WORDS, 3)
        same(store.nearest(a, "cosine", "v"), peer.most_similar(a))
        expected = peer.most_similar([b, c], [a])
        same(store.analogy(a, b, c), expected)
        same(store.sql("SELECT word, score FROM lex.analogy(%s, %s, %s)", [a, b, c]), expected)
    assert (
        store.analogy("w1", "w2", "x")
        == store.sql("SELECT * FROM lex.analogy('w1', 'w2', 'x')")
        == []
    )


def test_analogy_accuracy(store, peer, tmp_path):
    lines = [": some", "w1 w2 w3 unknown"]
    for seed in range(60):
        a, b, c = random.Random(seed).sample(WORDS, 3)
        lines.append(f"{a.upper()} {b} {c} {peer.most_similar([b, c], [a])[seed % 3][0]}")
    file = tmp_path / "questions.txt"
    file.write_text("\n".join(lines) + "\n")
    total = evaluate_analogies(store, file, limit=250)[-1]
    assert total.questions == 61
    assert total.accuracy == peer.evaluate_word_analogies(str(file), restrict_vocab=250)[0]


@pytest.mark.parametrize("name", ["out.txt", "out.bin"])
def test_gensim_reads_an_export(store, peer, tmp_path, name):
    store.export("v", tmp_path / name)
    read = KeyedVectors.load_word2vec_format(str(tmp_path / name), binary=name.endswith("bin"))
    assert read.index_to_key == WORDS
    np.testing.assert_array_equal(read.vectors, peer.vectors)
