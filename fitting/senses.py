"""Fits the weights that `combined` gives each kind of evidence, and writes untrained.json.

python fitting/senses.py SEMCOR DEVELOPMENT_XML

The weights are the likeliest on SemCor, with each text's own counts held out. Each text is read
whole, and its shorter sentences also alone, as users type them. WordNet's order of senses comes
from SemCor too, which flatters the priors, so those are then scaled by whichever factor does best
on the development set, read in both ways. That is SemEval-2007; no other test set is read.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

import lexstore
from lexstore.base.arrays import Array, Floats, Ragged, starts_of
from lexstore.base.words import PARTS_OF_SPEECH
from lexstore.wsd.candidates import Candidates
from lexstore.wsd.confidence import ranking
from lexstore.wsd.disambiguator import Disambiguator
from lexstore.wsd.evidence import NEWEST, gather
from lexstore.wsd.learning import examples_in
from lexstore.wsd.ranker import exponentiated, pos_numbers, weigh_evidence
from lexstore.wsd.reading import read_text
from lexstore.wsd.text import Text
from lexstore.wsd.weights import UNTRAINED, UNTRAINED_FILE, Weights

SHORT_SENTENCE = 20  # tokens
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


def as_lone_sentences(text: Text) -> Text:
    return replace(text, document_starts=text.sentence_starts)


def accuracy(weights: Weights, text: Text, untrained: Disambiguator) -> float:
    inventory = untrained.inventory
    choices = inventory.choices(text)
    scores = weigh_evidence(Candidates(inventory, text, choices), weights)
    ranked = ranking(choices, exponentiated(scores, choices))
    labels = map(inventory.label, ranked.choices[ranked.starts[:-1]])
    return np.mean(
        [label in each.answers for label, each in zip(labels, text.targets, strict=True)]
    )


def main(semcor: Path, development: Path) -> None:
    untrained = Disambiguator(lexstore.connect().catalog, "combined", "pwn30")

    def tagged(path: Path) -> Text:
        text = read_text(path, untrained.annotator, answers=True)
        return text.with_targets(target for target in text.targets if target.answers)

    whole, is_right, usable = examples_in(tagged(semcor), untrained.inventory)
    alone = replace(whole, text=as_lone_sentences(whole.text))
    evidence = np.vstack([gather(each, NEWEST.values()) for each in (whole, alone)])
    starts, stops = whole.text.sentences[:, usable]
    targets = np.append(usable, usable[stops - starts <= SHORT_SENTENCE] + len(whole.text.targets))
    rivals = Ragged(starts_of(np.tile(np.diff(whole.choices.starts), 2)), np.arange(len(evidence)))
    pos = np.tile(pos_numbers(whole.text), 2)[targets]
    fitted = np.column_stack(
        [
            likeliest_weights(evidence, np.tile(is_right, 2), rivals.take(targets[pos == number]))
            for number in range(len(PARTS_OF_SPEECH))
        ]
    )

    scaled = Weights(dict(zip(NEWEST.values(), fitted.tolist(), strict=True))).with_priors_scaled
    held_out = tagged(development)

    def report(name: str, weights: Weights) -> float:
        found = [
            accuracy(weights, each, untrained) for each in (held_out, as_lone_sentences(held_out))
        ]
        print(f"{name}: {found[0]:.1%} on {development.name}, {found[1]:.1%} on its lone sentences")
        return sum(found)

    report("today", UNTRAINED)
    best = scaled(max(PRIOR_SCALES, key=lambda scale: report(f"priors × {scale}", scaled(scale))))
    rows = ",\n".join(f'  "{key}": {json.dumps(row)}' for key, row in best.evidence.items())
    UNTRAINED_FILE.write_text(f"{{\n{rows}\n}}\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
