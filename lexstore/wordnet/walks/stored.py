"""The walks of a wordnet's common words, as `lex_index.walk` holds them for queries in SQL."""

from collections.abc import Iterator
from itertools import batched

import numpy as np

from lexstore.base.arrays import Array, Ragged, starts_of
from lexstore.corpus.stop_words import ENGLISH
from lexstore.measures.walks import STORED_WALKS
from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.catalog.indexing import Block
from lexstore.storage.database.pgvector import as_sparsevecs

from .profiles import Origin, Origins, Walker

_LEAST_USES = 3
_WALKS_AT_ONCE = 1000


def stored_walks(catalog: Catalog, wordnet: Model, with_pgvector: bool) -> Iterator[Block]:
    origins, walker = catalog.load(Origins, wordnet, wordnet), Walker(catalog, wordnet)
    numbers: dict[Origin, int] = {}
    words: dict[str, int] = {}
    for word in _commonest_first(catalog, wordnet, origins):
        origin = origins.of(word) if origins.lexicon.find_synset(word) is None else ()
        if origin and (origin in numbers or len(numbers) < STORED_WALKS):
            words[word] = numbers.setdefault(origin, len(numbers))
    pos = origins.lexicon.synset_column("pos")
    kinds = [{pos[synset] for synset, _ in origin} for origin in numbers]
    sole_pos = [min(kinds[walk]) if len(kinds[walk]) == 1 else None for walk in words.values()]
    yield "lex_index.walked_word", {"word": [*words], "walk_id": [*words.values()], "pos": sole_pos}

    ancestry = _Ancestry(catalog, wordnet, walker.size)
    for block in batched(numbers, _WALKS_AT_ONCE, strict=False):
        starts, synsets, values = walker.profiles(block)
        owners = Ragged(starts, synsets).owners()
        order = np.argsort(owners.astype(np.int64) << 32 | synsets)
        synsets, (plain, signed) = synsets[order], values[order].T
        squares = [np.bincount(owners, each.astype(float) ** 2) for each in (plain, signed)]
        rows = {"ids": synsets, "plain": plain, "signed": signed}
        yield (
            "lex_index.walk",
            {name: Ragged(starts, column) for name, column in rows.items()}
            | {"squares": squares[0], "signed_squares": squares[1], **ancestry.above(block)},
        )
        if with_pgvector:
            plain, signed = (
                plain / np.sqrt(squares[0])[owners],
                signed / np.sqrt(squares[1])[owners],
            )
            units = {"plain": plain, "signed": np.nan_to_num(signed)}
            yield (
                "lex_pgvector.walk",
                {
                    key: as_sparsevecs(starts, synsets, row, walker.size)
                    for key, row in units.items()
                },
            )


def _commonest_first(catalog: Catalog, wordnet: Model, origins: Origins) -> list[str]:
    """By their uses in glosses and in tagged text, with inflected forms."""
    words, glossed = catalog.read(wordnet, "lex_wordnet.gloss_word", "word", "synset_ids")
    uses = dict(zip(words, np.diff(glossed.starts).tolist(), strict=True))
    lexicon = origins.lexicon
    for word, tags in zip(lexicon.index.words, lexicon.tag_counts, strict=True):
        if tags or word in uses:
            uses[word] = uses.get(word, 0) + 2 * tags + 2
    common = (word for word, n in uses.items() if n >= _LEAST_USES and word not in ENGLISH)
    return sorted(common, key=lambda word: (-uses[word], word))


class _Ancestry:
    def __init__(self, catalog: Catalog, wordnet: Model, synsets: int) -> None:
        ids, self._ancestors, self._distances = catalog.read(
            wordnet, "lex_wordnet.ancestry", "id", "ancestor_ids", "distances"
        )
        self._rows = np.full(synsets + 1, -1)
        self._rows[ids] = np.arange(len(ids))

    def above(self, origins: tuple[Origin, ...]) -> dict[str, Ragged]:
        """Each walk's ancestors, with their distances from the nearest of its first synsets."""
        senses = Ragged.of([[synset for synset, _ in origin] for origin in origins], np.int64)
        rows: Array = self._rows[senses.values]
        cells = self._ancestors.positions(rows[rows >= 0])
        walks = senses.owners()[rows >= 0][cells.owners()]
        ancestors, distances = (
            each.values[cells.values] for each in (self._ancestors, self._distances)
        )
        order = np.argsort(distances, kind="stable")
        _, firsts = np.unique((walks.astype(np.int64) << 32 | ancestors)[order], return_index=True)
        nearest = order[firsts]
        starts = starts_of(np.bincount(walks[nearest], minlength=len(origins)))
        return {
            "ancestor_ids": Ragged(starts, ancestors[nearest]),
            "distances": Ragged(starts, distances[nearest]),
        }
