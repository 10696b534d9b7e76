"""How much the walk from each sense overlaps the walks from the words around its target."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.corpus.stop_words import ENGLISH
from lexstore.corpus.tags import POS_OF_TAG
from lexstore.kernels import compiled
from lexstore.wordnet.walks.profiles import Origins, Profiles, Walker

from .text import Text

_REACH = 3  # tokens to each side that count as near
_NO_PROFILE = -1
# The columns of `sums`: whose walks visit each synset.
_NEAR, _SENTENCE, _PASSAGE, _TARGET = range(4)


class WalkOverlaps(NamedTuple):
    """For each candidate, what its walk shares with those of other words."""

    near: Floats
    sentence: Floats
    passage: Floats
    visits: Floats  # of the passage's walks to the candidate itself


class _Passage(NamedTuple):
    token_rows: Array  # each token's row among the profiles
    places: Array  # for each target: its token, and where its sentence starts and stops
    sentence_starts: Array
    sentence_stops: Array
    targets: Array  # for each candidate: its target, its row among the profiles and its synset
    rows: Array
    synsets: Array


def walk_overlaps(
    walker: Walker, word_origins: Origins, text: Text, synsets: Ragged, passages: Array
) -> WalkOverlaps:
    found = np.zeros((len(WalkOverlaps._fields), len(synsets.values)))
    sums = np.zeros((walker.size, 4), np.float32)
    for (start, stop), group in groupby(range(len(text.targets)), passages.T.tolist().__getitem__):
        targets = np.array(list(group))
        words: dict[tuple[str, str], int] = {}
        tokens = zip(text.lemmas[start:stop], text.tags[start:stop], strict=True)
        rows = [
            words.setdefault(token, len(words))
            if token[1] in POS_OF_TAG and token[0] not in ENGLISH
            else _NO_PROFILE
            for token in tokens
        ]
        own = synsets.positions(targets)
        is_open = (np.diff(own.starts) > 1)[own.owners()]
        distinct, choice_rows = np.unique(synsets.values[own.values][is_open], return_inverse=True)
        if not len(distinct):
            continue
        origins = [word_origins.of(lemma, POS_OF_TAG[tag]) for lemma, tag in words]
        profiles = walker.profiles(origins + [((each, 1.0),) for each in distinct.tolist()])
        passage = _Passage(
            token_rows=np.array(rows),
            places=text.places[targets] - start,
            sentence_starts=text.sentences[0, targets] - start,
            sentence_stops=text.sentences[1, targets] - start,
            targets=own.owners()[is_open],
            rows=choice_rows + len(origins),
            synsets=distinct[choice_rows],
        )
        overlaps = WalkOverlaps(*np.zeros((len(found), len(choice_rows))))
        compiled(_overlap_in_passage)(profiles, passage, sums, overlaps)
        found[:, own.values[is_open]] = overlaps
    return WalkOverlaps(*found.clip(0))


def _add(profiles: Profiles, row: int, scale: float, sums: Array, column: int) -> None:
    starts, synsets, values = profiles
    if row != _NO_PROFILE:
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            sums[np.uint32(synsets[cell]), column] += values[cell, 0] * np.float32(scale)


def _clear(profiles: Profiles, row: int, sums: Array, column: int) -> None:
    starts, synsets, _ = profiles
    if row != _NO_PROFILE:
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            sums[np.uint32(synsets[cell]), column] = 0


def _overlap_in_passage(
    profiles: Profiles, passage: _Passage, sums: Array, overlaps: WalkOverlaps
) -> None:
    """`sums` holds zeros before and after."""
    (starts, synsets, values), token_rows = profiles, passage.token_rows
    # Both have a spare last place, which `_NO_PROFILE` falls on.
    scales, in_passage = np.zeros(len(starts)), np.zeros(len(starts))
    for row in token_rows:
        in_passage[row] += 1
    for row in range(len(starts) - 1):
        squares = 1e-30
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            squares += values[cell, 0] * values[cell, 0]
        scales[row] = 1 / np.sqrt(squares)
        if in_passage[row]:
            _add(profiles, row, scales[row] * np.sqrt(in_passage[row]), sums, _PASSAGE)
    first = stop = candidate = 0
    while candidate < len(passage.targets):
        target = passage.targets[candidate]
        place = passage.places[target]
        if passage.sentence_starts[target] != first or passage.sentence_stops[target] != stop:
            for row in token_rows[first:stop]:
                _clear(profiles, row, sums, _SENTENCE)
            first, stop = passage.sentence_starts[target], passage.sentence_stops[target]
            for row in token_rows[first:stop]:
                _add(profiles, row, scales[row], sums, _SENTENCE)
        own, in_sentence = token_rows[place], 0
        for row in token_rows[first:stop]:
            in_sentence += row == own
        nearby = token_rows[max(place - _REACH, first) : min(place + _REACH + 1, stop)]
        for row in nearby:
            if row != own:
                _add(profiles, row, scales[row], sums, _NEAR)
        _add(profiles, own, scales[own], sums, _TARGET)
        while candidate < len(passage.targets) and passage.targets[candidate] == target:
            row, near, sentence, whole, itself = passage.rows[candidate], 0.0, 0.0, 0.0, 0.0
            for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                at, value = np.uint32(synsets[cell]), values[cell, 0]
                near += value * sums[at, _NEAR]
                sentence += value * sums[at, _SENTENCE]
                whole += value * sums[at, _PASSAGE]
                itself += value * sums[at, _TARGET]
            visits, repeats = sums[passage.synsets[candidate]], np.sqrt(in_passage[own])
            # The target's own walk is taken off. The small sums outweigh rounding errors.
            overlaps.near[candidate] = near * scales[row] + 1e-4
            overlaps.sentence[candidate] = (sentence - in_sentence * itself) * scales[row] + 1e-4
            overlaps.passage[candidate] = (whole - repeats * itself) * scales[row] + 1e-4
            overlaps.visits[candidate] = visits[_PASSAGE] - repeats * visits[_TARGET] + 1e-2
            candidate += 1
        for row in nearby:
            _clear(profiles, row, sums, _NEAR)
        _clear(profiles, own, sums, _TARGET)
    for row in range(len(starts) - 1):
        if in_passage[row]:
            _clear(profiles, row, sums, _SENTENCE)
            _clear(profiles, row, sums, _PASSAGE)
