"""Scores two texts by matching each word with the closest in the other (Mihalcea et al. 2006)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.base.words import normalize
from lexstore.corpus.documents import tokenize
from lexstore.corpus.stop_words import ENGLISH
from lexstore.corpus.tokenizer import is_word
from lexstore.errors import InvalidOption, LimitExceeded
from lexstore.measures import MEASURES, Measure, find_measure
from lexstore.parameters import ModelRef
from lexstore.scoring.request import Request
from lexstore.scoring.session import Session
from lexstore.scoring.terms import text_of

MAX_WORD_PAIRS = 25_000_000  # distinct words in one text, times those in the other
_PAIRS_AT_ONCE = 2_000_000
# The space whose frequencies give the IDF: the measure's own, or else the default.
_FREQUENCIES = """
    SELECT normalized, sum(frequency), (details -> 'tokens')::float8
    FROM lex.words JOIN lex.models ON name = model
    WHERE model = (SELECT name FROM lex.models WHERE kind = 'space' AND details ? 'tokens'
                       AND (name = ANY (%s) OR is_default AND language IS NOT DISTINCT FROM %s)
                   ORDER BY is_default LIMIT 1)
        AND normalized = ANY (%s)
    GROUP BY 1, 3"""


class WordScorer(NamedTuple):
    """A measure with its options."""

    store: Session
    measure: str
    model: ModelRef | None = None
    lang: str | None = None

    def scores(self, words: Sequence[str], a: Array, b: Array) -> Floats:
        """Of `words[a[i]]` and `words[b[i]]`, with each distinct pair scored once."""
        pairs, places = np.unique(a.astype(np.int64) * len(words) + b, return_inverse=True)
        texts = np.array(words, object)
        sides = (texts[side] for side in np.divmod(pairs, max(len(words), 1)))
        return self.store.similarities(
            next(sides), next(sides), self.measure, self.model, lang=self.lang
        )[places]

    def request(self) -> Request:
        return self.store.request(self.measure, self.model, lang=self.lang)


def require_bounded(measure: str) -> None:
    def is_bounded(each: Measure) -> bool:
        return not each.is_distance and each.range is not None and each.range[1] == 1

    if not is_bounded(find_measure(measure)):
        valid = ", ".join(name for name, each in MEASURES.items() if is_bounded(each))
        raise InvalidOption(
            f"Texts need a measure that gives a word 1 with itself. Choose from: {valid}."
        )


def is_content(word: str) -> bool:
    return word not in ENGLISH and is_word(word) and text_of(word) is not None


def text_similarity(
    store: Session, a: str, b: str, measure: str, model: ModelRef | None, lang: str | None
) -> float | None:
    require_bounded(measure)
    scorer, numbers = WordScorer(store, measure, model, lang), dict[str, int]()
    models = scorer.request().named_models
    rows = [
        sorted(
            {
                numbers.setdefault(word, len(numbers))
                for word in map(normalize, tokenize(text))
                if is_content(word)
            }
        )
        for text in (a, b)
    ]
    if not all(rows):
        return None
    if len(rows[0]) * len(rows[1]) > MAX_WORD_PAIRS:
        raise LimitExceeded(
            f"The texts have over {MAX_WORD_PAIRS:,} pairs of words. Use `lexstore overlap`."
        )
    found = store.sql(
        _FREQUENCIES, [[each.name for each in models], models[-1].language, list(numbers)]
    )
    frequencies = {word: frequency for word, frequency, _ in found}
    idf = np.log1p(
        (found[0][2] if found else 1) / np.array([frequencies.get(word, 1) for word in numbers])
    )
    return float(
        alignments(
            scorer, list(numbers), idf, Ragged.of(rows, np.int64), np.array([0]), np.array([1])
        )[0]
    )


def alignments(
    scorer: WordScorer, words: Sequence[str], idf: Floats, texts: Ragged, a: Array, b: Array
) -> Floats:
    """The similarity of texts `a[i]` and `b[i]`, each a row of distinct words that is not empty."""
    sizes = np.diff(texts.starts)
    batch_of = np.cumsum(sizes[a] * sizes[b]) // _PAIRS_AT_ONCE
    scores = np.empty(len(a))
    for batch in np.split(np.arange(len(a)), np.flatnonzero(np.diff(batch_of)) + 1):
        left, right = texts.take(a[batch]), texts.take(b[batch])
        cells = right.positions(left.owners())
        places = cells.owners(), cells.values
        x, y = left.values[places[0]], right.values[places[1]]
        bests = [
            np.bincount(place[x == y], minlength=len(side.values)).astype(np.float64)
            for place, side in zip(places, (left, right), strict=True)
        ]
        # Two words that each stand in both texts can gain nothing from each other.
        open_ = np.flatnonzero(bests[0][places[0]] * bests[1][places[1]] == 0)
        closeness, total = scorer.scores(words, x[open_], y[open_]), np.zeros(len(batch))
        for best, place, side in zip(bests, places, (left, right), strict=True):
            np.fmax.at(best, place[open_], closeness)
            weights = idf[side.values]
            total += np.bincount(side.owners(), best * weights) / np.bincount(
                side.owners(), weights
            )
        scores[batch] = total / 2
    return scores
