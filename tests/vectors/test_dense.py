import numpy as np
import pytest
from scipy.spatial.distance import cdist

from lexstore.spaces.vectors.scorer import SEARCHES_BEFORE_QUANTISING
from lexstore.spaces.vectors.writing import write_vectors
from support import memory_scores, sql_scores
from support.spaces import ranking

WORDS = ["Apple", "apple", "APPLE", *(f"w{n}" for n in range(9)), "void"]
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 600)).astype(np.float32)
VECTORS[-1] = 0


@pytest.fixture(scope="module")
def store(module_store):
    with module_store.catalog.new_model("dense", "vectors") as draft:
        write_vectors(draft, WORDS[:5], VECTORS[:5])
        write_vectors(draft, WORDS[5:], VECTORS[5:])
    return module_store


@pytest.mark.parametrize("measure", ["cosine", "euclidean"])
def test_both_engines_equal_scipy(store, measure):
    expected = cdist(VECTORS, VECTORS, measure)
    expected = 1 - expected if measure == "cosine" else expected
    expected[-1] = expected[:, -1] = np.nan
    a, b = np.repeat(WORDS, len(WORDS)).tolist(), WORDS * len(WORDS)
    for scores in (sql_scores, memory_scores):
        np.testing.assert_allclose(
            scores(store, a, b, measure, "dense"), expected.ravel(), atol=1e-5
        )
    np.testing.assert_allclose(store.matrix(WORDS, None, measure, "dense"), expected, atol=1e-5)
    best = dict(ranking(WORDS, expected, "w1", measure, 20, dict.fromkeys(WORDS, 1)))
    in_sql = store.sql("SELECT word, score FROM lex.nearest('w1', %s, 'dense', k => 20)", [measure])
    for found in (in_sql, store.nearest("w1", measure, "dense", k=20)):
        assert list(dict(found)) == list(best)
        assert dict(found) == pytest.approx(best, abs=1e-9)


def test_exact_spelling_comes_before_the_most_frequent_variant(store):
    assert store.explain("apple", "aPPle", "cosine", "dense")[3:5] == ("apple", "Apple")


@pytest.mark.parametrize("measure", ["cosine", "euclidean"])
@pytest.mark.parametrize("scale", [1e-25, 1, 1e25])
def test_nearest_is_exact_before_and_after_quantising(store, measure, scale):
    draw, words = np.random.default_rng(1), [f"w{n}" for n in range(2000)]
    vectors = 1 + draw.normal(size=(len(words), 20)) * draw.choice([0.05, 1], (len(words), 1))
    vectors = (vectors * (scale if measure == "cosine" else 1)).astype(np.float32)
    with store.catalog.new_model("close", "vectors", replace=True) as draft:
        write_vectors(draft, words, vectors)
    store.preload(measure, "close")
    for row, distances in enumerate(
        cdist(vectors[: 2 * SEARCHES_BEFORE_QUANTISING], vectors, measure)
    ):
        found = [each.word for each in store.nearest(words[row], measure, "close", k=5)]
        assert found == [words[other] for other in np.argsort(distances)[1:6]]
