import numpy as np
import pytest

from lexstore.loaders.space import load_space
from support import memory_scores, sql_scores
from support.spaces import MEASURES, all_scores, random_sentences, ranking, write_sentences


@pytest.fixture(scope="module")
def store(module_store, tmp_path_factory):
    corpus = write_sentences(
        tmp_path_factory.mktemp("corpus") / "a.txt", random_sentences(words=40)
    )
    options = {"format": "tokens", "context": "window:1", "weight": "pmi", "min_count": 1}
    load_space(module_store, "mirrored", corpus, **options)
    load_space(module_store, "placed", corpus, positions=True, **options)
    return module_store


def same_ranking(found, expected):
    assert [word for word, _ in found] == [word for word, _ in expected]
    assert [score for _, score in found] == pytest.approx([s for _, s in expected], abs=1e-9)


@pytest.mark.parametrize("model", ["mirrored", "placed"])
@pytest.mark.parametrize("measure", MEASURES)
def test_both_engines_equal_the_dense_reference(store, measure, model):
    words, expected = all_scores(store, model, measure)
    a, b = np.repeat(words, len(words)).tolist(), words * len(words)
    for scores in (sql_scores, memory_scores):
        np.testing.assert_allclose(scores(store, a, b, measure, model), expected.ravel(), atol=1e-9)
    np.testing.assert_allclose(store.matrix(words, None, measure, model), expected, atol=1e-9)
    assert store.explain(words[1], words[2], measure, model).score == pytest.approx(expected[1, 2])
    for word in words[::7]:
        best = ranking(words, expected, word, measure, 12)
        same_ranking(store.nearest(word, measure, model, k=12), best)
        query = "SELECT word, score FROM lex.nearest(%s, %s, %s, k => 12)"
        same_ranking(store.sql(query, [word, measure, model]), best)
