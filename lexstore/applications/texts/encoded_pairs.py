"""The part of `similar_pairs` that needs an encoder: pairs with a term that the wordnet lacks."""

import numpy as np

from lexstore.measures.texts import ALIGNMENT_SHARE
from lexstore.scoring.results import Cell
from lexstore.wordnet.lexicon import Lexicon

from .alignment import WordScorer, alignments

_ROWS_AT_ONCE = 500


def lacked_terms(scorer: WordScorer, terms: list[str], exact: bool) -> set[str]:
    request = scorer.request()
    lexicon = scorer.store.catalog.load(Lexicon, request.wordnet, request.lexicon_a)
    return {term for term in terms if not lexicon.synset_ids(term, exact=exact)}


def close_texts(
    scorer: WordScorer, terms: list[str], lacked: set[str], threshold: float
) -> list[Cell]:
    """Words are matched only where the cosine leaves the threshold within reach."""
    analysis, is_lacked = scorer.analysis(terms), np.array([term in lacked for term in terms])
    assert analysis.vectors is not None
    least, found = (threshold - ALIGNMENT_SHARE) / (1 - ALIGNMENT_SHARE) - 1e-5, list[Cell]()
    for first in range(0, len(terms), _ROWS_AT_ONCE):
        cosines = analysis.vectors[first : first + _ROWS_AT_ONCE] @ analysis.vectors.T
        a, b = np.nonzero(cosines.clip(0) >= least)
        a += first
        wanted = (a < b) & (is_lacked[a] | is_lacked[b])
        a, b = a[wanted], b[wanted]
        scores = alignments(scorer, analysis, a, b)
        close = (each[scores >= threshold].tolist() for each in (a, b, scores))
        found += (Cell(terms[x], terms[y], score) for x, y, score in zip(*close, strict=True))
    return found
