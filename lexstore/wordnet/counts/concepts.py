"""Concept counts: sums them up the hierarchy, turns them into information content, stores them."""

from collections.abc import Mapping, Sequence

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged, distinct
from lexstore.errors import InvalidOption
from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.catalog.draft import Draft
from lexstore.wordnet.hierarchy import Hierarchy, read_hierarchy

CREDITS = ("split", "full", "once")


class Concepts:
    """Writes counts models for one wordnet. Every array has a value for each synset."""

    def __init__(
        self, hierarchy: Hierarchy, pos: Sequence[str], names: list[str], language: str | None
    ) -> None:
        self.hierarchy, self.size = hierarchy, hierarchy.root
        self.pos: Array = np.frombuffer("".join(pos).encode(), np.uint8)  # as character codes
        self._names, self._language = names, language

    @classmethod
    def of(cls, catalog: Catalog, wordnet: Model) -> "Concepts":
        pos, names = (
            catalog.column(wordnet, "lex_wordnet.synset", each) for each in ("pos", "name")
        )
        return cls(catalog.load(read_hierarchy, wordnet), pos, names, wordnet.language)

    def totals(self, own: Floats) -> Floats:
        """The sum over each synset's part of speech."""
        return np.bincount(self.pos, own).astype(float)[self.pos]

    def write_found(
        self, draft: Draft, found: Mapping[tuple[int, ...], float], credit: str, smoothing: float
    ) -> None:
        """The same as `write_frequencies`, given how often each set of synsets was met."""
        senses, frequencies = Ragged.of(list(found), np.int64), np.array(list(found.values()))
        self.write_frequencies(draft, senses, frequencies, credit, smoothing)

    def write_frequencies(
        self, draft: Draft, senses: Ragged, frequencies: Array, credit: str, smoothing: float
    ) -> None:
        """Store the counts of words, given each word's synsets and frequency.

        A word's count is `split` evenly among its senses, given to each in `full`, or given `once`
        to every concept that covers any of them.
        """
        if not 0 <= smoothing < np.inf:
            raise InvalidOption(f"Smoothing is added to each count, and cannot be {smoothing}.")
        words = senses.owners()
        shares = frequencies / np.diff(senses.starts).clip(1) if credit == "split" else frequencies
        own = np.bincount(senses.values, shares[words], self.size).astype(float)
        observed, observed_totals = self.hierarchy.sum_upwards(own), self.totals(own)
        if credit == "once":
            above = self.hierarchy.ancestors.take(senses.values)
            covered = _once(words[above.owners()], above.values, frequencies, self.size + 1)[:-1]
            observed = np.where(covered > 0, covered, own)
            observed_totals = _once(words, self.pos[senses.values], frequencies, 256)[self.pos]
        ones = np.ones(self.size)
        count = observed + smoothing * self.hierarchy.sum_upwards(ones)
        totals = observed_totals + smoothing * self.totals(ones)
        mass = totals[np.unique(self.pos, return_index=True)[1]].sum()
        draft.details["smoothing_share"] = float(smoothing * self.size / mass) if mass else 0.0
        self.write_counts(draft, count, totals, own_count=own, observed_count=observed)

    def write_counts(self, draft: Draft, count: Floats, totals: Floats, **columns: Floats) -> None:
        """Store summed counts, with the total of each synset's part of speech."""
        with np.errstate(divide="ignore", invalid="ignore"):
            ic = np.where(count > 0, np.maximum(np.log(totals / count), 0), np.nan)
        kinds, firsts = np.unique(self.pos, return_index=True)
        by_pos = zip(map(chr, kinds), totals[firsts].tolist(), strict=True)
        draft.details["totals"] = {pos: total for pos, total in by_pos if total > 0}
        self.write_ic(draft, ic, count=count, **columns)

    def write_ic(self, draft: Draft, ic: Floats, **columns: Floats) -> None:
        closure = self.hierarchy.ancestors
        with_root = np.append(ic, 0.0)
        least_below = with_root.copy()
        np.fmin.at(least_below, closure.values, with_root[closure.owners()])
        draft.write("lex_corpus.concept", ic=ic, least_ic_below=least_below[:-1], **columns)
        self.hierarchy.write_ancestry(draft, self._names, with_root)
        draft.language, draft.has_pos = self._language, True
        draft.details["concepts"] = int(np.count_nonzero(~np.isnan(ic)))


def _once(words: Array, groups: Array, frequencies: Array, size: int) -> Floats:
    """For each group, the summed frequency of the distinct words in it."""
    pairs = distinct(words.astype(np.int64) * size + groups)
    return np.bincount(pairs % size, frequencies[pairs // size], size).astype(float)
