import random

import numpy as np
import pandas as pd
import pytest

import lexstore
from support import memory_scores, sql_scores

FORMS = {
    ("geese", "n"): ["goose"],
    ("Glasses", "n"): ["glasses", "glass"],
    ("axes", "n"): ["ax", "axis"],
    ("boss", "n"): ["boss"],
    ("dogss", None): [],
    ("better", "a"): ["better", "good", "well"],
    ("boxesful", "n"): ["boxful"],
    ("attorneys_general", "n"): ["attorney general"],
    ("looked up", "v"): ["look up"],
    ("running away", "v"): ["run away"],
    ("ice-creams", None): ["icecream", "ice cream"],
    ("oct.", None): ["oct"],
}


def test_the_worked_examples(starter):
    wordnet = starter.wordnet()
    assert starter.sql("SELECT count(*) FROM lex_default.synsets") == [(117_659,)]
    assert [synset.pos for synset in wordnet.synsets("bass")] == ["n"] * 8 + ["a"]
    assert [path[0].name for path in wordnet.synset("bass.n.03").hypernym_paths()] == [
        "entity.n.01"
    ] * 2
    assert starter.similarity("entity.n.01", "entity.n.01", "lin") == 1
    assert starter.similarity("dog", "dog", "jc") == float("inf")
    assert starter.similarity("good", "bad", "path", pos="a") is None
    assert starter.explain("dog.n.01", "run.v.01", "wup").status == "undefined"
    assert starter.explain("breathe.v.01", "think.v.03", "res").score == 0


@pytest.mark.parametrize(("word", "pos"), FORMS)
def test_base_forms(starter, word, pos):
    assert starter.wordnet().base_forms(word, pos) == FORMS[word, pos]
    in_sql = starter.sql("SELECT word FROM lex.base_forms(%s, %s)", [word, pos])
    assert [form for (form,) in in_sql] == FORMS[word, pos]


@pytest.mark.parametrize(("pos", "exact"), [(None, False), ("v", False), (None, True)])
def test_both_engines_find_the_same_senses(starter, pos, exact):
    draw, wordnet = random.Random(0), starter.wordnet()
    words = draw.sample(wordnet.words(), 300) + draw.sample(wordnet.words("v"), 300)
    words += [word + draw.choice(["s", "es", "ed", "ing", "er"]) for word in words]
    words += [word.upper().replace(" ", draw.choice(["s ", "ed_", "-"]), 1) for word in words[:600]]
    statement = """SELECT ARRAY(SELECT synset FROM lex.lookup(word, %s, exact => %s))
                   FROM unnest(%s::text[]) AS word"""
    in_sql = [
        list(dict.fromkeys(found)) for (found,) in starter.sql(statement, [pos, exact, words])
    ]
    assert in_sql == [[*map(str, wordnet.synsets(word, pos, exact))] for word in words]
    arguments = (starter, words, words[::-1], "path")
    np.testing.assert_array_equal(
        sql_scores(*arguments, pos=pos, exact=exact),
        memory_scores(*arguments, pos=pos, exact=exact),
    )


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("Domestic_Dog.N.1", "dog.n.01"),
        ("02084071-n", "dog.n.01"),
        ("2084071-n", "dog.n.01"),
        ("dog%1:05:00::", "dog.n.01"),
        ("full%5:00:00:ample:00", "full.s.04"),
        ("good.s.01", "full.s.04"),
        ("good.a.02", "full.s.04"),
        ("00106020-s", "full.s.04"),
        ("dog.n.00", None),
        ("dog.n.99", None),
    ],
)
def test_spellings_of_a_synset(starter, spelling, name):
    expected = [name] if name else []
    assert [*map(str, starter.wordnet().synsets(spelling))] == expected
    assert [row[0] for row in starter.sql("SELECT * FROM lex.lookup(%s)", [spelling])] == expected


def test_subsumers_and_information_content(starter):
    ((subsumer, deepest, ic),) = starter.sql(
        "SELECT lex.lcs('dog.n.01', 'cat.n.01'), lex.lcs('dog.n.01', 'cat.n.01', 'pwn30'),"
        " lex.ic('carnivore.n.01')"
    )
    assert subsumer == deepest == "carnivore.n.01"
    dog, cat = map(starter.wordnet().synset, ("dog.n.01", "cat.n.01"))
    assert [*map(str, dog.lowest_common_hypernyms(cat))] == [deepest]
    assert starter.similarity(dog, cat, "res") == ic > 0
    assert starter.sql("SELECT count(*) FROM lex.descendants('entity.n.01')") == [(82_115,)]
    related = starter.sql("SELECT * FROM lex.related('good.a.01', 'antonym')")
    assert related == [("bad.a.01",)]
    with pytest.raises(lexstore.InvalidOption, match="mero_part"):
        dog.related("cousin")


@pytest.mark.parametrize("copies", [1, 5000])
def test_batches_take_any_sequence_and_missing_values(starter, copies):
    a, b = ["car", "no such word", None, "a\0b", "Bicycles"] * copies, ["bicycle"] * 5 * copies
    expected = [
        1 / 3,
        np.nan,
        np.nan,
        np.nan,
        1,
    ] * copies
    with lexstore.connect(starter.database.server.url) as store:
        for given in (a, np.array(a, object), pd.Series(a, dtype="string"), iter(a)):
            np.testing.assert_array_equal(store.similarities(given, np.array(b), "path"), expected)
        with pytest.raises(lexstore.InvalidOption, match="hold 1 and 2 words"):
            store.similarities(["car"], ["bus", "van"], "path")


def test_ids_resolved_beforehand(starter):
    names = ["dog.n.01", "cat.n.01", "nothing.n.77", "run.v.01"]
    ids = starter.wordnet().ids(names)
    expected = starter.similarities(names, names[::-1], "lin")
    np.testing.assert_array_equal(starter.similarities(ids, ids[::-1], "lin"), expected)
    np.testing.assert_array_equal(
        starter.matrix(ids, ids, "wup"), starter.matrix(names, None, "wup")
    )
    with pytest.raises(lexstore.InvalidOption):
        starter.similarities(ids * 1000, ids, "lin")
