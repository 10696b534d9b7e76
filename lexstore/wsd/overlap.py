"""Lesk's methods: how many words a sense's glosses share with its context."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.base.words import normalize
from lexstore.kernels import compiled
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.lexicon import Lexicon

from .text import Text

if TYPE_CHECKING:
    from lexstore.spaces.counts import Matrix

_REMEMBERED_WORDS = 200_000


class GlossStems(NamedTuple):
    """The distinct stems of each synset."""

    definitions: Ragged
    examples: Ragged
    extended: Ragged  # in its own texts, and in the definitions of its relatives
    rarities: Floats  # of each stem


class Signatures:
    """The stems in each synset's glosses. Get one with `catalog.load(Signatures, wordnet)`."""

    def __init__(self, catalog: Catalog, wordnet: Model) -> None:
        self._lexicon = catalog.load(Lexicon, wordnet, wordnet)
        self.words, self.stem_ids = catalog.read(
            wordnet, "lex_wordnet.gloss_word", "word", "stem_id"
        )
        self.stem_of = dict(zip(self.words, self.stem_ids.tolist(), strict=True))
        self.glosses = catalog.cached(_gloss_stems, wordnet)
        self.stems = lru_cache(_REMEMBERED_WORDS)(self._find_stems)

    def of_tokens(self, text: Text) -> Ragged:
        return Ragged.of(list(map(self.stems, text.forms)), np.int32)

    def _find_stems(self, form: str) -> list[int]:
        """Those of a token's words that are no stop words. `lex_measure.stem_id` agrees."""
        stems = []
        for word in normalize(form).split():
            if (stem := self.stem_of.get(word)) is None:
                bases = (self.stem_of.get(base) for base, _ in self._lexicon.base_forms(word))
                stem = next((each for each in bases if each is not None), 0)
            stems += [stem] * (stem > 0)
        return stems


def _gloss_stems(catalog: Catalog, wordnet: Model) -> GlossStems:
    stem_ids = catalog.column(wordnet, "lex_wordnet.gloss_word", "stem_id")
    *texts, relatives = catalog.read(
        wordnet, "lex_wordnet.gloss", "tokens", "example_tokens", "related_ids"
    )
    size = len(relatives.starts) - 1

    def stems_in(tokens: Ragged) -> "Matrix":
        stems = stem_ids[abs(tokens.values)]
        kept = stems > 0
        rows = Ragged.of_sets(tokens.owners()[kept], stems[kept], size, np.int32)
        return as_matrix(rows, len(stem_ids))

    definitions, examples = map(stems_in, texts)
    extended = as_matrix(relatives, size) @ definitions + examples
    uses = np.bincount((definitions + examples).indices, minlength=len(stem_ids))
    return GlossStems(
        as_rows(definitions), as_rows(examples), as_rows(extended), np.log(size / uses.clip(1))
    )


def as_matrix(rows: Ragged, width: int) -> "Matrix":
    from scipy.sparse import csr_array

    ones = np.ones(len(rows.values), bool)
    return csr_array((ones, rows.values, rows.starts), (len(rows.starts) - 1, width))


def as_rows(matrix: "Matrix") -> Ragged:
    return Ragged(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32))


def overlaps(
    text: Text,
    stems: Ragged,
    choices: Ragged,
    signatures: Ragged,
    worths: Floats,
    spans: Array | None = None,
) -> Floats:
    """For each choice, the worth of the stems in its signature that are also around its target.

    `stems` has a row for each token, and `choices` holds rows of `signatures`. The context is the
    sentence, or else `spans`. The target's own stems do not count, unless other words bring them.
    """
    starts, stops = text.sentences if spans is None else spans
    scores = np.zeros(len(choices.values))
    compiled(_overlap)(text.places, starts, stops, *stems, *choices, *signatures, worths, scores)
    return scores


def _overlap(
    places: Array,
    firsts: Array,
    stops: Array,
    token_starts: Array,
    stems: Array,
    choice_starts: Array,
    choices: Array,
    signature_starts: Array,
    signatures: Array,
    worths: Floats,
    scores: Floats,
) -> None:
    seen = np.zeros(len(worths), np.int32)
    first = stop = 0  # the stems that `seen` counts
    for target in range(len(places)):
        if token_starts[firsts[target]] != first or token_starts[stops[target]] != stop:
            for at in range(first, stop):
                seen[stems[at]] = 0
            first, stop = token_starts[firsts[target]], token_starts[stops[target]]
            for at in range(first, stop):
                seen[stems[at]] += 1
        own = range(token_starts[places[target]], token_starts[places[target] + 1])
        for at in own:
            seen[stems[at]] -= 1
        for choice in range(choice_starts[target], choice_starts[target + 1]):
            row = choices[choice]
            for cell in range(
                np.uint64(signature_starts[row]), np.uint64(signature_starts[row + 1])
            ):
                if seen[np.uint32(signatures[cell])]:
                    scores[choice] += worths[signatures[cell]]
        for at in own:
            seen[stems[at]] += 1
