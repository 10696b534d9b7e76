"""Fits how `combined` mixes an encoder's evidence with the rest, and writes encoded.json.

python fitting/encoded_senses.py nltk:semcor DEVELOPMENT_XML ENCODER...

One set of weights serves all the encoders that are named. They are the likeliest on every fourth
text of SemCor, and the trained ones use a model of the other texts. WordNet's counts and its order
of senses come from SemCor too, so a text's own counts are held out and the order is made anew from
the rest. The priors are then scaled by whichever factor makes the development set likeliest. That
is SemEval-2007; no other test set is read.
"""

import json
import sys
from pathlib import Path

import numpy as np
from senses import PRIOR_SCALES, likeliest_weights

import lexstore
from lexstore.base.arrays import Array, Floats, Ragged, starts_of
from lexstore.wsd.disambiguator import Disambiguator
from lexstore.wsd.encoded import EncodedSenses
from lexstore.wsd.evidence import PRIORS, gather
from lexstore.wsd.learning import examples_in, train_with_an_encoder
from lexstore.wsd.ranker import exponentiated, pos_numbers, score_candidates, weigh_evidence
from lexstore.wsd.reading import read_text
from lexstore.wsd.text import Text
from lexstore.wsd.weights import ENCODED_FILE, UNTRAINED

Facts = dict[str, Array]  # for each candidate; and `size`, for each target


def facts_of(text: Text, encoded: EncodedSenses, table: Array | None, in_semcor: bool) -> Facts:
    """Of the targets that have several candidates, with the answer among them."""
    candidates, is_right, usable = examples_in(text, encoded.inventory)
    choices, owners = candidates.choices, candidates.targets
    if not in_semcor:
        candidates.held_out_counts = 0
    values = gather(candidates, UNTRAINED.evidence)
    if in_semcor:
        ties = np.random.default_rng(0).random(len(owners))
        order = np.lexsort((ties, -candidates.tag_counts, owners))
        ranks = np.log(np.arange(len(order)) - choices.starts[owners] + 1)
        values[order, list(UNTRAINED.evidence).index("rank")] = ranks
    pos = pos_numbers(text)[owners]
    values *= np.array(list(UNTRAINED.evidence.values())).T[pos]
    is_prior = np.isin(list(UNTRAINED.evidence), PRIORS)
    facts = {"priors": values[:, is_prior].sum(1), "context": values[:, ~is_prior].sum(1)}
    facts |= encoded.evidence(text, choices, encoded.contexts(text))
    if table is not None:
        trained = score_candidates(candidates, UNTRAINED._replace(table=table))
        facts["table"] = trained - weigh_evidence(candidates, UNTRAINED)
    cells = choices.positions(usable)
    kept = {name: each[cells.values] for name, each in facts.items()}
    return kept | {
        "is_right": is_right[cells.values],
        "pos": pos[cells.values],
        "size": np.diff(cells.starts),
    }


def design(parts: list[Facts]) -> tuple[list[str], Floats, Array, Ragged]:
    """A column for each fact with each part of speech, but only one for the table."""
    facts = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    is_right, pos, sizes = map(facts.pop, ("is_right", "pos", "size"))
    columns = [
        (name, values if name == "table" else values * (pos == number))
        for name, values in facts.items()
        for number in range(1 if name == "table" else 4)
    ]
    rivals = Ragged(starts_of(sizes), np.arange(len(pos)))
    return [name for name, _ in columns], np.column_stack([x for _, x in columns]), is_right, rivals


def fitted(held_out: list[Facts], development: list[Facts]) -> dict[str, list[float] | float]:
    names, evidence, is_right, rivals = design(held_out)
    weights = likeliest_weights(evidence, is_right, rivals)
    _, evidence, is_right, rivals = design(development)

    def scaled(scale: float) -> Floats:
        return weights * np.where(np.array(names) == "priors", scale, 1)

    def likelihood(scale: float) -> float:
        odds = exponentiated(evidence @ scaled(scale), rivals)
        chances = odds / np.add.reduceat(odds, rivals.starts[:-1])[rivals.owners()]
        found = np.log(chances[is_right]).mean()
        print(f"priors × {scale}: {found:.4f}, and {np.mean(odds[is_right] == 1):.1%} right")
        return found

    best = scaled(max(PRIOR_SCALES, key=likelihood)).round(2) + 0.0
    rows = {name: best[np.array(names) == name].tolist() for name in names}
    return {name: row[0] if name == "table" else row for name, row in rows.items()}


def main(semcor: str, development: Path, *encoders: str) -> None:
    catalog = lexstore.connect().catalog
    untrained = [Disambiguator(catalog, model=name) for name in encoders]

    def tagged(path: Path | str) -> Text:
        text = read_text(path, untrained[0].annotator, answers=True)
        return text.with_targets(target for target in text.targets if target.answers)

    whole, small = tagged(semcor), tagged(development)
    is_held = np.searchsorted(whole.document_starts, whole.documents[0]) % 4 == 0
    held, rest = (
        whole.with_targets(whole.targets[n] for n in np.flatnonzero(each))
        for each in (is_held, ~is_held)
    )
    found: dict[str, tuple[list[Facts], list[Facts]]] = {"untrained": ([], []), "trained": ([], [])}
    for each in untrained:
        table, uses = train_with_an_encoder(rest, each.inventory, each.encoded)
        trained = EncodedSenses(each.encoded.encoder, each.inventory, uses)
        for kind, model in (("untrained", (each.encoded, None)), ("trained", (trained, table))):
            found[kind][0].append(facts_of(held, *model, in_semcor=True))
            found[kind][1].append(facts_of(small, *model, in_semcor=False))
    sections = (
        f'  "{kind}": {{\n'
        + ",\n".join(f'    "{name}": {json.dumps(row)}' for name, row in fitted(*facts).items())
        + "\n  }"
        for kind, facts in found.items()
    )
    ENCODED_FILE.write_text("{\n" + ",\n".join(sections) + "\n}\n")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), *sys.argv[3:])
