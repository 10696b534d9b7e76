"""Makes a feature space from a corpus."""

from collections.abc import Iterable

from lexstore.base.words import normalize
from lexstore.corpus.opened import OpenCorpus
from lexstore.corpus.options import Corpus, Format, TextColumn
from lexstore.corpus.reader import CorpusReader
from lexstore.measures.weights import DEFAULT_WEIGHT
from lexstore.parameters import Encoding, ModelRef, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.spaces import from_corpus
from lexstore.spaces.cluster import Scheduler
from lexstore.spaces.contexts import find_context
from lexstore.spaces.counting import count_corpus
from lexstore.spaces.from_corpus import USUAL, Counting, count_space
from lexstore.spaces.shards import DEFAULT_MEMORY, Memory, Workspace
from lexstore.spaces.vocabulary import WordRules
from lexstore.spaces.weighting import WeightName, find_weight
from lexstore.spaces.writing import write_space
from lexstore.storage.catalog import Model

from .inputs import Query, chosen_input


def load_space(
    store: Session,
    name: NewName,
    corpus: Corpus = (),
    *,
    query: Query = None,
    format: Format = None,
    context: from_corpus.ContextName = USUAL.context,
    weight: WeightName = DEFAULT_WEIGHT,
    min_count: from_corpus.MinCount = USUAL.min_count,
    case: from_corpus.Case = None,
    lemmas: from_corpus.Lemmas = False,
    pos: from_corpus.KeptPos = None,
    stop_words: from_corpus.StopWords = None,
    terms: from_corpus.Terms = None,
    positions: from_corpus.Positions = False,
    wordnet: from_corpus.Morphology = None,
    lang: from_corpus.Language = None,
    text_column: TextColumn = None,
    encoding: Encoding = "utf-8",
    memory: Memory = DEFAULT_MEMORY,
    scheduler: Scheduler = None,
    replace: Replace = False,
) -> Model:
    """Count the contexts of each word in a corpus, and weight them."""
    return count_space(
        store.catalog,
        name,
        OpenCorpus.of_files(chosen_input(store, corpus, query), format, encoding, text_column),
        Counting(
            context, min_count, case, lemmas, pos, stop_words, terms, positions, wordnet, lang
        ),
        weight=weight,
        memory=memory,
        scheduler=scheduler,
        replace=replace,
        encoding=encoding,
    )


def load_texts(
    store: Session,
    name: str,
    texts: Iterable[str],
    *,
    wordnet: ModelRef | None = None,
    context: str = "window:4",
    weight: str = DEFAULT_WEIGHT,
    min_count: int = 5,
    stop_words: Iterable[str] = (),
    replace: bool = False,
) -> Model:
    """Make a space from raw texts in memory, a document each, in lower case."""
    contexts, reader = find_context(context), CorpusReader()
    formula = find_weight(weight, contexts.has_word_features)
    rules = WordRules(stop_words=set(map(normalize, stop_words)), min_count=min_count)
    options = {"context": context, "weight": formula.__name__, "min_count": min_count}
    parents = [store.catalog.find(wordnet, "wordnet")] if wordnet else []
    with (
        store.catalog.new_model(
            name, "space", replace=replace, parents=parents, options=options
        ) as draft,
        Workspace() as workspace,
    ):
        if parents:
            draft.language, draft.licence = parents[0].language, parents[0].licence
        table = count_corpus(reader, reader.read_texts(texts), rules, contexts, workspace)
        write_space(draft, table, formula)
    return draft.model
