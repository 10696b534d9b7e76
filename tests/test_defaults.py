"""The first answer, with no option changed, is one that a person would accept."""

import pytest

from lexstore import InvalidOption
from support import ROOT
from support.spaces import conllu

EXAMPLES = ROOT / "tests/docs/examples"


@pytest.fixture(scope="module")
def store(module_starter):
    module_starter.load.vectors("gn", EXAMPLES / "vectors.txt")
    module_starter.load.space("wiki", EXAMPLES / "articles.txt", min_count=1)
    return module_starter


def nearest(store, word, measure=None, **options):
    """The same from SQL and from memory."""
    statement = "SELECT word FROM lex.nearest(%s, %s, names => %s) ORDER BY rank"
    in_sql = store.sql(statement, [word, measure, options.get("names", False)])
    store.preload(measure)
    in_memory = [each.word for each in store.nearest(word, measure, **options)]
    assert [word for (word,) in in_sql] == in_memory
    return in_memory


def test_ties_go_to_the_commoner_senses(store):
    assert nearest(store, "doctor", "lin")[:2] == ["physician", "doc"]
    assert set(nearest(store, "dog", "lin")[:2]) == {"domestic dog", "canis familiaris"}
    assert nearest(store, "dog.n.01", "path")[0] == "puppy.n.01"


@pytest.mark.parametrize("measure", ["blend", "path", "extended_lesk"])
def test_individuals_are_given_for_a_name_or_on_request(store, measure):
    individuals = store.sql("""SELECT lex.normalize(unnest(lemmas)) FROM lex_default.synsets
        JOIN lex_default.relations ON source = synset AND relation = 'instance_hypernym'
        EXCEPT SELECT word FROM lex_default.senses WHERE lemma = word""")
    names = {word for (word,) in individuals}
    assert names.isdisjoint(nearest(store, "physicist", measure))
    assert not names.isdisjoint(nearest(store, "Einstein", measure))
    many = store.nearest("physicist", measure, k=150, names=True)
    assert not names.isdisjoint(word for word, _ in many)


def test_the_measure_may_be_left_out(store, cli):
    for model, measure in {
        None: "blend",
        "pwn30-tags": "lin",
        "gn": "cosine",
        "pwn30,gn": "blend",
    }.items():
        expected = pytest.approx(store.similarity("man", "king", measure, model))
        assert store.similarity("man", "king", model=model) == expected
        assert store.sql("SELECT lex.similarity('man', 'king', model => %s)", [model]) == [
            (expected,)
        ]
    assert store.matrix(["cup", "mug"])[0, 1] == store.similarities(["cup"], ["mug"])[0]
    assert cli(store, "score", EXAMPLES / "pairs.csv")[1].startswith("word1,word2,note,blend")


def test_the_last_default_answers_for_every_measure_that_can_use_it(store):
    assert store.model_label("cosine") == "pwn30-glosses"
    store.set_default("gn")
    assert (store.model_label("cosine"), store.model_label("jaccard")) == ("gn", "pwn30-glosses")
    assert store.features("violin") and store.sql("SELECT FROM lex.features('violin')")
    store.set_default("pwn30-glosses")
    assert store.model_label("cosine") == "pwn30-glosses"


def test_a_repeated_option_is_never_dropped_silently(store, cli):
    both = ["nearest", "king", "--model", "wiki", "--model", "gn"]
    assert "pwn30,gn,wiki" in cli(store, *both)[1]
    assert "not both" in cli(store, *both, "-m", "cosine")[2]
    assert "takes one value" in cli(store, "nearest", "king", "-m", "lin", "-m", "wup")[2]
    with pytest.raises(InvalidOption, match="Expected one word"):
        store.nearest(["dog", "cat"])


def test_labels_name_all_that_was_used(store, cli):
    assert "(IDF from pwn30-glosses)" in cli(store, "compare", "a cat", "a dog")[1]
    assert cli(store, "similarity", "fast", "quick", "-m", "lin")[1].endswith("pwn30-tags  n\n")


@pytest.mark.parametrize(
    ("word", "advice"),
    [
        ("recieve", "Did you mean receive"),
        ("elefant", "Did you mean elephant"),
        ("acomodation", "Did you mean accommodation"),
        ("red car", "use `lexstore compare`"),
        ("the", "It is in pwn30-glosses, wiki"),
    ],
)
def test_an_unknown_word_gets_advice(store, cli, word, advice):
    assert advice in store.explain(word, "bus", "lin").details["reason"]
    assert f'"{word}" is not in pwn30.' in cli(store, "lookup", word)[2]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The food was good", "The food was not good"),
        ("I like it", "I don’t like it"),
        ("Prices went up", "Prices went down"),
        ("The light is on", "The light is off"),
        ("Turn on the light", "Turn the light off"),
    ],
)
def test_opposed_texts_are_not_the_same(store, a, b):
    assert store.text_similarity(a, b) == store.text_similarity(b, a) <= 0.5
    assert store.text_similarity(b, b) == 1


def test_negation_keeps_to_its_clause_and_meets_an_antonym(store):
    assert store.text_similarity("The food was not good", "The food was bad") == 1
    one = "The food was good, but the room was not clean"
    assert 0.6 < store.text_similarity(one, one.replace("not ", "")) < 0.9


def test_an_inflected_pattern_finds_its_lemmas_rather_than_a_rare_one(store, tmp_path):
    usual = "Ann/ann/NOUN/2/nsubj {0}ed/{0}/VERB/0/root {1}/{1}/NOUN/2/obj"
    rows = [usual.format(verb, noun) for verb in ("kill", "murder") for noun in "abcdefgh"]
    rows += ["Bob/bob/NOUN/2/nsubj killed/killed/VERB/0/root time/time/NOUN/2/obj"]
    (tmp_path / "a.conllu").write_text(conllu(*rows))
    store.load.paraphrases("rules", tmp_path / "a.conllu", min_count=1, weight="count")
    for typed in ("X killed Y", "X has killed Y", "X killed Y."):
        assert store.paraphrases(typed)[0][:3] == ("X kill Y", 1, "X murder Y")


def test_chance_does_not_lead_the_features(store, tmp_path):
    rows = ["strong,wind,90", "strong,socrates,1", "light,wind,60", "light,meal,200"]
    (tmp_path / "f.csv").write_text("word,feature,count\n" + "\n".join(rows))
    store.load.features("chance", tmp_path / "f.csv")
    assert store.features("strong", "chance")[0].feature == "wind"
