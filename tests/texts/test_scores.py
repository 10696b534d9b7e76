"""Text similarity, `classify` and `similar_pairs`, in SQL and in Python."""

import csv
import itertools
import math
import random

import numpy as np
import pytest
from scipy.stats import spearmanr

from lexstore import InvalidOption, LimitExceeded
from support import DATA, needs_data

WORDS = """car automobile truck road street violin cello doctor physician nurse sofa couch tea dogs
    dog ran running buy purchase good bad up down not isn't never the of 12 13 Zzyzx zzyzxes
    well-known re-zorb , . but Café O'Brien's"""


def random_texts(seed, count, longest=7):
    draw = random.Random(seed)
    return [" ".join(draw.choices(WORDS.split(), k=draw.randint(0, longest))) for _ in range(count)]


def test_text_similarity_follows_its_formula(starter):
    a, b = ["car", "road", "zzyzx", "12"], ["automobile", "street", "zzyzx", "eat"]
    counted = "SELECT word, frequency FROM lex_default.words WHERE word = ANY (%s)"
    frequencies = dict(starter.sql(counted, [a + b]))
    tokens = starter.model("pwn30-glosses").details["tokens"]

    def weight(word):
        return math.log1p(tokens / frequencies.get(word, 1)) * {"12": 2, "eat": 0.6}.get(word, 1)

    def match(x, y):
        return x == y or max((starter.similarity(x, y, "wup") or 0) - 0.1, 0) / 0.9

    matched = sum(
        weight(x) * max(match(x, y) for y in theirs)
        for ours, theirs in ((a, b), (b, a))
        for x in ours
    )
    found = starter.text_similarity("The car, the ROAD to Zzyzx, 12.", " ".join(b), "wup")
    assert found == pytest.approx((matched / sum(map(weight, a + b))) ** (1 + 1 / 8))
    assert starter.text_similarity("", "car") is starter.text_similarity("of the", "car") is None
    assert starter.text_similarity("кошка спит", "Кошка ест") == pytest.approx(0.5**1.25)
    with pytest.raises(InvalidOption, match="Choose from: path"):
        starter.text_similarity("a", "b", "res")


@pytest.mark.parametrize("measure", ["blend", "lin", "cosine"])
def test_sql_scores_texts_as_python_does(starter, measure):
    a, b = [*random_texts(1, 150), None], [*random_texts(2, 150), "car"]
    rows = starter.sql("SELECT score FROM lex.text_similarities(%s, %s, %s)", [a, b, measure])
    in_sql, in_python = np.array(rows, float)[:, 0], starter.text_similarities(a, b, measure)
    assert in_sql == pytest.approx(in_python, abs=1e-5, nan_ok=True)
    assert (
        100 < np.isfinite(in_sql).sum() < len(a) and 0 <= np.nanmin(in_sql) < np.nanmax(in_sql) <= 1
    )
    assert starter.text_similarities(b, a, measure) == pytest.approx(
        in_python, abs=1e-5, nan_ok=True
    )
    matrix = starter.text_matrix(a[:20], b[:20], measure)
    assert matrix.diagonal() == pytest.approx(in_python[:20], abs=1e-5, nan_ok=True)
    single = starter.sql("SELECT lex.text_similarity(%s, %s, %s)", [a[0], b[0], measure])
    assert np.array(single, float)[0, 0] == pytest.approx(in_sql[0], nan_ok=True)


def test_classify_takes_the_best_label_in_both_engines(starter):
    texts = ["My lorry broke down", "a bowl of soup", "of the", None, *random_texts(3, 40)]
    labels = ["vehicles", "food", None, "food", "musical instruments", "medicine"]
    for k in (1, 2, 0):
        rows = starter.classify(texts, labels, k=k)
        in_sql = starter.sql("SELECT * FROM lex.classify(%s, %s, k => %s)", [texts, labels, k])
        assert in_sql == [pytest.approx(tuple(row), abs=1e-5) for row in rows]
    assert [row.label for row in starter.classify(texts[:4], labels)] == [
        "vehicles",
        "food",
        None,
        None,
    ]
    for ask in (
        lambda: starter.classify(texts, []),
        lambda: starter.sql("SELECT lex.classify('{car}', '{NULL}')"),
    ):
        with pytest.raises(InvalidOption, match="no label"):
            ask()


@pytest.mark.parametrize(
    ("measure", "threshold"),
    [
        ("blend", 0.3),
        ("walk", 0.4),
        ("lin", 0.5),
        ("wup", 0.8),
        ("cosine", 0.1),
        ("jcn_distance", 6),
    ],
)
def test_similar_pairs_are_those_of_a_self_join(starter, measure, threshold):
    words = {"Dogs", "geese", "dog.n.01"}
    for word in ("dog", "violin", "walk", "happy"):
        words |= {word, *(near.word for near in starter.nearest(word, "walk", k=10))}
    words = sorted(word for word in words if " " not in word)
    pairs = list(itertools.combinations(words, 2))
    scores = starter.similarities(*zip(*pairs, strict=True), measure)
    is_close = scores <= threshold if measure == "jcn_distance" else scores >= threshold
    found = starter.similar_pairs([*words, None, words[0]], threshold, measure)
    assert 5 < len(found) == is_close.sum() < len(pairs) / 2
    assert {frozenset(row[:2]): row.score for row in found} == pytest.approx(
        {frozenset(pairs[n]): scores[n] for n in np.flatnonzero(is_close)}, abs=1e-5
    )


@pytest.mark.parametrize("threshold", [0.4, 0.6, 0.8])
def test_similar_pairs_of_phrases_are_those_of_a_self_join(starter, threshold):
    texts = sorted({text for text in random_texts(4, 160, 4) if " " in text})
    scores = starter.text_matrix(texts)
    expected = {
        frozenset((texts[x], texts[y])) for x, y in np.argwhere(scores >= threshold) if x < y
    }
    assert (
        {frozenset(row[:2]) for row in starter.similar_pairs(texts, threshold)} == expected != set()
    )


def test_hyphens_spaces_and_case_make_no_difference(starter):
    pairs = [("top-up failed", "Top up failed"), ("Cola 330ml", "cola 330 ml"), ("SKU-9", "sku-9")]
    found = starter.similar_pairs(itertools.chain(*pairs), 0.99)
    assert {frozenset(row[:2]) for row in found} == set(map(frozenset, pairs))


def test_similar_pairs_refuses_too_many_terms(starter):
    with pytest.raises(LimitExceeded, match="in groups"):
        starter.similar_pairs(map(str, range(50_001)), 0.9)


@needs_data
def test_text_similarity_agrees_with_people(starter):
    with (DATA / "texts/stsb-en-dev.csv").open(newline="") as file:
        a, b, ratings = zip(*csv.reader(file), strict=True)
    scores = np.nan_to_num(starter.text_similarities(a, b))
    assert spearmanr(scores, list(map(float, ratings))).statistic > 0.81
