"""Makes a space from a corpus in files or in the store, with the options that both take."""

import re
from pathlib import Path
from typing import Annotated, NamedTuple

from lexstore.base.words import PARTS_OF_SPEECH, POS_NAMES
from lexstore.corpus.opened import OpenCorpus
from lexstore.corpus.phrases import Phrases
from lexstore.corpus.stop_words import stop_list
from lexstore.corpus.terms import read_terms
from lexstore.errors import InvalidOption, check_choice
from lexstore.parameters import ModelRef
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.lemmatising import find_lemmatiser
from lexstore.wordnet.lexicon import Lexicon

from .cluster import workers_at
from .contexts import find_context
from .counting import count_corpus
from .dependencies import Dependencies
from .shards import Workspace
from .vocabulary import WordRules
from .weighting import find_weight
from .writing import write_space

ContextName = Annotated[str, "window:N, sentence, paragraph, document or dependency."]
MinCount = Annotated[int, "Leave out words that occur less often."]
Case = Annotated[str | None, "lower or keep. Else lower, but keep for tokens."]
Lemmas = Annotated[bool, "Count lemmas: the corpus's own, or else by --lang or --wordnet."]
KeptPos = Annotated[str | None, "Keep only these parts of speech, as n,v, and tell them apart."]
StopWords = Annotated[str | None, "Leave out these words: english, or a file."]
Terms = Annotated[ModelRef | None, "Join multiword terms: a wordnet's name, or a file."]
Positions = Annotated[bool, "Make a word's place in the window part of the feature."]
Morphology = Annotated[ModelRef | None, "A wordnet to match inflected forms and synsets by."]
Language = Annotated[str | None, "The corpus's language, as it or ita."]


class Counting(NamedTuple):
    """What to count, with the commands' defaults."""

    context: str = "window:4"
    min_count: int = 5
    case: str | None = None
    lemmas: bool = False
    pos: str | None = None
    stop_words: str | None = None
    terms: ModelRef | None = None
    positions: bool = False
    wordnet: ModelRef | None = None
    lang: str | None = None


USUAL = Counting()


def count_space(
    catalog: Catalog,
    name: str,
    corpus: OpenCorpus,
    counting: Counting,
    *,
    weight: str,
    memory: int,
    scheduler: str | None,
    replace: bool,
    encoding: str = "utf-8",
) -> Model:
    context = find_context(counting.context, counting.positions)
    formula = find_weight(weight, context.has_word_features)
    wordnet = catalog.find(counting.wordnet, "wordnet") if counting.wordnet else None
    counting = counting._replace(
        case=counting.case or ("keep" if corpus.format == "tokens" else "lower"),
        lemmas=counting.lemmas or isinstance(context, Dependencies),
        wordnet=wordnet,
        lang=counting.lang or corpus.language,
    )
    rules = _word_rules(catalog, counting, wordnet, corpus.format, encoding)
    given = counting._asdict() | {"weight": formula.__name__, "format": corpus.format}
    given |= {"stop_words": _file_name(counting.stop_words), "terms": _file_name(counting.terms)}
    options = {
        key: value for key, value in given.items() if value and key not in ("wordnet", "lang")
    }
    parents = [*corpus.parents, *filter(None, [wordnet])]
    with (
        catalog.new_model(
            name, "space", replace=replace, parents=parents, options=options
        ) as draft,
        workers_at(scheduler) as workers,
        Workspace(memory, workers) as workspace,
    ):
        draft.language = counting.lang or (wordnet.language if wordnet else None)
        corpus.describe_in(draft)
        evidence_in = draft if corpus.model else None
        table = count_corpus(corpus.reader, corpus.runs, rules, context, workspace, evidence_in)
        write_space(draft, table, formula)
    return draft.model


def _word_rules(
    catalog: Catalog, counting: Counting, wordnet: Model | None, format: str | None, encoding: str
) -> WordRules:
    check_choice("case", counting.case, ("lower", "keep"))
    if counting.min_count < 1:
        raise InvalidOption(f"--min-count must be at least 1, not {counting.min_count}.")
    is_parsed = isinstance(find_context(counting.context), Dependencies)
    return WordRules(
        lower_case=counting.case == "lower",
        as_written=format == "tokens",
        use_lemmas=counting.lemmas,
        base_form=find_lemmatiser(catalog, wordnet, counting.lang) if counting.lemmas else None,
        pos=_parts_of_speech(counting.pos) or (PARTS_OF_SPEECH if is_parsed else ()),
        any_pos_as_feature=is_parsed,
        stop_words=stop_list(counting.stop_words, encoding) if counting.stop_words else (),
        terms=_terms(catalog, counting.terms, encoding, wordnet) if counting.terms else None,
        min_count=counting.min_count,
    )


def _parts_of_speech(given: str | None) -> tuple[str, ...]:
    names = re.findall(r"[^,\s]+", (given or "").lower())
    letters = tuple("".join(POS_NAMES.get(name, name) for name in names))
    for letter in letters:
        check_choice("part of speech", letter, PARTS_OF_SPEECH)
    return letters


def _terms(catalog: Catalog, source: ModelRef, encoding: str, parent: Model | None) -> Phrases:
    if isinstance(source, str) and (
        Path(source).expanduser().exists() or source not in {m.name for m in catalog.models()}
    ):
        return read_terms(source, encoding)
    wordnet = catalog.find(source, "wordnet")
    if wordnet.is_private and wordnet != parent:
        raise InvalidOption(
            f"{source} is private, and the space would show its terms. "
            f"Add --wordnet {source}, which keeps the space as private."
        )
    return catalog.load(Lexicon, wordnet, wordnet).phrases


def _file_name(path: ModelRef | None) -> str | None:
    return Path(str(path)).name if path else None
