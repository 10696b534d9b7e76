"""Finds documents that share a passage, reworded or not.

Passages that share rare words or senses are the candidates, and only those are aligned in full.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from lexstore.base import progress
from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.corpus.options import Corpus
from lexstore.corpus.reader import CorpusReader
from lexstore.corpus.tokens import Run
from lexstore.kernels import in_blocks
from lexstore.parameters import ModelRef
from lexstore.scoring.session import Session
from lexstore.scoring.terms import as_count
from lexstore.spaces.counts import Matrix
from lexstore.wordnet.hierarchy import read_hierarchy
from lexstore.wordnet.lexicon import Lexicon

from .alignment import Analysis, Units, WordScorer, alignments, require_bounded
from .passages import Passages, idf_of

_MOST_HOLDERS = 300  # a word or sense that more passages have suggests no candidates
_SENSES_A_WORD = 3
_PARTNERS_A_PASSAGE = 3
_LEAST_CANDIDATES = 2000
_PASSAGES_A_BLOCK = 500


class Match(NamedTuple):
    a: str  # the two documents
    b: str
    score: float  # the text similarity of their closest passages
    passages: int  # how many pairs of their passages come within a tenth of that
    passage_a: str
    passage_b: str


def find_overlaps(
    store: Session,
    corpus: Corpus,
    measure: str | None = None,
    model: ModelRef | None = None,
    *,
    k: int = 20,
    lang: str | None = None,
    format: str | None = None,
    text_column: str | None = None,
    encoding: str = "utf-8",
) -> list[Match]:
    """The `k` pairs of documents with the most alike passages."""
    reader = CorpusReader(format, encoding, text_column)
    return overlaps_in(WordScorer(store, measure, model, lang), reader, reader.read(corpus), k)


def overlaps_in(
    scorer: WordScorer, reader: CorpusReader, runs: Iterable[Run], k: int
) -> list[Match]:
    k = as_count(k)
    require_bounded(scorer.request().measure)  # before the corpus is read
    passages = Passages.read(reader, runs)
    return best_matches(passages, *aligned_candidates(scorer, passages, k), k)


def aligned_candidates(
    scorer: WordScorer, passages: Passages, k: int
) -> tuple[Array, Array, Floats]:
    """Pairs of passages, and their text similarity."""
    counts = passages.counts
    features = hstack((counts, counts @ _senses(scorer, passages.words))).tocsr()
    a, b, _ = closest_passages(passages, features, max(_LEAST_CANDIDATES, 10 * k))
    with progress.task("Aligning passages"):
        rows = Ragged(counts.indptr, counts.indices)
        return (
            a,
            b,
            alignments(
                scorer, Analysis(list(passages.words), Units.of_words(idf_of(counts)), rows), a, b
            ),
        )


def closest_passages(passages: Passages, counts: Matrix, most: int) -> tuple[Array, Array, Floats]:
    """Pairs from different documents with a high TF-IDF cosine, found through rare features."""
    weights = csr_array(
        (np.log1p(counts.data) * idf_of(counts)[counts.indices], counts.indices, counts.indptr),
        counts.shape,
    )
    weights.data /= np.sqrt((weights * weights).sum(axis=1))[
        Ragged(weights.indptr, weights.indices).owners()
    ]
    rare = weights[
        :, np.flatnonzero(np.bincount(counts.indices, minlength=counts.shape[1]) <= _MOST_HOLDERS)
    ]
    holders, documents = rare.T.tocsr(), passages.documents

    with progress.task("Finding candidates", counts.shape[0]) as advance:

        def partners(block: slice) -> Array:
            shared, found = rare[block] @ holders, []
            for line, passage in enumerate(range(block.start, block.stop)):
                cells = slice(shared.indptr[line], shared.indptr[line + 1])
                others = shared.indices[cells]
                scores = shared.data[cells] * (documents[others] != documents[passage])
                best = (
                    np.argpartition(-scores, min(_PARTNERS_A_PASSAGE, len(scores)) - 1)
                    if len(scores)
                    else others
                )
                best = best[:_PARTNERS_A_PASSAGE]
                found += [
                    sorted((passage, other)) for other in others[best[scores[best] > 0]].tolist()
                ]
            advance(block.stop - block.start)
            return np.array(found, np.int64).reshape(-1, 2)

        pairs = np.unique(
            np.vstack(in_blocks(partners, counts.shape[0], _PASSAGES_A_BLOCK)), axis=0
        )

    def cosines(block: slice) -> Floats:
        return (weights[pairs[block, 0]] * weights[pairs[block, 1]]).sum(axis=1)

    scores = np.concatenate([np.zeros(0), *in_blocks(cosines, len(pairs), 20_000)])
    order = np.argsort(-scores, stable=True)
    # Each document gets its own few, so that a crowd of plain copies cannot hide a reworded one.
    by_document = Ragged.grouped(
        documents[pairs[order]].ravel(), np.repeat(order, 2), len(passages.names)
    )
    places = np.arange(len(by_document.values)) - by_document.starts[by_document.owners()]
    best = np.union1d(order[:most], by_document.values[places < _PARTNERS_A_PASSAGE])
    return pairs[best, 0], pairs[best, 1], scores[best]


def best_matches(passages: Passages, a: Array, b: Array, scores: Floats, k: int) -> list[Match]:
    by_documents: dict[tuple[int, int], list[int]] = {}
    for pair in np.argsort(-scores, stable=True).tolist():
        by_documents.setdefault(
            (passages.documents[a[pair]], passages.documents[b[pair]]), []
        ).append(pair)
    ranked = sorted(
        (
            -round(scores[pairs[0]], 9),
            -int(np.sum(scores[pairs] >= 0.9 * scores[pairs[0]])),
            key,
            pairs[0],
        )
        for key, pairs in by_documents.items()
    )
    return [
        Match(
            passages.names[one],
            passages.names[other],
            float(scores[best]),
            -count,
            passages.text(a[best]),
            passages.text(b[best]),
        )
        for _, count, (one, other), best in ranked[:k]
    ]


def _senses(scorer: WordScorer, words: list[str]) -> Matrix:
    """Each word's likeliest synsets and their hypernyms, through which other words meet it."""
    catalog, request = scorer.store.catalog, scorer.request()
    if (wordnet := request.wordnet) is None:
        return csr_array((len(words), 1))
    lexicon = catalog.load(Lexicon, wordnet, request.lexicon_a)
    counts, synsets = lexicon.sense_column("tag_count").tolist(), lexicon.sense_synsets
    likeliest = (
        sorted(lexicon.index.senses(word), key=lambda sense: -counts[sense]) for word in words
    )
    rows = Ragged.of(
        [[synsets[sense] for sense in senses[:_SENSES_A_WORD]] for senses in likeliest], np.int64
    )
    hierarchy, size = catalog.load(read_hierarchy, wordnet), max(*synsets, lexicon.size) + 1
    ends = (
        each[hierarchy.distances == 1]
        for each in (hierarchy.ancestors.owners(), hierarchy.ancestors.values)
    )
    upwards = csr_array((np.ones(np.sum(hierarchy.distances == 1)), tuple(ends)), (size, size))
    own = csr_array((np.ones(len(rows.values)), rows.values, rows.starts), (len(words), size))
    senses: Matrix = (own + own @ upwards).tocsr()
    return senses
