"""A shared server: 50 clients during a load, 100 kills, and moving models."""

import random
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

import lexstore
from corpora import tokens_file
from harness import LEXSTORE, duration, process, rate

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.servers import Server

CLIENTS, SECONDS, KILLS = 50, 120, 100
QUERY = """\\set i random(1, 10000)
SELECT lex.similarity(a, b, 'lin') FROM public.pairs WHERE i = :i;
"""
# Replaces one model again and again, and prints each version once it is committed.
LOADER = """
import sys, numpy, lexstore
from lexstore.spaces.exchange import from_scipy
store, names = lexstore.connect(sys.argv[1]), list(map(str, range(300)))
for seed in range(int(sys.argv[2]), sys.maxsize):
    counts = numpy.random.default_rng(seed).integers(3, size=(300, 300))
    print(from_scipy(store, "victim", counts, names, names, replace=True).id, flush=True)
"""


def run(bench):
    server = Server()
    server.start()
    try:
        server.add_roles("owner", "writer", "reader")
        for database in ("busy", "killed"):
            server.execute(f"CREATE DATABASE {database} OWNER owner")
            with lexstore.init(server.url_of("owner", database), empty=True) as store:
                store.grant("writer", write=True)
                store.grant("reader")
        _kills(bench, server)
        _moving(bench, server)
        _clients(bench, server)
    finally:
        server.stop()
        server.remove()


def _kills(bench, server):
    draw, lost, damaged = random.Random(0), 0, 0
    with lexstore.connect(server.url_of("owner", "killed")) as store:
        for kill in range(KILLS):
            command = [
                sys.executable,
                "-c",
                LOADER,
                server.url_of("writer", "killed"),
                str(1000 * kill),
            ]
            with subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            ) as loader:
                committed = [loader.stdout.readline()]
                time.sleep(draw.random() / 4)
                if kill % 2:
                    server.kill()
                loader.kill()
                committed += loader.stdout.readlines()
            lost += store.model("victim").id < int(committed[-1])
            damaged += bool(store.check()) or len(store.models()) != 1
    bench.report(f"{KILLS} kills, of loader and server in turn", f"{lost} lost, {damaged} damaged")


def _moving(bench, server):
    file, url = bench.scratch / "tags.lexstore", server.url_of("owner", "busy")
    elapsed = process([LEXSTORE, "export", "pwn30-tags", file])[0]
    bench.report(
        "`export`, WordNet and its counts",
        f"{duration(elapsed)}, {file.stat().st_size / 1e6:.0f} MB",
    )
    bench.report(
        "`import` of that", duration(process([LEXSTORE, "import", file], LEXSTORE_URL=url)[0])
    )
    bench.report("`check` of that", duration(process([LEXSTORE, "check"], LEXSTORE_URL=url)[0]))


def _clients(bench, server):
    with lexstore.connect(server.url_of("owner", "busy")) as store:
        words = random.Random(0).sample(store.wordnet().words("n"), 20_000)
        store.sql("CREATE TABLE pairs (a text, b text, i serial PRIMARY KEY)")
        store.sql("GRANT SELECT ON pairs TO reader")
        store.sql(
            "INSERT INTO pairs SELECT * FROM unnest(%s::text[], %s::text[])",
            [words[::2], words[1::2]],
        )
    load = [
        LEXSTORE,
        "load",
        "space",
        "wiki",
        tokens_file(bench),
        "--format",
        "tokens",
        "--replace",
    ]
    environment, done = {"LEXSTORE_URL": server.url_of("writer", "busy")}, threading.Event()

    def keep_loading():
        with suppress(subprocess.CalledProcessError):
            while not done.is_set():
                loads.append(process(load, **environment)[0])

    loads, loader = [], threading.Thread(target=keep_loading)
    loader.start()
    (bench.scratch / "query.sql").write_text(QUERY)
    options = ["-n", "-c", str(CLIENTS), "-j", "2", "-T", str(SECONDS), "-f", "query.sql", "--log"]
    pgbench = [server.programs / "pgbench", *options, server.url_of("reader", "busy")]
    report = subprocess.run(pgbench, cwd=bench.scratch, check=True, capture_output=True, text=True)
    done.set()
    loader.join()
    assert loads and "failed transactions: 0 " in report.stdout and "abort" not in report.stderr
    logs = bench.scratch.glob("pgbench_log.*")
    latencies = np.concatenate([np.loadtxt(log, usecols=2) for log in logs]) / 1e6
    slowest = duration(np.percentile(latencies, 99))
    figures = f"{rate(len(latencies) / SECONDS)}, no errors, 99% within {slowest}"
    bench.report(f"`lex.similarity`, {CLIENTS} clients during loads", figures)
