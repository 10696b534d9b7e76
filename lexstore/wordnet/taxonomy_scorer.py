"""The taxonomy engine in memory. sql/34_taxonomy.sql does the same in SQL."""

import math
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged, starts_of
from lexstore.kernels import compiled, in_blocks
from lexstore.measures.taxonomy import ConceptPair
from lexstore.scoring.request import Request
from lexstore.scoring.sets import combined
from lexstore.storage.catalog import Catalog, Model

from .hierarchy import read_hierarchy
from .scorer import WordnetScorer
from .terms import Terms, sense_at, sense_count

_IC, _DEPTH, _TAXONOMY_DEPTH, _REACH = range(4)
_PAIRS_A_BLOCK = 32_000
_CELLS_A_BLOCK = 500_000
_SETS_A_BLOCK = 2000


class _Taxonomy(NamedTuple):
    """Ancestors go by their rank in order of depth, so that a merge meets the shared ones first."""

    starts: Array  # of each synset's links
    links: Array  # ancestor << 8 | distance, in rising order
    ics: Floats  # by synset
    facts: Floats  # a row an ancestor


class _Below(NamedTuple):
    """A matrix's columns, filed under each of their ancestors."""

    starts: Array
    columns: Array
    distances: Array
    ics: Floats


class TaxonomyScorer(WordnetScorer):
    def __init__(self, catalog: Catalog, request: Request) -> None:
        super().__init__(catalog, request)
        self._taxonomy = catalog.load(_read_taxonomy, request.wordnet, request.model)
        self._sign = -1.0 if request.measure.is_distance else 1.0
        self._score_pair = compiled(score_pair, formula=request.measure.formula)
        self._score_pairs = compiled(score_pairs, formula=request.measure.formula)
        self._score_rows = compiled(score_rows, formula=request.measure.formula)

    def similarity(self, a: Any, b: Any) -> float | None:
        one, two, (starts, links, ics, facts) = self.terms_a, self.terms_b, self._taxonomy
        score = self._score_pair(
            one.ids[a], two.ids[b], one.pool, two.pool, starts, links, ics, facts, self._sign
        )
        return score if score == score else None

    def similarities(self, a: Sequence[Any], b: Sequence[Any]) -> Floats:
        scores = np.empty(len(a))

        def score(block: slice) -> None:
            terms = self.terms_a.of(a[block]), self.terms_b.of(b[block])
            pools = self.terms_a.pool, self.terms_b.pool
            self._score_pairs(*terms, *pools, *self._taxonomy, self._sign, scores[block])

        in_blocks(score, len(a), _PAIRS_A_BLOCK)
        return scores

    def matrix(self, rows: Sequence[Any], columns: Sequence[Any]) -> Floats:
        return self._against(rows, self._file_below(self.terms_b.senses(columns)), len(columns))

    def set_similarities(
        self, a: Sequence[Collection[Any]], b: Sequence[Collection[Any]], combination: int
    ) -> Floats:
        scores, kernel = (
            np.empty(len(a)),
            compiled(score_sets, formula=self.request.measure.formula),
        )

        def score(block: slice) -> None:
            ours, theirs = _members(self.terms_a, a[block]), _members(self.terms_b, b[block])
            pools = self.terms_a.pool, self.terms_b.pool
            kernel(ours, theirs, *pools, self._taxonomy, self._sign, combination, scores[block])

        in_blocks(score, len(a), _SETS_A_BLOCK)
        return scores

    def against_all(self, word: Any) -> Floats:
        scores: Floats = self._against([word], self._all_below, self.terms_b.lexicon.size)[0]
        return scores

    def _against(self, rows: Sequence[Any], below: _Below, width: int) -> Floats:
        terms, scores = self.terms_a.of(rows), np.empty((len(rows), width))

        def score(block: slice) -> None:
            pool, taxonomy = self.terms_a.pool, self._taxonomy
            self._score_rows(terms[block], pool, *taxonomy, below, self._sign, scores[block])

        in_blocks(score, len(rows), max(1, _CELLS_A_BLOCK // max(width, 1)))
        return scores

    @cached_property
    def _all_below(self) -> _Below:
        size = self.terms_b.lexicon.size
        return self._file_below(Ragged(np.arange(size + 1), np.arange(size)))

    def _file_below(self, senses: Ragged) -> _Below:
        starts, links, ics, facts = self._taxonomy
        above = Ragged(starts, links).take(senses.values)
        filed = Ragged.grouped(above.values >> 8, np.arange(len(above.values)), len(facts))
        sense = above.owners()[filed.values]
        distances = above.values[filed.values].astype(np.uint8)
        columns = senses.owners()[sense].astype(np.uint32)
        return _Below(filed.starts, columns, distances, ics[senses.values[sense]])


def _members(terms: Terms, sets: Sequence[Collection[Any]]) -> Ragged:
    sizes = np.fromiter(map(len, sets), np.int64, len(sets))
    return Ragged(starts_of(sizes), terms.of(list(chain.from_iterable(sets))))


def _read_taxonomy(catalog: Catalog, wordnet: Model, model: Model) -> _Taxonomy:
    hierarchy = catalog.load(read_hierarchy, wordnet)
    ic = np.full(hierarchy.root + 1, np.nan)
    if model != wordnet or wordnet.details.get("has_ic"):
        ic = np.append(catalog.read(model, "lex_corpus.concept", "ic")[0], 0.0)
    ancestors, owners = hierarchy.ancestors, hierarchy.ancestors.owners().astype(np.int64)
    taxonomy_depths = np.zeros(len(ic))
    taxonomy_depths[ancestors.values] = hierarchy.taxonomy_depths[owners]
    order = np.argsort(hierarchy.depths, kind="stable")
    depths = hierarchy.depths[order]
    # A shared ancestor has a shared parent one level up, so a level with none ends the search.
    reach = np.searchsorted(depths, depths + 1, "right")
    facts = np.column_stack([ic[order], depths, taxonomy_depths[order], reach])
    links = np.sort(owners << 32 | np.argsort(order)[ancestors.values] << 8 | hierarchy.distances)
    return _Taxonomy(ancestors.starts.astype(np.uint32), links.astype(np.uint32), ic, facts)


# The kernels. They take `sign * score`, so that higher is better for distances too.


def formula(pair: ConceptPair) -> float:
    """Stands for the measure, which `compiled` puts in its place."""
    raise NotImplementedError


def _through(facts: Floats, ancestor: int, distance: int, ic_a: float, ic_b: float) -> float:
    depths = facts[ancestor, _DEPTH], facts[ancestor, _TAXONOMY_DEPTH]
    return formula(ConceptPair(float(distance), *depths, ic_a, ic_b, facts[ancestor, _IC]))


def score_pair(
    term_a: int,
    term_b: int,
    pool_a: Array,
    pool_b: Array,
    starts: Array,
    links: Array,
    ics: Floats,
    facts: Floats,
    sign: float,
) -> float:
    """Merge the sorted ancestors of each two senses."""
    best, first_reach = -math.inf, facts[0, _REACH]
    for place_a in range(sense_count(term_a)):
        a = sense_at(pool_a, term_a, place_a)
        for place_b in range(sense_count(term_b)):
            b = sense_at(pool_b, term_b, place_b)
            i, j = np.uint64(starts[a]), np.uint64(starts[b])
            end_a, end_b, reach = starts[a + 1], starts[b + 1], first_reach
            while i < end_a and j < end_b:
                up_a, up_b = links[i] >> 8, links[j] >> 8
                if up_a == up_b:
                    distance = (links[i] & 255) + (links[j] & 255)
                    score = sign * _through(facts, up_a, distance, ics[a], ics[b])
                    best, reach = score if score > best else best, facts[up_a, _REACH]
                elif max(up_a, up_b) >= reach:
                    break
                i += np.uint64(up_a <= up_b)
                j += np.uint64(up_b <= up_a)
    return sign * best if best > -math.inf else math.nan


def score_pairs(
    terms_a: Array,
    terms_b: Array,
    pool_a: Array,
    pool_b: Array,
    starts: Array,
    links: Array,
    ics: Floats,
    facts: Floats,
    sign: float,
    scores: Floats,
) -> None:
    for i in range(len(scores)):
        a, b = terms_a[i], terms_b[i]
        scores[i] = score_pair(a, b, pool_a, pool_b, starts, links, ics, facts, sign)


def score_rows(
    terms: Array,
    pool: Array,
    starts: Array,
    links: Array,
    ics: Floats,
    facts: Floats,
    below: _Below,
    sign: float,
    scores: Floats,
) -> None:
    """For each row, pass down from each of its ancestors to the columns below that."""
    for row in range(len(terms)):
        best = scores[row]
        for column in range(len(best)):
            best[column] = -math.inf
        for place in range(sense_count(terms[row])):
            a = sense_at(pool, terms[row], place)
            for link in links[starts[a] : starts[a + 1]]:
                ancestor = link >> 8
                for i in range(
                    np.uint64(below.starts[ancestor]), np.uint64(below.starts[ancestor + 1])
                ):
                    distance = (link & 255) + below.distances[i]
                    score = sign * _through(facts, ancestor, distance, ics[a], below.ics[i])
                    previous = best[below.columns[i]]
                    best[below.columns[i]] = score if score > previous else previous
        for column in range(len(best)):
            best[column] = sign * best[column] if best[column] > -math.inf else math.nan


def score_sets(
    sets_a: Ragged,
    sets_b: Ragged,
    pool_a: Array,
    pool_b: Array,
    taxonomy: _Taxonomy,
    sign: float,
    combination: int,
    scores: Floats,
) -> None:
    """Chain one set's members under each of their ancestors, and pass down from the other's."""
    starts, links, ics, facts = taxonomy
    latest = np.zeros(len(facts), np.uint32)  # each ancestor's last place in the chains, from 1
    for pair in range(len(scores)):
        rows = sets_a.values[sets_a.starts[pair] : sets_a.starts[pair + 1]]
        columns = sets_b.values[sets_b.starts[pair] : sets_b.starts[pair + 1]]
        size = 1
        for term in columns:
            for place in range(sense_count(term)):
                b = sense_at(pool_b, term, place)
                size += starts[b + 1] - starts[b]
        link_at, column_at = np.empty(size, np.uint32), np.empty(size, np.uint32)
        before, ic_at, used = np.empty(size, np.uint32), np.empty(size), 1
        for column in range(len(columns)):
            for place in range(sense_count(columns[column])):
                b = sense_at(pool_b, columns[column], place)
                for link in links[starts[b] : starts[b + 1]]:
                    link_at[used], column_at[used], ic_at[used] = link, column, ics[b]
                    before[used], latest[link >> 8] = latest[link >> 8], used
                    used += 1

        best = np.full((len(rows), len(columns)), -math.inf)
        for row in range(len(rows)):
            for place in range(sense_count(rows[row])):
                a = sense_at(pool_a, rows[row], place)
                for link in links[starts[a] : starts[a + 1]]:
                    at = latest[link >> 8]
                    while at:
                        distance = (link & 255) + (link_at[at] & 255)
                        score = sign * _through(facts, link >> 8, distance, ics[a], ic_at[at])
                        previous = best[row, column_at[at]]
                        best[row, column_at[at]] = score if score > previous else previous
                        at = before[at]
        for at in range(1, used):
            latest[link_at[at] >> 8] = 0
        scores[pair] = combined(best, sign, combination)
