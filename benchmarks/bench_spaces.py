"""Feature spaces, thesauri and LSA on the Wikispeedia articles, with both cores for everyone."""

import random
from collections import Counter
from functools import partial

import conllu
import numpy as np
import similaripy
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from sparse_dot_topn import sp_matmul_topn

from corpora import parsed_file, tokens_file
from harness import LEXSTORE, duration, process, rate, seconds
from lexstore.build.thesaurus import build_thesaurus
from lexstore.corpus.reader import CorpusReader
from lexstore.kernels import CORES
from lexstore.spaces.contexts import Window
from lexstore.spaces.counting import count_corpus
from lexstore.spaces.exchange import to_scipy
from lexstore.spaces.shards import Workspace
from lexstore.spaces.svd import reduce_rows
from lexstore.spaces.vocabulary import WordRules

SPACE, K, PRUNE = "bench-wiki", 50, 650


def run(bench):
    _loading(bench)
    _thesauri(bench)
    _queries(bench)
    _lsa(bench)


def _loading(bench):
    file = tokens_file(bench)

    def counter_pass():
        counts = Counter()
        with file.open() as lines:
            for line in lines:
                counts.update(line.split())

    def count():
        reader, rules = CorpusReader("tokens"), WordRules(False, True, min_count=5)
        with Workspace() as workspace:
            count_corpus(reader, reader.read(file), rules, Window(4), workspace)

    one_pass = seconds(counter_pass)
    bench.times("reading and counting", seconds(count), "a `Counter` pass", one_pass, 1 / 1.5)
    load = [LEXSTORE, "load", "space", SPACE, file, "--format", "tokens", "--replace"]
    bench.times("`load space`, the process", process(load)[0], "a `Counter` pass", one_pass, 1 / 3)

    parsed = parsed_file(bench)

    def parse():
        with parsed.open() as lines:
            for _ in conllu.parse_incr(lines):
                pass

    load = [LEXSTORE, "load", "space", "bench-parsed", parsed, "--context", "dependency"]
    ours = process([*load, "--replace"])[0]
    bench.times("`load space --context dependency`", ours, "`conllu`", seconds(parse, 1), 10)


def _thesauri(bench):
    store = bench.store
    matrix = csr_matrix(normalize(to_scipy(store, SPACE).matrix))
    peers = {
        "`similaripy`": lambda: similaripy.dot_product(
            matrix, k=K + 1, verbose=False, num_threads=CORES
        ),
        "`sparse_dot_topn`": lambda: sp_matmul_topn(matrix, matrix.T, K + 1, n_threads=CORES),
    }
    peer, name = min((seconds(work, 1), name) for name, work in peers.items())
    for prune in (None, PRUNE):  # compiles the kernels
        build_thesaurus(store, "bench-small", source="pwn30-glosses", prune=prune, replace=True)

    def build(model, *options):
        return process([LEXSTORE, "build", "thesaurus", model, "--from", SPACE, *options])[0]

    pruned = build("bench-pruned", "--prune", PRUNE)
    bench.times("`build thesaurus`, exact", build("bench-exact"), name, peer, 4)
    ((kept,),) = store.sql(
        """SELECT avg(cardinality(ARRAY(SELECT unnest(x.word_ids) INTERSECT
                                        SELECT unnest(y.word_ids)))::float8 / %s)
           FROM lex_space.neighbor_list AS x JOIN lex_space.neighbor_list AS y USING (id)
           WHERE (x.model_id, y.model_id) = (%s, %s) AND x.word_ids <> '{}'""",
        [K, store.model("bench-exact").id, store.model("bench-pruned").id],
    )
    bench.times(f"`--prune {PRUNE}`, which keeps {kept:.1%}", pruned, name, peer, 8)

    with store.database.transaction() as connection:

        def ask(query):
            return seconds(lambda: [connection.execute(query).fetchall() for _ in range(500)]) / 500

        ours = ask("SELECT * FROM lex.nearest('music', 'cosine', 'bench-exact')")
        bench.times("`lex.nearest`, stored", ours, "`SELECT 1`", ask("SELECT 1"), 1 / 10)
    store.drop("bench-exact")


def _queries(bench):
    store, draw = bench.store, random.Random(0)
    query = "SELECT word FROM lex.words WHERE model = %s ORDER BY frequency DESC"
    words = [word for (word,) in store.sql(query, [SPACE])]
    store.preload("cosine", SPACE)
    for kind, some in (("frequent", words[100:1000]), ("rare", words[-30_000:])):
        a, b = draw.choices(some, k=100_000), draw.choices(some, k=100_000)
        elapsed = seconds(partial(store.similarities, a, b, "cosine", SPACE))
        bench.report(f"`similarities`, {kind} words", rate(len(a) / elapsed))
        batch = "SELECT count(score) FROM lex.similarities(%s, %s, 'cosine', %s)"
        elapsed = seconds(partial(store.sql, batch, [a[:1000], b[:1000], SPACE]), 1)
        bench.report(f"`lex.similarities`, {kind} words", rate(1000 / elapsed))
        elapsed = seconds(lambda: [store.nearest(x, "cosine", SPACE) for x in a[:20]])  # noqa: B023
        bench.report(f"`nearest` with no thesaurus, {kind} words", duration(elapsed / 20))
        near = "SELECT count(*) FROM unnest(%s::text[]) AS x, lex.nearest(x, 'cosine', %s)"
        elapsed = seconds(partial(store.sql, near, [a[:3], SPACE]), 1)
        bench.report(f"`lex.nearest` with no thesaurus, {kind} words", duration(elapsed / 3))


def _lsa(bench):
    matrix = to_scipy(bench.store, SPACE).matrix
    total = np.einsum("i,i", matrix.data, matrix.data, dtype=np.float64)
    values = {}

    def error(name):
        return np.sqrt(1 - np.square(values[name], dtype=np.float64).sum() / total)

    reduce_rows(matrix[:100], 2)  # compiles the kernel
    ours = seconds(lambda: values.update(ours=reduce_rows(matrix, 300)[1]), 1)
    peer = seconds(lambda: values.update(peer=randomized_svd(matrix, 300, random_state=0)[1]), 1)
    name = f"`randomized_svd`, error {error('peer'):.5f}"
    bench.times(f"LSA, 300 dimensions, error {error('ours'):.5f}", ours, name, peer)
    whole = process([LEXSTORE, "build", "lsa", "bench-lsa", "--from", SPACE, "--replace"])[0]
    bench.times("`build lsa`, the process", whole, "the same", peer)
