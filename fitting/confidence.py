"""Prints the sharpness at which each method's confidences best foretell its being right.

python fitting/confidence.py DEVELOPMENT_XML TRAINED_MODEL

The development set is SemEval-2007, and the model is one that was trained on SemCor.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize_scalar

import lexstore
from lexstore.evaluation.bare_text import senses_from_bare_text
from lexstore.wsd import confidence
from lexstore.wsd.disambiguator import Disambiguator
from lexstore.wsd.reading import read_text


def best_sharpness(disambiguator: Disambiguator, development: Path) -> float:
    text = read_text(development, disambiguator.annotator, answers=True)
    text, choices, shares = disambiguator.shares(text)
    size = disambiguator.inventory.size  # a model's own labels follow the senses

    def squared_error(sharpness: float) -> float:
        starts, chosen, confidences = confidence.ranking(choices, shares, sharpness)
        labels = (
            each < size and disambiguator.inventory.label(each) for each in chosen[starts[:-1]]
        )
        is_right = [label in each.answers for label, each in zip(labels, text.targets, strict=True)]
        return np.mean((confidences[starts[:-1]] - is_right) ** 2)

    return minimize_scalar(squared_error, bounds=(0.01, 5)).x


def error_from_bare_text(disambiguator: Disambiguator, development: Path, power: float) -> float:
    text = read_text(development, disambiguator.annotator, answers=True)
    answers = {target.id: target.answers for target in text.targets}
    confidence.TAGGING_POWER = power
    found = senses_from_bare_text(disambiguator, text)
    return np.mean(
        [(each.confidence - (each.sense_key in answers[each.id])) ** 2 for each in found]
    )


def main(development: Path, trained: str) -> None:
    catalog = lexstore.connect().catalog
    for model, methods in (
        ("pwn30", ("combined", "first", "lesk", "simple_lesk")),
        (trained, ("combined", "mfs", "corpus_lesk", "bayes")),
    ):
        for method in methods:
            sharpness = best_sharpness(Disambiguator(catalog, method, model), development)
            print(f"{method} with {model}: {sharpness:.2f}")
    untrained = Disambiguator(catalog, "combined", "pwn30")
    errors = {power: error_from_bare_text(untrained, development, power) for power in (1, 2, 3, 4)}
    print("tagging power:", min(errors, key=errors.__getitem__))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2])
