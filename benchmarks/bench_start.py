"""What a new process costs after one earlier use, and the disk that the store takes at rest."""

import sys
import time

import numpy as np
from gensim.models import KeyedVectors

from harness import LEXSTORE, duration, process

SIZE, DIMENSIONS, MODEL = 400_000, 300, "bench-start"
SENTENCE = "I caught a bass in the lake"
NEAREST = f"import lexstore; print(lexstore.connect().nearest('w1', 'cosine', '{MODEL}'))"
MOST_SIMILAR = """
import sys
from gensim.models import KeyedVectors
print(KeyedVectors.load(sys.argv[1], mmap="r").most_similar("w1"))
"""
LESK = """
import sys
from nltk import word_tokenize
from nltk.wsd import lesk
words = word_tokenize(sys.argv[1])
print([lesk(words, word) for word in words])
"""
SECONDS_TO_REST = 75


def run(bench):
    _nearest(bench)
    _wsd(bench)
    _disk(bench)


def later_use(*command):
    process(command)
    return min(process(command)[0] for _ in range(3))


def _nearest(bench):
    peer = KeyedVectors(DIMENSIONS)
    vectors = np.random.default_rng(0).standard_normal((SIZE, DIMENSIONS), np.float32)
    peer.add_vectors([f"w{n}" for n in range(SIZE)], vectors)
    peer.save(str(bench.scratch / "vectors.kv"))
    peer.save_word2vec_format(bench.scratch / "vectors.bin", binary=True)
    bench.store.load.vectors(MODEL, bench.scratch / "vectors.bin", replace=True)
    first = process([sys.executable, "-c", NEAREST])[0]
    bench.report("a process to its first `nearest`, 400,000 × 300, with no cache", duration(first))
    theirs = later_use(sys.executable, "-c", MOST_SIMILAR, bench.scratch / "vectors.kv")
    for interface, command in {
        "Python": [sys.executable, "-c", NEAREST],
        "the command": [LEXSTORE, "nearest", "w1", "-m", "cosine", "--model", MODEL],
    }.items():
        bench.times(
            f"the same later, by {interface}", later_use(*command), "gensim, mapped", theirs
        )


def _wsd(bench):
    ours = later_use(LEXSTORE, "wsd", "--text", SENTENCE, "--model", "pwn30")
    theirs = later_use(sys.executable, "-c", LESK, SENTENCE)
    bench.times("a whole `lexstore wsd --text` process", ours, "one with NLTK `lesk`", theirs)


def _disk(bench):
    """What is dropped lies before what is kept, where a plain VACUUM could not give it back."""
    store, lmf = bench.store, bench.data / "wordnet/lmf/english-wordnet-2024.xml.gz"
    for name in ("bench-dropped", "bench-kept"):
        store.load.wordnet(f"{name}-wordnet", lmf)
        store.load.space(f"{name}-space", "nltk:brown")
    store.load.vectors("bench-kept-vectors", bench.scratch / "vectors.bin")
    started = time.perf_counter()
    for name in (MODEL, "bench-dropped-wordnet", "bench-dropped-space"):
        store.drop(name)
    bench.report("dropping vectors, a wordnet and a space", duration(time.perf_counter() - started))
    time.sleep(SECONDS_TO_REST)
    models = sum(model.size for model in store.models()) / 1e6
    files = (file for file in (bench.scratch / "home").rglob("*") if file.is_file())
    home, allowed = sum(file.stat().st_size for file in files) / 1e6, 1.3 * models + 200
    peer = f"1.3 × its {models:,.0f} MB of models + 200 MB"
    bench.report("the embedded home at rest", f"{home:,.0f} MB", peer, allowed / home, 1)
    for kind in ("wordnet", "space", "vectors"):
        store.drop(f"bench-kept-{kind}")
