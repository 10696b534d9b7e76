"""Disambiguation: accuracy on the all-words sets and lexical samples, and speed beside NLTK."""

from collections import Counter

from nltk.wsd import lesk

import lexstore
from harness import LEXSTORE, duration, process, rate, seconds
from lexstore.evaluation.wsd import evaluate_wsd
from lexstore.wsd.classifier import Labels
from lexstore.wsd.disambiguator import Disambiguator
from lexstore.wsd.knowledge import Knowledge
from lexstore.wsd.reading import read_text
from lexstore.wsd.yarowsky import grow, parse_seeds

SETS = ("senseval2", "senseval3", "semeval2007")
MODEL = "bench-semcor"
# The two most frequent senses of each word, with seeds that were chosen before any run.
SEEDS = {
    "line": {"product": ["products", "brand"], "phone": ["telephone", "call"]},
    "interest": {"interest_6": ["rates", "payments"], "interest_5": ["stake", "company"]},
    "serve": {"SERVE10": ["dinner", "sauce"], "SERVE12": ["president", "chairman"]},
    "hard": {"HARD1": ["believe", "find"], "HARD2": ["work", "look"]},
}


def run(bench):
    _speed(bench)
    _accuracy(bench)
    _yarowsky(bench)


def _file(bench, name):
    return bench.data / f"wsd/Evaluation_Datasets/{name}/{name}.data.xml"


def _speed(bench):
    text = Disambiguator(bench.store.catalog, "first").read(_file(bench, "senseval2"))
    contexts = [text.forms[start:stop] for start, stop in text.sentences.T]
    instances = [
        (c, t.word.replace(" ", "_"), t.pos) for c, t in zip(contexts, text.targets, strict=True)
    ]
    peer = seconds(lambda: [lesk(*instance) for instance in instances])
    for method, target in (("simple_lesk", 10), ("combined", 1)):
        with lexstore.connect() as store:
            disambiguator = Disambiguator(store.catalog, method, "pwn30")
            disambiguator.senses(disambiguator.read(_file(bench, "semeval2007")))
            for state, repeat in (("first pass", 1), ("warm", 3)):
                ours = seconds(lambda: disambiguator.senses(text), repeat)  # noqa: B023
                bench.times(
                    f"`{method}`, Senseval-2, {state}", ours, "NLTK `lesk`, warm", peer, target
                )
    raw = " ".join(text.forms)
    elapsed = seconds(lambda: bench.store.disambiguate(raw, model="pwn30"))
    bench.report("`disambiguate`, raw text, tokens", rate(len(text.forms) / elapsed))
    query = (
        "SELECT count(*) FROM unnest(%s::text[], %s::text[]) AS t (w, c), lex.disambiguate(w, c)"
    )
    arguments = [[word for _, word, _ in instances[:300]], list(map(" ".join, contexts[:300]))]
    bench.report(
        "`lex.disambiguate`", rate(300 / seconds(lambda: bench.store.sql(query, arguments), 1))
    )


def _accuracy(bench):
    semcor = bench.data / "wsd/SemCor-converted"
    bench.report(
        "`load wsd`, SemCor", duration(process([LEXSTORE, "load", "wsd", MODEL, semcor])[0])
    )
    runs = {
        "pwn30": ["combined", "simple_lesk", "lesk"],
        MODEL: ["combined", "bayes", "corpus_lesk", "mfs"],
    }
    figures = {}
    for name in SETS:
        for model, methods in runs.items():
            for score in evaluate_wsd(bench.store, _file(bench, name), methods, model):
                if score.part == "all":
                    shown = {"F1": score.f1}
                    if score.method == "combined":
                        shown["F1 from bare text"] = score.raw_f1
                        shown["calibration error"] = score.calibration
                        shown["calibration error from bare text"] = score.raw_calibration
                    for what, value in shown.items():
                        label = f"{what}, `{score.method}`, {score.model}"
                        figures.setdefault(label, {})[name] = value
    for label, scores in figures.items():
        bench.report(label, ", ".join(f"{f1:.1f}" for f1 in scores.values()))
    for score in evaluate_wsd(bench.store, "nltk:senseval"):
        bench.report(f"F1, `{score.method}`, ten folds, {score.part}", f"{score.f1:.1f}")
    bench.store.drop(MODEL)


def _yarowsky(bench):
    first = Disambiguator(bench.store.catalog, "first")
    samples = read_text("nltk:senseval", first.annotator)
    for word, seeds in SEEDS.items():
        text = samples.with_targets(
            t for t in samples.targets if t.word == word and t.answers[0] in seeds
        )
        rules, counts = grow(text, parse_seeds(seeds))
        labels = Labels.untrained([(word, None, *each) for each in counts.items()])
        knowledge = Knowledge(first.inventory, labels, rules=rules)
        found = Disambiguator(bench.store.catalog, "yarowsky", knowledge=knowledge).senses(text)
        answers = [target.answers[0] for target in text.targets]
        right = sum(sense.sense_key == answer for sense, answer in zip(found, answers, strict=True))
        majority = f"the majority sense: {max(Counter(answers).values()) / len(answers):.1%}"
        bench.report(f"`yarowsky`, {word}", f"{right / len(answers):.1%}", majority)
