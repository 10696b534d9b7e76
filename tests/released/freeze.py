"""Freezes a tiny store with every kind of model, its archives and its answers.

Run it once for a release, in an environment that has that release installed:

    PYTHONPATH=tests python -P tests/released/freeze.py tests/released/0.1.0
"""

import gzip
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import lexstore
from lexstore.build.counts import build_counts
from lexstore.build.lsa import build_lsa
from lexstore.build.space import build_space
from lexstore.build.thesaurus import build_thesaurus
from lexstore.build.wsd import build_wsd
from lexstore.evaluation.ratings import evaluate_ratings
from lexstore.loaders.counts import load_counts
from lexstore.loaders.features import load_features
from lexstore.loaders.links import load_links
from lexstore.loaders.omw import load_lemmas
from lexstore.loaders.paraphrases import load_paraphrases
from lexstore.loaders.patterns import load_patterns
from lexstore.loaders.pedersen import load_ic
from lexstore.loaders.space import load_space
from lexstore.loaders.vectors import load_vectors
from lexstore.loaders.wsd import load_wsd
from support import ROOT
from support.released import ROLES, answers, tagged_text
from support.servers import Server
from support.wordnets import load_toy

EXAMPLES = ROOT / "tests/docs/examples"
TOPICS = ("hill mound steep land raised", "coast shore sea goose land", "pitcher mound move think")


def fill(owner, writer, folder):
    def file(name, text):
        (folder / name).write_text(text)
        return folder / name

    draw = random.Random(0)
    sentences = (" ".join(draw.choices(draw.choice(TOPICS).split(), k=6)) for _ in range(120))
    corpus = file("corpus.txt", "".join(f"{sentence}.\n" for sentence in sentences))
    load_toy(owner, folder)
    build_counts(owner, "shape")
    load_counts(owner, "counted", corpus)
    ic = "1n 9 ROOT\n2n 5\n3n 2\n4n 1\n5n 1\n6n 1\n7v 3 ROOT\n8v 1\n9v 1 ROOT\n"
    load_ic(owner, "pedersen", file("toy.dat", ic))
    italian = "# Toy\tita\t\tCC0\n00000003-n\tita:lemma\tcolle\n00000004-n\tita:lemma\tcosta\n"
    load_lemmas(owner, "italian", file("italian.tab", italian))
    load_space(owner, "wiki", corpus, wordnet="toy")
    build_space(owner, "wiki-ttest", source="wiki", weight="ttest")
    load_space(owner, "deps", EXAMPLES / "parsed.conllu", context="dependency", min_count=1)
    build_thesaurus(owner, "similar", source="wiki", k=9)
    build_lsa(owner, "lsa", source="wiki", dimensions=3)
    load_vectors(owner, "vectors", EXAMPLES / "vectors.txt")
    load_wsd(owner, "tagged", tagged_text(folder, seed=1))
    load_wsd(owner, "seeded", corpus, word="mound", seed=["land=hill", "sport=pitcher"])
    build_wsd(owner, "predominant", source="similar", measure="path")
    load_paraphrases(owner, "rules", EXAMPLES / "parsed.conllu", min_count=1)
    load_patterns(owner, "hearst", file("such.txt", "We saw formations such as hills and coasts."))
    ratings = file("ratings.csv", "hill,mound,9\nhill,coast,5\ngoose,coast,2\nshore,coast,10\n")
    evaluate_ratings(owner, ratings, ["path", "lin"], save="run")
    load_links(writer, "links", EXAMPLES / "links.tsv")
    with writer.private_to(["other"]):
        load_features(writer, "licensed", EXAMPLES / "features.csv")
    build_thesaurus(writer, "derived", source="licensed")


def freeze(server, target, folder):
    server.add_roles(*ROLES)
    server.execute("CREATE DATABASE frozen OWNER owner")
    owner = lexstore.init(server.url_of("owner", "frozen"), empty=True)
    for role in ROLES[1:]:
        owner.grant(role, write=role != "reader")
    fill(owner, lexstore.connect(server.url_of("writer", "frozen")), folder)
    for model in owner.models():
        owner.export(model.name, target / f"{model.name}.lexstore")
    recorded = {
        model.name: {
            "pin": str(model),
            **{fact: getattr(model, fact) for fact in ("kind", "owner", "readers", "is_private")},
            "answers": answers(owner, model, folder),
        }
        for model in owner.models()
    }
    (target / "models.json").write_text(json.dumps(recorded, separators=(",", ":")) + "\n")
    command = [
        server.programs / "pg_dump",
        "--rows-per-insert=100",
        server.url_of("owner", "frozen"),
    ]
    dump = subprocess.run(command, check=True, capture_output=True).stdout
    plain_sql = re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", dump)
    (target / "store.sql.gz").write_bytes(gzip.compress(plain_sql, mtime=0))


if __name__ == "__main__":
    server = Server()
    server.start()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            freeze(server, Path(sys.argv[1]), Path(scratch))
    finally:
        server.stop()
        server.remove()
