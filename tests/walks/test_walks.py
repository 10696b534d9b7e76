import random

import numpy as np
import pytest

from lexstore.spaces.vectors.writing import write_vectors
from support import memory_scores, sql_scores

NEAREST = "SELECT word, score FROM lex.nearest(%s, %s, %s, %s)"


@pytest.fixture(scope="module")
def store(module_starter):
    with module_starter.catalog.new_model("tiny", "vectors") as draft:
        vectors = np.array([[1, 0.1], [1, 0.2], [0, 1], [1, 0.3]])
        write_vectors(draft, ["car", "bus", "tea", "hyperloop"], vectors)
    return module_starter


@pytest.mark.parametrize(
    ("measure", "model", "pos"),
    [("walk", None, None), ("blend", "tiny", None), ("blend", None, "v")],
)
def test_the_engines_agree_and_scores_are_symmetric_and_in_range(store, measure, model, pos):
    words = random.Random(0).sample(store.wordnet().words(pos), 12)
    a = [*words, "hot", "car", "car", "geese", "buy", "dog.n.01", "xyzzy", "hyperloop", None, "run"]
    b = [*words[::-1], "cold", "bus", "tea", "duck", "sell", "bark", "car", "bus", "car", "run"]
    scores = memory_scores(store, a, b, measure, model, pos=pos)
    np.testing.assert_allclose(sql_scores(store, a, b, measure, model, pos), scores, atol=1e-6)
    np.testing.assert_allclose(store.similarities(b, a, measure, model, pos), scores, atol=1e-7)
    np.testing.assert_allclose(store.matrix(a, b, measure, model, pos).diagonal(), scores)
    assert np.nanmin(scores) >= 0 and np.nanmax(scores) == pytest.approx(scores[-1]) == 1
    assert np.isnan(scores[[-4, -2]]).all() and np.isnan(scores[-3]) == (model is None)


@pytest.mark.parametrize(
    ("word", "measure", "model", "pos"),
    [
        ("violin.n.01", "walk", None, None),
        ("glad", "blend", None, "a"),
        ("hyperloop", "blend", "tiny", None),
    ],
)
def test_nearest_is_the_same_in_both_engines(store, word, measure, model, pos):
    store.preload(measure, model, pos=pos)
    found = store.nearest(word, measure, model, pos)
    assert found and dict(found) == pytest.approx(
        dict(store.sql(NEAREST, [word, measure, model, pos])), abs=1e-6
    )


def test_antonyms_are_related_but_not_similar(store):
    assert store.similarity("hot", "cold", "walk") > 5 * store.similarity("hot", "polite", "walk")
    assert store.similarity("hot", "cold", "blend") < 0.1 < store.similarity("hot", "warm", "blend")


def test_explain_names_the_senses_that_meet(store):
    said = store.explain("bass", "trout", "walk")
    assert store.wordnet().synset(said.sense_a).lexname in ("noun.animal", "noun.food")
    assert any("fish" in name for name in said.details["meeting_points"])
    assert store.explain("bank", "xyzzy", "blend").status == "unknown_word"
