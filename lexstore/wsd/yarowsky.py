"""Grows a decision list from a few seed collocations and untagged text (Yarowsky 1995).

Each round admits only a few more rules for each sense, as in Collins and Singer (1999), so that
the commoner sense cannot take over.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.base.words import MAX_WORD_LENGTH, normalize
from lexstore.corpus.stop_words import ENGLISH
from lexstore.corpus.tokenizer import is_word
from lexstore.errors import InvalidOption

from .overlap import as_matrix
from .text import Text

REACH = 20  # tokens to each side, within the sentence
_SMOOTHING = 0.1
_LEAST_RATIO = 3.0
_ROUNDS, _GROWTH = 50, 1.12
_DISCOURSE_AGREEMENT = 0.75


class Rules(NamedTuple):
    """The columns of `lex_wsd.rule`, the strongest first."""

    word: Sequence[str]
    collocation: Sequence[str]
    label: Sequence[str]
    score: Floats


def collocations(text: Text) -> Iterator[list[str]]:
    """Those of each target."""
    for place, (start, stop) in zip(text.places.tolist(), text.sentences.T.tolist(), strict=True):
        spans = (
            slice(max(place - REACH, start), place),
            slice(place + 1, min(place + REACH + 1, stop)),
        )
        left, right = (normalize(" ".join(text.forms[span])).split() for span in spans)
        found = [f"near:{word}" for word in left + right if word not in ENGLISH and is_word(word)]
        for size in (1, 2):
            found += [f"left:{' '.join(left[-size:])}"] * (len(left) >= size)
            found += [f"right:{' '.join(right[:size])}"] * (len(right) >= size)
        yield [each for each in dict.fromkeys(found) if len(each) <= MAX_WORD_LENGTH]


def parse_seeds(seeds: Sequence[str] | Mapping[str, Sequence[str]]) -> dict[str, str]:
    """The sense of each seed collocation, from `SENSE=WORD,WORD` or a mapping."""
    if not isinstance(seeds, Mapping):
        split = [seed.partition("=") for seed in seeds]
        given = [(sense, word) for sense, _, words in split for word in words.split(",")]
    else:
        given = [(sense, word) for sense, words in seeds.items() for word in words]
    parsed = {}
    for sense, seed in given:
        kind, _, words = normalize(seed).rpartition(":")
        parsed[f"{kind or 'near'}:{words.strip()}"] = sense.strip()
    if (
        len(set(parsed.values())) < 2
        or len(parsed) < len(given)
        or not all(all(each) for each in given)
    ):
        raise InvalidOption(
            "Give different seeds for two or more senses, "
            "as --seed living=life --seed factory=manufacturing."
        )
    return parsed


def grow(text: Text, seeds: Mapping[str, str]) -> tuple[Rules, dict[str, int]]:
    """The rules for the one word of a text's targets, and how many instances each sense took."""
    numbers = {seed: number for number, seed in enumerate(seeds)}
    rows = [
        [numbers.setdefault(each, len(numbers)) for each in found] for found in collocations(text)
    ]
    instances, senses = Ragged.of(rows, np.int64), list(dict.fromkeys(seeds.values()))
    holders = as_matrix(instances, len(numbers)).T.astype(np.float64).tocsr()
    documents = np.unique(text.documents[0], return_inverse=True)[1]
    seeded = np.array([senses.index(sense) for sense in seeds.values()])
    for number, sense in enumerate(senses):
        if not holders[np.flatnonzero(seeded == number)].nnz:
            raise InvalidOption(
                f"No seed of {sense} occurs with the word in the corpus. Choose others."
            )

    verdicts, strengths = np.zeros(len(numbers), np.int64), np.zeros(len(numbers))
    for round_ in range(_ROUNDS + 1):
        verdicts[: len(seeds)], strengths[: len(seeds)] = seeded, strengths.max() + 1
        labels = _one_a_discourse(_decide(instances, verdicts, strengths), documents, len(senses))
        counts = holders @ (labels[:, None] == np.arange(len(senses))).astype(np.float64)
        verdicts, most, total = counts.argmax(axis=1), counts.max(axis=1), counts.sum(axis=1)
        ratios = np.log((most + _SMOOTHING) / (total - most + _SMOOTHING))
        # Any common word goes mostly with the commoner sense, so its rules must beat those odds.
        sizes = np.bincount(labels[labels >= 0], minlength=len(senses)) + 1
        ratios -= np.log(sizes / (sizes.sum() - sizes)).clip(0)[verdicts]
        reliable = ratios >= _LEAST_RATIO
        strengths = np.zeros(len(numbers))
        for number in range(len(senses)):
            own = np.flatnonzero(reliable & (verdicts == number))
            admitted = own[
                np.argsort(-most[own], stable=True)[: int((round_ + 2) * _GROWTH**round_)]
            ]
            strengths[admitted] = ratios[admitted]

    verdicts[: len(seeds)], ratios[: len(seeds)] = (
        seeded,
        ratios[: len(seeds)].clip(np.log(1 / _SMOOTHING)),
    )
    kept = np.flatnonzero(((most >= 2) & (ratios > 0)) | (np.arange(len(numbers)) < len(seeds)))
    order, names = kept[np.argsort(-ratios[kept], stable=True)].tolist(), list(numbers)
    rules = Rules(
        [text.targets[0].word] * len(order),
        [names[each] for each in order],
        [senses[verdicts[each]] for each in order],
        ratios[order],
    )
    return rules, {sense: int(np.sum(labels == number)) for number, sense in enumerate(senses)}


def apply_rules(rules: Rules, text: Text, labels: Sequence[Sequence[str]]) -> Floats:
    """For each target's labels: the score of its first matching rule, for that rule's label."""
    ranks = {key: rank for rank, key in enumerate(zip(rules.word, rules.collocation, strict=True))}
    scores: list[float] = []
    for target, found, own in zip(text.targets, collocations(text), labels, strict=True):
        matching = (ranks.get((target.word, each)) for each in found)
        rank = min((each for each in matching if each is not None), default=None)
        scores += [
            0 if rank is None or label != rules.label[rank] else rules.score[rank] for label in own
        ]
    return np.array(scores, np.float64)


def _decide(instances: Ragged, verdicts: Array, strengths: Floats) -> Array:
    """One sense per collocation: each instance takes that of its strongest rule, or -1."""
    labels = np.full(len(instances.starts) - 1, -1)
    cells = np.flatnonzero(strengths[instances.values] > 0)
    cells = cells[np.argsort(strengths[instances.values[cells]], stable=True)]
    labels[instances.owners()[cells]] = verdicts[instances.values[cells]]  # the last one stays
    return labels


def _one_a_discourse(labels: Array, documents: Array, senses: int) -> Array:
    """Where a document's labelled instances agree well enough, all of its instances follow."""
    votes = np.zeros((documents.max() + 1, senses))
    np.add.at(votes, (documents[labels >= 0], labels[labels >= 0]), 1)
    agreed = (votes.max(axis=1) >= 2) & (
        votes.max(axis=1) >= _DISCOURSE_AGREEMENT * votes.sum(axis=1)
    )
    return np.where(agreed[documents], votes.argmax(axis=1)[documents], labels)
