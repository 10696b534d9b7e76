"""Scores two texts by matching each word with the closest in the other (Mihalcea et al. 2006)."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.base.languages import is_english
from lexstore.base.progress import say
from lexstore.base.words import normalize
from lexstore.corpus.documents import sentences_in
from lexstore.corpus.stop_words import ENGLISH, stop_words_among
from lexstore.corpus.tokenizer import is_word
from lexstore.errors import InvalidOption, LimitExceeded
from lexstore.measures import MEASURES, Measure
from lexstore.parameters import ModelRef
from lexstore.scoring.request import Request
from lexstore.scoring.session import Session
from lexstore.scoring.terms import text_of
from lexstore.storage.catalog import Model

from .polarity import NEGATED, Clause, are_opposed, clauses, with_apostrophes

MAX_WORD_PAIRS = 25_000_000  # distinct words in one text, times those in the other
# Two words in opposed clauses keep this share of their score. That loss counts in full only for
# texts that are otherwise the same. The power was chosen on the STS Benchmark's training set.
OPPOSED_SHARE, CONTRADICTION_POWER = 0.5, 4
_PAIRS_AT_ONCE = 2_000_000
# The space whose frequencies give the IDF: the measure's own, or else the default.
_IDF_SPACE = """
    SELECT name, (details -> 'tokens')::float8 FROM lex.models
    WHERE kind = 'space' AND details ? 'tokens'
        AND (name = ANY (%s) OR is_default AND language IS NOT DISTINCT FROM %s)
    ORDER BY name <> ALL (%s), name LIMIT 1"""
_FREQUENCIES = """
    SELECT normalized, sum(frequency) FROM lex.words
    WHERE model = %s AND normalized = ANY (%s) GROUP BY 1"""
_ANTONYMS = """
    SELECT word, lex.normalize(target_lemma)
    FROM unnest(%(words)s::text[]) AS word, lex.lookup(word, model => %(wordnet)s) AS sense,
        LATERAL (SELECT target_lemma FROM lex.relations
                 WHERE (model, source, source_lemma) = (%(wordnet)s, sense.synset, sense.lemma)
                    AND relation = 'antonym' OFFSET 0) AS opposite"""


class Units(NamedTuple):
    """The words of some texts, told apart by the marks of the clauses that they stand in."""

    words: Array
    marks: Array | None


class WordScorer(NamedTuple):
    """A measure with its options."""

    store: Session
    measure: str | None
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

    def idf_space(self) -> tuple[str, float] | None:
        """Its name and its number of tokens."""
        models = self.request().named_models
        names = [each.name for each in models]
        found = self.store.database.query(_IDF_SPACE, [names, models[-1].language, names])
        return found[0] if found else None

    def label(self) -> str:
        """All the models behind the similarity of two texts."""
        label, space = self.request().label, self.idf_space()
        return f"{label} (IDF from {space[0]})" if space and space[0] != label else label


def require_bounded(measure: Measure) -> None:
    def is_bounded(each: Measure) -> bool:
        return not each.is_distance and each.range is not None and each.range[1] == 1

    if not is_bounded(measure):
        valid = ", ".join(name for name, each in MEASURES.items() if is_bounded(each))
        raise InvalidOption(
            f"Texts need a measure that gives a word 1 with itself. Choose from: {valid}."
        )


def is_content(word: str) -> bool:
    return word not in ENGLISH and is_word(word) and text_of(word) is not None


def text_similarity(scorer: WordScorer, a: str, b: str) -> float | None:
    request, database = scorer.request(), scorer.store.database
    require_bounded(request.measure)
    texts = _clauses_of([a, b], scorer, request.named_models[-1].language)
    if request.wordnet:
        texts = _with_antonyms(texts, scorer, request.wordnet)
    numbers: dict[tuple[str, int], int] = {}  # of each word with its clause's marks
    rows = [
        sorted(
            {
                numbers.setdefault((word, marks), len(numbers))
                for words, marks in text
                for word in words
            }
        )
        for text in texts
    ]
    if not all(rows):
        return None
    if len(rows[0]) * len(rows[1]) > MAX_WORD_PAIRS:
        raise LimitExceeded(
            f"The texts have over {MAX_WORD_PAIRS:,} pairs of words. Use `lexstore overlap`."
        )
    spellings: dict[str, int] = {}
    units = Units(
        words=np.array([spellings.setdefault(word, len(spellings)) for word, _ in numbers]),
        marks=np.array([marks for _, marks in numbers]),
    )
    own = partial(
        scorer.store.similarity, measure=scorer.measure, model=scorer.model, lang=scorer.lang
    )
    if all(own(word, word) is None for word in spellings):
        say(f"{request.label} has no word of these texts. For another language, give lang.")
    space, tokens = scorer.idf_space() or (None, 1)
    frequencies = dict(database.query(_FREQUENCIES, [space, list(spellings)]))
    idf = np.log1p(tokens / np.array([frequencies.get(word, 1) for word in spellings]))
    first, second = np.array([0]), np.array([1])
    aligned = partial(
        alignments, scorer, list(spellings), idf, Ragged.of(rows, np.int64), first, second
    )
    (plain,) = aligned(units._replace(marks=None))
    (opposed,) = aligned(units) if units.marks is not None and units.marks.any() else (plain,)
    # A "not" in one of two texts that differ anyway is seldom the denial of the other.
    return float(plain - (plain - opposed) * plain**CONTRADICTION_POWER)


def _clauses_of(texts: list[str], scorer: WordScorer, language: str | None) -> list[list[Clause]]:
    if language is None or is_english(language):
        texts = list(map(with_apostrophes, texts))
    sentences = [
        [list(map(normalize, each.forms)) for each in sentences_in(text)] for text in texts
    ]
    words = {word for text in sentences for sentence in text for word in sentence}
    if language is None or is_english(language):
        content = set(filter(is_content, words))
    else:
        content = set(filter(text_of, filter(is_word, words)))
        content -= stop_words_among(scorer.store.database, list(content), language)
    return [list(clauses(text, content, language)) for text in sentences]


def _with_antonyms(
    texts: list[list[Clause]], scorer: WordScorer, wordnet: Model
) -> list[list[Clause]]:
    """The clause "not good" becomes "bad" where the other text says that."""
    negated = {word for text in texts for words, marks in text if marks & NEGATED for word in words}
    if not negated:
        return texts
    pairs = scorer.store.database.query(
        _ANTONYMS, {"words": list(negated), "wordnet": wordnet.name}
    )

    def turned(text: list[Clause], other: list[Clause]) -> Iterator[Clause]:
        affirmed = {word for words, marks in other if not marks & NEGATED for word in words}
        opposite = {word: each for word, each in pairs if each in affirmed and word not in affirmed}
        for words, marks in text:
            if marks & NEGATED and not opposite.keys().isdisjoint(words):
                yield Clause([opposite.get(word, word) for word in words], marks ^ NEGATED)
            else:
                yield Clause(words, marks)

    return [list(turned(*texts)), list(turned(*reversed(texts)))]


def alignments(
    scorer: WordScorer,
    words: Sequence[str],
    idf: Floats,
    texts: Ragged,
    a: Array,
    b: Array,
    units: Units | None = None,
) -> Floats:
    """The similarity of texts `a[i]` and `b[i]`, each a row of distinct units that is not empty.

    Without `units`, each is a word with no marks.
    """
    word_of, marks = units or (np.arange(len(words)), None)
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
        x, y, total = x[open_], y[open_], np.zeros(len(batch))
        closeness = scorer.scores(words, word_of[x], word_of[y])
        closeness[word_of[x] == word_of[y]] = 1
        if marks is not None:
            closeness[are_opposed(marks[x], marks[y])] *= OPPOSED_SHARE
        for best, place, side in zip(bests, places, (left, right), strict=True):
            np.fmax.at(best, place[open_], closeness)
            weights = idf[word_of[side.values]]
            total += np.bincount(side.owners(), best * weights) / np.bincount(
                side.owners(), weights
            )
        scores[batch] = total / 2
    return scores
