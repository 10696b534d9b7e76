"""Trains word2vec or fastText on a corpus, through gensim."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import pairwise

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Array, Floats
from lexstore.corpus.options import Corpus
from lexstore.corpus.reader import CorpusReader, whole_sentences
from lexstore.corpus.tokens import NO_WORD
from lexstore.errors import Error, InvalidOption, check_choice
from lexstore.kernels import CORES
from lexstore.spaces.shards import Kept, Workspace
from lexstore.spaces.vocabulary import Vocabulary, WordRules

from .writing import MAX_DIMENSIONS

_RUN_SIZE = 200_000
_LONGEST_SENTENCE = 10_000  # gensim ignores the words after these
_RANGES = {
    "dimensions": (1, MAX_DIMENSIONS),
    "window": (1, _LONGEST_SENTENCE),
    "epochs": (1, 10_000),
    "min_count": (1, 2**62),
    "seed": (0, 2**32 - 1),
}


@dataclass(frozen=True)
class Training:
    """The defaults are gensim's."""

    method: str = "word2vec"
    skip_gram: bool = False
    dimensions: int = 100
    window: int = 5
    epochs: int = 5
    min_count: int = 5
    case: str = "lower"
    seed: int | None = None

    def __post_init__(self) -> None:
        check_choice("method", self.method, ("word2vec", "fasttext"))
        check_choice("case", self.case, ("lower", "keep"))
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                option = name.replace("_", "-")
                raise InvalidOption(f"--{option} must be from {least} to {most:,}, not {value}.")
        if find_spec("gensim") is None:
            raise Error("Training needs gensim. docs/vectors.md says how to install it.")

    def run(
        self, reader: CorpusReader, corpus: Corpus, as_written: bool
    ) -> tuple[list[str], Array, Floats]:
        """The corpus's words, most frequent first, with their vectors and frequencies."""
        from gensim.models import FastText, Word2Vec

        rules = WordRules(self.case == "lower", as_written, min_count=self.min_count)
        vocabulary = Vocabulary(reader.entries, rules)
        with Workspace() as workspace:
            runs = []
            for run in map(vocabulary.words_of, whole_sentences(reader.read(corpus), _RUN_SIZE)):
                is_word = run.entries != NO_WORD
                starts = (np.cumsum(is_word) - is_word)[run.begins > 0]
                runs.append((workspace.keep(run.entries[is_word]), workspace.keep(starts)))
            words, _ = vocabulary.select()
            if not words.texts:
                raise InvalidOption(
                    f"No word of the corpus occurs {self.min_count} times. Lower --min-count."
                )
            texts = np.array(vocabulary.words.texts, object)
            with progress.task("Training", len(runs) * (self.epochs + 1)) as advance:
                trained = (FastText if self.method == "fasttext" else Word2Vec)(
                    _Sentences(runs, texts, advance),
                    sg=int(self.skip_gram),
                    vector_size=self.dimensions,
                    window=self.window,
                    epochs=self.epochs,
                    min_count=self.min_count,
                    seed=1 if self.seed is None else self.seed,
                    workers=CORES if self.seed is None else 1,  # threads race, so runs differ
                ).wv
        return words.texts, trained[words.texts], words.frequencies


@dataclass
class _Sentences:
    """A corpus that gensim can pass over many times, although its files were read once."""

    runs: list[tuple[Kept, Kept]]  # the numbers of words, and where sentences start among them
    texts: Array
    advance: progress.Advance

    def __iter__(self) -> Iterator[list[str]]:
        for numbers, starts in self.runs:
            words = self.texts[numbers[:]].tolist()
            for start, stop in pairwise([*starts[:].tolist(), len(words)]):
                for first in range(start, stop, _LONGEST_SENTENCE):
                    yield words[first : min(first + _LONGEST_SENTENCE, stop)]
            self.advance(1)
