import io
import lzma
import math
import random
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest

import lexstore
from support import DATA, memory_scores, needs_data, sql_scores

LINKS = [("Tools", "Spades"), ("Tools", "Rakes"), ("Garden", "Tools"), ("Garden", "Seeds")]
PARENTS = {child: parent for parent, child in LINKS} | {"Garden": ""}
PATHS = ["Garden > Tools > Spades", "Garden > Tools > Rakes", "Garden > Seeds"]
SKOS = "http://www.w3.org/2004/02/skos/core#"
FILES = {
    "links.csv": "Parent,Child\n" + "".join(f"{a},{b}\n" for a, b in LINKS),
    "saved.csv": "\ufeffOur range;\r\nchild;parent\r\n" + "".join(f"{b};{a}\r\n" for a, b in LINKS),
    "ids.tsv": "id\tparent_id\tname\n1\t\tGarden\n2\t1\tTools\n"
    "3\t2\tSpades\n4\t2\tRakes\n5\t1\tSeeds",
    "pandas.csv": ",id,parent,name\n0,1,,Garden\n1,2,1.0,Tools\n2,3,2.0,Spades\n3,4,2.0,Rakes\n"
    "4,5,1.0,Seeds",
    "paths.txt": "\n".join(PATHS),
    "levels.csv": "Level 1,Level 2,Level 3\nGarden,Tools,Spades\n,,Rakes\n,Seeds,\n",
    "terms.obo": "format-version: 1.2\n"
    + "".join(
        f"\n[Term]\nid: G:{child}\nname: {child}\n" + f"is_a: G:{parent}\n" * bool(parent)
        for child, parent in PARENTS.items()
    ),
    "scheme.ttl": f"@prefix skos: <{SKOS}> .\n@prefix g: <urn:g:> .\n"
    + "".join(
        f'g:{child} a skos:Concept; skos:prefLabel "{child}"@en'
        + f"; skos:broader g:{parent}" * bool(parent)
        + " .\n"
        for child, parent in PARENTS.items()
    )
    + 'g:Spades skos:prefLabel "Vanghe"@it .',
    "scheme.rdf": '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
    f'xmlns="{SKOS}">'
    + "".join(
        f'<Concept rdf:about="urn:g:{child}"><prefLabel>{child}</prefLabel>'
        + f'<broader rdf:resource="urn:g:{parent}"/>' * bool(parent)
        + "</Concept>"
        for child, parent in PARENTS.items()
    )
    + "</rdf:RDF>",
}
SECO_OF_TOOLS = 1 - math.log(3) / math.log(5)


@pytest.fixture
def store(module_store):
    return module_store


def load(store, tmp_path, name, text, **options):
    (tmp_path / name).write_bytes(text.encode())
    return store.load.taxonomy("own", tmp_path / name, replace=True, **options)


def assert_is_the_garden(store):
    for scores in (sql_scores, memory_scores):
        a, b = ["spade", "Spades"], ["rakes", "seeds"]
        assert scores(store, a, b, "lin", "own") == pytest.approx([SECO_OF_TOOLS, 0])
        assert scores(store, a, b, "path", "own") == pytest.approx([1 / 3, 1 / 4])


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_hierarchy(store, tmp_path, name):
    assert load(store, tmp_path, name, FILES[name]).details["synsets"] == 5
    assert_is_the_garden(store)
    if name == "scheme.ttl":
        assert store.similarity("vanghe", "rakes", "path", "own", lang="it", lang_b="en") == 1 / 3


@pytest.mark.parametrize(
    "given",
    [
        {"path": pd.DataFrame(LINKS, columns=["parent", "child"])},
        {"path": ({"parent": a, "child": b} for a, b in LINKS)},
        {"path": LINKS, "columns": "1,2"},
        {"path": PATHS},
        {"path": io.BytesIO(FILES["links.csv"].encode())},
        {"query": f"SELECT * FROM (VALUES {str(LINKS)[1:-1]}) AS link (parent, child);"},
    ],
)
def test_data_that_is_in_no_file(store, given):
    store.load.taxonomy("own", replace=True, **given)
    assert_is_the_garden(store)


def test_a_query_cannot_write(store):
    store.sql("CREATE SEQUENCE public.tickets")
    with pytest.raises(lexstore.Error, match="read-only"):
        store.load.taxonomy("no", query="SELECT nextval('public.tickets') AS parent, 2 AS child")


def test_one_label_under_two_parents_and_several_roots(store, tmp_path):
    load(store, tmp_path, "p.txt", "Cars > Parts\nCars > Tyres\nBikes > Parts\nBikes > Bells")
    for scores in (sql_scores, memory_scores):
        found = scores(store, ["parts", "cars>parts", "tyres"], ["bells"] * 3, "path", "own")
        assert found == pytest.approx([1 / 3, 1 / 5, 1 / 5])


def test_cycles_and_missing_parents_have_their_lines(store, tmp_path):
    text = "id,parent,label\n1,,top\n2,3,egg\n3,2,hen\n4,9,stray\n"
    problems = load(store, tmp_path, "t.csv", text).details["problems"]
    assert "line 5: the parent 9 of 4 is missing" in problems[0]
    assert "cycle" in problems[1]
    assert "lines 3, 4" in problems[1]


def test_counts_of_concepts_and_of_items(store, tmp_path):
    load(store, tmp_path, "links.csv", FILES["links.csv"])
    sales = {"Spades": 6, "Rakes": 2, "Seeds": 8, "Hoses": 1}
    store.load.counts("sales", sales, wordnet="own", smoothing=0)
    assert store.similarity("spades", "rakes", "res", "sales") == pytest.approx(math.log(2))
    orders = [("a", "Spades"), ("a", "Rakes"), ("b", "Seeds"), ("c", "Seeds")]
    store.load.counts("orders", pd.DataFrame(orders, columns=["order", "what"]), wordnet="own")
    assert store.similarity("spades", "rakes", "res", "orders") == pytest.approx(math.log(3))
    with pytest.raises(lexstore.Error, match=r"line 2.*cannot be -1"):
        store.load.counts("no", [{"word": "rakes", "count": -1}], wordnet="own")
    store.drop("own", dependents=True)


@pytest.mark.parametrize("measure", ["lin", "path", "jcn_distance", "jcn", "extended_lesk"])
def test_sets_agree_with_their_matrix(store, measure):
    chance = random.Random(measure)
    links = [(f"c{chance.randrange(n)}", f"c{n}") for n in [*range(1, 40), *range(20, 40)]]
    store.load.taxonomy("own", links, columns="1,2", replace=True)
    words = ["unknown", *(f"c{n}" for n in range(40))]
    a, b = ([chance.choices(words, k=chance.randrange(6)) for _ in range(12)] for _ in "ab")
    best = np.min if measure == "jcn_distance" else np.max

    def expected(ours, theirs, combine):
        ours, theirs = (list({*side} - {"unknown"}) for side in (ours, theirs))
        if not (ours and theirs):
            return np.nan
        scores = store.matrix(ours, theirs, measure, "own")
        matched = (best(scores, 0).mean() + best(scores, 1).mean()) / 2
        return {"best_match": matched, "max": best(scores), "mean": scores.mean()}[combine]

    store.preload(measure, "own")
    for combine in ("best_match", "max", "mean"):
        wanted = [expected(x, y, combine) for x, y in zip(a, b, strict=True)]
        found = store.set_similarities(a, b, measure, "own", combine=combine)
        statement = "SELECT lex.set_similarity(%s::text[], %s::text[], %s, 'own', combine => %s)"
        in_sql = [
            store.sql(statement, [*x, measure, combine])[0][0] for x in zip(a, b, strict=True)
        ]
        np.testing.assert_allclose([found, np.array(in_sql, float)], [wanted] * 2, atol=1e-9)


@needs_data
def test_the_phenotype_ontology_agrees_with_a_direct_computation(store):
    folder, parents = DATA / "taxonomies", defaultdict(set)
    with lzma.open(folder / "hp.obo.xz", "rt") as lines:
        for line in lines:
            if line.startswith("id: "):
                term = line.split()[1]
            elif line.startswith("is_a: "):
                parents[term].add(line.split()[1])
    closure = {}

    def above(term):
        if term not in closure:
            closure[term] = {term}.union(*map(above, parents[term]))
        return closure[term]

    diseases = defaultdict(set)
    with lzma.open(folder / "hp-omim-annotations.tsv.xz", "rt") as lines:
        for disease, term in list(map(str.split, lines))[1:]:
            for each in above(term):
                diseases[each].add(disease)
    ic = {term: math.log(len(diseases["HP:0000001"]) / len(x)) for term, x in diseases.items()}
    store.load.taxonomy("hpo", folder / "hp.obo.xz")
    store.load.counts("omim", folder / "hp-omim-annotations.tsv.xz", wordnet="hpo")
    a, b = (random.Random(seed).choices(sorted(ic), k=3000) for seed in "ab")
    res = np.array([max(map(ic.get, above(x) & above(y))) for x, y in zip(a, b, strict=True)])
    lin = 2 * res / np.array([ic[x] + ic[y] for x, y in zip(a, b, strict=True)])
    for scores in (sql_scores, memory_scores):
        np.testing.assert_allclose(scores(store, a, b, "res", "omim"), res, atol=1e-9)
        np.testing.assert_allclose(scores(store, a, b, "lin", "omim"), lin, atol=1e-9)


def test_an_id_that_spells_a_label_is_listed_and_the_label_wins(store, tmp_path):
    (tmp_path / "topics.csv").write_text(
        "id,parent,label\ncards,,Cards\npin,cards,Lost\nlost,cards,Fee\n"
    )
    store.load.taxonomy("topics", tmp_path / "topics.csv")
    listed = store.sql("SELECT id, synset FROM lex.concept_ids WHERE model = 'topics' ORDER BY id")
    assert listed == [("cards", "cards.n.01"), ("lost", "fee.n.01"), ("pin", "lost.n.01")]
    assert store.lookup("lost", model="topics")[0].synset == "lost.n.01"
    assert store.wordnet("topics").synsets("lost")[0].name == "lost.n.01"
