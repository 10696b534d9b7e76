"""Tags English with a small bidirectional LSTM that is part of the package.

It reads each word's spelling and what the wordnet says of it. Its classes tell a base form from an
inflected one, so they also choose the lemma. `fitting/tagger.py` trains it.
"""

import math
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lexstore.base.arrays import Array, starts_of
from lexstore.base.words import PARTS_OF_SPEECH, loosen, normalize
from lexstore.wordnet.lexicon import ALWAYS, Lexicon

NAME = "lstm-1"  # for labels; raise it with each new training
WEIGHTS_FILE = Path(__file__).with_name("tagger.npz")

# Each part of speech as spelled and, with a plus, inflected. Then names, and the closed classes.
OPEN_CLASSES = tuple(pos + mark for pos in PARTS_OF_SPEECH for mark in ("", "+"))
CLASSES = (*OPEN_CLASSES, "NAME", "AUX", "PRON", "DET", "ADP", "CONJ", "PRT", "NUM", ".", "X")
SPELLING_ROWS, LEXICON_WIDTH = 4096, 2 * len(OPEN_CLASSES) + 3

_LONGEST_STRETCH = 120  # tokens that are read together
_TOKENS_AT_ONCE = 4000
_PLAIN_MARKS = str.maketrans("’‘“”«»—–", '\'\'""""--')


class WordFeatures(NamedTuple):
    word: str
    spelling: list[int]  # rows for its affixes and its shape
    lexicon: list[float]


def word_features(form: str, lexicon: Lexicon, tag_counts: Sequence[int]) -> WordFeatures:
    form = form.translate(_PLAIN_MARKS).replace("``", '"').replace("''", '"')
    word = normalize(form)
    shape = re.sub(r"(.)\1\1+", r"\1\1", "".join(map(_shape, form[:20])))
    parts = [f"={shape}", f"{word[:2]}-", *(f"-{word[-length:]}" for length in (1, 2, 3, 4))]
    counts, sizes = [0] * len(OPEN_CLASSES), [0] * len(OPEN_CLASSES)
    name_count = names = 0
    for lemma, pos in lexicon.index.base_forms(word):
        if pos in PARTS_OF_SPEECH:
            column = OPEN_CLASSES.index(open_class(word, lemma, pos))
            for sense in lexicon.index.own_senses(lemma, pos):
                if pos == "n" and lexicon.capitals[sense] == ALWAYS:
                    name_count, names = name_count + tag_counts[sense], names + 1
                else:
                    counts[column] += tag_counts[sense]
                    sizes[column] += 1
    has_counts = float(lexicon.has_tag_counts)
    return WordFeatures(
        word if word.isalpha() else re.sub(r"\d", "0", word),
        [crc32(part.encode(errors="replace")) % SPELLING_ROWS for part in parts],
        [*(math.log1p(each) / 2 for each in (*counts, name_count, *sizes, names)), has_counts],
    )


def open_class(word: str, lemma: str, pos: str) -> str:
    return pos if loosen(word) == loosen(lemma) else f"{pos}+"


def _shape(character: str) -> str:
    if character.isalpha():
        return "X" if character.isupper() else "x"
    return "0" if character.isdigit() else character


class Tagger:
    def __init__(self, file: Path = WEIGHTS_FILE) -> None:
        with np.load(file) as stored:
            words = stored["vocabulary"].tobytes().decode().split("\n")
            self._rows = {word: row for row, word in enumerate(words, 1)}
            self._weights = {
                name: stored[name].astype(np.float32) * stored[f"{name}_scale"]
                for name in stored
                if f"{name}_scale" in stored
            }

    def knows(self, word: str) -> bool:
        return word in self._rows

    def chances(self, words: Sequence[WordFeatures], tokens: Array, lengths: Array) -> Array:
        """A row of probabilities for each token, given its place in `words` and its sentence."""
        weights = self._weights
        inputs = np.hstack(
            [
                weights["words"][[self._rows.get(each.word, 0) for each in words]],
                weights["spellings"][[each.spelling for each in words]].sum(axis=1),
                np.array([each.lexicon for each in words], np.float32),
            ]
        )
        sentence_starts = starts_of(lengths)
        places = np.arange(len(tokens)) - np.repeat(sentence_starts[:-1], lengths)
        starts = np.flatnonzero(places % _LONGEST_STRETCH == 0)
        sizes = np.diff(starts, append=len(tokens))
        order = np.argsort(-sizes, stable=True)
        cuts = np.flatnonzero(np.diff(np.cumsum(sizes[order]) // _TOKENS_AT_ONCE)) + 1
        scores = np.empty((len(tokens), len(CLASSES)), np.float32)
        for batch in np.split(order, cuts):
            steps = np.arange(sizes[batch[0]])[:, None]
            is_token = steps < sizes[batch]
            forwards = (starts[batch] + steps)[is_token]
            backwards = (starts[batch] + sizes[batch] - 1 - steps)[is_token]
            own, counts = inputs[tokens[forwards]], is_token.sum(axis=1)
            ahead = self._read("forward", own, counts)
            behind = self._read("backward", inputs[tokens[backwards]], counts)
            in_order = np.empty(len(forwards), np.int64)
            in_order[np.argsort(forwards)] = np.argsort(backwards)
            hidden = self._layer("hidden", np.hstack([own, ahead, behind[in_order]]))
            scores[forwards] = self._layer("output", hidden.clip(0))
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances: Array = odds / odds.sum(axis=1, keepdims=True)
        return chances

    def _layer(self, name: str, inputs: Array) -> Array:
        outputs: Array = inputs @ self._weights[name] + self._weights[f"{name}_bias"]
        return outputs

    def _read(self, direction: str, inputs: Array, counts: Array) -> Array:
        """The LSTM's states. `inputs` has the first token of each stretch, then each second one."""
        from_inputs, recurrent = self._layer(direction, inputs), self._weights[f"{direction}_state"]
        size, states = len(recurrent), []
        state = cell = np.zeros((counts[0], size), np.float32)
        for start, count in zip(starts_of(counts).tolist(), counts.tolist(), strict=False):
            sums = from_inputs[start : start + count] + state[:count] @ recurrent
            gates = np.tanh(sums[:, size:] / 2) / 2 + 0.5  # the logistic function
            admit, keep, show = gates[:, :size], gates[:, size:-size], gates[:, -size:]
            cell = keep * cell[:count] + admit * np.tanh(sums[:, :size])
            states.append(state := show * np.tanh(cell))
        return np.concatenate(states)


@cache
def english_tagger() -> Tagger:
    return Tagger()
