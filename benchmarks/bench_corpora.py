"""Stored corpora: loading, parsing, concordances and sketches, on the parsed Wikispeedia articles.

The package `conc` pins its own dependencies, so it is timed only if CONC_PYTHON names the Python of
an environment that has it, with en_core_web_sm.
"""

import csv
import lzma
import os
import statistics
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import conllu
import psycopg

from harness import LEXSTORE, Bench, duration, process, seconds

WORDS = ("dugong", "violin", "degree", "time", "the")
SIZE = """SELECT sum(pg_total_relation_size(oid)) FROM pg_class
          WHERE relnamespace = 'lex_text'::regnamespace AND relkind = 'r'"""
FULL_TEXT = """
    SELECT document, sentence, ts_headline('simple', text, query, 'HighlightAll=true'),
           (SELECT count(*) FROM indexed WHERE words @@ to_tsquery('simple', %(word)s))
    FROM (SELECT * FROM indexed WHERE words @@ to_tsquery('simple', %(word)s) LIMIT 20) AS page,
        to_tsquery('simple', %(word)s) AS query"""
SPACY = """
import spacy, sys
texts = open(sys.argv[1]).read().splitlines()
pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
print(sum(map(len, pipeline.pipe(texts, n_process=int(sys.argv[2]), batch_size=128))))"""
CONC = """
import sys, time
from conc.conc import Conc
from conc.corpus import Corpus
conc = Conc(Corpus("wiki", "").build_from_csv(sys.argv[1], sys.argv[2], spacy_batch_size=50))
for word in sys.argv[3:]:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        conc.concordance(word, use_cache=False)
        times.append(time.perf_counter() - started)
    print("seconds", min(times))"""


def run(bench: Bench) -> None:
    files = [bench.scratch / f"parsed-{part}.conllu" for part in (1, 2)]
    for file in files:
        packed = bench.data / f"corpora/wikispeedia-{file.name}.xz"
        file.write_bytes(lzma.decompress(packed.read_bytes()))
    bench.store.load.corpus("warm", iter(["Kernels are compiled."]))
    elapsed = _loading(bench, files)
    with psycopg.connect(bench.store.database.server.url, autocommit=True) as connection:
        lines = _queries(bench, connection)
        _peers(bench, connection, lines)
        _parsing(bench)
        longer, megabytes = process([LEXSTORE, "load", "corpus", "tenfold", *files * 10])
        shown = f"{duration(longer)}, {megabytes:,.0f} MB"
        bench.report(
            "ten times the corpus", shown, f"10 × {duration(elapsed)}", 10 * elapsed / longer, 1
        )
        for word in ("degree", "the"):
            once, tenfold = (
                _median(connection, "SELECT * FROM lex.concordance(%s, %s)", [word, name])
                for name in ("wiki", "tenfold")
            )
            bench.times(f"its first lines of *{word}*", tenfold, "the corpus once", once, 1)
    for name in ("tenfold", "wiki", "warm"):
        bench.store.drop(name, dependents=True)


def _loading(bench: Bench, files: list[Path]) -> float:
    elapsed, _ = process([LEXSTORE, "load", "corpus", "wiki", *files])

    def parse() -> None:
        for file in files:
            with file.open() as lines:
                sum(map(len, conllu.parse_incr(lines)))

    bench.times("`load corpus`, 13.7M tokens", elapsed, "`conllu`", seconds(parse, 1))
    size = float(bench.store.sql(SIZE)[0][0]) / bench.store.model("wiki").details["tokens"]
    bench.report("bytes a token, with indexes", f"{size:.1f}", "30", 30 / size, 1)
    building = ["build", "space", "wiki-deps", "--from", "wiki", "--context", "dependency"]
    bench.report("`build space`, dependencies", duration(process([LEXSTORE, *building])[0]))
    return elapsed


def _median(connection: psycopg.Connection, statement: str, arguments: object = None) -> float:
    times, deadline = [], time.perf_counter() + 0.7
    while len(times) < 3 or time.perf_counter() < deadline:
        started = time.perf_counter()
        connection.execute(statement, arguments).fetchall()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def _queries(bench: Bench, connection: psycopg.Connection) -> dict[str, float]:
    def report(function: str, word: str, most: int) -> float:
        trip = _median(connection, "SELECT 1")
        took = _median(connection, f"SELECT * FROM lex.{function}(%s, 'wiki')", [word])
        shown = f"{duration(took)}, {took / trip:.0f} trips"
        bench.report(f"`{function}` of *{word}*", shown, f"{most} trips", most * trip / took, 1)
        return took

    # The last has the most features of any word whose sketch is not stored.
    ((slowest,),) = connection.execute(
        """SELECT word FROM lex.words WHERE model = 'wiki-deps' GROUP BY word
           HAVING max(features) <= 2000 ORDER BY max(features) DESC LIMIT 1"""
    )
    for word in ("dugong", "degree", "have", slowest):
        report("sketch", word, 300)
    return {word: report("concordance", word, 100) for word in WORDS}


def _peers(bench: Bench, connection: psycopg.Connection, ours: dict[str, float]) -> None:
    connection.execute("""
        CREATE TABLE indexed AS SELECT *, to_tsvector('simple', text) AS words
        FROM lex.sentences WHERE model = 'wiki';
        CREATE INDEX ON indexed USING gin (words)""")
    connection.execute("VACUUM ANALYZE indexed")
    for word, took in ours.items():
        peer = _median(connection, FULL_TEXT, {"word": word})
        bench.times(f"20 lines and the total, *{word}*", took, "full-text index", peer)
    if python := os.environ.get("CONC_PYTHON"):
        texts = "SELECT string_agg(text, ' ' ORDER BY sentence) FROM indexed GROUP BY document"
        with (bench.scratch / "articles.csv").open("w") as out:
            csv.writer(out).writerows([["text"], *connection.execute(texts)])
        command = [
            python,
            "-c",
            CONC,
            bench.scratch / "articles.csv",
            bench.scratch / "conc",
            *WORDS,
        ]
        printed = subprocess.check_output(command, text=True).splitlines()
        times = [float(line.split()[1]) for line in printed if line.startswith("seconds")]
        for word, peer in zip(WORDS, times, strict=True):
            bench.times(f"20 lines and the total, *{word}*", ours[word], "`conc`", peer)
    connection.execute("DROP TABLE indexed")


def _parsing(bench: Bench) -> None:
    if not find_spec("en_core_web_sm"):
        bench.report("`--parser`", "en_core_web_sm is not installed")
        return
    path = bench.scratch / "news.txt"
    path.write_text((bench.data / "corpora/lee_background.cor").read_text("latin-1").strip() * 8)
    parsing = ["load", "corpus", "parsed", path, "--parser", "spacy:en_core_web_sm"]
    ours, _ = process([LEXSTORE, *parsing])
    cores = len(os.sched_getaffinity(0))
    peer, _ = process([sys.executable, "-c", SPACY, path, cores], OPENBLAS_NUM_THREADS="1")
    bench.times("`--parser`, 545,000 tokens", ours, "spaCy's `pipe`", peer, 0.9)
    bench.store.drop("parsed")
