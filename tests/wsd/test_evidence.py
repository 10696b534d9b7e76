"""Stored sense models keep their meaning as the code changes."""

from zlib import crc32

import numpy as np
import pytest

from lexstore import SchemaMismatch
from lexstore.wsd import evidence, weights
from lexstore.wsd.candidates import Candidates
from lexstore.wsd.disambiguator import Disambiguator
from lexstore.wsd.ranker import instances_of, place_in_table
from lexstore.wsd.text import Target, Text

TAGGED = "The/DET bank/NOUN hold/VERB the/DET Turkey/NOUN in/ADP muddy/ADJ water/NOUN ./."
# The sum of each provider's values on that sentence. These never change: add a version instead.
SUMS = {
    "prior": 66.18,
    "untagged": 24.0,
    "rank": 122.19,
    "synset_prior": 59.33,
    "capital": 1.0,
    "frame": 31.0,
    "walk_near": 11.62,
    "walk_sentence": 12.11,
    "walk_passage": 12.11,
    "visit_passage": 38.39,
    "definition": 1.97,
    "examples": 2.11,
    "relatives": 6.71,
    "passage_glosses": -18.33,
    "word_before": 4.0,
    "word_after": 9.0,
    "near_strength": 51.81,
    "sentence_strength": 29.65,
    "prior_if_brief": 50.91,
    "rank_if_brief": 93.99,
    "walk_near_if_brief": 8.93,
    "walk_passage_if_brief": 9.32,
    "visit_passage_if_brief": 29.53,
    "passage_glosses_if_brief": -14.1,
}


@pytest.fixture(scope="module")
def candidates(starter):
    text, inventory = Text(), Disambiguator(starter.catalog).inventory
    text.begin_sentence()
    for form, tag in (token.split("/") for token in TAGGED.split()):
        place = text.add(form, form.lower(), tag)
        if tag in ("NOUN", "VERB"):
            text.targets.append(Target(place, "", form.lower(), tag[0].lower()))
    return Candidates(inventory, text, inventory.choices(text))


def test_no_provider_changes(candidates):
    sums = evidence.gather(candidates, evidence.PROVIDERS).sum(axis=0)
    found = dict(zip(evidence.PROVIDERS, sums.round(2).tolist(), strict=True))
    assert found == pytest.approx(SUMS, abs=0.05)


def test_no_hash_of_a_feature_changes(candidates):
    local, bags, _, classes = instances_of(candidates)
    with np.errstate(over="ignore"):
        places = place_in_table(local[0], classes[0, 1])
    hashes = b"".join(each.tobytes() for each in (local, bags.values, classes, places))
    assert crc32(hashes) == 1362116985  # as in release 0.1.0


def test_the_newest_evidence_has_been_fitted():
    assert list(weights.UNTRAINED.evidence) == list(evidence.NEWEST.values())


def test_a_model_uses_just_the_evidence_that_it_knows(module_starter, tmp_path, monkeypatch):
    (tmp_path / "t.gold.key.txt").write_text("i bank%1:17:01::")
    (tmp_path / "t.data.xml").write_text(
        '<corpus><text><sentence><instance id="i" lemma="bank" pos="NOUN">bank</instance>'
        "</sentence></text></corpus>"
    )
    store, sentence = module_starter, "The bank lent money."
    store.load.wsd("earlier", tmp_path)
    before = store.disambiguate(sentence, model="earlier")
    with monkeypatch.context() as later:
        later.setitem(evidence.PROVIDERS, "last", lambda candidates: candidates.senses)
        later.setitem(weights.UNTRAINED.evidence, "last", [9, 9, 9, 9])
        assert store.disambiguate(sentence, model="earlier") == before
        assert store.disambiguate(sentence, model="pwn30")[0].synset == "bank.n.10"
        store.load.wsd("later", tmp_path)
    with pytest.raises(SchemaMismatch, match="evidence that this release lacks"):
        store.disambiguate(sentence, model="later")
