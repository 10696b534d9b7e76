"""Text similarity and `classify` in Python, beside TF-IDF."""

import csv
import random

import numpy as np
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer

from harness import duration, seconds


def _columns(bench, name, header_rows=0):
    with (bench.data / "texts" / name).open(newline="") as file:
        return list(map(list, zip(*list(csv.reader(file))[header_rows:], strict=True)))


def run(bench):
    store = bench.store
    a, b, ratings = _columns(bench, "stsb-en-dev.csv")
    tfidf = TfidfVectorizer().fit(a + b)
    cosines = tfidf.transform(a).multiply(tfidf.transform(b)).sum(1).A1
    ours, theirs = (
        spearmanr(np.nan_to_num(scores), np.array(ratings, float)).statistic
        for scores in (store.text_similarities(a, b), cosines)
    )
    bench.report("STS-B development set, Spearman", f"{ours:.3f}", f"TF-IDF: {theirs:.3f}")

    texts, truth = _columns(bench, "banking77-test.csv", header_rows=1)
    truth = [name.replace("_", " ") for name in truth]
    labels = sorted(set(truth))
    ours = np.mean([row.label for row in store.classify(texts, labels)] == np.array(truth))
    peers = []
    for stop_words in (None, "english"):
        tfidf = TfidfVectorizer(stop_words=stop_words).fit(texts + labels)
        best = (tfidf.transform(texts) @ tfidf.transform(labels).T).toarray().argmax(1)
        peers.append(np.mean(np.array(labels)[best] == truth))
    bench.report("Banking77 test set, accuracy", f"{ours:.1%}", f"TF-IDF: {max(peers):.1%}")

    draw = random.Random(1)
    texts, labels = draw.sample(texts, 2000), draw.sample(labels, 30)
    elapsed = seconds(lambda: store.classify(texts, labels))
    bench.report("`classify` in Python, 2,000 texts by 30 labels", duration(elapsed))
