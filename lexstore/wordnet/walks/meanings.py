"""Terms' vectors from an encoder. `lex_measure.term_meaning` agrees, for a wordnet's own terms."""

import re
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.base.progress import say
from lexstore.base.words import normalize
from lexstore.encoders.files import can_encode, open_network
from lexstore.encoders.readings import units
from lexstore.encoders.stored import StoredEncoder
from lexstore.errors import EncoderMissing
from lexstore.wordnet.lexicon import Lexicon

from .profiles import Origin

_WORD, _NAME = re.compile(r"\w"), re.compile(r"[.#][nvars][.#][0-9]+$")


class Side(NamedTuple):
    """One side of some pairs: its distinct terms, and each pair's among them."""

    lexicon: Lexicon
    pos: str | None
    terms: list[str | None]
    origins: list[Origin]
    rows: Array

    @property
    def is_known(self) -> Array:
        return np.array(list(map(bool, self.origins)))

    @property
    def is_usable(self) -> Array:
        usable: Array = self.is_known | np.array(list(map(is_new_text, self.terms)))
        return usable


class Meanings:
    def __init__(self, encoder: StoredEncoder, exact: bool) -> None:
        self.encoder, self._exact = encoder, exact
        self._may_encode = can_encode()

    def cosines(self, a: Side, b: Side) -> Floats:
        """NaN where a term is missing, or is new and cannot be encoded here."""
        x, y = self._vectors(a), self._vectors(b)
        cosines: Floats = np.einsum("ij,ij->i", x[a.rows], y[b.rows])
        is_known = a.is_known[a.rows] & b.is_known[b.rows]
        cosines[~is_known] = np.nan
        new = np.flatnonzero(~is_known & a.is_usable[a.rows] & b.is_usable[b.rows])
        if len(new) and self.can_encode():
            x, y = self._with_new_text(a, x, new), self._with_new_text(b, y, new)
            cosines[new] = np.einsum("ij,ij->i", x[a.rows[new]], y[b.rows[new]])
        return cosines.clip(max=1)

    def can_encode(self) -> bool:
        """A client with no encoder gives what SQL does."""
        try:
            return self._may_encode and bool(open_network(self.encoder.model))
        except EncoderMissing as missing:
            say(f"Terms that the wordnet lacks get no score. {missing}")
            self._may_encode = False
            return False

    def _vectors(self, side: Side) -> Floats:
        synsets = Ragged.of([[synset for synset, _ in each] for each in side.origins], np.int64)
        weights = [weight for origin in side.origins for _, weight in origin]
        cells = np.array(weights), np.arange(len(weights)), synsets.starts
        mixing = csr_array(cells, (len(side.origins), len(weights)))
        vectors = units(mixing @ self.encoder.meanings.take(synsets.values, np.float64))
        words = np.array([self._word_row(side, term) for term in side.terms])
        vectors[words >= 0] += self.encoder.words.take(words[words >= 0], np.float64)
        return units(vectors)

    def _word_row(self, side: Side, term: str | None) -> int:
        """That of its first lemma, or -1. Only the wordnet's own language has any."""
        lexicon = side.lexicon
        if not term or lexicon.model != lexicon.wordnet or lexicon.find_synset(term) is not None:
            return -1
        senses = lexicon.index.senses(normalize(term), side.pos, self._exact)
        return self.encoder.word_rows.get(lexicon.index.words[senses[0]], -1) if senses else -1

    def _with_new_text(self, side: Side, vectors: Floats, pairs: Array) -> Floats:
        """The terms of these pairs get a vector as words, if the store has none."""
        lacking = {
            row: term
            for row in np.unique(side.rows[pairs]).tolist()
            if (term := side.terms[row])
            and self._word_row(side, term) < 0
            and side.lexicon.find_synset(term) is None
        }
        vectors = vectors.copy()
        texts = [term.replace("_", " ") for term in lacking.values()]
        vectors[list(lacking)] += self.encoder.encode(texts, "word")
        return units(vectors)


def is_new_text(term: str | None) -> bool:
    """A misspelt synset's name is not text to be encoded."""
    return bool(term and _WORD.search(term) and not _NAME.search(term))
