"""Takes walks in memory. `lex_measure.walk_profile` does the same in SQL."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged, starts_of
from lexstore.base.on_arrays import on_arrays
from lexstore.base.words import normalize
from lexstore.kernels import compiled, in_blocks
from lexstore.measures import walks
from lexstore.measures.walks import LEAST_FLOW, profile_value, start_weight
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.lexicon import Lexicon
from lexstore.wordnet.morphology import plausibility

Origin = tuple[tuple[int, float], ...]  # the synsets that a walk starts from, with their weights

_MAX_REMEMBERED = 25_000  # profiles of about 12 kB
_WALKS_A_BLOCK = 100
_PAIRS_A_BLOCK = 2000
_MOST_VISITED = int((len(walks.STEP_WEIGHTS) - 1) / LEAST_FLOW) + 1  # besides the origin


class Profiles(NamedTuple):
    """Row `i` of each is `[starts[i]:starts[i + 1]]`."""

    starts: Array
    synsets: Array
    values: Array  # two columns: without and with the signs that antonyms give


class Origins:
    """Where the walks of a lexicon's words start. Get one with `catalog.load`."""

    def __init__(self, catalog: Catalog, wordnet: Model, lexicon: Model) -> None:
        self.lexicon = catalog.load(Lexicon, wordnet, lexicon)

    def of(self, term: str, pos: str | None = None, exact: bool = False) -> Origin:
        lexicon = self.lexicon
        if lexicon.find_synset(term) is None:
            word, lemmas, synsets = normalize(term), lexicon.index.words, lexicon.sense_synsets
            found = [
                (synsets[sense], self._weights[sense] * plausibility(word, lemmas[sense]))
                for sense in lexicon.index.senses(word, pos, exact)
            ]
        else:
            found = [(synset, 1.0) for synset in lexicon.synset_ids(term, pos)]
        return tuple(each for each in found if each[0] < lexicon.size)

    @cached_property
    def _weights(self) -> list[float]:
        return self.lexicon.catalog.cached(start_weights, self.lexicon.model)


def start_weights(catalog: Catalog, lexicon: Model) -> list[float]:
    tags, numbers, pos = catalog.read(
        lexicon, "lex_wordnet.sense", "tag_count", "sense_number", "pos"
    )
    weights: list[float] = on_arrays(start_weight)(tags, numbers, np.array(pos) == "n").tolist()
    return weights


class Walker:
    """Get one with `catalog.load(Walker, wordnet)`."""

    def __init__(self, catalog: Catalog, wordnet: Model) -> None:
        targets, costs = catalog.read(wordnet, "lex_wordnet.step", "target_ids", "costs")
        self._graph = targets.starts, targets.values, costs.values
        self._step_weights = np.array(walks.STEP_WEIGHTS)
        self.size = len(targets.starts) - 1
        self._remembered: dict[Origin, tuple[Array, Array]] = {}
        self._scratch = threading.local()
        self._value = on_arrays(profile_value)

    def profiles(self, origins: Sequence[Origin]) -> Profiles:
        """The synsets that each walk visits, and how much."""
        known = {origin: self._remembered.get(origin) for origin in origins}
        new = [origin for origin, profile in known.items() if profile is None]
        if len(self._remembered) + len(new) > _MAX_REMEMBERED:
            self._remembered = {}
        for taken in in_blocks(lambda block: self._walk(new[block]), len(new), _WALKS_A_BLOCK):
            known |= taken
            self._remembered |= taken
        synsets, values = zip(*map(known.__getitem__, origins), strict=True)
        starts = starts_of(np.fromiter(map(len, synsets), np.int64, len(synsets)))
        return Profiles(starts, np.concatenate(synsets), np.concatenate(values))

    def cosines(self, profiles: Profiles, a: Array, b: Array) -> Floats:
        """Two rows: the `related` and `aligned` of profiles `a[i]` and `b[i]`."""
        cosines, compare = np.empty((len(a), 2)), compiled(_compare)

        def work(block: slice) -> None:
            compare(*profiles, a[block], b[block], self._zeros()[0], cosines[block])

        in_blocks(work, len(a), _PAIRS_A_BLOCK)
        return cosines.T

    def _zeros(self) -> Floats:
        """Two arrays with two zeros for each synset. Kernels leave them so."""
        if not hasattr(self._scratch, "zeros"):
            self._scratch.zeros = np.zeros((2, self.size, 2))
        zeros: Floats = self._scratch.zeros
        return zeros

    def _walk(self, origins: Sequence[Origin]) -> dict[Origin, tuple[Array, Array]]:
        starts, synsets = Ragged.of([[each[0] for each in origin] for origin in origins], np.int64)
        weights = np.array([weight for origin in origins for _, weight in origin], np.float64)
        room = len(synsets) + len(origins) * _MOST_VISITED
        ends, visited, visits = np.empty_like(starts), np.empty(room, np.int32), np.empty((room, 2))
        arriving, totals = self._zeros()
        compiled(_walk)(
            starts,
            synsets,
            weights,
            *self._graph,
            self._step_weights,
            arriving,
            totals,
            ends,
            visited,
            visits,
        )
        values = self._value(visits[: ends[-1]]).astype(np.float32)
        rows = map(slice, ends[:-1].tolist(), ends[1:].tolist(), strict=True)
        return {o: (visited[row].copy(), values[row]) for o, row in zip(origins, rows, strict=True)}


def _walk(
    starts: Array,
    synsets: Array,
    weights: Floats,
    first_steps: Array,
    targets: Array,
    costs: Array,
    step_weights: Floats,
    arriving: Floats,
    totals: Floats,
    ends: Array,
    visited: Array,
    visits: Floats,
) -> None:
    """Columns 0 and 1 hold mass without and with signs. A step to an antonym has the id `~id`.

    A synset is always written to the end of a list, which grows only if the synset is new to it.
    A branch there would be unpredictable, and slow.
    """
    room = len(synsets) + _MOST_VISITED
    reached, places, masses = (
        np.empty(room, np.uint32),
        np.empty(room, np.uint32),
        np.empty((room, 2)),
    )
    ends[0] = size = 0
    for walk in range(len(starts) - 1):
        count, whole = 0, 0.0
        for start in range(starts[walk], starts[walk + 1]):
            whole += weights[start]
        for start in range(starts[walk], starts[walk + 1]):
            reached[count] = synset = np.uint32(synsets[start])
            count += arriving[synset, 0] == 0
            arriving[synset, 0] += weights[start] / whole
            arriving[synset, 1] = arriving[synset, 0]
        for step in range(len(step_weights)):
            for i in range(count):
                places[i] = synset = reached[i]
                visited[size] = synset
                size += totals[synset, 0] == 0
                for side in range(2):
                    masses[i, side], arriving[synset, side] = arriving[synset, side], 0
                    totals[synset, side] += step_weights[step] * masses[i, side]
            if step == len(step_weights) - 1:
                break
            leaving, count = count, 0
            for i in range(leaving):
                mass, signed = masses[i, 0], masses[i, 1]
                for edge in range(first_steps[places[i]], first_steps[places[i] + 1]):
                    cost, target = np.float64(costs[np.uint64(edge)]), targets[np.uint64(edge)]
                    if cost > mass / LEAST_FLOW:
                        break
                    reached[count] = synset = np.uint32(target if target >= 0 else ~target)
                    count += arriving[synset, 0] == 0
                    arriving[synset, 0] += mass / cost
                    arriving[synset, 1] += (signed if target >= 0 else -signed) / cost
        for i in range(ends[walk], size):
            for side in range(2):
                visits[i, side], totals[visited[i], side] = totals[visited[i], side], 0
        ends[walk + 1] = size


def _compare(
    starts: Array, synsets: Array, values: Array, a: Array, b: Array, spread: Floats, out: Floats
) -> None:
    first = last = 0  # the cells that are spread out, which serve while `a` stays the same
    own = own_signed = 0.0
    for pair in range(len(a) + 1):
        if pair in (0, len(a)) or a[pair] != a[pair - 1]:
            for cell in range(first, last):
                spread[synsets[cell], 0] = spread[synsets[cell], 1] = 0
            if pair == len(a):
                return
            first, last, own, own_signed = starts[a[pair]], starts[a[pair] + 1], 0.0, 0.0
            for cell in range(first, last):
                x, signed = np.float64(values[cell, 0]), np.float64(values[cell, 1])
                spread[synsets[cell], 0], spread[synsets[cell], 1] = x, signed
                own, own_signed = own + x * x, own_signed + signed * signed
        shared = shared_signed = theirs = theirs_signed = 0.0
        for at in range(np.uint64(starts[b[pair]]), np.uint64(starts[b[pair] + 1])):
            y, signed = np.float64(values[at, 0]), np.float64(values[at, 1])
            shared += spread[np.uint32(synsets[at]), 0] * y
            shared_signed += spread[np.uint32(synsets[at]), 1] * signed
            theirs, theirs_signed = theirs + y * y, theirs_signed + signed * signed
        out[pair, 0] = shared / np.sqrt(own * theirs)
        out[pair, 1] = shared_signed / np.sqrt(own_signed * theirs_signed)
