"""Encoders: speed beside sentence-transformers, and accuracy beside the encoder alone.

ENCODERS may name models with commas between. Each takes from a quarter of an hour to over an hour.
"""

import csv
import os
import random

import numpy as np
from scipy.stats import spearmanr
from sentence_transformers import SentenceTransformer

from harness import duration, seconds
from lexstore.encoders.files import open_network
from lexstore.wordnet import encoded_texts
from lexstore.wordnet.lexicon import Lexicon
from lexstore.wsd.disambiguator import Disambiguator

ENCODERS = "all-MiniLM-L6-v2,all-mpnet-base-v2,paraphrase-multilingual-MiniLM-L12-v2"
NAME, TRAINED = "bench-encoder", "bench-encoder-wsd"


def run(bench):
    for name in os.environ.get("ENCODERS", ENCODERS).split(","):
        hub_name = f"sentence-transformers/{name}"
        elapsed = seconds(lambda: bench.store.load.encoder(NAME, hub_name), 1)  # noqa: B023
        bench.report(f"**{name}**: `load encoder`", duration(elapsed))
        if "multilingual" in name:
            languages(bench, NAME)
        else:
            speed(bench, NAME, peer := SentenceTransformer(hub_name))
            texts(bench, NAME, peer)
            words(bench, NAME)
            applications(bench, NAME)
            senses(bench, NAME, "no tagged text")
            bench.store.load.wsd(TRAINED, "nltk:semcor", encoder=NAME)
            senses(bench, TRAINED, "trained on SemCor")
        bench.store.drop(NAME, dependents=True)


def speed(bench, name, peer):
    store, wordnet = bench.store, bench.store.model("pwn30")
    network = open_network(store.model(name))
    every = encoded_texts.glosses(store.catalog.load(Lexicon, wordnet, wordnet)).texts
    glosses = random.Random(0).sample(every, 400)
    ours, theirs = (
        seconds(lambda: network.read(glosses), 2),
        seconds(lambda: peer.encode(glosses), 2),
    )
    bench.times("encoding 400 glosses", ours, "sentence-transformers", theirs)
    stories = (bench.data / "corpora/lee_background.cor").read_text().splitlines()[:25]
    text, disambiguator = "\n\n".join(stories), Disambiguator(store.catalog, model=name)
    read = disambiguator.read(text)
    encoding = seconds(lambda: disambiguator.encoded.contexts(read), 2)
    ours = seconds(lambda: store.disambiguate(text, model=name), 2)
    bench.times(f"`disambiguate`, {len(read.forms):,} tokens", ours, "encoding them", encoding, 0.8)


def senses(bench, model, how):
    files = [
        bench.data / f"wsd/Evaluation_Datasets/{n}/{n}.data.xml" for n in ("senseval2", "senseval3")
    ]
    score = bench.store.evaluate.wsd(files, model=model)[0]
    shown = f"F1 {score.f1:.1f}; bare {score.raw_f1:.1f}; calibration {score.calibration:.1f}"
    bench.report(f"Senseval-2 and -3, {how}", shown)


def words(bench, name):
    for label, file, measure in (
        ("SimLex-999", "EN-SIMLEX-999.txt", "blend"),
        ("MEN's other two thirds", "EN-MEN-TR-3k.txt", "walk"),
    ):
        rows = [
            line.split() for line in (bench.data / "ratings/en" / file).read_text().splitlines()
        ]
        rows = [row for n, row in enumerate(rows) if measure == "blend" or n % 3]
        _agreement(bench, f"{label}, `{measure}`", rows, measure, name)


def languages(bench, name):
    for lang, tab in (("it", "wn-data-ita.tab"), ("ru", "wn-wikt-rus.tab")):
        bench.store.load.lemmas(f"bench-{lang}", bench.data / "wordnet/omw-tab" / tab, replace=True)
        (file,) = (bench.data / "ratings" / lang).glob("simlex-*")
        rows = [line.split("\t") for line in file.read_text().splitlines()[1:]]
        _agreement(bench, f"SimLex-999 in `{lang}`", rows, "blend", name, lang)


def _agreement(bench, work, rows, measure, name, lang=None):
    a, b, ratings = zip(*rows, strict=True)
    shown = []
    for model in (name, None):
        scores = bench.store.similarities(a, b, measure, model, lang=lang)
        rho = spearmanr(scores, np.array(ratings, float), nan_policy="omit").statistic
        shown.append(f"{rho:.3f} on {np.isfinite(scores).mean():.0%}")
    bench.report(work, shown[0], f"no encoder: {shown[1]}")


def texts(bench, name, peer):
    def columns(file, header_rows=0):
        with (bench.data / "texts" / file).open(newline="") as opened:
            return map(list, zip(*list(csv.reader(opened))[header_rows:], strict=True))

    a, b, ratings = columns("stsb-en-dev.csv")
    alone = np.sum(peer.encode(a) * peer.encode(b), axis=1)
    ours, theirs = (
        spearmanr(scores, np.array(ratings, float)).statistic
        for scores in (bench.store.text_similarities(a, b, model=name), alone)
    )
    bench.report("STS-B development set", f"{ours:.3f}", f"the encoder alone: {theirs:.3f}")
    messages, truth = columns("banking77-test.csv", header_rows=1)
    truth = np.char.replace(truth, "_", " ")
    labels = np.unique(truth).tolist()
    ours = np.mean(
        [row.label for row in bench.store.classify(messages, labels, model=name)] == truth
    )
    theirs = np.mean(
        np.take(labels, (peer.encode(messages) @ peer.encode(labels).T).argmax(1)) == truth
    )
    bench.report("Banking77 test set", f"{ours:.1%}", f"the encoder alone: {theirs:.1%}")


def applications(bench, name):
    evaluate = bench.store.evaluate
    for work, result in (
        ("`proofread`", lambda m: evaluate.proofread("nltk:brown", model=m, documents=25)[0]),
        (
            "copies traced",
            lambda m: evaluate.overlap("nltk:reuters", model=m, documents=500, planted=100)[0],
        ),
        ("placement", lambda m: evaluate.placement(m, words=300)[0]),
    ):
        ours, theirs = (_figures(result(model)) for model in (name, None))
        bench.report(work, ours, f"no encoder: {theirs}")


def _figures(row):
    if hasattr(row, "recall"):
        return f"P {row.precision:.2f}, R {row.recall:.2f}"
    return f"{row.found:.2f}" if hasattr(row, "found") else ", ".join(f"{x:.2f}" for x in row[2:])
