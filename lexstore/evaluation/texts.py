"""Tests any word measure at work: on planted rewordings, and on planted spelling errors."""

import random
from collections.abc import Sequence
from itertools import islice
from typing import Annotated, NamedTuple

import numpy as np

from lexstore.applications.texts import overlap, proofreading
from lexstore.applications.texts.alignment import WordScorer, is_content, require_bounded
from lexstore.applications.texts.options import (
    PROOFREADING_MEASURE,
    PROOFREADING_THRESHOLD,
)
from lexstore.applications.texts.passages import Passages
from lexstore.base.arrays import Array, Floats
from lexstore.corpus.documents import read_documents
from lexstore.corpus.options import Corpus
from lexstore.corpus.reader import CorpusReader
from lexstore.errors import InvalidOption
from lexstore.measures import find_measure
from lexstore.parameters import ModelName
from lexstore.scoring.session import Session
from lexstore.wordnet.navigation import Wordnet, open_wordnet

_COPIED_SENTENCES = 8
_DROPPED_SHARE = 0.1
WORDS_AN_ERROR = 200


class Retrieval(NamedTuple):
    method: str
    documents: int
    planted: int
    found: float  # the share of copies whose closest document is their source
    mean_score: float  # of a copy and its source, where they were found


class Detection(NamedTuple):
    measure: str
    words: int
    planted: int
    precision: float
    recall: float
    f1: float
    false_alarms: float  # in 10,000 words of the text as it was


def evaluate_overlap(
    store: Session,
    corpus: Corpus,
    measures: Annotated[Sequence[str], "A measure; repeat for more."] = (),
    model: ModelName = None,
    *,
    documents: Annotated[int, "How many of the corpus's documents to use."] = 5000,
    planted: Annotated[int, "How many reworded copies to add."] = 200,
    rate: Annotated[float, "The share of a copy's words to replace."] = 0.8,
) -> list[Retrieval]:
    """Plant reworded copies, and count how many each measure traces, beside TF-IDF.

    In each, `rate` of the words that have a synonym or hypernym give way to one.
    The replacements come from the default wordnet, which favours the measures that use it.
    """
    texts = _texts(corpus, documents)
    long = [n for n, sentences in enumerate(texts) if sum(map(len, sentences)) >= 60]
    if not long or planted < 1 or not 0 <= rate <= 1:
        raise InvalidOption(
            "This needs documents of 60 words or more, --planted from 1, and --rate from 0 to 1."
        )
    draw, wordnet, reader = random.Random(0), open_wordnet(store), CorpusReader()
    sources = draw.sample(long, min(planted, len(long)))
    copies = [
        _reworded(texts[source][:_COPIED_SENTENCES], wordnet, rate, draw) for source in sources
    ]
    passages = Passages.read(reader, reader.read_texts(map(_joined, texts + copies)))

    def retrieval(method: str, a: Array, b: Array, scores: Floats) -> Retrieval:
        closest: dict[int, tuple[int, float]] = {}
        for pair in np.argsort(-scores, stable=True).tolist():
            closest.setdefault(
                passages.documents[b[pair]], (passages.documents[a[pair]], scores[pair])
            )
        answers = (closest.get(copy, (-1, 0.0)) for copy in range(len(texts), len(passages.names)))
        right = [
            score
            for (found, score), source in zip(answers, sources, strict=True)
            if found == source
        ]
        return Retrieval(
            method,
            len(texts),
            len(sources),
            len(right) / len(sources),
            float(np.mean(right or np.nan)),
        )

    results = []
    for measure in measures or [store.request(None, model).measure.name]:
        require_bounded(find_measure(measure))
        found = overlap.aligned_candidates(
            WordScorer(store, measure, model), passages, len(sources)
        )
        results.append(retrieval(measure, *found))
    by_words = overlap.closest_passages(passages, passages.counts, len(passages.documents))
    return [*results, retrieval("TF-IDF cosine", *by_words)]


def evaluate_proofreading(
    store: Session,
    corpus: Corpus,
    measures: Annotated[Sequence[str], "A measure; repeat for more."] = (),
    model: ModelName = None,
    *,
    documents: Annotated[int, "How many of the corpus's documents to use."] = 50,
    threshold: Annotated[float, "As for `lexstore proofread`."] = PROOFREADING_THRESHOLD,
) -> list[Detection]:
    """Plant real-word errors, and give each measure's precision and recall.

    One word in 200 is swapped for another, one edit away. A flag must suggest the right word.
    """
    clean = "\n".join(map(_joined, _texts(corpus, documents)))
    size, results = len(clean.split()), []
    for measure in measures or [PROOFREADING_MEASURE]:
        reader = proofreading.Proofreader(store, measure, model)
        spoiled, errors = plant_errors(clean, reader.spellings)
        flags = {
            (flag.line, flag.word, flag.suggestion) for flag in reader.flags(spoiled, threshold)
        }
        right = len(flags & errors)
        figures = (
            right / max(len(flags), 1),
            right / max(len(errors), 1),
            2 * right / max(len(flags) + len(errors), 1),
        )
        results.append(
            Detection(
                measure,
                size,
                len(errors),
                *figures,
                1e4 * len(reader.flags(clean, threshold)) / size,
            )
        )
    return results


def plant_errors(
    text: str, spellings: proofreading.Spellings, spacing: int = WORDS_AN_ERROR
) -> tuple[str, set[tuple[int, str, str]]]:
    """The text with errors, and the line, the wrong word and the right word of each."""
    draw, lines, errors, since = random.Random(0), [], set(), 0
    for number, line in enumerate(text.split("\n"), 1):
        words = line.split(" ")
        for place, word in enumerate(words):
            since += 1
            is_usable = since >= spacing and word in spellings.frequencies
            if is_usable and (variations := spellings.variations(word)):
                words[place], since = draw.choice(variations), 0
                errors.add((number, words[place], word))
        lines.append(" ".join(words))
    return "\n".join(lines), errors


def _texts(corpus: Corpus, most: int) -> list[list[list[str]]]:
    """The sentences of the first documents, without repeated documents."""
    every = (
        [sentence.forms for sentence in document.sentences] for document in read_documents(corpus)
    )
    texts = list({_joined(text): text for text in islice(every, max(most, 0))}.values())
    if not texts:
        raise InvalidOption("The corpus holds no words. Check its path.")
    return texts


def _joined(sentences: list[list[str]]) -> str:
    return "\n\n".join(map(" ".join, sentences))


def _reworded(
    sentences: list[list[str]], wordnet: Wordnet, rate: float, draw: random.Random
) -> list[list[str]]:
    """Names and figures are left out, since they would give any copy away."""

    def other(word: str) -> str:
        if not is_content(word) or draw.random() >= rate:
            return word
        senses = sorted(wordnet.senses(word), key=lambda sense: -sense.tag_count)[:2]
        synsets = [each for sense in senses for each in (sense.synset, *sense.synset.hypernyms())]
        own = wordnet.base_forms(word)
        choices = [
            lemma
            for synset in synsets
            for lemma in synset.lemmas
            if lemma.isalpha() and lemma.lower() not in own
        ]
        return draw.choice(choices) if choices else word

    kept = (
        [w for w in words if w.islower() and draw.random() >= _DROPPED_SHARE] for words in sentences
    )
    return [[*map(other, words), "."] for words in kept]
