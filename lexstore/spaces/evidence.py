"""Stores where in a corpus each count of a space comes from. sql/41_evidence.sql reads it."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array, vstack

from lexstore.base.arrays import Array
from lexstore.corpus.stored.postings import Postings
from lexstore.corpus.tokens import NO_WORD
from lexstore.storage.catalog.draft import Draft

from .contexts import ListedContext, Shard
from .counts import ShardedCounts
from .vocabulary import Selection

# A token's place in a window is its sentence's position times this, plus the words before it.
_PLACES_A_POSITION = 1 << 16


def write_instances(
    draft: Draft, context: ListedContext, shards: Iterable[Shard], counts: ShardedCounts
) -> None:
    """A posting for each count: by word, and within a word by rising feature."""
    table = vstack([counts.rows(block) for block in counts.blocks()], format="csr")
    postings = Postings(table.data)
    cells = csr_array((np.arange(table.nnz), table.indices, table.indptr), table.shape)
    for shard in shards:
        assert shard.run.positions is not None
        rows, keys, tokens = context.instances(shard)
        if len(rows):
            order = np.argsort(tokens, kind="stable")
            owners = cells[rows[order], np.searchsorted(counts.keys, keys[order])]
            postings.add(np.asarray(owners), positions=shard.run.positions[tokens[order]])
    postings.write_as_evidence(draft, table.indptr)


def write_occurrences(
    draft: Draft, shards: Iterable[Shard], words: Selection, feature_words: Selection
) -> None:
    """For windows, whose counts are too many to list: a posting for each token, with its place.

    The words of features follow those of rows, unless they are the same.
    """
    selections = [words] if feature_words is words else [words, feature_words]
    postings = Postings(np.concatenate([each.frequencies for each in selections]))
    for shard in shards:
        entries, positions = shard.run.entries, shard.run.positions
        assert positions is not None
        firsts = np.flatnonzero(shard.run.begins)[np.cumsum(shard.run.begins > 0) - 1]
        placed: Array = np.cumsum(entries != NO_WORD)
        places = positions[firsts].astype(np.int64) * _PLACES_A_POSITION + placed - placed[firsts]
        for selection, first_id in zip(selections, (0, len(words.texts)), strict=False):
            ids = selection.ids[entries]
            kept = ids != NO_WORD
            postings.add(ids[kept] + first_id, positions=positions[kept], places=places[kept])
    postings.write_as_evidence(draft)
    draft.details["has_windows"] = True
