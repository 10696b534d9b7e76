import json
import math
import random
from collections import Counter

import pytest

from lexstore import BadFile, InvalidOption
from lexstore.build.thesaurus import build_thesaurus
from lexstore.build.wsd import build_wsd
from lexstore.evaluation.wsd import evaluate_wsd
from lexstore.loaders.features import load_features
from lexstore.loaders.wsd import load_wsd
from lexstore.wsd.disambiguator import METHODS
from support import DATA, needs_data
from support.spaces import conllu
from support.wordnets import load_toy

RIVER, MONEY = "bank%1:17:01::", "bank%1:14:00::"
TAGGED = [("grassy", RIVER), ("muddy", RIVER), ("muddy", RIVER), ("central", MONEY)]


@pytest.fixture(scope="module")
def store(module_starter, tmp_path_factory):
    load_wsd(module_starter, "tagged", all_words(tmp_path_factory.mktemp("wsd"), TAGGED * 3))
    return module_starter


def all_words(folder, rows):
    sentences = "".join(
        f'<sentence><wf lemma="{word}" pos="ADJ">{word}</wf>'
        f'<instance id="i{n}" lemma="bank" pos="NOUN">banks</instance></sentence>\n'
        for n, (word, _) in enumerate(rows)
    )
    (folder / "t.gold.key.txt").write_text(
        "".join(f"i{n} {key}\n" for n, (_, key) in enumerate(rows))
    )
    (folder / "t.data.xml").write_text(f"<corpus><text>\n{sentences}</text></corpus>")
    return folder / "t.data.xml"


def sample(path, rows):
    instances = "".join(
        f'<instance id="{n}"><answer senseid="{label}"/><context>{text}</context></instance>\n'
        for n, (label, text) in enumerate(rows)
    )
    path.write_text(f'<corpus><lexelt item="crane-n">\n{instances}</lexelt></corpus>')
    return path


def chosen(store, text, method="combined", model=None):
    return {
        sense.lemma: sense.synset or sense.sense_key
        for sense in store.disambiguate(text, method, model)
    }


def test_raw_text_gets_lemmas_spans_and_senses(store):
    text = "Ünd—the geese have eaten ice creams.\nI caught a bass in the lake"
    senses = store.disambiguate(text, model="pwn30")
    assert [(text[s.start : s.end], s.lemma, s.pos) for s in senses] == [
        ("geese", "goose", "n"),
        ("eaten", "eat", "v"),
        ("ice creams", "ice cream", "n"),
        ("caught", "catch", "v"),
        ("bass", "bass", "n"),
        ("lake", "lake", "n"),
    ]
    assert "fish" in senses[4].definition and 0 < senses[4].confidence < senses[2].confidence <= 1


@pytest.mark.parametrize("method", sorted(METHODS.keys() - {"yarowsky", "predominant"}))
def test_no_ordinary_text_raises(store, method):
    draw = random.Random(0)
    pieces = [
        "bank",
        "the",
        "ran",
        "_",
        "...",
        "Ω",
        "猫",
        "\n\n",
        "3",
        "\0",
        "\ud800",
        "look up",
        "'s",
    ]
    for size in (0, 1, 1, 2, 5, 30, 2000):
        text = " ".join(draw.choices(pieces, k=size))
        assert all(0 < sense.confidence <= 1 for sense in store.disambiguate(text, method))


@pytest.mark.parametrize("method", ["lesk", "simple_lesk"])
def test_a_pine_cone_is_the_fruit_of_a_tree(store, method):
    assert chosen(store, "pine cone", method) == {"pine": "pine.n.01", "cone": "cone.n.03"}


@pytest.mark.parametrize("method", ["first", "simple_lesk"])
def test_sql_ranks_as_python_does(store, method):
    text = "The bank's deposits cover tuition costs, and mortgage-backed securities pay interest"
    for sense in store.disambiguate(text, method):
        query = "SELECT synset FROM lex.disambiguate(%s, %s, %s, pos => %s) WHERE rank = 1"
        assert store.sql(query, [sense.lemma, text, method, sense.pos]) == [(sense.synset,)]


@pytest.mark.parametrize("method", ["bayes", "corpus_lesk"])
def test_training_is_used(store, method):
    assert chosen(store, "the muddy bank", method)["bank"] == "bank.n.01"
    assert (
        chosen(store, "a central old bank", method)["bank"]
        == "depository_financial_institution.n.01"
    )


def test_a_small_model_moves_only_the_words_that_it_has_met(store):
    trained, untrained = (
        store.disambiguate("They saw the muddy banks of the lake.", model=model)
        for model in ("tagged", "pwn30")
    )
    assert trained[2].synset == "bank.n.01" and trained[2] != untrained[2]
    assert [each.synset for each in trained] == [each.synset for each in untrained]
    assert store.model("tagged").details["sharpness"]["combined"] < 1


def test_xml_in_gives_keys_out_and_scores(store, tmp_path, cli):
    file = all_words(tmp_path, TAGGED)
    assert cli(store, "wsd", file, "--method", "mfs")[1] == "".join(
        f"i{n} {RIVER}\n" for n in range(4)
    )
    scores = {(s.method, s.part): s.f1 for s in evaluate_wsd(store, file, ["bayes"])}
    assert (scores["bayes", "n"], scores["first", "all"]) == (100, 75)
    (tmp_path / "a.conllu").write_text(conllu("Has/have/AUX/0/root geese/goose/NOUN/1/obj"))
    (found,) = json.loads(cli(store, "wsd", tmp_path / "a.conllu", "--json")[1])
    assert (found["id"], found["synset"]) == ("1.2", "goose.n.01")
    file.write_text(file.read_text()[:-20])
    with pytest.raises(BadFile, match=r"line \d+: is not well-formed"):
        store.disambiguate(file)


def test_bayes_equals_its_formula_on_a_lexical_sample(store, tmp_path):
    rows = [("bird", "the <head>crane</head>")] * 3 + [("machine", "a <head>crane</head> & a")]
    load_wsd(store, "sample", sample(tmp_path / "s.xml", rows))
    (sense,) = store.disambiguate("a crane", "bayes", "sample")
    # The word before was seen only with the machine, five gaps after it only with the bird.
    counts = Counter(bird=3, machine=1)

    def likelihood(label, seen_with):
        return ((label == seen_with) * counts[label] + counts[seen_with]) / (counts[label] + 4)

    odds = {
        label: (n + 0.1) * likelihood(label, "machine") * math.prod([likelihood(label, "bird")] * 4)
        for label, n in counts.items()
    }
    assert (sense.sense_key, sense.synset) == ("bird", None)
    assert sense.confidence == pytest.approx(odds["bird"] / sum(odds.values()), abs=0.01)
    assert not store.model("sample").is_default


def test_yarowsky_spreads_from_its_seeds(store, tmp_path):
    draw = random.Random(0)
    topics = [["life", "leaf", "soil", "root"], ["manufacturing", "steel", "worker", "union"]]
    lines = [" ".join([*draw.sample(topics[n % 2], 2), "plants"]) for n in range(200)]
    (tmp_path / "a.txt").write_text("\n".join(lines))
    seeds = ["plant.n.02=life", "factory=manufacturing"]
    load_wsd(store, "plant", tmp_path / "a.txt", word="plant", seed=seeds)
    rules = dict(store.sql("SELECT collocation, sense FROM lex.sense_rules"))
    assert (rules["near:soil"], rules["left:steel"]) == ("plant.n.02", "factory")
    assert chosen(store, "The root of a plant", "yarowsky")["plant"] == "plant.n.02"
    assert chosen(store, "the union at the plant", "combined", "plant")["plant"] == "factory"
    with pytest.raises(InvalidOption, match="No seed of b"):
        load_wsd(store, "none", tmp_path / "a.txt", word="plant", seed=["a=life", "b=xyzzy"])


def test_the_predominant_sense_follows_the_corpus(store, tmp_path):
    (tmp_path / "f.csv").write_text(
        "".join(f"{w},swim,1\n" for w in ("bass", "trout", "perch", "cod"))
    )
    load_features(store, "fishing", tmp_path / "f.csv", weight="count")
    build_thesaurus(store, "fish", source="fishing")
    build_wsd(store, "prevalent", source="fish")
    (sense,) = store.disambiguate("a bass", "predominant")
    assert "fish" in sense.definition


def test_a_method_names_the_model_that_it_needs(starter):
    with pytest.raises(InvalidOption, match="lexstore load wsd"):
        starter.disambiguate("bank", "bayes")


@needs_data
def test_the_first_sense_baseline(starter):
    for name, expected in {"senseval2": 66.8, "senseval3": 66.2, "semeval2007": 55.2}.items():
        score = evaluate_wsd(starter, DATA / "wsd/Evaluation_Datasets" / name, ["first"])[0]
        assert round(score.f1, 1) == expected


def test_the_default_model_serves_only_its_own_wordnet(store, tmp_path):
    load_toy(store, tmp_path)
    store.set_default("toy")
    try:
        assert chosen(store, "a goose on the bank") == {"goose": "goose.n.01"}
    finally:
        store.set_default("pwn30")
