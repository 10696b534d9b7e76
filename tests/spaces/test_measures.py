import numpy as np
import pytest

from lexstore import InvalidOption
from lexstore.build.thesaurus import build_thesaurus
from lexstore.loaders.space import load_space
from lexstore.spaces import ranking as ranking_module
from lexstore.spaces import tiles
from lexstore.spaces.exchange import from_scipy
from support import memory_scores, sql_scores
from support.spaces import (
    MEASURES,
    all_scores,
    compile_only_for,
    random_sentences,
    ranking,
    same_ranking,
    write_sentences,
)

NEAREST = "SELECT word, score FROM lex.nearest(%s, %s, %s, k => %s)"


@pytest.fixture(scope="module")
def store(module_store, tmp_path_factory):
    sentences = random_sentences(sentences=60, words=24)
    corpus = write_sentences(tmp_path_factory.mktemp("corpus") / "a.txt", sentences)
    options = {"format": "tokens", "context": "window:1", "weight": "pmi", "min_count": 1}
    load_space(module_store, "mirrored", corpus, **options)
    load_space(module_store, "placed", corpus, positions=True, **options)
    counts = [[1, 1, 1, 0], [1, 1, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0]]
    words, features = ["doctor", "nurse", "cat", "void"], ["cure", "hospital", "operation", "purr"]
    from_scipy(module_store, "clinic", counts, words, features, weight="binary")
    return module_store


def neighbors(store, thesaurus, word):
    query = "SELECT neighbor, score FROM lex.neighbors WHERE (model, word) = (%s, %s) ORDER BY rank"
    return store.sql(query, [thesaurus, word])


@pytest.mark.parametrize(
    ("measure", "model"),
    [*((m, "mirrored") for m in MEASURES), ("cosine", "placed"), ("js", "placed")],
)
def test_both_engines_and_the_thesaurus_equal_brute_force(store, measure, model, monkeypatch):
    compile_only_for(measure, monkeypatch)
    words, expected = all_scores(store, model, measure)
    frequencies = dict(store.sql("SELECT word, frequency FROM lex.words WHERE model = %s", [model]))
    a, b = np.repeat(words, len(words)).tolist(), words * len(words)
    for scores in (sql_scores, memory_scores):
        np.testing.assert_allclose(scores(store, a, b, measure, model), expected.ravel(), atol=1e-9)
    np.testing.assert_allclose(store.matrix(words, None, measure, model), expected, atol=1e-9)
    assert store.explain(words[1], words[2], measure, model).score == pytest.approx(expected[1, 2])
    for word in words[::5]:
        best = ranking(words, expected, word, measure, 12, frequencies)
        same_ranking(store.nearest(word, measure, model, k=12), best)
        same_ranking(store.sql(NEAREST, [word, measure, model, 12]), best)

    for module in (tiles, ranking_module):
        monkeypatch.setattr(module, "TILE", 5)
    monkeypatch.setattr(tiles, "_DENSE_SHARE", 0.5)
    name = f"{model}-{measure}"
    build_thesaurus(store, name, source=model, measure=measure, k=7)
    for word in words:
        same_ranking(
            neighbors(store, name, word), ranking(words, expected, word, measure, 7, frequencies)
        )


@pytest.mark.parametrize(
    ("measure", "score"), [("jaccard", 2 / 3), ("dice", 0.8), ("cosine", 0.8165), ("manhattan", 1)]
)
def test_the_worked_example(store, measure, score):
    assert store.explain("doctor", "nurse", measure, "clinic").score == pytest.approx(score, 1e-4)


def test_explain_lists_the_shared_features(store):
    details = store.explain("doctor", "Nurse", "cosine", "clinic").details
    assert (details["features"], details["fractions"]) == (["cure", "hospital"], [0.5, 0.5])


def test_unknown_words_and_empty_rows_have_no_score(store):
    a, b = ["void", "dog", None, "cat", "cat"], ["cat", "cat", "cat", None, "nurse"]
    for scores in (sql_scores, memory_scores):
        np.testing.assert_equal(list(scores(store, a, b, "cosine", "clinic")), [np.nan] * 4 + [0])
    assert store.similarity("void", "cat", "cosine", "clinic") is None
    assert np.isnan(store.matrix(["dog"], ["cat", "dog"], "cosine", "clinic")).all()
    assert store.explain("void", "cat", "manhattan", "clinic").status == "undefined"
    assert store.explain("cat", "dog", "cosine", "clinic").status == "unknown_word"
    assert store.nearest("void", "cosine", "clinic") == []


def test_a_row_that_shares_nothing_can_be_the_nearest(store):
    assert store.sql(NEAREST, ["cat", "manhattan", "clinic", 9]) == [("nurse", 3), ("doctor", 4)]


def test_nearest_uses_a_thesaurus_only_if_named_or_if_its_answer_is_the_same(store):
    from_scipy(store, "tiny", np.eye(4) + 1, list("abcd"), list("wxyz"), weight="count")

    def tampered(name, **options):
        """A thesaurus whose scores show when it has been used."""
        model = build_thesaurus(store, name, source="tiny", k=2, **options)
        store.sql(
            "UPDATE lex_space.neighbor_list SET scores = '{9,8}' WHERE model_id = %s", [model.id]
        )

    def best(model, k, measure="cosine"):
        return store.sql(NEAREST, ["a", measure, model, k])[0][1]

    tampered("pruned", prune=4)
    assert (best("tiny", 2), best("pruned", 3)) == (pytest.approx(6 / 7), 9)
    tampered("exact")
    assert (best("tiny", 2), best("tiny", 3)) == (9, pytest.approx(6 / 7))
    assert best("tiny", 2, "dice") == best("exact", 2, "dice") == 0.8
    store.preload("cosine", "tiny")
    assert [store.nearest("a", "cosine", "tiny", k=k)[0].score < 1 for k in (2, 3)] == [False, True]
    assert store.similarity("a", "b", "cosine", "exact") == pytest.approx(6 / 7)


@pytest.mark.parametrize("options", [{"measure": "lin"}, {"k": 0}, {"prune": 0}])
def test_a_thesaurus_refuses_what_it_cannot_honour(store, options):
    with pytest.raises(InvalidOption):
        build_thesaurus(store, "refused", source="clinic", **options)


def test_synset_ids_are_not_taken_for_words(starter):
    ids = starter.wordnet().ids(["dog.n.01"])
    with pytest.raises(InvalidOption, match="for wordnet measures"):
        starter.similarities(ids, ids, "cosine")
