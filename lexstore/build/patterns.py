"""Counts the pairs of words that lexical patterns join in a corpus."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby

import numpy as np

from lexstore.applications.relations.patterns import TRIGGERS, find_pairs
from lexstore.base.words import normalize
from lexstore.corpus.documents import Sentence, SentenceMaker
from lexstore.corpus.opened import OpenCorpus
from lexstore.corpus.options import CorpusName, Filter
from lexstore.corpus.stop_words import ENGLISH
from lexstore.corpus.stored.postings import Postings
from lexstore.corpus.tags import universal_tag
from lexstore.errors import InvalidOption
from lexstore.parameters import NewName, Replace
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Catalog, Model
from lexstore.wsd.tagging import Annotator, tags_of

_MAX_LEMMA_LENGTH = 100

Pair = tuple[str, str, str, str]  # x, y, the pattern and the relation


def build_patterns(
    store: Session,
    name: NewName,
    *,
    source: CorpusName = None,
    filter: Filter = None,
    replace: Replace = False,
) -> Model:
    """Find English patterns such as "Y such as X" in a stored corpus, to type neighbours by."""
    corpus = OpenCorpus.of_model(store.catalog, store.catalog.find(source, "corpus"), filter)
    return count_pairs(store.catalog, name, corpus, replace)


def count_pairs(catalog: Catalog, name: str, corpus: OpenCorpus, replace: bool) -> Model:
    with catalog.new_model(name, "patterns", replace=replace, parents=corpus.parents) as draft:
        draft.language = "en"
        corpus.describe_in(draft)
        found: dict[Pair, list[list[int]]] = {}
        for pair, extent in _matches(catalog, corpus):
            found.setdefault(pair, []).append(extent)
        if not found:
            raise InvalidOption("The corpus has none of the patterns. They need English text.")
        pairs = sorted(found)
        counts = np.array([len(found[pair]) for pair in pairs])
        columns = dict(
            zip(("x", "y", "pattern", "relation"), zip(*pairs, strict=True), strict=True)
        )
        draft.write("lex_pattern.pair", count=counts, **columns)
        draft.details["pairs"] = len(pairs)
        if corpus.model:
            firsts, lasts = np.array([each for pair in pairs for each in found[pair]], np.int32).T
            postings = Postings(counts)
            postings.add(
                np.repeat(np.arange(len(pairs)), counts), positions=firsts, other_positions=lasts
            )
            postings.write_as_evidence(draft)
    return draft.model


def _matches(catalog: Catalog, corpus: OpenCorpus) -> Iterator[tuple[Pair, list[int]]]:
    """Each pair, with the positions of its earlier and later word if the corpus is stored."""
    sentences = (
        sentence
        for sentence in SentenceMaker(corpus.reader).sentences(corpus.runs)
        if not TRIGGERS.isdisjoint(map(str.lower, sentence.forms))
    )
    for sentence, tags, lemma_at in _annotated(catalog, sentences):
        words = list(map(str.lower, sentence.forms))
        for x_place, y_place, pattern, relation in find_pairs(words, tags):
            x, y = normalize(lemma_at(x_place)), normalize(lemma_at(y_place))
            if relation != "hypernym":  # the others hold both ways
                x, y = sorted((x, y))
            if x != y and all(
                0 < len(each) <= _MAX_LEMMA_LENGTH and each not in ENGLISH for each in (x, y)
            ):
                extent = sorted((sentence.position or 0) + place for place in (x_place, y_place))
                yield (x, y, pattern, relation), extent


def _annotated(
    catalog: Catalog, sentences: Iterator[Sentence]
) -> Iterator[tuple[Sentence, list[str], Callable[[int], str]]]:
    """Each sentence with its tags and lemmas. The default wordnet gives what the corpus lacks."""
    for is_lemmatised, group in groupby(sentences, lambda sentence: all(sentence.lemmas)):
        if is_lemmatised:
            for each in group:
                lemmas = [lemma or "" for lemma in each.lemmas]
                yield each, list(map(universal_tag, each.tags)), lemmas.__getitem__
            continue
        wordnet = catalog.find(None, "wordnet")
        annotator = catalog.load(Annotator, wordnet, wordnet)
        for each, chances in annotator.classified(group):
            tags = list(map(universal_tag, each.tags)) if any(each.tags) else tags_of(chances)
            yield each, tags, partial(_lemma, annotator, each, tags)


def _lemma(annotator: Annotator, sentence: Sentence, tags: list[str], place: int) -> str:
    return sentence.lemmas[place] or annotator.lemma(sentence.forms[place], tags[place])
