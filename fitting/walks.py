"""Fits the constants of `walk` and `blend` by coordinate search, and prints those that moved.

python fitting/walks.py WORDNET_3.0 RATINGS_FOLDER VECTORS_MODEL

The search starts from today's values, and tries each one a step up and a step down until none
gains. It raises the mean Spearman correlation on the sets below, each without the pairs of
SimLex-999 and RG-65, which are kept for testing. A move must gain more than noise would.
"""

import sys
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr

import lexstore
from lexstore.files.ratings import read_ratings
from lexstore.files.sources import open_sources
from lexstore.loaders.wordnet import read_wordnet
from lexstore.measures import walks
from lexstore.scoring.request import Options, find_request
from lexstore.storage.catalog import Catalog
from lexstore.wordnet import steps
from lexstore.wordnet.glosses import Glosses
from lexstore.wordnet.lexicon import Lexicon
from lexstore.wordnet.walks.profiles import Origins, Walker, start_weights
from lexstore.wordnet.walks.scorer import WalkScorer

# Each set, the measure that it is for, and every how many pairs are used.
FITTED_ON = (
    ("EN-SimVerb-3500.txt", "blend", 1),
    ("EN-YP-130.txt", "blend", 1),
    ("EN-RW-STANFORD.txt", "blend", 1),
    ("EN-WS-353-ALL.txt", "walk", 1),
    ("EN-MEN-TR-3k.txt", "walk", 3),
)
TESTED_ON = ("EN-SIMLEX-999.txt", "EN-RG-65.txt")
OF_MEASURES = (
    *("TAG_SMOOTHING", "TAG_POWER", "NOUN_WEIGHT", "VISIT_POWER"),
    *("PATH_SHARE", "VECTOR_SHARE", "ANTONYM_PENALTY", "VECTORS_ALONE"),
)
STEP, LEAST_GAIN = 1.4, 0.002

Constants = dict[str, float]


class Trials(Catalog):
    """The store's models, with walks that follow whichever constants are being tried."""

    def __init__(self, store: lexstore.Store, source: Path) -> None:
        super().__init__(store.database)
        wordnet, contents = store.model("pwn30"), read_wordnet(source)
        lexicon = self.load(Lexicon, wordnet, wordnet)
        names = ("synset_id", "tag_count", "sense_number")
        senses = {name: lexicon.sense_column(name) for name in names}
        edges = steps.edges_by_kind(contents, Glosses.of(contents), lexicon.index, senses)
        self._graph = lru_cache(2)(
            lambda **weights: steps.step_columns(edges, lexicon.size, weights)
        )

    def adopt(self, constants: Constants) -> None:
        for name in OF_MEASURES:
            setattr(walks, name, constants[name])
        walks.STEP_WEIGHTS = tuple(constants[f"step {n}"] for n in range(len(walks.STEP_WEIGHTS)))
        self._steps = self._graph(**{kind: constants[kind] for kind in steps.WEIGHTS})
        self._loaded = {
            key: kept for key, kept in self._loaded.items() if key[0] not in (Walker, Origins)
        }

    def read(self, model: lexstore.Model, table: str, *columns: str) -> list[Any]:
        if table == "lex_wordnet.step":
            return [self._steps[name] for name in columns]
        return super().read(model, table, *columns)

    def cached(self, make: Callable[..., Any], *arguments: Any) -> Any:
        return make(self, *arguments) if make is start_weights else super().cached(make, *arguments)


def rated_pairs(file: Path) -> list[tuple[str, str, float]]:
    (ratings,) = map(read_ratings, open_sources(file))
    return [(p.a, p.b, value) for p, value in zip(ratings.pairs, ratings.values, strict=True)]


def search(start: Constants, quality: Callable[[Constants], float]) -> Iterator[Constants]:
    """Each better set of constants in turn."""
    constants, best, has_moved = start, quality(start), True
    print(f"today: {best:.4f}", flush=True)
    while has_moved:
        has_moved = False
        for name in start:
            trials = [constants | {name: constants[name] * factor} for factor in (STEP, 1 / STEP)]
            found, trial = max(((quality(each), each) for each in trials), key=lambda pair: pair[0])
            print(
                f"{name} {constants[name]:.3g} to {trial[name]:.3g}: {found - best:+.4f}",
                flush=True,
            )
            if found > best + LEAST_GAIN:
                constants, best, has_moved = trial, found, True
                yield constants


def main(wordnet: Path, ratings: Path, vectors: str) -> None:
    trials = Trials(lexstore.connect(), wordnet)
    kept = {frozenset((a, b)) for name in TESTED_ON for a, b, _ in rated_pairs(ratings / name)}
    tasks = []
    for name, measure, every in FITTED_ON:
        rows = rated_pairs(ratings / name)[::every]
        columns = list(zip(*(row for row in rows if frozenset(row[:2]) not in kept), strict=True))
        for models in ("pwn30", f"pwn30,{vectors}") if measure == "blend" else ("pwn30",):
            tasks.append((find_request(trials, Options(measure, models)), *columns))

    def quality(constants: Constants) -> float:
        trials.adopt(constants)
        correlations = [
            spearmanr(WalkScorer(trials, request).similarities(a, b), values, nan_policy="omit")
            for request, a, b, values in tasks
        ]
        return float(np.mean([each.statistic for each in correlations]))

    start = {name: getattr(walks, name) for name in OF_MEASURES} | steps.WEIGHTS
    start |= {f"step {n}": weight for n, weight in enumerate(walks.STEP_WEIGHTS)}
    *_, fitted = start, *search(start, quality)
    print(
        "moved:", {name: round(value, 3) for name, value in fitted.items() if value != start[name]}
    )


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
