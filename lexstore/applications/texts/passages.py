"""Cuts documents into passages of whole sentences."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.base.words import normalize
from lexstore.corpus.reader import CorpusReader
from lexstore.corpus.tokens import DOCUMENT, Run
from lexstore.errors import InvalidOption
from lexstore.spaces.counts import Matrix

from .alignment import is_content

PASSAGE_WORDS = 30  # content words: a passage ends with the sentence that reaches so many
_LONGEST_SENTENCE = 200  # tokens; text with no full stops is cut here


class Passages(NamedTuple):
    names: list[str]  # of the documents
    documents: Array  # each passage's
    tokens: Ragged  # each passage's, as numbers into `forms`
    forms: list[str]
    words: list[str]  # the content words, in lower case
    counts: Matrix  # of each word in each passage

    @classmethod
    def read(cls, reader: CorpusReader, runs: Iterable[Run]) -> "Passages":
        parts = [Run(run.entries, run.begins) for run in runs]
        if len(reader.document_names) < 2:
            raise InvalidOption(
                "There are not two documents with words to compare. Give two texts or more."
            )
        entries, begins, *_ = Run.join(parts)
        forms, numbers = (
            [entry.partition("\t")[0] for entry in reader.entries.texts],
            dict[str, int](),
        )
        lowered = map(normalize, forms)
        word_of = np.array(
            [numbers.setdefault(w, len(numbers)) if is_content(w) else -1 for w in lowered]
        )
        words = word_of[entries]
        before: Array = np.cumsum(words >= 0) - (words >= 0)
        sentences = np.flatnonzero(begins)
        offsets = np.arange(len(begins)) - np.repeat(
            sentences, np.diff(sentences, append=len(begins))
        )
        cuts = np.flatnonzero(offsets % _LONGEST_SENTENCE == 0)
        documents = np.cumsum(begins == DOCUMENT) - 1
        ends = np.bincount(documents, words >= 0).cumsum()[documents[cuts]]
        starts: list[int] = []
        begun = 0
        for cut, level, at, end in zip(
            *(each.tolist() for each in (cuts, begins[cuts], before[cuts], ends)), strict=True
        ):
            if level == DOCUMENT or (at - begun >= PASSAGE_WORDS and end - at >= PASSAGE_WORDS / 2):
                starts.append(cut)
                begun = at
        tokens = Ragged(np.array([*starts, len(entries)]), entries)
        cells = tokens.owners()[words >= 0], words[words >= 0]
        counts = coo_array((np.ones(len(cells[0])), cells), (len(starts), len(numbers))).tocsr()
        return cls(reader.document_names, documents[starts], tokens, forms, list(numbers), counts)

    def text(self, passage: int) -> str:
        forms = (self.forms[token] for token in self.tokens.row(passage).tolist())
        return "".join(
            form if form[0] in ".,;:!?)'’" or form == "n't" else f" {form}" for form in forms
        ).strip()


def idf_of(counts: Matrix) -> Floats:
    idf: Floats = np.log1p(
        counts.shape[0] / np.bincount(counts.indices, minlength=counts.shape[1]).clip(1)
    )
    return idf
