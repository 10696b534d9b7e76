import random

import pytest

from lexstore import InvalidOption
from lexstore.applications.texts.overlap import find_overlaps
from lexstore.applications.texts.proofreading import proofread
from lexstore.evaluation.relations import evaluate_patterns, evaluate_placement
from lexstore.evaluation.texts import evaluate_overlap, evaluate_proofreading
from lexstore.loaders.paraphrases import load_paraphrases
from lexstore.loaders.patterns import load_patterns
from lexstore.spaces.exchange import from_scipy
from support import ROOT
from support.spaces import conllu

EXAMPLES = ROOT / "tests/docs/examples"
WORKS = [("Austen", "Emma"), ("Joyce", "Ulysses"), ("Woolf", "Orlando")]


@pytest.fixture(scope="module")
def store(module_starter):
    words = ["violin", "cello", "fiddle", "viola", "instrument", "zorbophone"]
    from_scipy(
        module_starter, "music", [[1, n] for n in range(6)], words, ["a", "b"], weight="count"
    )
    return module_starter


def test_paraphrases_are_paths_that_take_the_same_words(store, tmp_path):
    def active(x, verb, y):
        return f"{x}/{x}/PROPN/2/nsubj {verb}/{verb}/VERB/0/root {y}/{y}/PROPN/2/obj"

    parses = [active("cats", "chase", "mice")]
    for x, y in WORKS:
        parses.append(active(x, "write", y))
        parses.append(
            f"{x}/{x}/PROPN/3/nsubj is/be/AUX/3/cop author/author/NOUN/0/root "
            f"of/of/ADP/5/case {y}/{y}/PROPN/3/nmod"
        )
    parses.append(
        "Emma/Emma/PROPN/3/nsubjpass was/be/AUX/3/auxpass written/write/VERB/0/ROOT "
        "by/by/ADP/3/agent Austen/Austen/PROPN/4/pobj"
    )
    (tmp_path / "a.conllu").write_text(conllu(*parses))
    load_paraphrases(store, "rules", tmp_path / "a.conllu", min_count=1, weight="binary")
    rules = {rule.paraphrase: rule for rule in store.paraphrases("x WRITE y")}
    assert rules["X is author of Y"].score == 1 and "X chase Y" not in rules
    passive = rules["Y written by X"]
    assert (passive.score, passive.precision, passive.recall) == pytest.approx((0.5, 1 / 3, 1))
    assert (passive.direction, passive.shared_x, passive.shared_y) == (
        "narrower",
        ["austen"],
        ["emma"],
    )
    assert store.paraphrases("X juggle Y") == []
    (tmp_path / "a.txt").write_text("Austen wrote Emma.")
    with pytest.raises(InvalidOption, match="need a parsed corpus"):
        load_paraphrases(store, "unparsed", tmp_path / "a.txt")


def test_neighbours_are_typed_by_the_wordnet_and_then_by_patterns(store, tmp_path):
    text = "He plays instruments such as the zorbophone and the viola. It is either hot or cold."
    (tmp_path / "a.txt").write_text(text)
    load_patterns(store, "patterns", tmp_path / "a.txt")

    def types(word):
        return {each.neighbor: each[3:] for each in store.typed_neighbors(word, "music")}

    assert [
        types("violin")[word][0] for word in ("fiddle", "cello", "instrument", "zorbophone")
    ] == [*("synonym", "coordinate", "hypernym", None)]
    assert types("zorbophone")["instrument"] == ("hypernym", "patterns", ["Y such as X (1)"])
    assert types("instrument")["zorbophone"][0] == "hyponym"
    assert store.sql("SELECT lex.relation_between('hot', 'cold')") == [("antonym",)]
    assert {each.pattern: each.precision for each in evaluate_patterns(store)} == {
        "Y such as X": 1,
        "either X or Y": 1,
    }
    (tmp_path / "a.txt").write_text("Suona strumenti come il violino.")
    with pytest.raises(InvalidOption, match="English"):
        load_patterns(store, "italian", tmp_path / "a.txt")


def test_an_unknown_word_is_placed_by_its_neighbours(store):
    assert (
        store.suggest_hypernyms("zorbophone", "music")[0].synset == "bowed_stringed_instrument.n.01"
    )
    assert evaluate_placement(store, "music")[0].within_three > 0.5


def test_overlap_ranks_a_rewording_first(store, tmp_path):
    best = find_overlaps(store, EXAMPLES / "essays")[0]
    assert (best.a, best.b) == ("one.txt", "three.txt") and "physician" in best.passage_b
    (tmp_path / "empty.txt").write_text("")
    with pytest.raises(InvalidOption, match="not two documents"):
        find_overlaps(store, tmp_path)


def test_proofreading_flags_the_word_that_does_not_fit(store):
    (flag,) = proofread(store, EXAMPLES / "letter.txt")
    assert flag[:4] == (1, 37, "broom", "groom")
    assert proofread(store, (EXAMPLES / "letter.txt").read_text().replace("broom", "groom")) == []
    assert proofread(store, "") == []
    with pytest.raises(InvalidOption, match="another language"):
        proofread(store, "vedrete anche dugongo tormentone della nostra compagnia " * 3)


def test_the_extrinsic_tests_find_what_they_plant(store, tmp_path):
    synsets = random.Random(0).sample(store.wordnet().synsets(pos="v"), 900)
    texts = [". ".join(each.definition for each in synsets[n::60]) for n in range(60)]
    (tmp_path / "texts.txt").write_text("\n".join(texts))
    ours, _ = evaluate_overlap(store, tmp_path / "texts.txt", ["path"], planted=10, rate=0.5)
    assert (ours.planted, ours.found) == (10, 1)
    (detection,) = evaluate_proofreading(store, tmp_path / "texts.txt", threshold=-99)
    assert detection.planted > 10 and detection.recall > 0.3 > detection.precision
