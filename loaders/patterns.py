"""Counts the pairs of words that lexical patterns join in a corpus."""

from collections import Counter

from lexstore.applications.relations.patterns import TRIGGERS, find_pairs
from lexstore.base.words import normalize
from lexstore.corpus.documents import read_sentences
from lexstore.corpus.files import describe_corpus
from lexstore.corpus.options import Corpus, Format, TextColumn
from lexstore.corpus.stop_words import ENGLISH
from lexstore.corpus.tags import universal_tag
from lexstore.errors import InvalidOption
from lexstore.parameters import Encoding, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.wsd.tagging import Annotator

_MAX_LEMMA_LENGTH = 100


def load_patterns(
    store: Session,
    name: NewName,
    corpus: Corpus,
    *,
    format: Format = None,
    text_column: TextColumn = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Find English patterns such as "Y such as X" and "either X or Y", to type neighbours by."""
    with store.catalog.new_model(name, "patterns", replace=replace) as draft:
        draft.sources, draft.language = describe_corpus(corpus), "en"
        counts: Counter[tuple[str, str, str, str]] = Counter()
        annotator = None  # for a corpus that has no lemmas of its own
        for sentence in read_sentences(corpus, format, encoding, text_column):
            if TRIGGERS.isdisjoint(words := list(map(str.lower, sentence.forms))):
                continue
            if annotator is None and not all(sentence.lemmas):
                wordnet = store.catalog.find(None, "wordnet")
                annotator = store.catalog.load(Annotator, wordnet, wordnet)
            is_tagged = annotator is None or any(sentence.tags)
            tags = (
                annotator.guess_tags(words)
                if annotator and not is_tagged
                else list(map(universal_tag, sentence.tags))
            )
            for *places, pattern, relation in find_pairs(words, tags):
                x, y = (
                    normalize(
                        sentence.lemmas[at]
                        or (annotator.lemma(words[at], tags[at]) if annotator else "")
                    )
                    for at in map(int, places)
                )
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
