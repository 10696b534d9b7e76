"""Makes a feature space from a corpus."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

from lexstore.base.languages import is_english, lemma_dictionary
from lexstore.base.words import PARTS_OF_SPEECH, POS_NAMES, normalize
from lexstore.corpus.files import describe_corpus
from lexstore.corpus.options import Corpus, Format, TextColumn
from lexstore.corpus.phrases import Phrases
from lexstore.corpus.reader import CorpusReader
from lexstore.corpus.stop_words import ENGLISH, stop_list
from lexstore.corpus.terms import read_terms
from lexstore.errors import InvalidOption, check_choice
from lexstore.measures.weights import DEFAULT_WEIGHT
from lexstore.parameters import Encoding, ModelRef, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.spaces.cluster import Scheduler, workers_at
from lexstore.spaces.contexts import find_context
from lexstore.spaces.counting import count_corpus
from lexstore.spaces.dependencies import Dependencies
from lexstore.spaces.shards import DEFAULT_MEMORY, Memory, Workspace
from lexstore.spaces.vocabulary import WordRules
from lexstore.spaces.weighting import WeightName, find_weight
from lexstore.spaces.writing import write_space
from lexstore.storage.catalog import Model
from lexstore.storage.catalog.draft import language_codes
from lexstore.wordnet.lexicon import Lexicon

from .inputs import Query, chosen_input


def load_space(
    store: Session,
    name: NewName,
    corpus: Corpus = (),
    *,
    query: Query = None,
    format: Format = None,
    context: Annotated[str, "window:N, sentence, paragraph, document or dependency."] = "window:4",
    weight: WeightName = DEFAULT_WEIGHT,
    min_count: Annotated[int, "Leave out words that occur less often."] = 5,
    case: Annotated[str | None, "lower or keep. Else lower, but keep for tokens."] = None,
    lemmas: Annotated[
        bool, "Count lemmas: the corpus's own, or else by --lang or --wordnet."
    ] = False,
    pos: Annotated[
        str | None, "Keep only these parts of speech, as n,v, and tell them apart."
    ] = None,
    stop_words: Annotated[str | None, "Leave out these words: english, or a file."] = None,
    terms: Annotated[ModelRef | None, "Join multiword terms: a wordnet's name, or a file."] = None,
    positions: Annotated[bool, "Make a word's place in the window part of the feature."] = False,
    wordnet: Annotated[
        ModelRef | None, "A wordnet to match inflected forms and synsets by."
    ] = None,
    lang: Annotated[str | None, "The corpus's language, as it or ita."] = None,
    text_column: TextColumn = None,
    encoding: Encoding = "utf-8",
    memory: Memory = DEFAULT_MEMORY,
    scheduler: Scheduler = None,
    replace: Replace = False,
) -> Model:
    """Count the contexts of each word in a corpus, and weight them."""
    corpus, contexts = chosen_input(store, corpus, query), find_context(context, positions)
    formula = find_weight(weight, contexts.has_word_features)
    reader = CorpusReader(format, encoding, text_column)
    is_parsed = isinstance(contexts, Dependencies)
    case = case or ("keep" if format == "tokens" else "lower")
    check_choice("case", case, ("lower", "keep"))
    if min_count < 1:
        raise InvalidOption(f"--min-count must be at least 1, not {min_count}.")
    parents = [store.catalog.find(wordnet, "wordnet")] if wordnet else []
    rules = WordRules(
        lower_case=case == "lower",
        as_written=format == "tokens",
        use_lemmas=lemmas or is_parsed,
        base_form=_base_form(store, next(iter(parents), None), lang)
        if lemmas or is_parsed
        else None,
        pos=_parts_of_speech(pos) or (PARTS_OF_SPEECH if is_parsed else ()),
        any_pos_as_feature=is_parsed,
        stop_words=stop_list(stop_words, encoding) if stop_words else (),
        terms=_terms(store, terms, encoding, parents) if terms else None,
        min_count=min_count,
    )
    options = {"context": context, "weight": formula.__name__, "min_count": min_count, "case": case}
    extras = {"format": format, "lemmas": rules.use_lemmas, "pos": pos, "positions": positions}
    extras |= {"stop_words": _file_name(stop_words), "terms": _file_name(terms)}
    options |= {key: value for key, value in extras.items() if value}
    with (
        store.catalog.new_model(
            name, "space", replace=replace, parents=parents, options=options
        ) as draft,
        workers_at(scheduler) as workers,
        Workspace(memory, workers) as workspace,
    ):
        draft.language = lang or (parents[0].language if parents else None)
        draft.sources = describe_corpus(corpus)
        table = count_corpus(reader, reader.read(corpus), rules, contexts, workspace)
        write_space(draft, table, formula)
    return draft.model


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


def _parts_of_speech(given: str | None) -> tuple[str, ...]:
    names = re.findall(r"[^,\s]+", (given or "").lower())
    letters = tuple("".join(POS_NAMES.get(name, name) for name in names))
    for letter in letters:
        check_choice("part of speech", letter, PARTS_OF_SPEECH)
    return letters


def _base_form(
    store: Session, wordnet: Model | None, lang: str | None
) -> Callable[[str, str | None], str] | None:
    """What gives a form's likeliest lemma: its language's lemmatiser, or else the wordnet."""
    code = language_codes(lang)[0] if lang else "en"
    if not is_english(code) and (dictionary := lemma_dictionary(code)):
        return lambda form, _: dictionary.get(form.lower()) or dictionary.get(form, form)
    if wordnet is None:
        return None
    lexicon = store.catalog.load(Lexicon, wordnet, wordnet)

    def base_form(form: str, pos: str | None) -> str:
        word = normalize(form)
        # Among function words only verbs inflect: "its" and "his" are no plurals.
        pos = pos or ("v" if word in ENGLISH else None)
        if not lexicon.index.base_forms(word, pos, loosely=False):
            return form
        lemma = lexicon.readings(word, pos)[0].lemma
        return form if lemma == word else lemma

    return base_form


def _terms(store: Session, source: ModelRef, encoding: str, parents: list[Model]) -> Phrases:
    if isinstance(source, str) and (
        Path(source).expanduser().exists() or source not in {m.name for m in store.models()}
    ):
        return read_terms(source, encoding)
    wordnet = store.catalog.find(source, "wordnet")
    if wordnet.is_private and wordnet not in parents:
        raise InvalidOption(
            f"{source} is private, and the space would show its terms. "
            f"Add --wordnet {source}, which keeps the space as private."
        )
    return store.catalog.load(Lexicon, wordnet, wordnet).phrases


def _file_name(path: ModelRef | None) -> str | None:
    return Path(str(path)).name if path else None
