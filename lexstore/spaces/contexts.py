"""What counts as a word's context, and how a shard of a corpus is counted."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csc_array

from lexstore.base.arrays import Array, Floats, starts_of
from lexstore.corpus.tokens import DOCUMENT, NO_WORD, PARAGRAPH, Run
from lexstore.errors import InvalidOption, LimitExceeded
from lexstore.kernels import compiled

from .counts import Matrix
from .vocabulary import Selection

MAX_WINDOW = 1000
MAX_SENTENCE = 5000  # tokens, where each pairs with all the others


class Shard(NamedTuple):
    """Whole sentences, with all that it takes to count them."""

    run: Run  # its entries are the vocabulary's numbers
    passages_before: int
    word_ids: Array  # as `Selection.ids`, for rows and for the words in features
    feature_ids: Array
    spelling_ids: Array  # as `Vocabulary.spelling_ids`
    words: int
    feature_words: int
    relations: list[str]


class Labels(NamedTuple):
    """What the numbers in a context's keys stand for."""

    feature_words: Selection
    vocabulary: list[str]
    relations: list[str]
    documents: list[str]
    passages: Array  # PARAGRAPH or DOCUMENT, for each paragraph in the corpus


class Features(NamedTuple):
    names: list[str]
    relations: list[str | None] | None = None
    frequencies: Floats | None = None


class Context(ABC):
    passage = DOCUMENT  # what `Shard.passages_before` counts
    has_word_features = True
    is_symmetric = False

    def cost(self, run: Run) -> int:
        """About how many bytes it takes to count these sentences."""
        return 150 * len(run.entries)

    @abstractmethod
    def count(self, shard: Shard) -> tuple[Matrix, Array]:
        """A row for each word, and the rising keys that the columns stand for."""

    @abstractmethod
    def features(self, keys: Array, labels: Labels) -> Features:
        """Name the keys."""


class Instances(NamedTuple):
    """Each time that a word has a feature."""

    rows: Array
    keys: Array
    tokens: Array  # where the word is in the shard

    @classmethod
    def joined(cls, parts: Iterable["Instances"]) -> "Instances":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class ListedContext(Context):
    """One that is counted by listing its instances."""

    @abstractmethod
    def instances(self, shard: Shard) -> Instances: ...

    def count(self, shard: Shard) -> tuple[Matrix, Array]:
        rows, keys, _ = self.instances(shard)
        distinct, columns = np.unique(keys, return_inverse=True)
        cells = rows.astype(np.int32), columns.astype(np.int32)
        shape = shard.words, len(distinct)
        return coo_array((np.ones(len(rows), np.int32), cells), shape).tocsr(), distinct


def related_words(relations: list[str], ids: Array, words: Selection) -> Features:
    """Features that are a relation and a word."""
    names = [f"{r}:{words.texts[word]}" for r, word in zip(relations, ids.tolist(), strict=True)]
    return Features(names, list(relations), words.frequencies[ids])


def _placed(shard: Shard) -> tuple[Array, Array, Array]:
    """The word and feature ids of the tokens that take a place, and where sentences start."""
    entries, starts = shard.run.entries, np.flatnonzero(shard.run.begins)
    if len(gaps := np.flatnonzero(entries == NO_WORD)):
        entries, starts = np.delete(entries, gaps), starts - np.searchsorted(gaps, starts)
    words = shard.word_ids.take(entries)
    features = words if shard.feature_ids is shard.word_ids else shard.feature_ids.take(entries)
    return words, features, np.append(starts, len(entries))


@dataclass(frozen=True)
class Window(Context):
    """The words up to `reach` places away in the sentence."""

    reach: int
    is_symmetric = True

    def cost(self, run: Run) -> int:
        lengths = np.diff(np.flatnonzero(run.begins), append=len(run.entries))
        if self.reach > MAX_WINDOW and lengths.max() > MAX_SENTENCE:
            raise LimitExceeded(
                f"A sentence has {lengths.max():,} tokens, and the sentence context takes up to "
                f"{MAX_SENTENCE:,}. Use a window, or split the text into sentences."
            )
        return 20 * len(run.entries) + 4 * self._pairs(lengths)

    def _pairs(self, lengths: Array) -> int:
        return int(lengths @ np.minimum(lengths, 2 * self.reach))

    def count(self, shard: Shard) -> tuple[Matrix, Array]:
        words, features, bounds = _placed(shard)
        shape = shard.words, shard.feature_words
        room = min(self._pairs(np.diff(bounds)), shape[0] * shape[1]) + 2
        rows, counts = np.empty(room, np.int32), np.empty(room, np.int32)
        starts = starts_of(np.bincount(features + 1, minlength=shape[1] + 1))
        occurrences = np.empty(len(words), np.uint64)
        ends = np.zeros(shape[1] + 1, np.int32)
        tallies = np.zeros(shape[0] + 1, np.int32)
        compiled(_sort_occurrences)(features, bounds, self.reach, starts.copy(), occurrences)
        compiled(_count_windows)(words, starts, occurrences, tallies, rows, counts, ends)
        # Counting by feature and then turning the matrix leaves each word's features in order.
        by_feature = csc_array((counts[: ends[-1]], rows[: ends[-1]], ends), shape)
        return by_feature.tocsr(), np.arange(shape[1])

    def features(self, keys: Array, labels: Labels) -> Features:
        return Features(labels.feature_words.texts, None, labels.feature_words.frequencies)


def _sort_occurrences(
    features: Array, bounds: Array, reach: int, free: Array, occurrences: Array
) -> None:
    """Group tokens by feature, each as its position and its window's reach to either side."""
    for sentence in range(len(bounds) - 1):
        first, last = bounds[sentence], bounds[sentence + 1] - 1
        for position in range(first, last + 1):
            before = position - first if position - first < reach else reach
            after = last - position if last - position < reach else reach
            group = np.uint32(features[position] + 1)
            occurrences[np.uint64(free[group])] = position << 32 | before << 16 | after
            free[group] += 1


def _count_windows(
    words: Array,
    starts: Array,
    occurrences: Array,
    tallies: Array,
    rows: Array,
    counts: Array,
    ends: Array,
) -> None:
    """For each feature, list the words around it with their counts. Slot 0 takes NO_WORD."""
    size = 0
    for feature in range(len(ends) - 1):
        tallies[0] = 1
        for index in range(starts[feature + 1], starts[feature + 2]):
            occurrence = np.int64(occurrences[np.uint64(index)])
            position, before = occurrence >> 32, occurrence >> 16 & 0xFFFF
            for step in range(before + (occurrence & 0xFFFF)):
                word = words[np.uint64(position - before + step + (step >= before))]
                slot = np.uint32(word + 1)
                rows[np.uint64(size)] = word
                size += tallies[slot] == 0
                tallies[slot] += 1
        for cell in range(ends[feature], size):
            slot = np.uint32(rows[np.uint64(cell)] + 1)
            counts[np.uint64(cell)] = tallies[slot]
            tallies[slot] = 0
        ends[feature + 1] = size


@dataclass(frozen=True)
class PositionalWindow(ListedContext):
    """A window whose features say where the word stood: `-1:the`, `+2:of`."""

    reach: int

    def cost(self, run: Run) -> int:
        return 120 * self.reach * len(run.entries)

    def instances(self, shard: Shard) -> Instances:
        words, features, bounds = _placed(shard)
        sentences = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
        tokens, parts = np.flatnonzero(shard.run.entries != NO_WORD).astype(np.int32), []
        for distance in range(1, self.reach + 1):
            left = np.flatnonzero(sentences[:-distance] == sentences[distance:])
            for word, offset in ((left, distance), (left + distance, -distance)):
                row, column = words[word], features[word + offset].astype(np.int64)
                kept = (row != NO_WORD) & (column != NO_WORD)
                keys = (offset + self.reach) << 32 | column[kept]
                parts.append(Instances(row[kept], keys, tokens[word[kept]]))
        return Instances.joined(parts)

    def features(self, keys: Array, labels: Labels) -> Features:
        offsets = [f"{offset:+}" for offset in ((keys >> 32) - self.reach).tolist()]
        return related_words(offsets, keys & 0xFFFFFFFF, labels.feature_words)


@dataclass(frozen=True)
class Passage(ListedContext):
    """The paragraph or document that a word is in."""

    passage: int
    has_word_features = False

    def instances(self, shard: Shard) -> Instances:
        words = shard.word_ids.take(shard.run.entries)
        passages = np.cumsum(shard.run.begins >= self.passage) + (shard.passages_before - 1)
        tokens = np.flatnonzero(words != NO_WORD)
        return Instances(words[tokens], passages[tokens], tokens)

    def features(self, keys: Array, labels: Labels) -> Features:
        if len(keys) == 1:
            raise InvalidOption(
                f"The whole corpus is one {'document' if self.passage == DOCUMENT else 'paragraph'}"
                ", so all its words would be alike. Choose another context, or --format lines."
            )
        seen: dict[str, int] = {}
        names = []
        for name in (name[:400] for name in labels.documents):
            seen[name] = seen.get(name, 0) + 1
            names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        if self.passage == DOCUMENT:
            return Features([names[key] for key in keys.tolist()])
        firsts = np.flatnonzero(labels.passages == DOCUMENT)
        documents = np.searchsorted(firsts, keys, "right") - 1
        places = zip(documents.tolist(), (keys - firsts[documents] + 1).tolist(), strict=True)
        return Features([f"{names[document]} ¶{number}" for document, number in places])


def find_context(name: str, positions: bool = False) -> Context:
    from .dependencies import Dependencies

    name = name.strip().lower()
    if window := re.fullmatch(r"window(?::([0-9]{1,9}))?", name):
        reach = int(window[1] or 4)
        if not 1 <= reach <= MAX_WINDOW:
            raise InvalidOption(f"A window reaches 1 to {MAX_WINDOW} tokens, not {reach}.")
        return PositionalWindow(reach) if positions else Window(reach)
    others: dict[str, Context] = {
        "sentence": Window(MAX_SENTENCE),
        "paragraph": Passage(PARAGRAPH),
        "document": Passage(DOCUMENT),
        "dependency": Dependencies(),
    }
    if name not in others:
        raise InvalidOption(
            f"Unknown context {name!r}. Choose from: window:N, {', '.join(others)}."
        )
    if positions:
        raise InvalidOption("Only a window has positions. Leave out --positions.")
    return others[name]
