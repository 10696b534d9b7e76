"""Every wordnet measure on random graphs with cycles and many parents, against its definition."""

import itertools
import math
import random
from functools import cache

import numpy as np
import pytest

from lexstore.loaders.counts import load_counts
from lexstore.measures import MEASURES
from support import memory_scores, sql_scores
from support.wordnets import load_toy

TAXONOMY = [name for name, each in MEASURES.items() if each.engines[0].name == "taxonomy"]
CONTENT, STOP = ["red", "fox", "den", "cub", "run"], ["of", "the"]


class Graph:
    """A random wordnet in the store, and the measures on it in the plainest code."""

    def __init__(self, store, folder, seed):
        draw = random.Random(seed)
        self.ids = [f"{n:08}-{'n' if n <= 22 else 'v' if n <= 38 else 'a'}" for n in range(1, 41)]
        self.words = [f"w{letter}x" for letter in "abcdefghijklmnopqrstuvwxyz"]
        self.parents, self.glosses, self.lemmas = {}, {}, {}
        for name in self.ids:
            kin = [other for other in self.ids if other[-1] == name[-1] != "a"]
            above = [other for other in kin if other < name or draw.random() < 0.06]
            self.parents[name] = draw.sample(
                above, min(len(above), draw.choice([0, 1, 1, 1, 2, 5]))
            )
            self.glosses[name] = draw.choices(CONTENT + STOP, k=draw.randrange(7))
            self.lemmas[name] = draw.sample(self.words, draw.randint(1, 2))
        synsets = {
            n: (self.lemmas[n], self.parents[n], " ".join(self.glosses[n])) for n in self.ids
        }
        self.wordnet = load_toy(store, folder, f"graph{seed}", synsets).name
        corpus = draw.choices(self.words[:18], k=200)
        (folder / "corpus.txt").write_text(" ".join(corpus))
        self.model = load_counts(
            store, f"counts{seed}", folder / "corpus.txt", wordnet=self.wordnet, smoothing=0
        ).name
        self.own = dict.fromkeys(self.ids, 0.0)
        for word in corpus:
            for name in self.senses(word):
                self.own[name] += 1 / len(self.senses(word))
        self.above, self.depth, self.ic = cache(self.above), cache(self.depth), cache(self.ic)
        self.overlap = cache(self.overlap)

    def senses(self, term):
        return [name for name in self.ids if term == name or term in self.lemmas[name]]

    def above(self, name):
        distances, queue = {name: 0}, [name]
        for node in queue:
            for parent in set(self.parents[node]) - distances.keys():
                distances[parent] = distances[node] + 1
                queue.append(parent)
        return distances

    def depth(self, name):
        """Nodes on the longest path, where a cycle counts as one."""
        higher = [up for up in self.above(name) if name not in self.above(up)]
        return 1 + max(map(self.depth, higher), default=0)

    def ic(self, name):
        count = sum(self.own[other] for other in self.ids if name in self.above(other))
        total = sum(self.own[other] for other in self.ids if other[-1] == name[-1])
        return -math.log(count / total) if count else math.nan

    def overlap(self, one, other):
        x, y = (list(self.glosses[name]) for name in sorted([one, other]))
        total = 0
        for n in range(len(x), 0, -1):
            for i, j in itertools.product(range(len(x) - n + 1), range(len(y) - n + 1)):
                if x[i : i + n] == y[j : j + n] and {x[i], x[i + n - 1]} <= set(CONTENT):
                    x[i : i + n], y[j : j + n], total = ["x"] * n, ["y"] * n, total + n * n
        return total

    def extended(self, name):
        return {name, *self.parents[name], *(n for n in self.ids if name in self.parents[n])}

    def synset_score(self, a, b, measure):
        if measure == "extended_lesk":
            return sum(self.overlap(x, y) for x in self.extended(a) for y in self.extended(b))
        up_a, up_b = self.above(a), self.above(b)
        routes = [(up_a[c] + up_b[c], self.depth(c), self.ic(c)) for c in up_a.keys() & up_b.keys()]
        if a[-1] == b[-1] == "v":
            to_top = (min(d for c, d in up.items() if self.depth(c) == 1) for up in (up_a, up_b))
            routes.append((sum(to_top) + 2, 1, 0.0))
        if not routes or a[-1] == "a":
            return math.nan
        d = min(route[0] for route in routes)
        deepest = max(self.depth(n) for n in self.ids if n[-1] == a[-1]) - (a[-1] == "n")
        shared = max((ic for _, _, ic in routes if not math.isnan(ic)), default=math.nan)
        both = self.ic(a) + self.ic(b)
        apart = both - 2 * shared
        return {
            "path": 1 / (d + 1),
            "log_path": -math.log(d + 1),
            "lch": -math.log((d + 1) / (2 * deepest)),
            "wup": max(2 * h / (edges + 2 * h) for edges, h, _ in routes),
            "res": shared,
            "lin": 2 * shared / both if both else 1.0,
            "jcn_distance": apart,
            "jcn": math.inf if apart < 1e-12 else 1 / apart,
            "jcn_bounded": 1 / (1 + apart),
        }[measure]

    def score(self, a, b, measure):
        scores = [self.synset_score(x, y, measure) for x in self.senses(a) for y in self.senses(b)]
        best = min if MEASURES[measure].is_distance else max
        return best((score for score in scores if not math.isnan(score)), default=math.nan)


@pytest.fixture(scope="module", params=[1, 2, 3])
def graph(request, module_store, tmp_path_factory):
    return Graph(module_store, tmp_path_factory.mktemp("graph"), request.param)


@pytest.mark.parametrize("measure", [*TAXONOMY, "extended_lesk"])
def test_scores_follow_their_definition_in_both_engines(module_store, graph, measure):
    terms = [*graph.ids[::2], *graph.words[::2], "unknown"]
    a, b = zip(*itertools.product(terms, repeat=2), strict=True)
    expected = np.array([graph.score(x, y, measure) for x, y in zip(a, b, strict=True)])
    scores = memory_scores(module_store, a, b, measure, graph.model)
    np.testing.assert_allclose(scores, expected, atol=1e-9)
    np.testing.assert_allclose(sql_scores(module_store, a, b, measure, graph.model), scores, 1e-12)

    matrix = module_store.matrix(terms, None, measure, graph.model)
    np.testing.assert_array_equal(matrix.ravel(), scores)
    np.testing.assert_array_equal(matrix, matrix.T)
    low, high = MEASURES[measure].range or (-math.inf, math.inf)
    assert low <= np.nanmin(matrix) <= np.nanmax(matrix) <= high
    if measure in ("path", "wup", "lin", "jcn_bounded"):
        assert np.nanmin(np.diag(matrix)) == 1

    for x, y, score in list(zip(a, b, scores, strict=True))[::37]:
        wanted = None if math.isnan(score) else pytest.approx(score, rel=1e-12)
        said = module_store.explain(x, y, measure, graph.model)
        assert said.score == module_store.similarity(x, y, measure, graph.model) == wanted
        assert (said.status == "ok") == (wanted is not None)


@pytest.mark.parametrize("measure", [*TAXONOMY, "extended_lesk"])
def test_nearest_is_exact_in_both_engines(module_store, graph, measure):
    store, sign = module_store, 1 if MEASURES[measure].is_distance else -1
    store.preload(measure, graph.model)
    names = {n: store.wordnet(graph.wordnet).synset(n).name for n in graph.ids}
    for query, k in itertools.product([*graph.ids[::7], *graph.words[::6]], [3, 100]):
        others = names if query in names else {word: word for word in graph.words}
        scored = [
            (graph.score(query, o, measure), shown) for o, shown in others.items() if o != query
        ]
        ranked = sorted((round(sign * s, 9), shown) for s, shown in scored if not math.isnan(s))[:k]
        statement = "SELECT word, score FROM lex.nearest(%s, %s, %s, k => %s) ORDER BY rank"
        in_sql = store.sql(statement, [query, measure, graph.model, k])
        in_memory, score_of = (
            store.nearest(query, measure, graph.model, k=k),
            dict(map(reversed, scored)),
        )
        assert [word for word, _ in in_sql] == [word for word, _ in in_memory]
        for found in (in_sql, in_memory):
            assert [s for _, s in found] == pytest.approx([score_of[word] for word, _ in found])
            assert [sign * s for _, s in found] == pytest.approx([s for s, _ in ranked], abs=1e-8)


def test_walks_end_and_agree_in_a_graph_with_cycles(module_store, graph):
    store, wordnet = module_store, module_store.wordnet(graph.wordnet)
    for name, other in zip(graph.ids[:38], graph.ids[1:], strict=False):
        synset, given = wordnet.synset(name), [name, graph.wordnet]
        above = {wordnet.synset(up).name: d for up, d in graph.above(name).items()}
        assert dict(store.sql("SELECT * FROM lex.ancestors(%s, %s)", given)) == above
        assert {up.name: d for up, d in synset.ancestors().items()} == above
        reached = {
            row[0] for row in store.sql("SELECT * FROM lex.closure(%s, 'hypernyms', %s)", given)
        }
        assert reached == set(map(str, synset.closure("hypernym")))
        assert reached | {synset.name} == above.keys()
        paths = [path for (path,) in store.sql("SELECT * FROM lex.hypernym_paths(%s, %s)", given)]
        assert sorted(paths) == sorted([*map(str, path)] for path in synset.hypernym_paths())
        ((route,),) = store.sql("SELECT lex.shortest_path(%s, %s, %s)", [other, *given])
        assert len(route or ()) == len(wordnet.synset(other).shortest_path(synset) or ())
        if name[-1] == "n" and route:
            assert 1 / len(route) == graph.score(name, other, "path")
