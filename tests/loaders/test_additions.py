import dataclasses
import math
from collections import Counter

import pytest
import wn.lmf
from lxml import etree

import lexstore
from lexstore.wordnet.reading import read_contents
from support import DATA, ROOT, needs_data

EXAMPLES = ROOT / "tests/docs/examples"
EXTENSION = """<LexicalResource><LexiconExtension id="x" language="en"><Extends ref="shop"/>
<LexicalEntry id="x-hoe-n"><Lemma writtenForm="hoe" partOfSpeech="n"/>
  <Sense id="x-hoe-1" synset="x-1"/></LexicalEntry>
<ExternalLexicalEntry id="shop-tools-n"><Sense id="x-tools-2" synset="x-1"/></ExternalLexicalEntry>
<Synset id="x-1" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="7"/></Synset>
<ExternalSynset id="7"/>
</LexiconExtension></LexicalResource>"""


@pytest.fixture
def shop(store):
    return store.load.taxonomy("shop", EXAMPLES / "shop.csv")


def test_a_table_adds_concepts_and_synonyms(store, shop):
    store.load.counts("sales", EXAMPLES / "sales.csv", wordnet=shop)
    rows = [
        {"word": "ultrabook", "hypernym": "thin laptop", "synonym": ""},
        {"word": "thin laptop", "hypernym": "Laptops", "synonym": ""},
        {"word": "tablets", "hypernym": "Garden", "synonym": ""},
        {"word": "slate", "hypernym": "", "synonym": "4"},
    ]
    store.load.additions("more", rows, wordnet=shop, carry="sales")
    assert store.similarity("ultrabook", "laptops", "path", "more") == 1 / 3
    assert store.similarity("slate", "tablets.n.01", "lin", "more") == 1
    assert store.similarity("tablets.n.02", "tools", "path", "more") == 1 / 3
    # Of 208 units and 12 smoothed concepts, Laptops has 120 and 3.
    assert store.similarity("ultrabook", "laptops", "res", "more-sales") == pytest.approx(
        math.log(220 / 123)
    )
    with pytest.raises(lexstore.Error, match=r"(?s)line 2.*has 2 senses.*tablets.n.02"):
        store.load.additions("no", [{"word": "pill", "hypernym": "tablets"}], wordnet="more")


def test_a_lexicon_extension(store, shop, tmp_path):
    (tmp_path / "x.xml").write_text(EXTENSION)
    store.load.additions("more", tmp_path / "x.xml", wordnet=shop)
    assert store.similarity("hoe", "rakes", "path", "more") == 1 / 3
    assert store.similarity("hoe", "tools.n.02", "path", "more") == 1


@pytest.fixture(params=["taxonomy", "wordnet"])
def exported(request, store, tmp_path):
    if request.param == "taxonomy":
        model = store.load.taxonomy("own", ['R&D > <Labs> > "Earth"', "R&D > earth", "Other > É"])
    else:
        model = store.load.wordnet("own", EXAMPLES / "landscape.xml")
    store.export("own", tmp_path / "own.xml")
    return model, tmp_path / "own.xml"


def test_an_export_is_the_same_when_loaded_again(store, exported):
    model, file = exported
    before, after = (
        read_contents(store.catalog, each)[0] for each in (model, store.load.wordnet("again", file))
    )
    assert Counter(after.relations) == Counter(before.relations)
    assert dataclasses.replace(after, label="own", relations=before.relations) == before
    (lexicon,) = wn.lmf.load(file, progress_handler=None)["lexicons"]
    assert len(lexicon["synsets"]) == model.details["synsets"]


@needs_data
def test_an_export_is_valid(exported):
    schema = etree.DTD(str(DATA / "wordnet/lmf-spec/WN-LMF-1.4.dtd"))
    assert schema.validate(etree.parse(exported[1])), schema.error_log
