"""SQL beside release 0.1.0 of lexstore, with pgvector and without it.

RELEASE_PYTHON is a Python in which commit e1877d2 is installed. All three stores are on the server
at BENCH_URL, which has pgvector, and where the role may create databases.
"""

import csv
import os
import random
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import psycopg
from gensim.models import KeyedVectors, Word2Vec
from psycopg.conninfo import make_conninfo

from corpora import tokens_file
from harness import duration, seconds

BATCH = "SELECT count(score) FROM lex.similarities(%s, %s, %s, %s)"
BY_ROW = "SELECT count(lex.similarity(a, b, %s)) FROM unnest(%s::text[], %s::text[]) AS pair (a, b)"
NEAREST = "SELECT word FROM lex.nearest(%s, 'cosine', %s)"
ANALOGY = "SELECT word FROM lex.analogy(%s, %s, %s, model => %s)"
COMMON = """SELECT word FROM lex_default.senses WHERE pos = ANY (%s)
            GROUP BY word ORDER BY sum(tag_count) DESC, word LIMIT %s"""


class Stores:
    """A connection to each store, and the rows that compare them."""

    def __init__(self, stack, url):
        self.commands, self.connections = {}, {}
        admin = stack.enter_context(psycopg.connect(url, autocommit=True))
        for name in ("release", "plain", "pgvector"):
            admin.execute(f"CREATE DATABASE bench_{name}")
            stack.callback(admin.execute, f"DROP DATABASE bench_{name} WITH (FORCE)")
            own = make_conninfo(url, dbname=f"bench_{name}")
            python = os.environ["RELEASE_PYTHON"] if name == "release" else sys.executable
            self.commands[name] = [python, "-P", "-m", "lexstore", "--url", own]
            self.connections[name] = stack.enter_context(psycopg.connect(own, autocommit=True))
        self.connections["pgvector"].execute("CREATE EXTENSION vector")

    def command(self, *arguments, skip=None):
        for name, command in self.commands.items():
            if name != skip:
                subprocess.run([*command, *map(str, arguments)], check=True, stdout=sys.stderr)

    def rows(self, name, statement, *arguments):
        return self.connections[name].execute(statement, arguments, prepare=False).fetchall()

    def time(self, name, statement, calls, repeat=2):
        """Seconds a call."""
        work = lambda: [self.rows(name, statement, *each) for each in calls]  # noqa: E731
        return seconds(work, repeat) / len(calls)

    def compare(self, work, targets, statement, calls, release=None, repeat=2):
        release = release or self.time("release", statement, calls, repeat)
        cells = []
        for name, target in zip(("pgvector", "plain"), targets, strict=True):
            ours = self.time(name, statement, calls, repeat)
            verdict = "" if release / ours >= target else ", missed"
            cells.append(f"{duration(ours)}, {release / ours:.1f}× (target {target}×{verdict})")
        print(f"| {work} | {duration(release)} | {' | '.join(cells)} |", flush=True)
        return release


def run(bench):
    if not {"RELEASE_PYTHON", "BENCH_URL"} <= os.environ.keys():
        print(f"Skipped. {__doc__}", file=sys.stderr)
        return
    print("\n| Work in SQL | 0.1.0 | With pgvector | Without |\n|---|---|---|---|")
    with ExitStack() as stack:
        stores = Stores(stack, os.environ["BENCH_URL"])
        stores.command("init")
        _wordnet(bench, stores)
        _space(bench, stores)
        _vectors(bench, stores)


def _wordnet(bench, stores):
    draw = random.Random(1)
    common = [word for (word,) in stores.rows("plain", COMMON, list("nvar"), 5000)]
    a, b = (draw.choices(common, k=5000) for _ in "ab")
    for measure in ("walk", "blend"):
        work, calls = (
            f"`{measure}`, 5,000 pairs of the 5,000 commonest words",
            [(a, b, measure, None)],
        )
        stores.compare(work, (100, 20), BATCH, calls, stores.time("release", BATCH, calls, 1))

    terms = [word for (word,) in stores.rows("plain", COMMON, ["n"], 3000)]
    pairs = [(x, y) for n, x in enumerate(terms[:150]) for y in terms[-150:]]
    sample = stores.time(
        "release", BATCH, [(*map(list, zip(*pairs, strict=True)), "blend", None)], 1
    )
    self_join = min(sample / len(pairs) * 3000 * 2999 / 2, 11 * 60)
    joined = "SELECT count(*) FROM lex.similar_pairs(%s, 0.8)"
    stores.compare("`similar_pairs`, 3,000 nouns", (50, 20), joined, [(terms,)], self_join, 1)

    nouns = [word for (word,) in stores.rows("plain", COMMON, ["n"], 1_000_000)]
    a, b = (draw.choices(nouns, k=50_000) for _ in "ab")
    stores.compare("`lin`, 50,000 pairs of nouns", (2, 2), BATCH, [(a, b, "lin", None)])
    stores.compare("the same, a call a row", (2, 2), BY_ROW, [("lin", a, b)])

    with (bench.data / "texts/banking77-test.csv").open(newline="") as file:
        texts, labels = zip(*list(csv.reader(file))[1:], strict=True)
    texts, labels = draw.sample(texts, 2000), draw.sample(sorted(set(labels)), 30)
    classify = "SELECT count(*) FROM lex.classify(%s, %s)"
    times = [stores.time(name, classify, [(texts, labels)], 1) for name in ("pgvector", "plain")]
    print(f"| `classify`, 2,000 texts by 30 labels | | {' | '.join(map(duration, times))} |")


def _space(bench, stores):
    stores.command("load", "space", "wiki", tokens_file(bench), "--format", "tokens")
    ranked = "SELECT word FROM lex.words WHERE model = 'wiki' ORDER BY frequency DESC, word"
    draw, frequent = random.Random(1), [word for (word,) in stores.rows("plain", ranked)][100:1000]
    a, b = (draw.choices(frequent, k=2000) for _ in "ab")
    stores.compare("`cosine`, 2,000 pairs", (20, 2), BATCH, [(a, b, "cosine", "wiki")])
    stores.compare("`nearest` in that space", (5, 2), NEAREST, [(word, "wiki") for word in a[:4]])


def _vectors(bench, stores):
    """No public set of this size is at hand. The corpus's own vectors are filled up with mixtures
    of two of them and noise. The index's recall is measured on the corpus's own too."""
    trained = Word2Vec(corpus_file=str(tokens_file(bench)), vector_size=300, epochs=2).wv
    draw, real = np.random.default_rng(1), trained.get_normed_vectors()
    more = 400_000 - len(real)
    mixed = sum(share * real[draw.integers(len(real), size=more)] for share in (1, 0.5))
    mixed += 0.02 * draw.standard_normal(mixed.shape, np.float32)
    filled = KeyedVectors(300)
    filled.add_vectors([*trained.index_to_key, *(f"w{n}" for n in range(more))], [*real, *mixed])
    for name, vectors in (("real", trained), ("filled", filled)):
        vectors.save_word2vec_format(file := bench.scratch / f"{name}.bin", binary=True)
        stores.command("load", "vectors", name, file)
        stores.command("build", "index", f"{name}-index", "--from", name, skip="release")
        file.unlink()

    words = draw.choice(trained.index_to_key[:20_000], 100, replace=False).tolist()
    calls = [(word, "filled") for word in words[:2]]
    exact = stores.compare("`nearest`, 400,000 × 300", (12, 2), NEAREST, calls)
    stores.compare("`analogy` there", (12, 2), ANALOGY, [(*words[:3], "filled")])
    calls = [(word, "filled-index") for word in words]
    stores.compare("`nearest` there, by an index", (200, 30), NEAREST, calls, exact)
    for name, vectors in (("real", trained), ("filled", filled)):
        found = [
            (near,) in rows
            for word in words
            if (rows := stores.rows("plain", NEAREST, word, f"{name}-index")) is not None
            for near, _ in vectors.most_similar(word)
        ]
        print(f"| The index's recall, {len(vectors):,} vectors | | | {np.mean(found):.1%} |")
