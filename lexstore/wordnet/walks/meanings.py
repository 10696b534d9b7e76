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

_MAX_REMEMBERED = 40_000  # vectors of 3 to 6 kB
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
        self._remembered: dict[tuple[object, ...], Floats] = {}

    def cosines(self, a: Side, b: Side) -> Floats:
        """NaN where a term is missing, or is new and cannot be encoded here."""
        is_known = a.is_known[a.rows] & b.is_known[b.rows]
        is_new = ~is_known & a.is_usable[a.rows] & b.is_usable[b.rows]
        cosines = np.full(len(is_known), np.nan)
        for pairs, reads_text in ((is_known, False), (is_new, True)):
            if pairs.any() and (not reads_text or self.can_encode()):
                x, y = (self._vectors(side, side.rows[pairs], reads_text) for side in (a, b))
                cosines[pairs] = np.einsum("ij,ij->i", x, y)
        return cosines.clip(max=1)

    def can_encode(self) -> bool:
        """A client with no encoder gives what SQL does."""
        try:
            return self._may_encode and bool(open_network(self.encoder.model))
        except EncoderMissing as missing:
            say(f"Terms that the wordnet lacks get no score. {missing}")
            self._may_encode = False
            return False

    def _vectors(self, side: Side, rows: Array, reads_text: bool) -> Floats:
        """Of these terms. A long batch comes in blocks, which mostly have the same ones."""
        distinct, places = np.unique(rows, return_inverse=True)
        keys = {n: (side.lexicon, side.pos, side.terms[n], reads_text) for n in distinct.tolist()}
        if len(self._remembered) > _MAX_REMEMBERED:
            self._remembered = {}
        remembered = self._remembered
        if new := [n for n, key in keys.items() if key not in remembered]:
            vectors = self._worked_out(side, new, reads_text)
            remembered.update(zip(map(keys.__getitem__, new), vectors, strict=True))
        found: Floats = np.array([remembered[key] for key in keys.values()])[places]
        return found

    def _worked_out(self, side: Side, rows: list[int], reads_text: bool) -> Floats:
        """With `reads_text`, a word that has no stored vector of its own is encoded."""
        origins, terms = [side.origins[n] for n in rows], [side.terms[n] or "" for n in rows]
        synsets = Ragged.of([[synset for synset, _ in each] for each in origins], np.int64)
        weights = [weight for origin in origins for _, weight in origin]
        cells = np.array(weights), np.arange(len(weights)), synsets.starts
        mixing = csr_array(cells, (len(origins), len(weights)))
        vectors = units(mixing @ self.encoder.meanings.take(synsets.values, np.float64))
        words = np.array([self._word_row(side, term) for term in terms])
        vectors[words >= 0] += self.encoder.words.take(words[words >= 0], np.float64)
        if reads_text:
            lacking = [
                n for n in np.flatnonzero(words < 0) if side.lexicon.find_synset(terms[n]) is None
            ]
            vectors[lacking] += self.encoder.encode(
                [terms[n].replace("_", " ") for n in lacking], "word"
            )
        return units(vectors)

    def _word_row(self, side: Side, term: str | None) -> int:
        """That of its first lemma, or -1. Only the wordnet's own language has any."""
        lexicon = side.lexicon
        if not term or lexicon.model != lexicon.wordnet or lexicon.find_synset(term) is not None:
            return -1
        senses = lexicon.index.senses(normalize(term), side.pos, self._exact)
        return self.encoder.word_rows.get(lexicon.index.words[senses[0]], -1) if senses else -1


def is_new_text(term: str | None) -> bool:
    """A misspelt synset's name is not text to be encoded."""
    return bool(term and _WORD.search(term) and not _NAME.search(term))
