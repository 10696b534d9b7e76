"""Inputs that nothing was tuned on, and a corpus of ten times the usual size."""

import csv
import gzip
import random
import sys
from collections import Counter
from functools import partial

import conllu
from nltk.corpus import wordnet31

from corpora import tokens_file
from harness import LEXSTORE, duration, process, rate, seconds

NLTK_OPENS = "from nltk.corpus import wordnet31 as w; print(w.synsets('run')[0].hypernym_paths())"
NLTK_SCORES = """
import csv, sys
from nltk.corpus import wordnet31 as w
for a, b in csv.reader(open(sys.argv[1])):
    print(max(x.wup_similarity(y) for x in w.synsets(a, "v") for y in w.synsets(b, "v")))
"""
NLTK_COUNTS = """
import collections, nltk, sys
corpus, counts = getattr(nltk.corpus, sys.argv[1]), collections.Counter()
for file in corpus.fileids():
    words = [word.lower() for word in corpus.words(file) if word.isalnum()]
    for distance in range(1, 5):
        counts.update(zip(words, words[distance:]))
"""


def run(bench):
    _verbs(bench)
    _corpora(bench)
    _ten_times(bench)


def _command(bench, work, arguments, peer_name=None, peer=None):
    elapsed, memory = process([LEXSTORE, *arguments])
    ours = f"{duration(elapsed)}, {memory:.0f} MB"
    if peer is None:
        return bench.report(work, ours)
    theirs, their_memory = process([sys.executable, "-c", *peer])
    shown = f"{peer_name}: {duration(theirs)}, {their_memory:.0f} MB"
    return bench.report(work, ours, shown, theirs / elapsed, 2)


def _verbs(bench):
    store, draw, model = bench.store, random.Random(0), "bench-31"
    archive = bench.data / "nltk_data/corpora/wordnet31.zip"
    _command(bench, "`load wordnet`, WordNet 3.1", ["load", "wordnet", model, archive])
    _command(bench, "`lookup run`", ["lookup", "run", "--model", model], "NLTK", [NLTK_OPENS])
    verbs = [word for word in store.wordnet(model).words("v") if word.isalpha()]
    verbs.sort(key=lambda word: -len(wordnet31.synsets(word, "v")))
    for kind, some, few in (
        ("any verbs", verbs, 1000),
        ("the 100 most polysemous", verbs[:100], 10),
    ):
        a, b = draw.choices(some, k=100_000), draw.choices(some, k=100_000)

        def by_nltk(one, other):
            senses = wordnet31.synsets(other, "v")
            return max(x.wup_similarity(y) for x in wordnet31.synsets(one, "v") for y in senses)

        peer = few / seconds(lambda: list(map(by_nltk, a[:few], b[:few], strict=True)), 2)  # noqa: B023
        ours = len(a) / seconds(partial(store.similarities, a, b, "wup", model, "v"))
        bench.rates(f"`similarities`, wup, {kind}", ours, "NLTK", peer)
        batch = "SELECT count(score) FROM lex.similarities(%s, %s, 'wup', %s, 'v')"
        ours = 1000 / seconds(partial(store.sql, batch, [a[:1000], b[:1000], model]), 1)
        bench.rates("the same in SQL", ours, "NLTK", peer)
        for measure in ("extended_lesk", "blend"):
            elapsed = seconds(
                partial(store.similarities, a[:5000], b[:5000], measure, model, "v"), 2
            )
            bench.report(f"`similarities`, {measure}, {kind}", rate(5000 / elapsed))
    for size in (10, 10_000):
        with (file := bench.scratch / "verbs.csv").open("w") as out:
            csv.writer(out).writerows(draw.sample(verbs, 2) for _ in range(size))
        score = ["score", file, "-m", "wup", "--pos", "v", "--model", model]
        _command(bench, f"`score`, {size:,} pairs of verbs", score, "NLTK", [NLTK_SCORES, file])


def _corpora(bench):
    for name in ("reuters", "gutenberg"):
        load = ["load", "space", f"bench-{name}", f"nltk:{name}"]
        _command(bench, f"`load space`, {name}", load, "NLTK and a `Counter`", [NLTK_COUNTS, name])
        build = [
            "build",
            "thesaurus",
            f"bench-{name}-near",
            "--from",
            f"bench-{name}",
            "-m",
            "jaccard",
        ]
        _command(bench, f"`build thesaurus -m jaccard`, {name}", build)
    files = sorted(bench.data.glob("treebanks/UD_Italian-*/*.conllu.gz"))

    def parse():
        for file in files:
            conllu.parse(gzip.decompress(file.read_bytes()).decode())

    ours = process([LEXSTORE, "load", "space", "bench-italian", *files, "--context", "dependency"])[
        0
    ]
    bench.times("`load space`, Italian treebanks", ours, "`conllu` parsing", seconds(parse, 1))


def _ten_times(bench):
    """Ten copies, each with its own spelling of half of the rarer words."""
    small, large = tokens_file(bench), bench.scratch / "ten.tokens"
    lines = [line.split() for line in small.read_text().splitlines()]
    counts = Counter(word for line in lines for word in line)
    rare, draw = [word for word, _ in counts.most_common()[10_000:]], random.Random(0)
    with large.open("w") as out:
        for copy in range(10):
            spelling = {word: word for word in counts}
            spelling |= {word: f"{word}{copy}" for word in draw.sample(rare, len(rare) // 2)}
            out.writelines(" ".join(map(spelling.__getitem__, line)) + "\n" for line in lines)
    for name, file in (("bench-once", small), ("bench-tenfold", large)):
        elapsed, memory = process([LEXSTORE, "load", "space", name, file, "--format", "tokens"])
        sizes = "{tokens:,} tokens, {words:,} words, {cells:,} cells".format(
            **bench.store.model(name).details
        )
        bench.report(f"`load space`, {sizes}", f"{duration(elapsed)}, {memory:.0f} MB")
        bench.store.drop(name)
    large.unlink()
