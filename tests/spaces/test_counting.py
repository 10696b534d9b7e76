import gzip
import math
import tarfile
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array

from lexstore import BadFile, InvalidOption
from lexstore.build.lsa import build_lsa
from lexstore.build.space import build_space
from lexstore.build.thesaurus import build_thesaurus
from lexstore.loaders.features import load_features
from lexstore.loaders.space import load_space
from lexstore.measures.weights import WEIGHTS
from lexstore.spaces.exchange import from_scipy, to_scipy
from support import DATA, needs_data
from support.spaces import conllu, dense, random_sentences, stored, window_counts, write_sentences

SENTENCES = random_sentences()


@pytest.fixture(scope="module")
def store(module_store, corpus):
    load_space(module_store, "base", corpus, format="tokens", min_count=3)
    return module_store


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_sentences(tmp_path_factory.mktemp("corpus") / "a.txt", SENTENCES)


def cells_of(store, folder, text, name="corpus.txt", **options):
    (folder / name).write_text(text, encoding="utf-8")
    load_space(store, "scratch", folder / name, replace=True, **{"min_count": 1} | options)
    return stored(store, "scratch")


@pytest.mark.parametrize(
    ("context", "reach", "positions"),
    [
        ("window:1", 1, False),
        ("window:4", 4, False),
        ("sentence", 99, False),
        ("window:2", 2, True),
    ],
)
def test_counts_equal_a_plain_counter(store, corpus, context, reach, positions):
    options = {"context": context, "positions": positions, "min_count": 3, "replace": True}
    load_space(store, "counted", corpus, format="tokens", **options)
    name = (lambda word, offset: f"{offset:+}:{word}") if positions else lambda word, _: word
    expected = window_counts(SENTENCES, reach, 3, name)
    assert stored(store, "counted") == stored(store, "counted", view="feature_words") == expected


@pytest.mark.parametrize("context", ["window:4", "document"])
def test_a_space_does_not_depend_on_its_shards(store, corpus, context):
    versions = {
        load_space(
            store, "sharded", corpus, format="tokens", context=context, memory=memory, replace=True
        ).version
        for memory in (2000, 0.05)
    }
    assert len(versions) == 1


@pytest.mark.parametrize("weight", WEIGHTS)
def test_weights_equal_their_definitions(store, weight):
    build_space(store, weight, source="base", weight=weight)
    words, _, c = dense(stored(store, "base"))
    frequency = Counter(word for sentence in SENTENCES for word in sentence)
    f = np.array([frequency[word] for word in words])
    cw, cf, total = c.sum(1)[:, None], c.sum(0), c.sum()
    with np.errstate(all="ignore"):
        pmi = np.log2(c * total / (cw * cf))
        by_tokens = np.log2(c * frequency.total() / np.outer(f, f))
        rarer, rarer_word = np.minimum(cw, cf), np.minimum.outer(f, f)
        expected = {
            "logdice": 14 + np.log2(2 * c / (cw + cf)),
            "log_likelihood": np.sign(pmi)
            * 2
            * sum(
                np.nan_to_num(seen * np.log(seen * total / (row * column)))
                for seen, row, column in [
                    (c, cw, cf),
                    (cw - c, cw, total - cf),
                    (cf - c, total - cw, cf),
                    (total - cw - cf + c, total - cw, total - cf),
                ]
            ),
            "binary": c > 0,
            "count": c,
            "frequency": c / total,
            "prob": c / cw,
            "pmi": pmi,
            "ppmi": pmi.clip(0),
            "ppmi_smoothed": np.log2(c / cw / (cf**0.75 / (cf**0.75).sum())).clip(0),
            "pmi_discounted": pmi * c / (c + 1) * rarer / (rarer + 1),
            "pmi_tokens": by_tokens,
            "pmi_corrected": by_tokens * rarer_word / (rarer_word + 1),
            "lmi": c * pmi,
            "relation_pmi": pmi,
            "ttest": (c - cw * cf / total) / np.sqrt(cw * cf),
        }[weight]
    for view in ("features", "feature_words"):
        found = dense(stored(store, weight, "weight", view))[2]
        np.testing.assert_allclose(found, np.where(c > 0, expected, 0), rtol=1e-6, atol=1e-7)


def test_relation_pmi_stays_within_a_relation(store):
    features = ["obj:tea", "obj:wine", "nsubj:cat"]
    from_scipy(
        store, "verbs", [[3, 1, 9], [1, 3, 0]], ["sip", "pour"], features, weight="relation_pmi"
    )
    assert store.sql("SELECT lex.association('sip', 'obj:tea', 'verbs')")[0][0] == pytest.approx(
        math.log2(3 * 8 / (4 * 4))
    )


def test_the_worked_window(store, tmp_path):
    text = "se sarete fortunati vedrete anche il dugongo vero tormentone della nostra compagnia"
    cells = cells_of(store, tmp_path, text)
    around = set(text.split()[2:11]) - {"dugongo"}
    assert {feature for word, feature in cells if word == "dugongo"} == around


@pytest.mark.parametrize(
    "parse",
    [
        "John/John/PROPN/2/nsubj found/find/VERB/0/root a/a/DET/4/det "
        "solutions/solution/NOUN/2/obj to/to/ADP/6/case it/problem/NOUN/4/nmod",
        "John/John/PROPN/2/nsubj found/find/VERB/0/ROOT a/a/DET/4/det "
        "solutions/solution/NOUN/2/dobj to/to/ADP/4/prep it/problem/NOUN/5/pobj",
    ],
)
def test_both_label_schemes_give_the_same_dependency_features(store, tmp_path, parse):
    assert set(cells_of(store, tmp_path, conllu(parse), "a.conllu", context="dependency")) == {
        ("find/v", "nsubj:john"),
        ("find/v", "obj:solution"),
        ("john/n", "-nsubj:find"),
        ("solution/n", "-obj:find"),
        ("solution/n", "det:a"),
        ("solution/n", "prep_to:problem"),
        ("problem/n", "-prep_to:solution"),
    }
    assert store.explain("found", "find", "dice", "scratch")[3:5] == ("find/v", "find/v")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Red cats\npurr.\n\nDogs bark!\n"),
        ("a.txt", "\ufeffRed cats purr.\r\nDogs bark!\r\n"),
        ("a.pos", "Red/JJ cats/NNS purr/VBP ./.\nDogs/NNS bark/VBP !/.\n"),
        ("a.jsonl", '{"id": 1, "Text": "Red cats purr."}\n\n{"text": "Dogs bark!"}\n'),
        ("a.csv", 'My corpus\nid;TEXT\n1;"Red cats purr."\n;\n2;Dogs bark!\n'),
    ],
)
def test_every_format_gives_the_same_counts(store, tmp_path, name, text):
    expected = window_counts([["red", "cats", "purr"], ["dogs", "bark"]], 4, 1)
    assert cells_of(store, tmp_path, text, name) == expected


def test_folders_and_archives_are_read_as_documents(store, tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    (folder / "one.txt").write_text("Кошка спит.\n\nКошка ест.")
    (folder / "two.txt.gz").write_bytes(gzip.compress("Собака спит.".encode()))
    (folder / "README").write_text("about the corpus")
    with tarfile.open(tmp_path / "texts.tar.xz", "w:xz") as archive:
        archive.add(folder, "")
    for path in (folder, tmp_path / "texts.tar.xz"):
        load_space(store, "documents", path, context="document", min_count=2, replace=True)
        assert stored(store, "documents") == {
            ("кошка", "one.txt"): 2,
            ("спит", "one.txt"): 1,
            ("спит", "two.txt"): 1,
        }


def test_terms_stop_words_and_parts_of_speech(store, tmp_path):
    (tmp_path / "terms.txt").write_text("ice_cream\n")
    options = {"terms": str(tmp_path / "terms.txt"), "stop_words": "english", "context": "window:2"}
    assert set(cells_of(store, tmp_path, "Eat the Ice cream", **options)) == {
        ("eat", "ice cream"),
        ("ice cream", "eat"),
    }
    tagged = "fish/NN fish/VB slowly/RB"
    assert set(cells_of(store, tmp_path, tagged, pos="n,v")) == {
        ("fish/n", "fish"),
        ("fish/v", "fish"),
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"context": "dependency"}, "needs a parsed corpus"),
        ({"context": "wide"}, "Choose from: window:N"),
        ({"min_count": 99}, "Lower --min-count"),
        ({"pos": "n"}, "tagged corpus"),
        ({"weight": "tfidf"}, "Choose from: binary"),
    ],
)
def test_options_that_cannot_be_honoured(store, tmp_path, options, message):
    with pytest.raises(InvalidOption, match=message):
        cells_of(store, tmp_path, "a few words", **options)


def test_faulty_conllu_names_the_line(store, tmp_path):
    with pytest.raises(BadFile, match="line 3: the HEAD"):
        cells_of(store, tmp_path, conllu("# one", "a/a/X/0/root b/b/X/7/dep"), "a.conllu")


def test_a_ready_table_keeps_words_as_words(store, tmp_path, cli):
    table = tmp_path / "table.csv"
    table.write_text(
        "Counts\r\nFeature;Word;Count\r\nobj:NA;null;1,5\r\n;;\r\nobj:NA;null;2\r\nx;true;1\r\n"
    )
    load_features(store, "ready", table, weight="count")
    assert stored(store, "ready") == {("null", "obj:NA"): 3.5, ("true", "x"): 1}
    assert "obj:NA" in cli(store, "features", "null", "--model", "ready")[1]
    assert "null" in cli(store, "features", "obj:NA", "--reverse", "--model", "ready")[1]
    table.write_text("word,feature,count\na,b,1\na,c,many\n")
    with pytest.raises(BadFile, match='line 3: expected a number, and found "many"'):
        load_features(store, "ready", table, replace=True)


def test_a_table_saved_with_decomposed_accents_has_the_same_words(store, tmp_path):
    (tmp_path / "a.csv").write_text("café,x,1\ncafe\u0301,x,2\n", encoding="utf-8")
    load_features(store, "accents", tmp_path / "a.csv", weight="count")
    assert stored(store, "accents") == {("café", "x"): 3}


def test_a_space_goes_to_scipy_and_back(store):
    matrix, words, features, _ = to_scipy(store, "base", "count")
    from_scipy(store, "copy", csr_array(matrix), words, features)
    assert stored(store, "copy", "weight") == pytest.approx(stored(store, "base", "weight"))


def test_lsa_equals_a_dense_svd(store):
    matrix, words, _, _ = to_scipy(store, "base")
    left, values, _ = np.linalg.svd(matrix.toarray())
    rows = left[:, :5] * values[:5]
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    build_lsa(store, "lsa", source="base", dimensions=5)
    np.testing.assert_allclose(store.matrix(words, None, "cosine", "lsa"), rows @ rows.T, atol=1e-3)


def test_a_pruned_thesaurus_has_exact_scores(store):
    build_thesaurus(store, "pruned", source="base", k=5, prune=10)
    rows = store.sql("SELECT word, neighbor, score FROM lex.neighbors WHERE model = 'pruned'")
    a, b, scores = zip(*rows, strict=True)
    np.testing.assert_allclose(store.similarities(a, b, "cosine", "base"), scores)


@needs_data
@pytest.mark.parametrize(
    ("treebank", "word", "relation"),
    [("UD_Italian-ParTUT", "diritti", "prep_di"), ("UD_Russian-GSD", "ГОДУ", "-prep_в")],
)
def test_treebanks_in_other_languages(store, treebank, word, relation):
    files = sorted((DATA / "treebanks" / treebank).glob("*.conllu.gz"))
    load_space(store, treebank, files, context="dependency", min_count=2)
    assert (relation,) in store.sql(
        "SELECT relation FROM lex.word_features(%s, %s)", [word, treebank]
    )
    assert len(store.nearest(word, "lin_features", treebank)) == 10
