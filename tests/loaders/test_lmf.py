import gzip

import pytest

import lexstore
from lexstore.loaders.wordnet import load_wordnet
from support import DATA, needs_data
from support.wordnets import LANDSCAPE, lmf, load_toy

TOY = lmf(LANDSCAPE)
SECOND = '<Lexicon id="other" language="it"/></LexicalResource>'
EXTENSION = '<LexiconExtension id="more" language="en"/></LexicalResource>'


@pytest.fixture
def load(store, tmp_path):
    def load_text(text, **options):
        (tmp_path / "toy.xml.gz").write_bytes(gzip.compress(text.encode()))
        return load_wordnet(store, "toy", tmp_path / "toy.xml.gz", replace=True, **options)

    return load_text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TOY[:900], r"line \d+: is truncated"),
        (TOY.replace('id="s3-0"', 'id="s2-0"'), "line 6: the id s2-0 is also on line 4"),
        (TOY.replace(' writtenForm="hill"', ""), "line 4: an element lacks its 'writtenForm'"),
        ('<!DOCTYPE x [<!ENTITY a "aaaa">]>' + TOY, "declares the entity 'a'"),
        ("<LexicalResource>" + "<a>" * 100, "nested over"),
        ("<html/>", "not WN-LMF"),
        ("<LexicalResource>" + EXTENSION, "more is a lexicon extension"),
    ],
    ids=range(7),
)
def test_a_bad_file_stores_nothing(store, load, text, message):
    with pytest.raises(lexstore.BadFile, match=message):
        load(text)
    assert store.models() == []


def test_dangling_targets_and_cycles_are_reported_with_their_lines(load, capsys):
    faulty = LANDSCAPE | {"00000001-n": (["entity"], ["00000003-n", "00000077-n"], "")}
    problems = load(lmf(faulty)).details["problems"]
    assert problems == [
        "line 14: the hypernym toy-00000077-n is missing, so it was left out",
        "line 14: a cycle of hypernyms runs through toy-00000001-n, toy-00000002-n, toy-00000003-n"
        " (lines 14, 15, 16)",
    ]
    assert problems[0] in capsys.readouterr().err


def test_one_of_several_lexicons_is_picked(load):
    several = TOY.replace("</LexicalResource>", SECOND)
    with pytest.raises(lexstore.InvalidOption, match=r"toy, other\. Pick one with --lexicon"):
        load(several)
    assert load(several, lexicon="toy").details["synsets"] == len(LANDSCAPE)


def test_a_hierarchy_past_the_limit_is_refused(load):
    chain = {f"{n:08}-n": (["w"], [f"{n - 1:08}-n"] * (n > 1), "") for n in range(1, 10_001)}
    with pytest.raises(lexstore.LimitExceeded, match="levels deep"):
        load(lmf(chain))


def test_a_flat_lexicon_takes_its_relations_through_the_index(store, tmp_path):
    load_toy(store, tmp_path)
    italian = {
        "00000003-n": (["collina"], [], "un rilievo"),
        "00000004-n": (["costa"], [], ""),
        "00000099-n": (["boh"], [], "senza indice"),
    }
    assert load_toy(store, tmp_path, "it", italian, "it").parents == ["toy"]
    assert store.similarity("collina", "costa", "path", "it") == 1 / 3
    assert store.explain("boh", "costa", "path", "it").status == "undefined"
    wordnet = store.wordnet("it")
    (collina,), (costa,), (boh,) = map(wordnet.synsets, ("collina", "costa", "boh"))
    assert (collina.definition, costa.definition) == ("un rilievo", "the land beside the sea")
    assert [*map(str, collina.hypernyms())] == ["geological_formation.n.01"]
    assert (boh.definition, boh.depth, boh.ancestors()) == ("senza indice", None, {})


@needs_data
def test_real_lexicons_side_by_side(module_starter):
    store, folder = module_starter, DATA / "wordnet/lmf"
    oewn = load_wordnet(store, "oewn", folder / "english-wordnet-2024.xml.gz")
    assert (oewn.details["synsets"], oewn.details.get("problems")) == (120_630, None)
    assert store.sql("SELECT count(*) - count(sense_key) FROM lex.senses") == [(0,)]
    assert store.wordnet("oewn").sense("'hood%1:14:01::").lemma == "'hood"
    assert (
        store.wordnet().synset("dog.n.01").map_to(store.wordnet("oewn")).source_id
        == "oewn-02086723-n"
    )
    assert store.similarity("geese", "ducks", "path", "oewn") == 1 / 3

    assert load_wordnet(store, "abui", folder / "abwn.xml").details["synsets"] == 1475
    assert store.similarity("fe", "hog.n.03", "lin", lang="abz") == 1
    fragment = load_wordnet(store, "weather", folder / "ewn-2020-wn-verb.weather.xml")
    assert "is missing" in fragment.details["problems"][0]
    assert store.sql("SELECT lex.map_synset('blaze%2:43:00::', 'pwn30', 'weather')") == [
        ("blaze.v.03",)
    ]
