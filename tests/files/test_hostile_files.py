"""Whatever a file holds, it loads or gets one of our own errors, and quickly."""

import gzip
import os
import random
from contextlib import suppress

import pytest

import lexstore
from lexstore.evaluation.analogies import evaluate_analogies
from lexstore.evaluation.ratings import evaluate_ratings
from lexstore.files import sources
from lexstore.loaders.pedersen import load_ic
from lexstore.loaders.vectors import load_vectors
from support import ROOT
from support.wordnets import load_toy

EXAMPLES = ROOT / "tests/docs/examples"
ROUNDS = int(os.environ.get("LEXSTORE_FUZZ_ROUNDS", "25"))
PIECES = [
    *(bytes([c]) for c in b"\0\xff\"'<>&#;,\t\r\n -_%/.019"),
    b"9" * 30,
    b"1e999",
    b"\n\n",
    "é猫".encode(),
]
SAMPLES = {
    "toy.tab": b"# Toy\tita\t\tCC0\n00000003-n\tita:lemma\tcolle\n"
    b"00000004-n\tita:def\t0\triva\n00000004-n\tlemma\tcosta\n",
    "toy.dat": b"wnver::x\n1n 9 ROOT\n2n 5\n3n 2\n4n 1\n5n 1\n6n 1\n7v 3 ROOT\n8v 1\n9v 1 ROOT\n",
    "a.jsonl": b'{"text": "a hill, a coast"}\n{"text": "a goose \\u00e9"}\n',
    "a.pos": b"A/DT hill/NN ./.\nGeese/NNS move/VB\n",
    "v.bin": b"2 2\na \0\0\x80?\0\0\0@\nb \0\0\0@\0\0\x80?\n",
    "s.xml": b'<corpus><lexelt item="hill-n"><instance id="1"><answer senseid="a"/>'
    b"<context>a <head>hill</head></context></instance></lexelt></corpus>",
    "a.conllu": (EXAMPLES / "parsed.conllu").read_bytes()[:620].rpartition(b"\n\n")[0] + b"\n\n",
}


def loading(kind, **options):
    return lambda store, file: getattr(store.load, kind)("fuzzed", file, replace=True, **options)


READERS = [
    ("ratings.csv", lambda store, file: evaluate_ratings(store, file, ["path"], ["toy"])),
    ("questions.txt", lambda store, file: evaluate_analogies(store, file, "vectors")),
    ("features.csv", loading("features")),
    ("links.tsv", loading("links")),
    ("vectors.txt", loading("vectors")),
    ("v.bin", loading("vectors")),
    ("landscape.xml", loading("wordnet")),
    ("toy.tab", loading("lemmas")),
    ("toy.dat", loading("ic")),
    ("articles.txt", loading("patterns")),
    ("a.jsonl", loading("space", min_count=1)),
    ("a.pos", loading("counts")),
    ("a.conllu", loading("space", min_count=1, context="dependency")),
    ("a.conllu", loading("paraphrases", min_count=1)),
    ("s.xml", loading("wsd")),
    ("tagged.data.xml", lambda store, file: store.disambiguate(file, "simple_lesk", "toy")),
]


@pytest.fixture(scope="module")
def store(module_store, tmp_path_factory):
    load_toy(module_store, tmp_path_factory.mktemp("toy"))
    load_vectors(module_store, "vectors", EXAMPLES / "vectors.txt")
    return module_store


@pytest.mark.parametrize(("name", "read"), READERS, ids=[name for name, _ in READERS])
def test_a_mangled_file_loads_or_is_refused(store, tmp_path, name, read):
    clean, file = SAMPLES.get(name) or (EXAMPLES / name).read_bytes(), tmp_path / name
    file.write_bytes(clean)
    assert read(store, file) is not None
    for seed in range(ROUNDS):
        draw, data = random.Random(seed), clean
        for _ in range(draw.randint(1, 3)):
            start, other = draw.randrange(len(data) + 1), draw.randrange(len(data) + 1)
            piece = draw.choice(
                [b"", draw.choice(PIECES), draw.choice(PIECES), data[other : other + 30]]
            )
            data = data[:start] + piece + data[start + draw.choice([0, 1, 1, 5, 40, 9999]) :]
        file.write_bytes(data)
        with suppress(lexstore.BadFile, lexstore.InvalidOption, lexstore.LimitExceeded):
            read(store, file)
    assert store.check() == []


def test_a_compression_bomb_and_an_endless_line_are_refused(store, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_ALWAYS_ALLOWED", 2_000_000)
    (tmp_path / "a.dat.gz").write_bytes(gzip.compress(b"\n" * 10**8))
    with pytest.raises(lexstore.BadFile, match="expands over 250 times"):
        loading("space")(store, tmp_path / "a.dat.gz")
    monkeypatch.setattr(sources, "MAX_LINE_LENGTH", 2_000_000)
    (tmp_path / "a.dat").write_bytes(b"x" * 5_000_000)
    with pytest.raises(lexstore.BadFile, match="line 1: a line is over"):
        load_ic(store, "long", tmp_path / "a.dat")


def test_deep_xml_and_a_deep_hierarchy_are_refused(store, tmp_path):
    (tmp_path / "deep.xml").write_text("<LexicalResource>" + "<a>" * 100_000)
    with pytest.raises(lexstore.BadFile, match="50"):
        loading("wordnet")(store, tmp_path / "deep.xml")
    chain = {f"{n + 1:08}-n": ([f"w{n}"], [f"{n:08}-n"] * (n > 0), "x") for n in range(10_000)}
    with pytest.raises(lexstore.LimitExceeded, match="over 255 levels"):
        load_toy(store, tmp_path, "deep", chain)
