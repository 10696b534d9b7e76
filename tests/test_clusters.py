"""Clusters against SciPy, and citations."""

import re

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from lexstore import InvalidOption, LimitExceeded, UnknownMeasure
from lexstore.measures import MEASURES, references


@pytest.mark.parametrize("seed", range(5))
def test_average_linkage_equals_scipys(starter, seed):
    distances = pdist(np.random.default_rng(seed).normal(size=(30, 3)))
    rows = starter.sql(
        "SELECT * FROM lex_measure.clustered(%s, %s, true, 5)",
        [list(map(str, range(30))), squareform(distances).ravel().tolist()],
    )
    tree = linkage(distances, "average")
    assert sorted(score for *_, score in rows[1:]) == pytest.approx(tree[:, 2], abs=1e-5)
    theirs = fcluster(tree, 5, "maxclust")
    assert len({(cluster, theirs[int(word)]) for word, cluster, _ in rows}) == 5


@pytest.mark.parametrize("measure", ["blend", "wup", "jcn", "jcn_distance"])
def test_plain_groups_are_found_by_any_measure(starter, measure, tmp_path):
    words = ["violin", "apple", "xyzzy", "cello", "pear", "fiddle", "violin"]
    found = starter.cluster(words, measure, pos="n", clusters=2)
    assert [(each.word, each.cluster) for each in found][3:] == [
        *[("apple", 2), ("pear", 2), ("xyzzy", None)]
    ]
    in_sql = starter.sql(
        "SELECT word, cluster FROM lex.cluster(%s, %s, pos => 'n', clusters => 2)", [words, measure]
    )
    assert in_sql == [each[:2] for each in found]
    for kind in ("dendrogram", "map"):
        found.plot(tmp_path / "plot.svg", kind)
        assert "cello" in (tmp_path / "plot.svg").read_text()


def test_one_word_brings_its_neighbours_and_too_many_are_refused(starter):
    assert len(starter.cluster("violin", "lin", k=9)) == 10
    with pytest.raises(LimitExceeded):
        starter.cluster([f"w{n}" for n in range(501)])
    with pytest.raises(InvalidOption):
        starter.cluster(["dog", "cat"], clusters=0)


def test_a_citation_covers_the_model_its_source_and_the_measure(starter):
    cited = starter.cite(measure="lin")
    assert str(starter.model("pwn30-tags")) in cited[0].reference
    text = " ".join(each.reference for each in cited)
    assert "Fellbaum" in text and "An information-theoretic definition of similarity" in text
    for each in cited:
        assert re.match(r"@\w+\{[\w-]+,\n", each.bibtex)
        assert each.bibtex.count("{") == each.bibtex.count("}")
    assert set(MEASURES) <= set(" ".join(references.METHODS).split())
    assert starter.sql(r"SELECT lex_measure.in_bibtex('a_b & {c}\')") == [
        (r"a\_b \& (c)\textbackslash{}",)
    ]
    with pytest.raises(UnknownMeasure):
        starter.cite(measure="nonsense")
