"""How many of the true ten nearest words `nearest` finds for `walk` and `blend`."""

import random

import numpy as np

K, QUERIES = 10, 50
# The words that `nearest` may give: those with a sense that is no named individual.
WORDS = """
    SELECT word FROM lex_default.senses WHERE synset NOT IN (
        SELECT source FROM lex_default.relations WHERE relation = 'instance_hypernym')
    GROUP BY word ORDER BY sum(tag_count) DESC, word"""


def run(bench):
    store, draw = bench.store, random.Random(1)
    lemmas_of = store.wordnet().base_forms
    words = [word for (word,) in store.sql(WORDS)]
    queries = draw.sample(words[:5000], QUERIES) + draw.sample(words, QUERIES)
    for measure in ("walk", "blend"):
        store.preload(measure)
        of_all, of_uninflected = [], []
        for query, scores in zip(queries, store.matrix(queries, words, measure), strict=True):
            ranked = np.argsort(-np.nan_to_num(scores))[:100]
            own = {query, *lemmas_of(query)}  # `nearest` leaves out the query's forms
            true = [place for place in ranked if own.isdisjoint(lemmas_of(words[place]))][:K]
            found = {near.word: near.score for near in store.nearest(query, measure, k=K)}
            for place in true:
                is_tie = len(found) == K and scores[place] <= min(found.values()) + 1e-6
                of_all.append(words[place] in found or is_tie)
                if lemmas_of(words[place]) == [words[place]]:
                    of_uninflected.append(of_all[-1])
        for kind, hits in (("all words", of_all), ("uninflected words", of_uninflected)):
            share = np.mean(hits)
            verdict = "99%" if share >= 0.99 else "99%, missed"
            print(f"| `nearest`, `{measure}`: recall of {kind} | {share:.1%} | | | {verdict} |")
