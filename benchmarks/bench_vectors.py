"""Dense vectors beside gensim, and the walk measures beside NLTK."""

import random
import sys

import numpy as np
from gensim.models import KeyedVectors
from nltk.corpus import wordnet as nltk_wordnet

import lexstore
from harness import LEXSTORE, process, seconds

SIZE, DIMENSIONS, MODEL = 400_000, 300, "bench-vectors"
GENSIM = "import sys, gensim; gensim.models.KeyedVectors.load_word2vec_format(sys.argv[1])"


def run(bench):
    _vectors(bench)
    _walks(bench)


def _vectors(bench):
    """The vectors are random: no public set of this size is among the data."""
    words, file = [f"w{n}" for n in range(SIZE)], bench.scratch / "vectors.txt"
    codes = (
        np.random.default_rng(0).normal(5000, 1200, (SIZE, DIMENSIONS)).clip(0, 9999).astype(int)
    )
    values = (np.arange(10_000) - 5000) / 3001
    spelled = np.array([f"{value:.5f}" for value in values], object)
    with file.open("w") as out:
        print(SIZE, DIMENSIONS, file=out)
        for word, row in zip(words, codes, strict=True):
            print(word, " ".join(spelled[row]), file=out)
    reading = process([sys.executable, "-c", GENSIM, file])[0]
    ours = process([LEXSTORE, "load", "vectors", MODEL, file, "--replace"])[0]
    bench.times("`load vectors`, 400,000 × 300 as text", ours, "gensim reading it", reading)
    file.unlink()

    peer, store, queries = KeyedVectors(DIMENSIONS), bench.store, words[:100]
    peer.add_vectors(words, values.round(5).astype(np.float32)[codes])
    store.preload("cosine", MODEL)
    theirs = seconds(lambda: [peer.most_similar(word) for word in queries]) / len(queries)
    ours = seconds(lambda: [store.nearest(word, "cosine", MODEL) for word in queries]) / len(
        queries
    )
    bench.times("`nearest`", ours, "`most_similar`", theirs)
    store.drop(MODEL)


def _walks(bench):
    draw, nouns = random.Random(0), list(nltk_wordnet.all_synsets("n"))
    a, b = ([x.lemma_names()[0] for x in draw.choices(nouns, k=10_000)] for _ in "ab")

    def nltk_path():
        for one, other in zip(a[:1000], b[:1000], strict=True):
            senses = nltk_wordnet.synsets(other, "n")
            max(x.path_similarity(y) for x in nltk_wordnet.synsets(one, "n") for y in senses)

    peer = 1000 / seconds(nltk_path)
    for measure in ("walk", "blend"):
        with lexstore.connect() as store:  # which remembers no walks
            store.similarities(["dog"] * 100, ["cat"] * 100, measure, pos="n")
            elapsed = seconds(lambda: store.similarities(a, b, measure, pos="n"), 1)  # noqa: B023
            bench.rates(
                f"`similarities`, new words, {measure}", len(a) / elapsed, "NLTK path", peer, 1
            )
