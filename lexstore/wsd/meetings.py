"""How much the walk from each sense meets the walks from the words around its target."""

from itertools import groupby

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.corpus.stop_words import ENGLISH
from lexstore.corpus.tags import POS_OF_TAG
from lexstore.kernels import compiled
from lexstore.wordnet.walks.profiles import Origins, Walker

from .text import Text

_NEAR = 3  # tokens to each side


def meetings(
    walker: Walker, word_origins: Origins, text: Text, synsets: Ragged, passages: Array
) -> Floats:
    """Four lines: how much each choice's walk meets those of the words near its target, in its
    sentence and in its passage, and how much the passage's visit the choice itself."""
    found = np.zeros((4, len(synsets.values)))
    sums = np.zeros((walker.size, 4), np.float32)
    for (start, stop), group in groupby(range(len(text.targets)), passages.T.tolist().__getitem__):
        targets = np.array(list(group))
        words: dict[tuple[str, str], int] = {}
        tokens = zip(text.lemmas[start:stop], text.tags[start:stop], strict=True)
        rows = [
            words.setdefault(token, len(words))
            if token[1] in POS_OF_TAG and token[0] not in ENGLISH
            else -1
            for token in tokens
        ]
        own = synsets.positions(targets)
        is_open = (np.diff(own.starts) > 1)[own.owners()]
        distinct, choice_rows = np.unique(synsets.values[own.values][is_open], return_inverse=True)
        if not len(distinct):
            continue
        origins = [word_origins.of(lemma, POS_OF_TAG[tag]) for lemma, tag in words]
        profiles = walker.profiles(origins + [((each, 1.0),) for each in distinct.tolist()])
        scores = np.zeros((4, len(choice_rows)))
        places = np.vstack((text.places[targets], text.sentences[:, targets])) - start
        facts = own.owners()[is_open], choice_rows + len(origins), distinct[choice_rows]
        compiled(_meet)(*profiles, np.array(rows), places, *facts, sums, scores)
        found[:, own.values[is_open]] = scores
    return found.clip(0)


def _add(
    starts: Array, synsets: Array, values: Array, row: int, scale: float, sums: Array, side: int
) -> None:
    if row >= 0:
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            sums[np.uint32(synsets[cell]), side] += values[cell, 0] * np.float32(scale)


def _clear(starts: Array, synsets: Array, row: int, sums: Array, side: int) -> None:
    if row >= 0:
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            sums[np.uint32(synsets[cell]), side] = 0


def _meet(
    starts: Array,
    synsets: Array,
    values: Array,
    rows: Array,  # each token's profile, or -1
    places: Array,  # each target's token, and where its sentence starts and stops
    targets: Array,  # for each choice: its target, its profile and its synset
    choice_rows: Array,
    choice_synsets: Array,
    sums: Array,  # for each synset: visits from nearby, the sentence, the passage and the target
    scores: Floats,
) -> None:
    scales = np.zeros(len(starts))
    for row in range(len(starts) - 1):
        squares = 1e-30
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            squares += values[cell, 0] * values[cell, 0]
        scales[row] = 1 / np.sqrt(squares)
    in_passage = np.zeros(len(starts))
    for row in rows:
        in_passage[row] += 1
    for row in range(len(starts) - 1):
        if in_passage[row]:
            _add(starts, synsets, values, row, scales[row] * np.sqrt(in_passage[row]), sums, 2)
    first = stop = choice = 0
    while choice < len(targets):
        target = targets[choice]
        place, own = places[0, target], rows[places[0, target]]
        if places[1, target] != first or places[2, target] != stop:
            for row in rows[first:stop]:
                _clear(starts, synsets, row, sums, 1)
            first, stop = places[1, target], places[2, target]
            for row in rows[first:stop]:
                _add(starts, synsets, values, row, scales[row], sums, 1)
        in_sentence = 0
        for row in rows[first:stop]:
            in_sentence += row == own
        nearby = rows[max(place - _NEAR, first) : min(place + _NEAR + 1, stop)]
        for row in nearby:
            _add(starts, synsets, values, row if row != own else -1, scales[row], sums, 0)
        _add(starts, synsets, values, own, scales[own], sums, 3)
        while choice < len(targets) and targets[choice] == target:
            row, near, sentence, passage, itself = choice_rows[choice], 0.0, 0.0, 0.0, 0.0
            for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                at, value = np.uint32(synsets[cell]), values[cell, 0]
                near, sentence = near + value * sums[at, 0], sentence + value * sums[at, 1]
                passage, itself = passage + value * sums[at, 2], itself + value * sums[at, 3]
            visits, repeats = sums[choice_synsets[choice]], np.sqrt(in_passage[own])
            # The small sum keeps rounding errors from counting as evidence.
            scores[0, choice] = near * scales[row] + 1e-4
            scores[1, choice] = (sentence - in_sentence * itself) * scales[row] + 1e-4
            scores[2, choice] = (passage - repeats * itself) * scales[row] + 1e-4
            scores[3, choice] = visits[2] - repeats * visits[3] + 1e-2
            choice += 1
        for row in nearby:
            _clear(starts, synsets, row, sums, 0)
        _clear(starts, synsets, own, sums, 3)
    for row in range(len(starts) - 1):
        if in_passage[row]:
            for side in range(1, 3):
                _clear(starts, synsets, row, sums, side)
