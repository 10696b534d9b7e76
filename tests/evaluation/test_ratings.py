import json

import numpy as np
import pytest
from scipy import stats

from lexstore import BadFile, InvalidOption, UnknownModel
from lexstore.evaluation.correlation import correlations
from lexstore.evaluation.ratings import evaluate_ratings
from lexstore.evaluation.thesaurus import evaluate_thesaurus
from lexstore.files.ratings import read_ratings
from lexstore.files.sources import open_source
from support import DATA, needs_data

ROWS = [("car", "automobile", 9.5), ("car", "bus", 6), ("cup", "mug", 8), ("noon", "string", 0.5)]
ROWS += [("hill", "coast", 4), ("xyzzy", "car", 6)]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "r.txt").write_text("".join(f"{a}\t{b}\t{rating}\n" for a, b, rating in ROWS))
    return tmp_path / "r.txt"


def test_correlations_and_their_intervals_equal_scipys():
    draw = np.random.default_rng(1)
    x = draw.integers(8, size=200).astype(float)
    y = np.round(x + draw.normal(0, 3, 200))
    for found, reference in zip(correlations(x, y), (stats.spearmanr, stats.pearsonr), strict=True):
        assert found.value == pytest.approx(reference(x, y)[0])
        resampled = [reference(x[i], y[i])[0] for i in draw.integers(200, size=(500, 200))]
        assert found[1:] == pytest.approx(np.percentile(resampled, (2.5, 97.5)), abs=0.02)


@pytest.mark.parametrize(
    "text",
    [
        "# a comment\nsun-n moon-n 4.5\ncat-n dog-n 7\n",
        "\ufeffMy ratings\r\n\r\nid;Word 1;Word 2;POS;n;Score\r\n"
        "1;sun;moon;N;9;4,5\r\n2;cat;dog;N;9;7\r\n",
        "```\nWords,Words,Kind,Values\nword1,word2,pos,score\nsun,moon,n,4.5\ncat,dog,n,7\n```\n",
        "word1,word2,pos,score\nsun,moon,n,4.5\ncat,dog,n,7\nTotal,,,11.5\n",
        "sun,moon,N,4.5,3,6\ncat,dog,N,7,7,7\n",
    ],
)
def test_layouts(tmp_path, text):
    (tmp_path / "r.csv").write_text(text)
    with open_source(tmp_path / "r.csv") as source:
        assert read_ratings(source)[1:] == (
            [("sun", "moon", "n", "n"), ("cat", "dog", "n", "n")],
            [4.5, 7],
        )


def test_scores_coverage_and_stored_runs(module_starter, file, cli, tmp_path):
    store = module_starter
    path, jcn, distance = evaluate_ratings(store, file, ["path", "jcn", "jcn_distance"], save="run")
    a, b, ratings = zip(*ROWS[:-1], strict=True)
    assert path.spearman == pytest.approx(
        stats.spearmanr(store.similarities(a, b, "path"), ratings)[0]
    )
    assert (path.pairs, path.covered, path.models) == (6, 5, str(store.model("pwn30")))
    assert np.isnan(jcn.pearson) and jcn.spearman == distance.spearman > 0
    assert store.sql("SELECT spearman, pearson FROM lex.evaluations WHERE measure = 'jcn'") == [
        (jcn.spearman, None)
    ]
    assert evaluate_ratings(store, file, ["path"], unknown="lowest")[0].spearman < path.spearman
    plot = tmp_path / "plot.svg"
    _, output, _ = cli(store, "evaluate", "ratings", file, "-m", "lin", "--json", "--plot", plot)
    assert json.loads(output)[0]["covered"] == 5 and "<svg" in plot.read_text()


def test_a_model_that_no_measure_can_use_is_refused(starter, file):
    with pytest.raises(InvalidOption, match="needs a counts model"):
        evaluate_ratings(starter, file, ["lin"], ["pwn30-glosses"])
    with pytest.raises(UnknownModel, match="wikki"):
        evaluate_ratings(starter, file, ["cosine"], ["wikki"])
    file.write_text("a b 1\nc d 2\ne f high\n")
    with pytest.raises(BadFile, match="line 3: expected a number"):
        evaluate_ratings(starter, file, ["path"])


def test_neighbours_beat_chance(starter):
    first, _, chance = evaluate_thesaurus(starter, "pwn30-glosses", words=100)
    assert first.close > 5 * chance.close and first.mean_wup > chance.mean_wup


@needs_data
def test_every_published_layout_is_read():
    sizes = {}
    for file in (DATA / "ratings").glob("[eiro]*/**/*"):
        if file.is_file() and file.stem.lower() not in ("readme", "licence"):
            with open_source(file) as source:
                ratings = read_ratings(source)
            sizes[file.name] = len(ratings.pairs), ratings.values[0], ratings.pairs[0].pos_a
    assert len(sizes) == 27
    assert sizes["SimLex-999.txt"] == (999, 1.58, "a")
    assert sizes["MEN_dataset_lemma_form_full"] == (3000, 50, "n")
    assert (sizes["set2.tab"], sizes["rw.txt"]) == ((200, 1.81, None), (2034, 5.88, None))
