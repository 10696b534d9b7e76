"""Finds what a pattern says of the one that it befalls: "X kill Y" entails "Y die".

Such a slot takes the same words as a one-slot pattern (Szpektor and Dagan 2008). The slot of the
one who acts does not: all that it shows is that the actor is a person.
"""

import re
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexstore.base.arrays import Array
from lexstore.base.on_arrays import on_arrays
from lexstore.measures.vector import lin_features
from lexstore.spaces.counts import Matrix

from .paths import PatternCounts

# A score is a geometric mean over two slots. The absent one counts as this alike, which is about
# what unrelated slots reach, so that entailments rank among paraphrases.
LIKENESS_OF_NO_SLOT = 0.04

_KEPT = 3  # for each pattern
_SHARED_WORDS = 5
_SLOTS_AT_ONCE = 200
_ACTIVE = re.compile(r"X (?P<verb>\S+) Y")
_PASSIVE = re.compile(r"X (?P<verb>\S+) by Y")


class Entailments(NamedTuple):
    """The columns of `lex_paraphrase.entailment`."""

    slot_id: list[int]
    evidence_id: list[int]
    pattern: list[str]
    score: list[float]
    precision: list[float]
    recall: list[float]
    shared: list[list[str]]


def find_entailments(counts: PatternCounts) -> Entailments:
    found, one_slot = Entailments([], [], [], [], [], [], []), counts.one_slot
    lemmas = dict(counts.forms)
    verbs = {
        2 * number + (shape is _ACTIVE): match["verb"]
        for number, pattern in enumerate(counts.patterns)
        for shape in (_ACTIVE, _PASSIVE)
        if (match := shape.fullmatch(pattern)) and match["verb"] in counts.verbs
    }
    shares = counts.slots.sum(axis=0) / counts.slots.sum()
    ours, theirs = _weights(counts.slots[list(verbs)], shares), _weights(one_slot.slots, shares)
    our_totals, their_totals = ours.sum(axis=1), theirs.sum(axis=1)
    their_cells, their_marks = theirs.T.tocsr(), (theirs > 0).T.tocsr()
    passives: dict[str, list[int]] = {}
    for number, pattern in enumerate(one_slot.patterns):
        if (participle := pattern.removeprefix("X is ")) != pattern:
            passives.setdefault(lemmas.get(participle, participle), []).append(number)
    slots = list(verbs)
    for start in range(0, len(slots), _SLOTS_AT_ONCE):
        rows = ours[start : start + _SLOTS_AT_ONCE]
        own, other = (rows @ their_marks).toarray(), ((rows > 0) @ their_cells).toarray()
        for line, slot in enumerate(slots[start : start + _SLOTS_AT_ONCE]):
            total = our_totals[start + line]
            likeness = _likeness(own[line] + other[line], total, their_totals)
            likeness[passives.get(lemmas.get(verbs[slot], verbs[slot]), [])] = 0  # its own passive
            for best in np.argsort(-likeness, kind="stable")[:_KEPT].tolist():
                if likeness[best] > 0:
                    found.slot_id.append(slot)
                    found.evidence_id.append(len(counts.patterns) + best)
                    found.pattern.append(one_slot.patterns[best])
                    found.score.append((likeness[best] * LIKENESS_OF_NO_SLOT) ** 0.5)
                    found.precision.append(own[line, best] / total)
                    found.recall.append(other[line, best] / their_totals[best])
                    words = _shared(ours, start + line, theirs, best)
                    found.shared.append([counts.fillers[each] for each in words])
    return found


def _weights(counts: Matrix, shares: Array) -> Matrix:
    """Positive PMI against the words of all slots, raised by the logarithm of the count."""
    totals = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    pmi = np.log2(counts.data / (totals * shares[counts.indices]))
    values = pmi.clip(min=0) * np.log1p(counts.data)
    weights = csr_array((values, counts.indices, counts.indptr), counts.shape, copy=True)
    weights.eliminate_zeros()
    return weights


def _likeness(shared: Array, total: float, totals: Array) -> Array:
    pair = SimpleNamespace(shared=shared, positive_a=total, positive_b=totals)
    likeness: Array = np.nan_to_num(on_arrays(lin_features)(pair))
    return likeness


def _shared(ours: Matrix, our_row: int, theirs: Matrix, their_row: int) -> list[int]:
    """The words that best mark both."""
    a, b = slice(*ours.indptr[our_row:][:2]), slice(*theirs.indptr[their_row:][:2])
    words, in_a, in_b = np.intersect1d(ours.indices[a], theirs.indices[b], True, True)
    strengths = np.minimum(ours.data[a][in_a], theirs.data[b][in_b])
    best: list[int] = words[np.argsort(-strengths, kind="stable")[:_SHARED_WORDS]].tolist()
    return best
