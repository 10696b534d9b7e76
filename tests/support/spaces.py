"""Small corpora, and the plainest possible versions of what spaces compute."""

import random
from collections import Counter

import numpy as np
import pytest
from scipy.spatial import distance

from lexstore.kernels import rebind
from lexstore.spaces import traversal
from lexstore.spaces.exchange import from_scipy


def random_sentences(seed=0, sentences=300, words=60):
    generator = random.Random(seed)
    vocabulary = [f"w{'é' * (n % 3)}{'long' * (n % 5)}{n}" for n in range(words)]
    odds = [1 / (n + 1) ** 1.3 for n in range(words)]
    return [
        generator.choices(vocabulary, odds, k=generator.randint(1, 9)) for _ in range(sentences)
    ]


def write_sentences(path, sentences):
    path.write_text("".join(" ".join(sentence) + "\n" for sentence in sentences))
    return path


def window_counts(sentences, reach, min_count, name=lambda word, offset: word):
    frequency = Counter(word for sentence in sentences for word in sentence)
    counts = Counter()
    for sentence in sentences:
        for i, word in enumerate(sentence):
            for j in range(max(i - reach, 0), min(i + reach + 1, len(sentence))):
                if i != j and min(frequency[word], frequency[sentence[j]]) >= min_count:
                    counts[word, name(sentence[j], j - i)] += 1
    return counts


def stored(store, model, column="count", view="features"):
    """A space's cells, by word (with its part of speech after a slash) and feature."""
    rows = store.sql(
        f"SELECT concat_ws('/', word, pos), feature, {column} FROM lex.{view} WHERE model = %s",
        [model],
    )
    cells = {(word, feature): value for word, feature, value in rows}
    assert len(cells) == len(rows)
    return cells


def dense(cells):
    words, features = (sorted({key[axis] for key in cells}) for axis in (0, 1))
    return (
        words,
        features,
        np.array([[cells.get((w, f), 0) for f in features] for w in words], float),
    )


def _harmonic(p, r):
    return 2 * p * r / (p + r) if p + r else 0 * p * r


def _starred(formula):
    return lambda x, y: formula(x.clip(min=0), y.clip(min=0))


MEASURES = {
    "cosine": lambda x, y: 1 - distance.cosine(x, y),
    "manhattan": distance.cityblock,
    "euclidean": distance.euclidean,
    "jaccard": _starred(lambda x, y: np.minimum(x, y).sum() / np.maximum(x, y).sum()),
    "dice": _starred(lambda x, y: 2 * np.minimum(x, y).sum() / (x + y).sum()),
    "js": lambda x, y: 2 * distance.jensenshannon(x, y, 2) ** 2,
    "lin_features": _starred(lambda x, y: (x + y)[x * y > 0].sum() / (x + y).sum()),
    "hindle": lambda x, y: np.minimum(abs(x), abs(y))[x * y > 0].sum(),
    "crm_precision": _starred(lambda x, y: x[y > 0].sum() / x.sum()),
    "crm_recall": _starred(lambda x, y: y[x > 0].sum() / y.sum()),
    "crm": _starred(lambda x, y: _harmonic(x[y > 0].sum() / x.sum(), y[x > 0].sum() / y.sum())),
}
DISTANCES = {"manhattan", "euclidean", "js"}


def all_scores(store, model, measure):
    """The words that have features, and each one's score with every other."""
    words, _, rows = dense(stored(store, model, "count" if measure == "js" else "weight"))
    formula = MEASURES[measure]
    with np.errstate(all="ignore"):
        scores = [[formula(x, y) if x.any() and y.any() else np.nan for y in rows] for x in rows]
    return words, np.array(scores)


def same_ranking(found, expected):
    assert [word for word, _ in found] == [word for word, _ in expected]
    assert [score for _, score in found] == pytest.approx([s for _, s in expected], abs=1e-9)


def compile_only_for(measure, monkeypatch):
    """Compiling takes a second a kernel, so for most measures they run as plain Python."""
    if measure != "cosine":
        monkeypatch.setattr(traversal, "compiled", lambda kernel, **names: rebind(kernel, names))


def conllu(*sentences):
    """CoNLL-U from sentences of `form/lemma/UPOS/head/relation`, and comments."""
    lines = []
    for sentence in sentences:
        for index, token in enumerate([] if sentence.startswith("#") else sentence.split(), 1):
            form, lemma, tag, head, relation = token.split("/")
            lines.append(f"{index}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_")
        lines.append(sentence if sentence.startswith("#") else "")
    return "\n".join(lines) + "\n"


def ranking(words, scores, word, measure, k, frequencies):
    sign = 1 if measure in DISTANCES else -1
    others = zip(words, scores[words.index(word)], strict=True)
    defined = [(other, score) for other, score in others if other != word and score == score]
    return sorted(defined, key=lambda p: (round(sign * p[1] * 1e9), -frequencies[p[0]], p[0]))[:k]


def small_space(store, name, overlap=1, **options):
    """A space in which the cosine of `a` and `b` grows with `overlap`."""
    counts = [[1, overlap, 0], [0, overlap, 1], [1, 0, 0]]
    return from_scipy(store, name, counts, list("abc"), list("xyz"), weight="count", **options)
