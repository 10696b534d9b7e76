"""Words as people type them: as spelled, inflected or loosely, alike in SQL and in Python."""

import random
import unicodedata

import numpy as np
import pytest

from lexstore import InvalidOption, normalize
from lexstore.base import words as spelling
from support import DATA, memory_scores, needs_data, sql_scores
from support.spaces import conllu
from support.wordnets import load_toy

DOG, CAT = "02084071-n", "02121620-n"
LEMMAS = {
    "ita": ["cane", "città"],
    "rus": ["собака", "пёс"],
    "deu": ["weiß"],
    "arb": ["كَلْب"],
    "heb": ["כֶּלֶב"],
    "cmn": ["漂亮+的", "!狗"],
    "nob": ["hund"],
    "por": ["cão"],
}


@pytest.fixture(scope="module")
def store(module_starter, tmp_path_factory):
    folder = tmp_path_factory.mktemp("matching")
    for lang, lemmas in LEMMAS.items():
        (folder / lang).write_text("".join(f"{DOG}\t{lang}:lemma\t{each}\n" for each in lemmas))
        module_starter.load.lemmas(lang, folder / lang)
    return module_starter


def both_engines(store, a, b, measure, model=None, **options):
    in_sql = sql_scores(store, a, b, measure, model, **options)
    np.testing.assert_allclose(memory_scores(store, a, b, measure, model, **options), in_sql)
    return in_sql


def vectors(store, folder, name, words, **options):
    rows = [f"{word} {np.cos(n / 4):.4f} {np.sin(n / 4):.4f}\n" for n, word in enumerate(words)]
    (folder / f"{name}.txt").write_text("".join(rows))
    return store.load.vectors(name, folder / f"{name}.txt", **options)


@pytest.mark.parametrize(
    ("typed", "lemma", "match"),
    [
        ("dog", "dog", "spelled"),
        ("geese", "goose", "inflected"),
        ("café", "cafe", "loose"),
        ("cafés", "cafe", "loose"),
        ("naïve", "naive", "loose"),
        ("Alzheimer’s disease", "Alzheimer's disease", "loose"),
        ("co-operate", "cooperate", "loose"),
        ("data base", "database", "loose"),
        *((each, "dog", "synset") for each in ("dog#n#1", "wn:02084071n", "n02084071", "i46360")),
    ],
)
def test_english(store, typed, lemma, match):
    said = store.explain(typed, lemma, "extended_lesk")
    assert said.details["match_a"] == match
    assert said.sense_a == said.sense_b
    assert store.wordnet().synsets(typed)[0].name == store.lookup(typed)[0].synset
    assert bool(store.lookup(typed, exact=True)) == (match in ("spelled", "synset"))


@pytest.mark.parametrize(
    ("lang", "typed"),
    [
        *(("it", each) for each in ("cani", "citta")),
        *(("ru", each) for each in ("собаки", "пес", "псы", "соба́ка")),
        *(("zh", each) for each in ("漂亮", "漂亮的", "狗")),
        ("de", "WEISS"),
        ("ar", "كلب"),
        ("he", "כלב"),
        ("no", "hunder"),
        ("pt-BR", "cães"),
    ],
)
def test_other_languages(store, lang, typed):
    assert both_engines(store, [typed], ["dog.n.01"], "path", lang=lang, pos="NOUN") == [1]


def test_a_treebank_adds_forms_to_a_language_that_the_lemmatiser_lacks(store, tmp_path):
    (tmp_path / "eus.tab").write_text(f"{CAT}\teus:lemma\tkatu\n")
    (tmp_path / "eus.conllu").write_text(conllu("Katuak/katu/NOUN/0/root"))
    store.load.lemmas("basque", tmp_path / "eus.tab", forms=tmp_path / "eus.conllu")
    assert both_engines(store, ["katuak"], ["cat.n.01"], "path", lang="eu") == [1]


def test_a_looser_match_never_hides_a_closer_one(store, tmp_path):
    synsets = {
        f"0000000{n}-n": ([lemma], [], "a thing")
        for n, lemma in enumerate(["resume", "résumé", "black bird", "blackbird", "15"], 1)
    }
    load_toy(store, tmp_path, "accents", synsets)
    for typed, lemmas in {
        "resume": ["resume"],
        "résumés": ["résumé"],
        "resumé": ["resume", "résumé"],
        "black birds": ["black bird"],
        "1.5": [],
    }.items():
        assert [each.lemma for each in store.lookup(typed, model="accents")] == lemmas
        assert [each.lemma for each in store.wordnet("accents").senses(typed)] == lemmas


@pytest.mark.parametrize(("typed", "first"), [("was", "be"), ("has", "have"), ("does", "do")])
def test_the_likeliest_reading_comes_first(store, typed, first):
    assert store.lookup(typed)[0].lemma == store.wordnet().base_forms(typed)[0] == first


def test_the_lower_case_entry_comes_first_in_wn_lmf(store, tmp_path):
    synsets = {
        "00000001-n": (["Man"], [], "an island"),
        "00000002-n": (["man"], ["00000001-n"], "an adult"),
    }
    load_toy(store, tmp_path, "island", synsets)
    assert store.wordnet("island").synset("man.n.01").definition == "an adult"


def test_a_space_and_its_queries_normalise_alike(store, tmp_path):
    (tmp_path / "a.txt").write_text("İngiliz İlk ilk o’clock café goose\n" * 5)
    store.load.space("typed", tmp_path / "a.txt")
    typed = ["İngiliz", "İlk", "o’clock", "cafe", "geese", "cafes"]
    stored = ["ingiliz", "ilk", "o'clock", "café", "goose", "café"]
    assert both_engines(store, typed, stored, "cosine", "typed") == pytest.approx([1] * 6)
    matches = [store.explain(each, "goose", model="typed").details["match_a"] for each in typed]
    assert matches == ["spelled"] * 3 + ["loose", "inflected", "loose"]


def test_a_form_goes_to_its_lemmas_row_before_a_slip_of_the_tagger(store, tmp_path):
    rows = ["geese/goose/NOUN/0/root wild/wild/ADJ/1/amod"] * 3
    rows += [
        "geese/geese/NOUN/0/root odd/odd/ADJ/1/amod",
        "rose/rose/NOUN/0/root red/red/ADJ/1/amod",
    ]
    rows += ["rose/rise/VERB/0/root sun/sun/NOUN/1/nsubj"] * 3
    (tmp_path / "a.conllu").write_text(conllu(*rows))
    store.load.space(
        "parsed", tmp_path / "a.conllu", context="dependency", min_count=1, weight="count"
    )
    assert both_engines(store, ["geese"], ["goose"], "cosine", "parsed") == [1]
    assert both_engines(store, ["geese"], ["goose"], "cosine", "parsed", exact=True) == [0]
    assert store.features("rose", "parsed", pos="n")[0].feature == "amod:red"
    assert store.nearest("rose", model="parsed").remarks["pos"][0] == "n"


def test_forms_are_counted_as_their_likeliest_lemmas(store, tmp_path):
    (tmp_path / "a.txt").write_text("was is years sales its news building\n")
    store.load.space("lemmas", tmp_path / "a.txt", lemmas=True, wordnet="pwn30", min_count=1)
    (tmp_path / "b.txt").write_text("cani cane\n")
    store.load.space("lemmi", tmp_path / "b.txt", lemmas=True, lang="it", min_count=1)
    found = store.sql("SELECT word FROM lex.words WHERE model IN ('lemmas', 'lemmi')")
    assert {word for (word,) in found} == {"be", "year", "sale", "its", "news", "building", "cane"}


def test_vector_keys_with_tags(store, tmp_path):
    keys = ["кошка_NOUN", "печь_VERB", "собака_NOUN", "печь_NOUN"]
    vectors(store, tmp_path, "tagged", keys, lang="ru")
    typed = ["кошка", "собаки", "печь", "печь_NOUN"]
    assert both_engines(
        store, typed, [keys[0], keys[2], keys[1], keys[3]], "cosine", "tagged"
    ) == pytest.approx([1] * 4)
    assert both_engines(store, ["печь"], [keys[3]], "cosine", "tagged", pos="n") == pytest.approx(
        [1]
    )
    query = "SELECT word FROM lex.nearest('кошка', model => 'tagged', pos => 'n')"
    store.preload(None, "tagged", "n")
    in_memory = [(word,) for word, _ in store.nearest("кошка", model="tagged", pos="n")]
    assert store.sql(query) == in_memory == [(keys[2],), (keys[3],)]


def test_conceptnets_keys(store, tmp_path):
    vectors(store, tmp_path, "numberbatch", ["/c/en/tea_kettle", "/c/en/chat", "/c/fr/chat"])
    assert store.explain("tea kettles", "chat", model="numberbatch").sense_b == "/c/en/chat"
    assert both_engines(
        store, ["chat"], ["/c/fr/chat"], "cosine", "numberbatch", lang="fr"
    ) == pytest.approx([1])
    assert [word for word, _ in store.nearest("chat", model="numberbatch", lang_b="fr")] == [
        "/c/fr/chat"
    ]


def test_an_unknown_language_is_still_refused(store):
    with pytest.raises(InvalidOption, match="Choose from"):
        store.similarity("hund", "hund", "path", lang="sv")


def test_loosen_is_the_same_in_sql(store):
    draw = random.Random(0)
    letters = [
        *"abz019 .-'´`éßøñёйﬁ™②日한\u0301\u05b8\u064e\u0640\u093f\u00ad",
        *spelling.LOOSE_LETTERS,
    ]
    words = [normalize("".join(draw.choices(letters, k=draw.randrange(9)))) for _ in range(4000)]
    in_sql = store.sql("SELECT lex.loosen(word) FROM unnest(%s::text[]) AS word", [words])
    assert [word for (word,) in in_sql] == list(map(spelling.loosen, words))


def mangled(word, draw):
    changes = [
        lambda: word + draw.choice(["s", "es", "ed", "ing", "i", "."]),
        lambda: word.replace(" ", draw.choice(["", "-", "_"])).replace("-", " "),
        lambda: word.replace("e", "é", 1).replace("'", "’"),
        lambda: unicodedata.normalize("NFD", word.upper()),
        lambda: f"{word[:3]}-{word[3:]}",
        lambda: word[:-1] + draw.choice("aeiоыи"),
    ]
    return draw.choice(changes)()


@pytest.mark.parametrize("pos", [None, "n", "v"])
def test_sql_and_python_match_words_alike(store, pos):
    draw, wordnet = random.Random(pos), store.wordnet()
    words = draw.sample(wordnet.words(), 150) + draw.sample(wordnet.words("v"), 100)
    words += [word for (word,) in store.sql("SELECT word FROM lex_default.words LIMIT 60")]
    typed = [mangled(mangled(word, draw) if draw.random() < 0.4 else word, draw) for word in words]
    statement = (
        "SELECT ARRAY(SELECT sense_key FROM lex.lookup(word, %s)) FROM unnest(%s::text[]) AS word"
    )
    in_python = [[each.key for each in wordnet.senses(word, pos)] for word in typed]
    assert [keys for (keys,) in store.sql(statement, [pos, typed])] == in_python
    assert 50 < sum(map(bool, in_python)) < len(typed)
    both_engines(store, typed, words, "path", pos=pos)
    both_engines(store, typed, words, "jaccard")


@needs_data
def test_sql_and_python_match_italian_alike(store):
    treebank = DATA / "treebanks/UD_Italian-ISDT/it_isdt-ud-test.conllu.gz"
    store.load.lemmas("multiwordnet", DATA / "wordnet/omw-tab/wn-data-ita.tab")
    store.load.space("isdt", treebank, context="dependency", lang="it", min_count=1)
    draw, wordnet = random.Random(0), store.wordnet("multiwordnet")
    words = [
        word for (word,) in store.sql("SELECT word FROM lex.words WHERE model = 'isdt' LIMIT 400")
    ]
    typed = [mangled(word, draw) for word in words]
    statement = """SELECT ARRAY(SELECT synset FROM lex.lookup(word, model => 'multiwordnet'))
                   FROM unnest(%s::text[]) AS word"""
    in_python = [[each.synset.name for each in wordnet.senses(word)] for word in typed]
    assert [names for (names,) in store.sql(statement, [typed])] == in_python
    both_engines(store, typed, words, "jaccard", "isdt")
