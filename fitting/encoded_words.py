"""Fits an encoder's share in `walk` and `blend`, and prints the agreement for each value.

python fitting/encoded_words.py RATINGS_FOLDER ENCODER...

The rating sets are those of `fitting/walks.py`, without the pairs of SimLex-999 and RG-65.
WordSim's similar pairs are added for `blend`, since its other sets hardly punish words that merely
go together. The constants in use are round values within 0.01 of the best. They lean to a smaller
share for `blend`, which keeps a violinist from being the nearest thing to a violin.
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from walks import FITTED_ON, TESTED_ON, rated_pairs

import lexstore
from lexstore.measures import walks
from lexstore.wordnet.walks.scorer import WalkScorer

GRID = {
    "WALK_MEANING_SHARE": ("walk", (0.5, 0.65, 0.75, 0.85)),
    "BLEND_MEANING_SHARE": ("blend", (0.0, 0.25, 0.35, 0.45, 0.55)),
    "MEANING_ANTONYM_PENALTY": ("blend", (0.0, 0.1, 0.2, 0.3)),
}


def main(ratings: Path, *encoders: str) -> None:
    store = lexstore.connect()
    pairs_of = cache(rated_pairs)
    kept = {frozenset((a, b)) for name in TESTED_ON for a, b, _ in rated_pairs(ratings / name)}

    def agreement(name: str, measure: str, every: int, encoder: str) -> float:
        rows = (row for row in pairs_of(ratings / name)[::every] if frozenset(row[:2]) not in kept)
        a, b, values = zip(*rows, strict=True)
        scores = WalkScorer(store.catalog, store.request(measure, encoder)).similarities(a, b)
        return spearmanr(scores, values, nan_policy="omit").statistic

    for constant, (measure, values) in GRID.items():
        sets = [
            each for each in (*FITTED_ON, ("EN-WS-353-SIM.txt", "blend", 1)) if each[1] == measure
        ]
        means = {}
        for value in values:
            setattr(walks, constant, value)
            found = np.mean(
                [[agreement(*each, name) for each in sets] for name in encoders], axis=0
            )
            means[value] = found.mean()
            print(constant, value, f"{found.mean():.4f}", found.round(3), flush=True)
        setattr(walks, constant, max(means, key=means.__getitem__))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), *sys.argv[2:])
