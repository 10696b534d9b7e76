import math
import random

import nltk
import numpy as np
import pytest
from nltk.corpus import wordnet as nltk_wordnet
from nltk.corpus import wordnet_ic

from lexstore.loaders.pedersen import load_ic
from support import memory_scores, needs_data, sql_scores

pytestmark = needs_data


@pytest.fixture(scope="module")
def brown(module_starter, tmp_path_factory):
    for name in ("ic-brown-add1.dat", "ic-brown.dat"):
        file = tmp_path_factory.mktemp("ic") / name
        with nltk.data.find(f"corpora/wordnet_ic.zip/wordnet_ic/{name}").open() as packed:
            file.write_bytes(packed.read())
        load_ic(module_starter, file.stem, file)
    return module_starter


@pytest.fixture(scope="module")
def synsets():
    return list(nltk_wordnet.all_synsets())


def random_pairs(synsets, pos, size):
    draw, chosen = random.Random(0), [each for each in synsets if each.pos() == pos]
    return draw.choices(chosen, k=size), draw.choices(chosen, k=size)


def names(synsets):
    return [synset.name() for synset in synsets]


@pytest.mark.parametrize("measure", ["path", "res", "lin", "jcn"])
def test_20000_noun_pairs(brown, synsets, measure):
    a, b = random_pairs(synsets, "n", 20_000)
    extra = [] if measure == "path" else [wordnet_ic.ic("ic-brown-add1.dat")]
    expected = np.array(
        [getattr(x, f"{measure}_similarity")(y, *extra) for x, y in zip(a, b, strict=True)]
    )
    arguments = (brown, names(a), names(b), measure, "ic-brown-add1")
    scores = memory_scores(*arguments)
    # NLTK's jcn is 1e300 at distance 0, and 0 against the root.
    comparable = (expected < 1e300) & ((expected > 0) | (measure != "jcn"))
    assert comparable.sum() > 19_990
    np.testing.assert_allclose(scores[comparable], expected[comparable], rtol=0, atol=1e-9)
    np.testing.assert_allclose(sql_scores(*arguments), scores, rtol=1e-12)


@pytest.mark.parametrize(
    ("measure", "pos"), [("lch", "n"), ("wup", "n"), ("path", "v"), ("lch", "v")]
)
def test_synsets_with_one_path_to_the_top(brown, synsets, measure, pos):
    pairs = zip(*random_pairs(synsets, pos, 2000), strict=True)
    single = [pair for pair in pairs if all(len(each.hypernym_paths()) == 1 for each in pair)]
    expected = [getattr(x, f"{measure}_similarity")(y) for x, y in single]
    scores = brown.similarities(*map(names, zip(*single, strict=True)), measure)
    np.testing.assert_allclose(scores, expected, rtol=0, atol=1e-9)


def test_the_worked_example_and_concepts_with_no_count(brown):
    assert brown.similarity("hill.n.01", "coast.n.01", "lin", "ic-brown") == pytest.approx(
        0.5991131629
    )
    assert brown.explain("basenji.n.01", "dog.n.01", "lin", "ic-brown").status == "undefined"
    assert math.isfinite(brown.similarity("basenji.n.01", "basenji.n.01", "res", "ic-brown"))


def test_every_synset_and_sense(brown, synsets):
    wordnet = brown.wordnet()
    ours = {synset.source_id: synset for synset in wordnet.synsets()}
    same_gloss = 0
    for theirs in synsets:
        synset = ours.pop(f"{theirs.offset():08}-{theirs.pos().replace('s', 'a')}")
        assert (synset.name, synset.lexname) == (theirs.name(), theirs.lexname())
        assert synset.lemmas == [lemma.replace("_", " ") for lemma in theirs.lemma_names()]
        same_gloss += (synset.definition, synset.examples) == (
            theirs.definition(),
            theirs.examples(),
        )
    assert not ours
    assert same_gloss > 0.99 * len(synsets)  # NLTK leaves the authors of examples in definitions
    with nltk_wordnet.open("index.sense") as index:
        expected = {
            (key, offset, int(n)) for key, offset, _, n in map(str.split, index.read().splitlines())
        }
    stored = """SELECT sense_key, left(source_id, 8), tag_count
                FROM lex.senses JOIN lex.synsets USING (model, synset)"""
    assert set(brown.sql(stored)) == expected


def test_navigation(brown, synsets):
    wordnet = brown.wordnet()
    plurals = "hypernyms instance_hyponyms part_meronyms member_holonyms entailments attributes"
    for theirs in random.Random(0).sample(synsets, 1500):
        synset = wordnet.synset(theirs.name())
        for relation in [*plurals.split(), "causes"]:
            assert set(map(str, synset.related(relation))) == set(
                names(getattr(theirs, relation)())
            )
        if theirs.pos() in "nv":
            assert (synset.depth, synset.max_depth) == (theirs.min_depth(), theirs.max_depth())
            paths = sorted([*map(str, path)] for path in synset.hypernym_paths())
            assert paths == sorted(map(names, theirs.hypernym_paths()))
        lemma, sense = theirs.lemmas()[0], synset.senses()[0]
        assert {other.key for other in sense.related("antonym")} == {
            x.key() for x in lemma.antonyms()
        }
        assert len(sense.frames) == len(lemma.frame_ids())
        found = wordnet.synsets(lemma.name(), synset.pos, exact=True)
        assert [*map(str, found)] == names(nltk_wordnet.synsets(lemma.name(), synset.pos))[
            : len(found)
        ]


def test_nltk_reads_an_export(brown, synsets, tmp_path, monkeypatch):
    brown.export("pwn30-tags", tmp_path / "tags.dat")
    monkeypatch.setattr(nltk.data, "path", [*nltk.data.path, str(tmp_path)])
    ic = nltk.corpus.reader.WordNetICCorpusReader(str(tmp_path), "tags.dat").ic("tags.dat")
    for pos in "nv":
        a, b = random_pairs(synsets, pos, 500)
        expected = [x.lin_similarity(y, ic) for x, y in zip(a, b, strict=True)]
        np.testing.assert_allclose(
            brown.similarities(names(a), names(b), "lin"), expected, atol=1e-9
        )
