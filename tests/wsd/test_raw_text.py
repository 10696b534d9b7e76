"""Tagging, multiword lemmas and names, in sentences as people write them."""

import pytest

from lexstore import CoverageWarning
from lexstore.wsd import disambiguator
from support.wordnets import load_toy

# A sentence, and the lemma and part of speech of every word that gets a sense.
SENTENCES = {
    "The cat sleeps on the sofa.": "cat/n sleep/v sofa/n",
    "She went to the kitchen.": "go/v kitchen/n",
    "They cut rates.": "cut/v rate/n",
    "He turned the offer down.": "turn_down/v offer/n",
    "Please turn the lights off.": "turn_off/v light/n",
    "He read the will.": "read/v will/n",
    "She opened the can.": "open/v can/n",
    "They own a farm.": "own/v farm/n",
    "Can you book a table?": "book/v table/n",
    "Shares of the bank rose.": "share/n bank/n rise/v",
    "Tim Cook said Apple will pay Jack.": "say/v pay/v",
    "John gave Mary a book about Einstein.": "give/v book/n einstein/n",
    "I bought ice cream at a café.": "buy/v ice_cream/n cafe/n",
    "a cancer-causing job": "cancer/n cause/v job/n",
    "GOVERNMENT CUTS TAXES": "government/n cut/v tax/n",
}


@pytest.fixture(scope="module")
def store(module_starter):
    return module_starter


@pytest.mark.parametrize("sentence", SENTENCES)
def test_words_get_their_lemmas_and_parts_of_speech(store, sentence):
    senses = store.disambiguate(sentence)
    assert " ".join(f"{s.lemma.replace(' ', '_')}/{s.pos}" for s in senses) == SENTENCES[sentence]
    assert all(sentence[s.start : s.end] == s.word for s in senses)


def test_a_few_words_of_context_do_not_outweigh_the_usual_sense(store):
    senses = store.disambiguate("The cat sleeps. We flew to Paris.")
    assert {"cat.n.01", "paris.n.01"} <= {each.synset for each in senses}


def test_a_common_word_is_no_individual_even_without_frequencies(store, tmp_path):
    synsets = {
        "00000001-n": (["singer"], [], "one who sings"),
        "00000002-n": (["Price"], ["00000001-n"], "a soprano whose oil portrait rose to fame"),
        "00000003-n": (["price"], [], "what a thing costs"),
    }
    load_toy(store, tmp_path, "soprano", synsets, individuals=["00000002-n"])
    (sense,) = store.disambiguate("Oil prices rose.", model="soprano")
    assert (sense.definition, sense.runners_up) == ("what a thing costs", [])


def test_a_result_has_its_runners_up_and_its_taggers_name(store):
    senses = store.disambiguate("They sat by the bank.")
    bank = senses[-1]
    chances = [bank.confidence, *(each.confidence for each in bank.runners_up)]
    assert len(chances) == 4 and chances == sorted(chances, reverse=True) and sum(chances) <= 1
    assert bank.synset not in {each.synset for each in bank.runners_up}
    assert senses.model == "pwn30 (tagger lstm-1)"


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("cmn", "狗 汽车 图书馆。汽车狗", ["狗", "汽车", "图书馆", "汽车", "狗"]),
        ("ita", "Il re beve il tè con i cani", ["re", "tè", "cane"]),
        ("nld", "Ik eet een ei", ["ei"]),
    ],
)
def test_short_words_are_words(store, tmp_path, lang, text, words):
    rows = [f"02084071-n\t{lang}:lemma\t{word}\n" for word in {*words, "il", "een"}]
    (tmp_path / "words.tab").write_text("".join(rows))
    store.load.lemmas(lang, tmp_path / "words.tab")
    assert [each.lemma for each in store.disambiguate(text, lang=lang)] == words


@pytest.mark.parametrize("text", ["Il cane dorme sul divano.", "Собака спит на диване."])
def test_another_language_gets_a_message_about_coverage(store, cli, text):
    with pytest.warns(CoverageWarning, match="few words that pwn30 has"):
        assert store.disambiguate(text) == []
        status, _, errors = cli(store, "wsd", "--text", text)
    assert status == 1 and "give lang" in errors


def test_a_long_text_is_read_in_parts_that_lose_no_word(store, monkeypatch):
    text = "The cat sleeps on the sofa. They own a farm.\n\n" * 40
    whole = [(each.start, each.lemma) for each in store.disambiguate(text)]
    monkeypatch.setattr(disambiguator, "_TOKENS_AT_ONCE", 25)
    assert [(each.start, each.lemma) for each in store.disambiguate(text)] == whole
    assert len(whole) == 200


@pytest.mark.parametrize(
    "text", ["Apple Banana Cherry", "Apple, Banana, Cherry", "APPLE, BANANA AND CHERRY"]
)
def test_capitals_in_a_list_make_no_names(store, text):
    assert [each.lemma for each in store.disambiguate(text)] == ["apple", "banana", "cherry"]


def test_a_common_word_in_lower_case_is_no_place(store):
    assert store.disambiguate("We ate turkey.")[-1].synset not in ("turkey.n.02", None)


def test_a_negation_counts_without_its_apostrophe(store):
    assert store.text_similarity("I dont like dogs", "I don't like dogs") == 1
