"""The walk engine in memory. sql/60_walks.sql does the same in SQL."""

import pkgutil
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from lexstore.base.arrays import Floats, Ragged
from lexstore.base.on_arrays import on_arrays
from lexstore.base.words import normalize
from lexstore.encoders.stored import StoredEncoder
from lexstore.measures import find_measure
from lexstore.measures.walks import BLENDS, CANDIDATES_A_NEIGHBOR, LEAST_CANDIDATES, WalkPair
from lexstore.scoring.request import Request, cosine_requests
from lexstore.scoring.results import Ranked
from lexstore.scoring.scorer import Scorer
from lexstore.scoring.terms import text_of
from lexstore.storage.catalog import Catalog

from .meanings import Meanings, Side, is_new_text
from .profiles import Origin, Origins, Walker

_PAIRS_AT_ONCE = 5000
_REMEMBERED_TERMS = 200_000


class WalkScorer(Scorer):
    def __init__(self, catalog: Catalog, request: Request) -> None:
        super().__init__(catalog, request)
        self._walker = catalog.load(Walker, request.wordnet)
        self._a = catalog.load(Origins, request.wordnet, request.lexicon_a)
        self._b = catalog.load(Origins, request.wordnet, request.lexicon_b)
        self._origin_a, self._origin_b = (
            lru_cache(_REMEMBERED_TERMS, typed=True)(partial(self._origin, origins, pos))
            for origins, pos in ((self._a, request.pos_a), (self._b, request.pos_b))
        )
        self._formula = on_arrays(request.measure.formula)
        self._is_blend = request.engine is BLENDS
        by_path = replace(request, measure=find_measure("path"), others=())
        self._path = self._helper(by_path) if self._is_blend else None
        self._meanings = request.encoder and Meanings(
            catalog.load(StoredEncoder, request.encoder), request.exact
        )
        self._vectors = list(map(self._helper, cosine_requests(catalog, request)))

    def similarities(self, a: Sequence[Any], b: Sequence[Any]) -> Floats:
        scores, a, b = np.empty(len(a)), self._as_terms(a), self._as_terms(b)
        for start in range(0, len(a), _PAIRS_AT_ONCE):
            block = slice(start, start + _PAIRS_AT_ONCE)
            scores[block] = self._scores(a[block], b[block])
        return scores

    def matrix(self, rows: Sequence[Any], columns: Sequence[Any]) -> Floats:
        scores = np.empty((len(rows), len(columns)))
        rows, columns, side = self._as_terms(rows), self._as_terms(columns), 300
        for top in range(0, len(rows), side):
            for left in range(0, len(columns), side):
                a, b = rows[top : top + side], columns[left : left + side]
                tile = self._scores([word for word in a for _ in b], list(b) * len(a))
                scores[top : top + side, left : left + side] = tile.reshape(len(a), len(b))
        return scores

    def nearest(self, word: Any, k: int, names: bool = False) -> list[Ranked]:
        candidates, theirs = self._candidates(text_of(word) or "", k, names), self._b.lexicon
        scores = self.similarities([word] * len(candidates), candidates)

        def tie_break(place: int) -> int:
            senses = theirs.index.own_senses(candidates[place])
            return -sum(map(theirs.tag_counts.__getitem__, senses))

        return self.closest(scores, k, candidates.__getitem__, tie_break)

    def _scores(self, a: Sequence[Any], b: Sequence[Any]) -> Floats:
        numbers: dict[Origin, int] = {}
        rows_a, rows_b = (
            np.array([numbers.setdefault(origin, len(numbers)) for origin in origins])
            for origins in (map(self._origin_a, a), map(self._origin_b, b))
        )
        related, aligned = self._walker.cosines(
            self._walker.profiles(list(numbers)), rows_a, rows_b
        )
        path = self._path.similarities(a, b) if self._path else np.nan
        cosines = np.array([each.similarities(a, b) for each in self._vectors]).reshape(-1, len(a))
        with np.errstate(invalid="ignore"):
            cosine = np.nansum(cosines, 0) / np.sum(~np.isnan(cosines), 0)
        meaning = self._meanings.cosines(*self._sides(a, b)) if self._meanings else np.nan
        scores: Floats = self._formula(WalkPair(related, aligned, path, cosine, meaning))  # type: ignore[arg-type]
        return scores

    def _sides(self, a: Sequence[Any], b: Sequence[Any]) -> tuple[Side, Side]:
        def side(terms: Sequence[Any], origins: Origins, pos: str | None) -> Side:
            numbers: dict[str | None, int] = {}
            rows = np.array([numbers.setdefault(term, len(numbers)) for term in terms])
            starts = [self._origin(origins, pos, term) for term in numbers]
            return Side(origins.lexicon, pos, list(numbers), starts, rows)

        return side(a, self._a, self.request.pos_a), side(b, self._b, self.request.pos_b)

    def _candidates(self, text: str, k: int, names: bool) -> list[str]:
        request, ours, theirs = self.request, self._a.lexicon, self._b.lexicon
        most = LEAST_CANDIDATES + CANDIDATES_A_NEIGHBOR * k
        if origin := self._origin_a(text):
            _, synsets, values = self._walker.profiles([origin])
            ranked = synsets[np.lexsort((synsets, -values[:, int(self._is_blend)]))]
        elif self._meanings and is_new_text(text) and self._meanings.can_encode():
            encoder = self._meanings.encoder
            ranked = np.argsort(-encoder.glosses.cosines(encoder.encode([text], "gloss")[0]))
        else:
            found = (near.word for each in self._vectors for near in each.nearest(text, most))
            return list(dict.fromkeys(found))
        pos = theirs.synset_column("pos")
        if not (names or ours.is_name(text, request.pos_a, request.exact)):
            ranked = ranked[~ours.is_individual[ranked]]
        chosen = [each for each in ranked.tolist() if request.pos_b in (None, pos[each])][:most]
        if (spelled := ours.find_synset(text)) is not None:
            return [ours.synset_column("name")[each] for each in chosen if each != spelled]
        senses = self._senses_by_synset.take(np.array(chosen, np.int64)).values.tolist()
        words = {theirs.index.words[sense] for sense in senses}
        if ours is theirs:
            forms = [] if request.exact else ours.base_forms(text, request.pos_a)
            lemmas = {lemma for lemma, _ in forms}
            # A form of the query, as running is of run, would score by the query's own senses.
            words = {
                word
                for word in words - {normalize(text)}
                if lemmas.isdisjoint(lemma for lemma, _ in ours.index.base_forms(word))
            }
        return sorted(words)

    @cached_property
    def _senses_by_synset(self) -> Ragged:
        synsets = self._b.lexicon.sense_column("synset_id")
        return Ragged.grouped(synsets, np.arange(len(synsets)), self._walker.size)

    def _origin(self, origins: Origins, pos: str | None, term: Any) -> Origin:
        text = text_of(term)
        return () if text is None else origins.of(text, pos, self.request.exact)

    def _as_terms(self, terms: Sequence[Any]) -> Sequence[Any]:
        """Ids from `Wordnet.ids` become names again, which every part of a blend understands."""
        if not hasattr(terms, "wordnet_uuid"):
            return list(map(text_of, terms))
        names = self._a.lexicon.synset_column("name")
        return [names[each] if each >= 0 else None for each in self._a.lexicon.checked_ids(terms)]

    def _helper(self, request: Request) -> Scorer:
        """The scorer of a measure that is one of the facts."""
        scorer: Scorer = pkgutil.resolve_name(request.engine.scorer)(self.catalog, request)
        return scorer
