"""Fits the constants of text similarity by coordinate search, on STS-B's training set alone.

python fitting/texts.py stsb-en-train.csv [ENCODER]

It starts from today's values, on the default store, and prints the Spearman correlation of each
value that it tries. A move must gain more than noise would. With an encoder, it tries only the
share that the words keep beside it.
"""

import csv
import sys
from functools import cache
from pathlib import Path

from scipy.stats import spearmanr

import lexstore
from lexstore.measures import texts

GRID = {
    "CHANCE_SCORE": (0.0, 0.05, 0.1, 0.15, 0.2),
    "SPELLING_MATCH": (0.0, 0.4, 0.8, 1.0),
    "NUMBER_WEIGHT": (1.0, 1.5, 2.0, 3.0),
    "VERB_WEIGHT": (0.4, 0.6, 0.8, 1.0),
    "SHORTNESS": (0.0, 0.5, 1.0, 2.0, 3.0),
}
ENCODED_GRID = {"ALIGNMENT_SHARE": (0.0, 0.15, 0.25, 0.35, 0.5)}
LEAST_GAIN = 0.002


def main(training_set: Path, encoder: str | None = None) -> None:
    grid = ENCODED_GRID if encoder else GRID
    with training_set.open(newline="") as file:
        a, b, ratings = zip(*csv.reader(file), strict=True)
    store = lexstore.connect()

    @cache
    def agreement(*values: float) -> float:
        vars(texts).update(zip(grid, values, strict=True))
        scores = store.text_similarities(a, b, model=encoder)
        return float(spearmanr(scores, list(map(float, ratings)), nan_policy="omit").statistic)

    best, previous = {name: getattr(texts, name) for name in grid}, None
    while best != previous:
        previous = best
        for name, values in grid.items():
            tried = {value: agreement(*(best | {name: value}).values()) for value in values}
            print(name, *(f"{value}: {score:.4f}" for value, score in tried.items()), flush=True)
            if max(tried.values()) > agreement(*best.values()) + LEAST_GAIN:
                best = best | {name: max(tried, key=tried.__getitem__)}
    print(best, f"{agreement(*best.values()):.4f}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), *sys.argv[2:])
