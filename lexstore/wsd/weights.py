"""The weights of the `combined` method, and how a model stores them."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Ragged
from lexstore.errors import SchemaMismatch
from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.catalog.draft import Draft

from .evidence import ENCODED, PRIORS, PROVIDERS
from .features import FEATURES_VERSION

TABLE_BITS = 24
UNTRAINED_FILE = Path(__file__).with_name("untrained.json")  # fitting/senses.py writes it
ENCODED_FILE = Path(__file__).with_name("encoded.json")  # fitting/encoded_senses.py writes it
_LEAST_WEIGHT = 0.012
_WEIGHTS_A_ROW = 100_000


class Weights(NamedTuple):
    evidence: dict[str, list[float]]  # by provider: for nouns, verbs, adjectives and adverbs
    table: Array | None = None  # by hash of a feature and a class

    def with_priors_scaled(self, scale: float) -> "Weights":
        # Adding zero turns -0.0 into 0.0.
        scaled = {
            key: [round(each * (scale if key in PRIORS else 1), 2) + 0.0 for each in row]
            for key, row in self.evidence.items()
        }
        return self._replace(evidence=scaled)


UNTRAINED = Weights(json.loads(UNTRAINED_FILE.read_text()))


@cache
def _mixing() -> dict[str, dict[str, Any]]:
    mixing: dict[str, dict[str, Any]] = json.loads(ENCODED_FILE.read_text())
    return mixing


def with_an_encoder(table: Array | None = None, is_from_little_text: bool = False) -> Weights:
    """An encoder's evidence beside the wordnet's and a trained table, which then count for less.

    A table from little text counts in full, since the encoder has not learnt the same from it.
    """
    mixing = _mixing()["untrained" if table is None else "trained"]
    scaled = {
        key: np.multiply(row, mixing["priors" if key in PRIORS else "context"]).round(3).tolist()
        for key, row in UNTRAINED.evidence.items()
    }
    evidence = scaled | {key: mixing[key] for key in ENCODED if key in mixing}
    if table is not None and not is_from_little_text:
        table = table * np.float32(mixing["table"])
    return Weights(evidence, table)


def read_weights(catalog: Catalog, model: Model) -> Weights:
    """A model uses the evidence that it was trained with, and none that came later."""
    evidence = model.details.get("evidence", {})
    if model.details.get("feature_version", "1") != FEATURES_VERSION or evidence.keys() - {
        *PROVIDERS,
        *ENCODED,
    }:
        raise SchemaMismatch(
            f"Model {model.name} was trained by lexstore {model.release}, on evidence that this "
            "release lacks. Upgrade lexstore, train it again, or name a wordnet as the model."
        )
    if not evidence:
        return UNTRAINED
    places, weights = catalog.read(model, "lex_wsd.weight", "places", "weights")
    table = np.zeros(1 << TABLE_BITS, np.float32)
    table[places.values] = weights.values
    return Weights(evidence, table)


def write_weights(draft: Draft, weights: Weights) -> None:
    assert weights.table is not None
    places = np.flatnonzero(abs(weights.table) >= _LEAST_WEIGHT)
    starts = np.append(np.arange(0, len(places), _WEIGHTS_A_ROW), len(places))
    draft.write(
        "lex_wsd.weight",
        places=Ragged(starts, places),
        weights=Ragged(starts, weights.table[places]),
    )
    draft.details["evidence"] = weights.evidence
