"""Taxonomy measures beside NLTK, warm and with its synsets resolved beforehand."""

import random
import sys
from functools import partial

import nltk
from nltk.corpus import wordnet as nltk_wordnet
from nltk.corpus import wordnet_ic

from harness import LEXSTORE, duration, process, rate, seconds
from lexstore.loaders.pedersen import load_ic

COUNTS = "bench-brown"
NLTK_LIN = """
from nltk.corpus import wordnet, wordnet_ic
ic = wordnet_ic.ic("ic-brown-add1.dat")
"""
NLTK_WORDS = f"""{NLTK_LIN}
print(max(a.lin_similarity(b, ic) for a in wordnet.synsets("car", "n")
          for b in wordnet.synsets("bicycle", "n")))
"""
NLTK_MILLION = f"""{NLTK_LIN}
import random, sys
nouns = list(wordnet.all_synsets("n"))
a, b = random.choices(nouns, k=10**6), random.choices(nouns, k=10**6)
scores = [x.lin_similarity(y, ic) for x, y in zip(a, b)]
"""
OUR_MILLION = f"""
import random, lexstore
store = lexstore.connect()
nouns = [synset.name for synset in store.wordnet().synsets(pos="n")]
a, b = random.choices(nouns, k=10**6), random.choices(nouns, k=10**6)
scores = store.similarities(a, b, "lin", "{COUNTS}")
"""
# Lin by walking the relation table at query time, with ids resolved beforehand.
RECURSIVE_LIN = """
SELECT count(score) FROM (
    SELECT (
        WITH RECURSIVE up (side, id) AS (
            VALUES (1, a), (2, b)
            UNION
            SELECT side, target_id FROM up JOIN lex_wordnet.relation ON source_id = up.id
            WHERE model_id = %(wordnet)s AND relation IN ('hypernym', 'instance_hypernym')
        )
        SELECT 2 * max(ic) / nullif((
            SELECT sum(ic) FROM lex_corpus.concept WHERE model_id = %(counts)s AND id IN (a, b)), 0)
        FROM (SELECT id FROM up GROUP BY id HAVING count(*) = 2) AS shared
        JOIN lex_corpus.concept USING (id) WHERE model_id = %(counts)s) AS score
    FROM unnest(%(a)s::integer[], %(b)s::integer[]) AS pair (a, b)) AS scored
"""


def run(bench):
    store, draw = bench.store, random.Random(0)
    file = bench.scratch / "ic-brown-add1.dat"
    file.write_bytes(nltk.data.find(f"corpora/wordnet_ic.zip/wordnet_ic/{file.name}").open().read())
    load_ic(store, COUNTS, file, replace=True)
    ic = wordnet_ic.ic(file.name)
    nouns = list(nltk_wordnet.all_synsets("n"))
    a, b = draw.choices(nouns, k=1_000_000), draw.choices(nouns, k=1_000_000)
    names_a, names_b = [x.name() for x in a], [y.name() for y in b]
    peers = {
        "lin": lambda x, y: x.lin_similarity(y, ic),
        "path": lambda x, y: x.path_similarity(y),
        "wup": lambda x, y: x.wup_similarity(y),
    }

    def nltk_rate(measure, size):
        return size / seconds(lambda: list(map(peers[measure], a[:size], b[:size], strict=True)))

    nltk_rates = {"lin": nltk_rate("lin", 200_000), "path": nltk_rate("path", 5_000)}

    def against_nltk(work, size, ours, measure, target):
        bench.rates(work, size / seconds(ours), f"NLTK {measure}", nltk_rates[measure], target)

    for measure, target in (("lin", 25), ("path", 500)):
        batch = partial(store.similarities, names_a, names_b, measure, COUNTS)
        against_nltk(f"`similarities`, synset names, {measure}", len(a), batch, measure, target)
    ids_a, ids_b = map(store.wordnet().ids, (names_a, names_b))
    batch = partial(store.similarities, ids_a, ids_b, "lin", COUNTS)
    against_nltk("`similarities`, ids, lin", len(a), batch, "lin", 100)
    matrix = partial(store.matrix, names_a[:5000], names_b[:5000], "lin", COUNTS)
    against_nltk("`matrix`, 5,000 × 5,000, lin", 5000**2, matrix, "lin", 500)
    for measure, target in (("lin", 2), ("path", 50)):

        def loop(measure=measure):
            for x, y in zip(names_a[:200_000], names_b[:200_000], strict=True):
                store.similarity(x, y, measure, COUNTS)

        against_nltk(f"a loop of `similarity`, {measure}", 200_000, loop, measure, target)

    words = [[draw.choice(x.lemma_names()) for x in side] for side in (a, b)]
    for measure, size, target in (("lin", 20_000, 50), ("path", 500, 500), ("wup", 500, 500)):

        def over_senses(one, other, measure=measure):
            senses = nltk_wordnet.synsets(other, "n")
            return max(peers[measure](x, y) for x in nltk_wordnet.synsets(one, "n") for y in senses)

        peer = size / seconds(
            lambda: list(map(over_senses, *(w[:size] for w in words), strict=True))  # noqa: B023
        )
        ours = len(a) / seconds(partial(store.similarities, *words, measure, COUNTS, "n"))
        bench.rates(f"`similarities`, words, {measure}", ours, "NLTK over senses", peer, target)

    scan = seconds(lambda: sorted((peers["lin"](a[0], y) for y in nouns), reverse=True)[:10])
    queries = names_a[:50]
    ours = seconds(lambda: [store.nearest(x, "lin", COUNTS) for x in queries]) / len(queries)
    bench.times("`nearest` synsets, lin", ours, "NLTK scan", scan, 200)
    near = "SELECT count(*) FROM unnest(%s::text[]) AS x, lex.nearest(x, 'lin', %s)"
    ours = seconds(lambda: store.sql(near, [queries, COUNTS])) / len(queries)
    bench.times("`lex.nearest` synsets, lin", ours, "NLTK scan", scan, 5)

    _in_sql(bench, names_a[:200_000], names_b[:200_000], words, against_nltk)
    _lesk(bench, names_a, names_b, words)

    ours = min(
        process([LEXSTORE, "similarity", "car", "bicycle", "-m", "lin"])[0] for _ in range(5)
    )
    peer = process([sys.executable, "-c", NLTK_WORDS])[0]
    bench.times("a whole `lexstore similarity` process", ours, "NLTK", peer, 5)
    ours, peer = (process([sys.executable, "-c", code])[1] for code in (OUR_MILLION, NLTK_MILLION))
    bench.report(
        "peak memory, a million pairs", f"{ours:.0f} MB", f"NLTK: {peer:.0f} MB", peer / ours, 2
    )


def _in_sql(bench, a, b, words, against_nltk):
    store = bench.store
    for table, columns in (("synset_pairs", [a, b]), ("word_pairs", [w[:50_000] for w in words])):
        store.sql(f"DROP TABLE IF EXISTS {table}; CREATE TABLE {table} (a text, b text)")
        store.sql(f"INSERT INTO {table} SELECT * FROM unnest(%s::text[], %s::text[])", columns)
        store.sql(f"ANALYZE {table}")
    batch = """SELECT count(score) FROM (SELECT array_agg(a) AS x, array_agg(b) AS y FROM {}) l,
               lex.similarities(x, y, 'lin', %s)"""
    synsets = partial(store.sql, batch.format("synset_pairs"), [COUNTS])
    against_nltk("`lex.similarities`, 200,000 synset pairs, lin", len(a), synsets, "lin", 1)
    ids = store.wordnet().ids
    given = {"wordnet": store.model("pwn30").id, "counts": store.model(COUNTS).id}
    given |= {"a": ids(a[:10_000]).tolist(), "b": ids(b[:10_000]).tolist()}
    recursive = 10_000 / seconds(lambda: store.sql(RECURSIVE_LIN, given))
    bench.rates("the same", len(a) / seconds(synsets), "recursive CTE", recursive, 10)
    elapsed = seconds(partial(store.sql, batch.format("word_pairs"), [COUNTS]), 2)
    bench.report("`lex.similarities`, word pairs, lin", rate(50_000 / elapsed))
    by_row = "SELECT count(lex.similarity(a, b, 'path')) FROM {}"
    synsets = partial(store.sql, by_row.format("synset_pairs"))
    against_nltk("`lex.similarity` over a table of synsets, path", len(a), synsets, "path", 8)
    elapsed = seconds(partial(store.sql, by_row.format("word_pairs")), 2)
    bench.report("`lex.similarity` over a table of words, path", rate(50_000 / elapsed))


def _lesk(bench, a, b, words):
    store = bench.store
    for kind, (x, y) in (("synsets", (a, b)), ("words", words)):
        elapsed = seconds(partial(store.similarities, x[:100_000], y[:100_000], "extended_lesk"))
        bench.report(f"`similarities`, {kind}, extended_lesk", rate(100_000 / elapsed))
        batch = "SELECT count(score) FROM lex.similarities(%s, %s, 'extended_lesk')"
        elapsed = seconds(partial(store.sql, batch, [x[:2000], y[:2000]]), 2)
        bench.report(f"`lex.similarities`, {kind}, extended_lesk", rate(2000 / elapsed))
    queries = a[:20]
    elapsed = seconds(lambda: [store.nearest(x, "extended_lesk") for x in queries])
    bench.report("`nearest` synsets, extended_lesk", duration(elapsed / len(queries)))
    near = "SELECT count(*) FROM unnest(%s::text[]) AS x, lex.nearest(x, 'extended_lesk')"
    elapsed = seconds(partial(store.sql, near, [queries]), 1)
    bench.report("`lex.nearest` synsets, extended_lesk", duration(elapsed / len(queries)))
