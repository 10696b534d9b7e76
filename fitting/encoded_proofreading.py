"""Fits how `proofread` weighs an encoder's evidence, and prints the constants of `oddness.py`.

python fitting/encoded_proofreading.py nltk:semcor ENCODER...

Errors are planted in SemCor, leaving out its first 60 texts, which the benchmark's part of Brown
overlaps. They are planted five times as densely as there, so a false alarm counts five times. The
offset puts the default threshold where the precision is that of `proofread` with no encoder.
"""

import sys
from bisect import bisect_right
from itertools import islice

import numpy as np
from sklearn.linear_model import LogisticRegression

import lexstore
from lexstore.applications.texts.options import PROOFREADING_THRESHOLD
from lexstore.applications.texts.proofreading import Proofreader
from lexstore.base.arrays import Ragged
from lexstore.corpus.documents import read_documents
from lexstore.evaluation.texts import WORDS_AN_ERROR, plant_errors

DENSITY, PRECISION = 5, 0.82
FIRST_TEXT, TEXTS_APART = 60, 24


def main(semcor: str, *encoders: str) -> None:
    store, documents = (
        lexstore.connect(),
        islice(read_documents(semcor), FIRST_TEXT, None, TEXTS_APART),
    )
    clean = "\n\n".join(" ".join(line.forms) for each in documents for line in each.sentences)
    facts, is_right, is_spoilt, places = [], [], [], []
    for encoder in encoders:
        reader = Proofreader(store, model=encoder)
        text, errors = plant_errors(clean, reader.spellings, WORDS_AN_ERROR // DENSITY)
        line_starts = np.cumsum([0, *(len(line) + 1 for line in text.split("\n"))])
        spoilt = {error[:2] for error in errors}
        for block in reader.weighed(text):
            facts.append(np.column_stack(block.facts))
            owners = Ragged(block.starts, block.gains).owners()
            for word, variation in zip(
                map(block.suspects.__getitem__, owners), block.variations, strict=True
            ):
                typed = bisect_right(line_starts, word.offset), word.form
                is_right.append((*typed, variation) in errors)
                is_spoilt.append(typed in spoilt)
                places.append(f"{encoder} {word.offset}")
    facts, is_right, places = np.vstack(facts), np.array(is_right), np.array(places)
    costs = np.where(is_spoilt, 1, DENSITY)

    def fitted(inputs, rows):
        return (
            LogisticRegression(max_iter=500).fit(inputs[rows], is_right[rows], costs[rows]).coef_[0]
        )

    print("SCREENING", fitted(facts[:, :-1], slice(None)).round(2))
    read = np.flatnonzero(~np.isnan(facts[:, -1]))
    weights = fitted(facts, read).round(2)
    strengths = facts @ weights / np.log(10)
    order = read[np.argsort(-strengths[read])]
    order = order[np.sort(np.unique(places[order], return_index=True)[1])]
    found = np.cumsum(is_right[order])
    last = np.flatnonzero(found / np.cumsum(costs[order]) >= PRECISION)[-1]
    print("WEIGHTS", weights, f"OFFSET {PROOFREADING_THRESHOLD - strengths[order[last]]:.2f}")
    print(f"recall {found[last] / len(errors) / len(encoders):.2f}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
