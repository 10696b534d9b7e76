"""`walk` against its definition, worked out with dense matrices on random small wordnets."""

import random
from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from support import memory_scores, sql_scores
from support.wordnets import load_toy

WORDS = [f"q{a}{b}x" for a, b in product("bcdfg", "aeiou")]  # one for each synset
SIZE, AMBIGUOUS = len(WORDS), [3, 11, 20]


def transitions(is_parent, mentions):
    """`mentions[i, j]` is how often synset i's definition has synset j's word."""
    rarity = np.log1p(SIZE / mentions.sum(axis=0).clip(1)) / 10
    mentions = mentions * (1 - np.eye(SIZE))
    weights = sum(
        weight * edges / np.sqrt(edges.sum(axis=1, keepdims=True).clip(1))
        for edges, weight in [
            (is_parent, 0.5),
            (is_parent.T, 1.0),
            (mentions, 0.25 * rarity),
            (mentions.T, rarity[:, None]),
        ]
    )
    return weights / weights.sum(axis=1, keepdims=True)


def profile(start, steps):
    visits = 0.25 * start
    for weight in (1, 3, 9):
        flows = start[:, None] * steps
        start = np.where(flows < 1.5e-4, 0, flows).sum(axis=0)
        visits = visits + weight * start
    return visits**0.42


@pytest.mark.parametrize("seed", range(3))
def test_walk_equals_its_definition(module_store, tmp_path, seed):
    draw, (is_parent, mentions), synsets = random.Random(seed), np.zeros((2, SIZE, SIZE)), {}
    for number, word in enumerate(WORDS):
        parents = draw.sample(range(number), min(number, draw.choice([1, 1, 2])))
        mentioned = draw.choices(range(SIZE), k=draw.randint(1, 4))
        is_parent[number, parents] = 1
        np.add.at(mentions[number], mentioned, 1)
        synsets[f"{number + 1:08}-n"] = (
            [word, "ambiguous"] if number in AMBIGUOUS else [word],
            [f"{parent + 1:08}-n" for parent in parents],
            " ".join(WORDS[each] for each in mentioned),
        )
    model = load_toy(module_store, tmp_path, f"random{seed}", synsets)
    starts = np.vstack([np.eye(SIZE), np.zeros(SIZE)])
    starts[-1, AMBIGUOUS] = 1 / np.sqrt([1, 2, 3])
    steps = transitions(is_parent, mentions)
    profiles = [profile(start / start.sum(), steps) for start in starts]
    expected = 1 - cdist(profiles, profiles, "cosine").ravel()
    a, b = zip(*product([*WORDS, "ambiguous"], repeat=2), strict=True)
    for scores in (sql_scores, memory_scores):
        np.testing.assert_allclose(scores(module_store, a, b, "walk", model), expected, atol=1e-5)
