"""How out of place an encoder finds a word, which `proofread` weighs beside the word's ties.

A sentence encoder cannot fill a gap. But a word's vector shows whether it suits its sentence, and a
linear test for that is learnt from the wordnet's examples, with an error planted in each.
"""

import random
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lexstore.base.arrays import Array, Floats
from lexstore.encoders.files import open_network
from lexstore.encoders.readings import Spans
from lexstore.encoders.stored import StoredEncoder

_PLAIN_WORD = re.compile(r"(?<!\S)[a-z]+(?!\S)")
_SHORTEST_EXAMPLE, _LEAST_EXAMPLES, _MOST_EXAMPLES = 46, 500, 7000  # characters; sentences
_RIDGE = 0.01

# `fitting/encoded_proofreading.py` finds these, in the order of `Facts`. Only the likeliest
# variations are put in their sentences and read again.
SCREENING = (1.98, -0.17, -0.98, 0.38)
WEIGHTS, OFFSET = (1.34, -0.49, -0.96, 0.52, -0.87), 0.72
_SHARE_READ, _LEAST_READ = 0.05, 30


class Planted(NamedTuple):
    texts: list[str]
    spans: Spans  # every word that could be an error
    is_error: Array


class Suspect(NamedTuple):
    before: str  # the rest of its sentence
    word: str
    after: str


class Facts(NamedTuple):
    """For each variation of each suspect."""

    gain: Floats  # how much better its ties are
    commonness: Floats  # the logarithm of its frequency over the typed word's
    rivals: Floats  # the logarithm of the number of variations
    typed_oddness: Floats
    own_oddness: Floats  # NaN unless it passed the screening


def planted(examples: Iterable[str], variations: Callable[[str], Sequence[str]]) -> Planted:
    """None at all if there are too few to learn from."""
    draw, texts, spans, is_error = random.Random(0), list[str](), [], []
    long = [each for each in examples if len(each) >= _SHORTEST_EXAMPLE]
    for example in draw.sample(long, min(len(long), _MOST_EXAMPLES)) * (
        len(long) >= _LEAST_EXAMPLES
    ):
        if words := [each for each in _PLAIN_WORD.finditer(example) if variations(each[0])]:
            right = draw.choice(words)
            wrong = draw.choice(variations(right[0]))
            growth = len(wrong) - len(right[0])
            for word in words:
                start, end = (at + growth * (at > right.start()) for at in word.span())
                spans.append((len(texts), start, end))
                is_error.append(word is right)
            texts.append(example[: right.start()] + wrong + example[right.end() :])
    return Planted(texts, Spans.of(spans), np.array(is_error))


def learn(vectors: Array, is_error: Array) -> tuple[Array, float]:
    """By logistic regression: the weights and offset of the odds that a word is an error."""
    means, spreads = vectors.mean(axis=0), vectors.std(axis=0).clip(1e-6)
    inputs = np.column_stack([(vectors - means) / spreads, np.ones(len(vectors))])

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        odds, penalised = inputs @ weights, np.append(weights[:-1], 0)
        loss = np.mean(np.logaddexp(0, odds) - odds * is_error) + _RIDGE * penalised @ penalised / 2
        return loss, (expit(odds) - is_error) @ inputs / len(odds) + _RIDGE * penalised

    found = minimize(loss_and_gradient, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x
    weights = found[:-1] / spreads
    return weights, float(found[-1] - weights @ means)


def with_oddness(
    encoder: StoredEncoder,
    suspects: Sequence[Suspect],
    owners: Array,
    variations: Sequence[str],
    gain: Floats,
    commonness: Floats,
) -> Facts:
    """`owners` gives each variation's suspect."""
    known = (
        gain,
        commonness,
        np.log(np.bincount(owners))[owners],
        _oddness(encoder, suspects)[owners],
    )
    most = max(round(_SHARE_READ * len(owners)), _LEAST_READ)
    likely = np.argsort(-(np.column_stack(known) @ SCREENING), stable=True)[:most]
    own = np.full(len(owners), np.nan)
    own[likely] = _oddness(
        encoder, [suspects[owners[n]]._replace(word=variations[n]) for n in likely]
    )
    return Facts(*known, own)


def strengths(facts: Facts) -> Floats:
    """On the scale of `Flag.strength`."""
    found: Floats = np.nan_to_num(
        np.column_stack(facts) @ WEIGHTS / np.log(10) + OFFSET, nan=-np.inf
    )
    return found


def _oddness(encoder: StoredEncoder, suspects: Sequence[Suspect]) -> Floats:
    numbers: dict[str, int] = {}
    spans = [
        (numbers.setdefault(before + word + after, len(numbers)), len(before), len(before + word))
        for before, word, after in suspects
    ]
    vectors = open_network(encoder.model).read(list(numbers), Spans.of(spans)).spans
    odds: Floats = vectors @ encoder.matrix("oddness", 1)[:, 0] + encoder.model.details["oddness"]
    return odds
