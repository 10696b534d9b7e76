"""The chain engine in memory. sql/61_relatedness.sql does the same in SQL."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged, distinct
from lexstore.base.words import normalize
from lexstore.measures.relatedness import DIRECTIONS, FEWEST_LINKS, MOST_LINKS, MOVES, STRONG
from lexstore.scoring.request import Request
from lexstore.storage.catalog import Catalog, Model

from .scorer import WordnetScorer


class ChainScorer(WordnetScorer):
    def __init__(self, catalog: Catalog, request: Request) -> None:
        super().__init__(catalog, request)
        self._links = catalog.load(_read_links, request.wordnet)
        self._lemmas = self.terms_a.lexicon.synset_column("lemmas")

    def similarities(self, a: Sequence[Any], b: Sequence[Any]) -> Floats:
        places_by_term = defaultdict(list)
        for place, term in enumerate(self.terms_a.of(a).tolist()):
            places_by_term[term].append(place)
        sources, targets, scores = self.terms_a.senses(a), self.terms_b.senses(b), np.empty(len(a))
        for places in places_by_term.values():
            ours = sources.take(np.array(places[:1])).values
            scores[places] = self._best(ours, targets.take(np.array(places)))
        return scores

    def matrix(self, rows: Sequence[Any], columns: Sequence[Any]) -> Floats:
        sources, targets = self.terms_a.senses(rows), self.terms_b.senses(columns)
        scores = np.empty((len(rows), len(columns)))
        for row in range(len(rows)):
            scores[row] = self._best(sources.take(np.array([row])).values, targets)
        return scores

    def against_all(self, word: Any) -> Floats:
        scores = self._from(self.terms_a.senses([word]).values)
        return np.where(scores > 0, scores, np.nan)

    def _best(self, sources: Array, targets: Ragged) -> Floats:
        best = np.full(len(targets.starts) - 1, np.nan)
        if len(sources):
            np.fmax.at(best, targets.owners(), self._from(sources)[targets.values])
        return best

    def _from(self, sources: Array) -> Floats:
        """Every synset's score. Paths grow a link at a time, grouped by their shape."""
        scores, ends = np.zeros(self.terms_a.lexicon.size), {"": sources}
        for length in range(1, MOST_LINKS + 1):
            reached = defaultdict(list)
            for shape, direction, after in MOVES:
                if len(ends.get(shape, ())):
                    reached[after].append(self._links[direction].take(ends[shape]).values)
            ends = {shape: distinct(np.concatenate(parts)) for shape, parts in reached.items()}
            for shape, synsets in ends.items() if length >= FEWEST_LINKS else ():
                score = self.request.measure.formula(length + len(shape) - 1)
                scores[synsets] = np.maximum(scores[synsets], score)
        scores[sources] = scores[self._links["H"].take(sources).values] = STRONG
        for direction in "UD":
            linked = self._links[direction].take(sources)
            for source, target in zip(sources[linked.owners()], linked.values, strict=True):
                if self._is_compound(source, target):
                    scores[target] = STRONG
        return scores

    def _is_compound(self, one: int, other: int) -> bool:
        ours, theirs = ([f" {normalize(x)} " for x in self._lemmas[each]] for each in (one, other))
        return any(x in y or y in x for x in ours for y in theirs)


def _read_links(catalog: Catalog, wordnet: Model) -> dict[str, Ragged]:
    columns = "source_id", "target_id", "relation"
    sources, targets, kinds = catalog.read(wordnet, "lex_wordnet.relation", *columns)
    links = {}
    for direction, relations in DIRECTIONS.items():
        chosen = np.array([kind in relations for kind in kinds], bool)
        ends = sources[chosen].astype(np.int64), targets[chosen].astype(np.int64)
        links[direction] = Ragged.of_sets(*ends, wordnet.details["synsets"], np.int32)
    return links
