import random

import numpy as np
import pytest

from support import memory_scores, sql_scores

A = ["dog.n.01", "dog.n.01", "hot.a.01", "car", "school", "xyzzy", "car.n.01", "idea.n.01"]
B = ["cat.n.01", "canine.n.02", "cold.a.01", "auto", "private school", "dog", "wheel.n.01", "oak"]


@pytest.fixture
def store(module_starter):
    return module_starter


def test_hso_on_worked_examples(store):
    """Cats and dogs are two up and two down. A hypernym takes three links, since one is too few."""
    expected = [3, 4, 16, 16, 16, np.nan]
    for scores in (sql_scores, memory_scores):
        np.testing.assert_equal(scores(store, A[:6], B[:6], "hso"), expected)


@pytest.mark.parametrize("measure", ["hso", "gloss_vector"])
def test_sql_and_memory_agree(store, measure):
    words = [each.word for each in store.nearest("violin", "path", k=40)]
    a, b = A + random.Random(1).sample(words, 6), B + random.Random(2).sample(words, 6)
    nearest = store.sql("SELECT word, score FROM lex.nearest('cello', %s)", [measure])
    in_sql = sql_scores(store, a, b, measure)
    np.testing.assert_allclose(memory_scores(store, a, b, measure), in_sql, atol=1e-6)
    np.testing.assert_allclose(store.matrix(a, b, measure).diagonal(), in_sql, atol=1e-6)
    assert dict(store.nearest("cello", measure)) == pytest.approx(dict(nearest), abs=1e-6)


def test_gloss_vector_sums_the_rows_of_extended_definitions(store):
    rows = [("top", "", "red"), ("left", "top", "green grass"), ("right", "top", "the blue")]
    keys = ("child", "parent", "definition")
    store.load.taxonomy("hues", [dict(zip(keys, row, strict=True)) for row in rows])
    cells = [("red", "warm", 3), ("green", "warm", 1), ("green", "cool", 2), ("blue", "cool", 5)]
    table = [dict(zip(("word", "feature", "count"), cell, strict=True)) for cell in cells]
    store.load.features("moods", table, weight="count")
    left, right = np.array([3 + 1, 2]), np.array([3, 5])
    cosine = left @ right / np.linalg.norm(left) / np.linalg.norm(right)
    for scores in (sql_scores, memory_scores):
        assert scores(store, ["left"], ["right"], "gloss_vector", "hues,moods") == pytest.approx(
            [cosine]
        )
