"""From a corpus to a table of counts: read it once, then count it in shards."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from lexstore.base import progress
from lexstore.corpus.reader import CorpusReader, whole_sentences
from lexstore.corpus.tokens import PARAGRAPH, Run
from lexstore.errors import InvalidOption
from lexstore.storage.catalog.draft import Draft

from .contexts import Context, Labels, ListedContext, Shard, Window
from .counts import FeatureTable, ShardedCounts
from .evidence import write_instances, write_occurrences
from .shards import Kept, Workspace
from .vocabulary import Vocabulary, WordRules

_RUN_SIZE = 200_000
_SMALLEST_SHARD = 20_000_000  # bytes of work that are worth a thread
_LARGEST_SHARD = 4_000_000_000  # so that its counts fit in 32 bits


class _KeptRun(NamedTuple):
    columns: list[Kept | None]
    cost: int
    passages: int


def count_corpus(
    reader: CorpusReader,
    runs: Iterable[Run],
    rules: WordRules,
    context: Context,
    space: Workspace,
    evidence_in: Draft | None = None,
) -> FeatureTable:
    """Count the runs that `reader` gives. The result does not depend on how they are sharded.

    For a stored corpus, `evidence_in` is given the positions behind the counts.
    """
    vocabulary = Vocabulary(reader.entries, rules)
    kept, passages = [], [np.zeros(0, np.uint8)]
    for run in whole_sentences(runs, min(_RUN_SIZE, space.bytes_a_worker // 500 + 1)):
        cost, run = context.cost(run), vocabulary.words_of(run)
        passages.append(run.begins[run.begins >= PARAGRAPH])
        columns = [None if column is None else space.keep(column) for column in run]
        kept.append(_KeptRun(columns, cost, int(np.sum(passages[-1] >= context.passage))))

    words, feature_words = vocabulary.select()
    if not words.texts:
        raise InvalidOption(
            f"No word of the corpus occurs {rules.min_count} times. Lower --min-count."
            if vocabulary.tokens
            else "The corpus holds no words. Check its path and --format."
        )
    sizes = len(words.texts), len(feature_words.texts)
    tables = words.ids, feature_words.ids, vocabulary.spelling_ids(), *sizes, reader.relations.texts
    groups = _groups(kept, space)
    counts = ShardedCounts(space, sizes[0])
    with progress.task("Counting", len(groups)) as advance:
        shards = (Shard(run, before, *tables) for run, before in _joined(groups))
        for matrix, keys in space.workers.map(context.count, shards):
            counts.add(matrix, keys)
            advance(1)
    if not counts.row_totals.any():
        raise InvalidOption("No word of the corpus has a context. Check --context and --min-count.")
    if evidence_in:
        with progress.task("Noting where each count is from"):
            shards = (Shard(run, before, *tables) for run, before in _joined(groups))
            if isinstance(context, ListedContext):
                write_instances(evidence_in, context, shards, counts)
            else:
                write_occurrences(evidence_in, shards, words, feature_words)

    texts = vocabulary.words.texts, reader.relations.texts, reader.document_names
    features = context.features(
        counts.keys, Labels(feature_words, *texts, np.concatenate(passages))
    )
    return FeatureTable(
        words.texts,
        features.names,
        counts,
        pos=words.pos,
        relations=features.relations,
        word_frequencies=words.frequencies,
        feature_frequencies=features.frequencies,
        tokens=vocabulary.tokens,
        is_symmetric=context.is_symmetric and feature_words is words,
        forms=vocabulary.forms(words),
    )


def compile_counting() -> None:
    """Compile the kernels that count windows now, rather than in the first load."""
    reader = CorpusReader()
    with Workspace() as space:
        count_corpus(reader, reader.read_texts(["two words"]), WordRules(), Window(1), space)


def _groups(runs: list[_KeptRun], space: Workspace) -> list[list[_KeptRun]]:
    """Shards of even cost: one for each thread, or more if memory needs it."""
    total = sum(run.cost for run in runs)
    most = min(space.bytes_a_worker, _LARGEST_SHARD)
    threads = space.workers.threads
    shards = 1 if total <= min(most, _SMALLEST_SHARD) else threads * -(-total // (threads * most))
    groups: dict[int, list[_KeptRun]] = {}
    before = 0
    for run in runs:
        groups.setdefault((before + run.cost // 2) * shards // total, []).append(run)
        before += run.cost
    return list(groups.values())


def _joined(groups: list[list[_KeptRun]]) -> Iterator[tuple[Run, int]]:
    passages = 0
    for group in groups:
        runs = [Run._make(None if c is None else c[:] for c in run.columns) for run in group]
        yield Run.join(runs), passages
        passages += sum(run.passages for run in group)
