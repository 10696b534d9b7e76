"""Counts the pairs of words that lexical patterns join in a corpus."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby

from lexstore.applications.relations.patterns import TRIGGERS, find_pairs
from lexstore.base.words import normalize
from lexstore.corpus.documents import Sentence, read_sentences
from lexstore.corpus.files import describe_corpus
from lexstore.corpus.options import Corpus, Format, TextColumn
from lexstore.corpus.stop_words import ENGLISH
from lexstore.corpus.tags import universal_tag
from lexstore.errors import InvalidOption
from lexstore.parameters import Encoding, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.wsd.tagging import Annotator, tags_of

from .inputs import Query, chosen_input

_MAX_LEMMA_LENGTH = 100


def load_patterns(
    store: Session,
    name: NewName,
    corpus: Corpus = (),
    *,
    query: Query = None,
    format: Format = None,
    text_column: TextColumn = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Find English patterns such as "Y such as X" and "either X or Y", to type neighbours by."""
    corpus = chosen_input(store, corpus, query)
    with store.catalog.new_model(name, "patterns", replace=replace) as draft:
        draft.sources, draft.language = describe_corpus(corpus), "en"
        counts: Counter[tuple[str, str, str, str]] = Counter()
        sentences = (
            sentence
            for sentence in read_sentences(corpus, format, encoding, text_column)
            if not TRIGGERS.isdisjoint(map(str.lower, sentence.forms))
        )
        for words, tags, lemma_at in _annotated(store, sentences):
            for *places, pattern, relation in find_pairs(words, tags):
                x, y = (normalize(lemma_at(int(place))) for place in places)
                if relation != "hypernym":  # the others hold both ways
                    x, y = sorted((x, y))
                if x != y and all(
                    0 < len(each) <= _MAX_LEMMA_LENGTH and each not in ENGLISH for each in (x, y)
                ):
                    counts[x, y, pattern, relation] += 1
        if not counts:
            raise InvalidOption("The corpus has none of the patterns. They need English text.")
        pairs = sorted(counts)
        columns = dict(
            zip(("x", "y", "pattern", "relation"), zip(*pairs, strict=True), strict=True)
        )
        draft.write("lex_pattern.pair", count=[counts[pair] for pair in pairs], **columns)
        draft.details["pairs"] = len(pairs)
    return draft.model


def _annotated(
    store: Session, sentences: Iterator[Sentence]
) -> Iterator[tuple[list[str], list[str], Callable[[int], str]]]:
    """Each sentence's words, tags and lemmas. The default wordnet gives what the corpus lacks."""
    for is_lemmatised, group in groupby(sentences, lambda sentence: all(sentence.lemmas)):
        if is_lemmatised:
            for each in group:
                lemmas = [lemma or "" for lemma in each.lemmas]
                tags = list(map(universal_tag, each.tags))
                yield list(map(str.lower, each.forms)), tags, lemmas.__getitem__
            continue
        wordnet = store.catalog.find(None, "wordnet")
        annotator = store.catalog.load(Annotator, wordnet, wordnet)
        for each, chances in annotator.classified(group):
            tags = list(map(universal_tag, each.tags)) if any(each.tags) else tags_of(chances)
            yield list(map(str.lower, each.forms)), tags, partial(_lemma, annotator, each, tags)


def _lemma(annotator: Annotator, sentence: Sentence, tags: list[str], place: int) -> str:
    return sentence.lemmas[place] or annotator.lemma(sentence.forms[place], tags[place])
