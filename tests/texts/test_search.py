"""`tokens`, `forms` and `expand`."""

import pytest


def finds(store, text, word, options=""):
    query = f"SELECT to_tsvector('english', %s) @@ lex.expand(%s{options})"
    return store.sql(query, [text, word])[0][0]


def test_function_words_have_no_sense_and_phrases_have_one(starter):
    tokens = starter.tokens("It was in me, as the geese ate hot dogs.")
    assert [(each.token, each.lemma, each.lexname) for each in tokens if each.synset] == [
        ("geese", "goose", "noun.animal"),
        ("ate", "eat", "verb.consumption"),
        ("hot dogs", "hot dog", "noun.food"),
    ]
    assert (tokens[1].lemma, tokens[1].is_stop) == ("be", True)
    assert starter.tokens("") == starter.tokens(None) == []


def test_neighbours_suggest_the_part_of_speech(starter):
    tokens = starter.tokens("I will book a room and read the book")
    assert [each.pos for each in tokens if each.lemma == "book"] == ["v", "n"]


@pytest.mark.parametrize(
    ("word", "forms"),
    [
        ("went", "go goes going gone went"),
        ("geese", "goose geese"),
        ("sheep", "sheep"),
        ("cities", "city cities"),
    ],
)
def test_forms(starter, word, forms):
    assert sorted(starter.forms(word)) == sorted(forms.split())


def test_an_expansion_keeps_to_words_that_usually_have_the_sense(starter):
    (query,) = starter.sql("SELECT lex.expand('vehicle')::text")[0]
    texts = ["two lorries", "a pickup truck", "Bicycles", "a tender moment", "a private matter"]
    matched = "SELECT to_tsvector('english', each) @@ %s::tsquery FROM unnest(%s::text[]) AS each"
    assert [found for (found,) in starter.sql(matched, [query, texts])] == [True] * 3 + [False] * 2
    assert finds(starter, "a tender moment", "boat", ", min_share => 0")
    assert finds(starter, "a couch", "sofa", ", depth => 0")
    assert not finds(starter, "a love seat", "sofa", ", depth => 0")
    assert finds(starter, "three geese", "goose")


@pytest.mark.parametrize("word", ["zorbophone", "o'zorb & !x", "a:* | (zorb"])
def test_an_unknown_word_is_searched_for_as_text(starter, word):
    assert finds(starter, f"with {word} in it", word) and not finds(starter, "a violin", word)


SHOP = """id,parent,label,synonyms
1,,Electronics,
2,1,Televisions,TV
3,,Home & Garden,
4,3,Lawn Mowers,
5,3,Tables,coffee table
6,,Groceries,
7,6,Drinks,coffee;Coca-Cola
"""


def test_a_taxonomy_of_ones_own(store, tmp_path):
    (tmp_path / "shop.csv").write_text(SHOP)
    store.load.taxonomy("shop", tmp_path / "shop.csv")
    texts = ["Lawn Mower (2)", "Oak Coffee Table", "Coca Cola 1l", "TVs, 7 in all"]
    synsets = [each.synset for each in store.tokens(", ".join(texts), "shop") if each.synset]
    assert synsets == ["lawn_mowers.n.01", "tables.n.01", "drinks.n.01", "televisions.n.01"]
    labels = ["Electronics", "Home & Garden", "Groceries"]
    expected = ["Home & Garden", "Home & Garden", "Groceries", "Electronics", None]
    assert [row.label for row in store.classify([*texts, "2"], labels, model="shop")] == expected
    in_sql = "SELECT label FROM lex.classify(%s, %s, model => 'shop')"
    assert [label for (label,) in store.sql(in_sql, [[*texts, "2"], labels])] == expected
    assert finds(store, "my TV", "electronics", ", 'shop'")
    assert not finds(store, "my coffee", "electronics", ", 'shop'")
