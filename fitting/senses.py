"""Fits the weights that `combined` gives each kind of evidence, and writes untrained.json.

python fitting/senses.py SEMCOR DEVELOPMENT_XML

The weights are the likeliest on SemCor, with each text's own counts held out. WordNet's order of
senses comes from SemCor too, which flatters the priors, so those are then scaled by whichever
factor does best on the development set. That is SemEval-2007; no other test set is read.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

import lexstore
from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.base.words import PARTS_OF_SPEECH
from lexstore.wsd.candidates import Candidates
from lexstore.wsd.disambiguator import Disambiguator, winners
from lexstore.wsd.evidence import NEWEST, gather
from lexstore.wsd.learning import examples_in
from lexstore.wsd.ranker import exponentiated, pos_numbers, weigh_evidence
from lexstore.wsd.reading import read_text
from lexstore.wsd.text import Text
from lexstore.wsd.weights import UNTRAINED, UNTRAINED_FILE, Weights

PRIORS = ("prior", "untagged", "rank", "synset_prior")
PRIOR_SCALES = (1.0, 0.8, 0.65, 0.5)
RIDGE = 1.0


def likeliest_weights(evidence: Floats, is_right: Array, rivals: Ragged) -> Floats:
    """`rivals` has, for each target, its candidates' rows of the other two."""
    evidence, is_right = evidence[rivals.values], is_right[rivals.values]

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        odds = exponentiated(evidence @ weights, rivals)
        chances = odds / np.add.reduceat(odds, rivals.starts[:-1])[rivals.owners()]
        loss = RIDGE * weights @ weights / 2 - np.log(chances[is_right]).sum()
        return loss, RIDGE * weights + (chances - is_right) @ evidence

    return minimize(loss_and_gradient, np.zeros(evidence.shape[1]), jac=True, method="L-BFGS-B").x


def accuracy(weights: Weights, text: Text, untrained: Disambiguator) -> float:
    inventory = untrained.inventory
    choices = inventory.choices(text)
    scores = weigh_evidence(Candidates(inventory, text, choices), weights)
    chosen, _ = winners(choices, exponentiated(scores, choices))
    labels = map(inventory.label, chosen)
    return np.mean(
        [label in each.answers for label, each in zip(labels, text.targets, strict=True)]
    )


def main(semcor: Path, development: Path) -> None:
    untrained = Disambiguator(lexstore.connect().catalog, "combined", "pwn30")

    def tagged(path: Path) -> Text:
        text = read_text(path, untrained.annotator, answers=True)
        return text.with_targets(target for target in text.targets if target.answers)

    candidates, is_right, usable = examples_in(tagged(semcor), untrained.inventory)
    evidence, pos = gather(candidates, NEWEST.values()), pos_numbers(candidates.text)[usable]
    fitted = np.column_stack(
        [
            likeliest_weights(
                evidence, is_right, candidates.choices.positions(usable[pos == number])
            )
            for number in range(len(PARTS_OF_SPEECH))
        ]
    )

    def scaled(scale: float) -> Weights:
        factors = np.array([[scale if name in PRIORS else 1] for name in NEWEST])
        rounded = (fitted * factors).round(2) + 0.0  # adding zero turns -0.0 into 0.0
        return Weights(dict(zip(NEWEST.values(), rounded.tolist(), strict=True)))

    held_out = tagged(development)
    accuracies = {scale: accuracy(scaled(scale), held_out, untrained) for scale in PRIOR_SCALES}
    print(f"today: {accuracy(UNTRAINED, held_out, untrained):.1%} on {development.name}")
    for scale, found in accuracies.items():
        print(f"priors × {scale}: {found:.1%} on {development.name}")
    best = scaled(max(accuracies, key=accuracies.__getitem__))
    rows = ",\n".join(f'  "{key}": {json.dumps(row)}' for key, row in best.evidence.items())
    UNTRAINED_FILE.write_text(f"{{\n{rows}\n}}\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
