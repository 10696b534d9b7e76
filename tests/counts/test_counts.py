import math

import pytest

import lexstore
from lexstore.build.counts import build_counts
from lexstore.loaders.counts import load_counts
from lexstore.loaders.pedersen import load_ic
from support import needs_data
from support.wordnets import load_toy

WORKED_EXAMPLE = "wnver::toy\n1n 10000000 ROOT\n2n 17600\n3n 189\n4n 216\n"


@pytest.fixture(scope="module")
def toy(module_store, tmp_path_factory):
    load_toy(module_store, tmp_path_factory.mktemp("toy"))
    return module_store


@pytest.fixture
def counts(toy, tmp_path):
    def load(text, column="own_count", **options):
        (tmp_path / "corpus.txt").write_text(text)
        load_counts(toy, "c", tmp_path / "corpus.txt", replace=True, **options)
        statement = (
            f"SELECT synset, {column} FROM lex.concept_counts WHERE model = 'c' AND {column} > 0"
        )
        return dict(toy.sql(statement))

    return load


def test_a_plain_corpus_splits_counts_and_finds_multiword_lemmas(counts):
    assert counts("The geese left the Geological formations for the coast.") == {
        "goose.n.01": 1,
        "geological_formation.n.01": 1,
        "coast.n.01": 0.5,
        "coast.v.01": 0.5,
    }
    assert counts("It is geological.\n\nFormation of a hill.") == {"hill.n.01": 1}


@pytest.mark.parametrize(
    ("credit", "hill", "root"), [("split", 1, 2), ("full", 2, 4), ("once", 2, 2)]
)
def test_ways_to_credit_senses(counts, credit, hill, root):
    summed = counts("mound mound", "observed_count", credit=credit)
    assert (summed["hill.n.01"], summed["entity.n.01"]) == (hill, root)


def test_tags_narrow_the_senses(counts):
    assert counts("we/PRP coast/VB past/IN hills/NNS", format="tagged") == {
        "coast.v.01": 1,
        "hill.n.01": 1,
    }


def test_smoothing_is_added_to_each_synset_and_recorded(toy, counts):
    assert counts("hill " * 10, "count", smoothing=1)["geological_formation.n.01"] == 13
    assert toy.model("c").details["smoothing_share"] == 0.5
    assert toy.sql("SELECT lex.ic('geological_formation.n.01', 'c')") == [(math.log(16 / 13),)]


def test_a_corpus_in_another_language_is_refused(counts):
    with pytest.raises(lexstore.BadFile, match="no word of toy"):
        counts("совсем другой язык")


def test_intrinsic_models(toy):
    for method in ("seco", "sanchez"):
        build_counts(toy, method, method=method)
    ic = "SELECT lex.ic('1-n', %(m)s), lex.ic('2-n', %(m)s), lex.ic('hill.n.01', %(m)s)"
    assert toy.sql(ic, {"m": "seco"})[0] == pytest.approx((0, 1 - math.log(3) / math.log(6), 1))
    assert toy.sql(ic, {"m": "sanchez"})[0] == pytest.approx(
        (0, -math.log(2 / 5), -math.log(1 / 5))
    )


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda text: ("My counts\n" + text.upper().replace(" ", "\t")).encode("utf-16"),
        lambda text: text.replace(" ", ";").encode(),
    ],
)
def test_pedersens_format_and_the_worked_example(toy, tmp_path, save):
    (tmp_path / "ic.dat").write_bytes(save(WORKED_EXAMPLE))
    load_ic(toy, "worked", tmp_path / "ic.dat", replace=True)
    assert toy.similarity("hill", "coast", "lin", "worked") == pytest.approx(0.59, abs=0.005)
    assert toy.similarity("hill", "goose", "lin", "worked") is None
    assert toy.sql("SELECT count(own_count) FROM lex.concept_counts WHERE model = 'worked'") == [
        (0,)
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WORKED_EXAMPLE + "77n 5\n", "line 6: toy has no synset 00000077-n"),
        (WORKED_EXAMPLE + "5", "line 6: expected a row"),
        (WORKED_EXAMPLE.replace(" ROOT", ""), "line 2: no row .* ROOT"),
        ("", "has no rows"),
    ],
)
def test_a_bad_ic_file_stores_nothing(toy, tmp_path, text, message):
    (tmp_path / "ic.dat").write_text(text)
    with pytest.raises(lexstore.BadFile, match=message):
        load_ic(toy, "bad", tmp_path / "ic.dat")
    assert "bad" not in [model.name for model in toy.models()]


def test_an_export_loads_again_and_a_truncated_one_does_not(module_starter, tmp_path):
    file = tmp_path / "tags.dat"
    module_starter.export("pwn30-tags", file, "pedersen")
    load_ic(module_starter, "again", file)
    assert module_starter.sql("""
        SELECT count(*), max(abs(x.ic - y.ic))
        FROM lex.concept_counts AS x JOIN lex.concept_counts AS y USING (synset)
        WHERE x.model = 'again' AND y.model = 'pwn30-tags' AND x.ic IS NOT NULL""") == [(95_882, 0)]
    file.write_text("\n".join(file.read_text().splitlines()[:50_000]))
    with pytest.raises(lexstore.BadFile, match="line 50000: is truncated"):
        load_ic(module_starter, "cut", file)


@needs_data
@pytest.mark.parametrize(("corpus", "credit"), [("nltk:brown", "split"), ("nltk:semcor", "once")])
def test_ic_is_never_negative_and_never_falls_going_down(module_starter, corpus, credit):
    model = load_counts(module_starter, "real", corpus, credit=credit, smoothing=0, replace=True)
    assert model.details["tokens_counted"] > 200_000
    assert module_starter.sql(
        """SELECT min(ic), count(*) FILTER (WHERE ic < ANY (ancestor_ics))
           FROM lex_wordnet.ancestry WHERE model_id = %s""",
        [model.id],
    ) == [(0, 0)]
