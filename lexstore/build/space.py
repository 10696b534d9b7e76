"""Makes a space from a stored corpus, or weights another space's counts in a new way."""

from typing import Annotated

from lexstore.corpus.opened import OpenCorpus
from lexstore.corpus.options import Filter
from lexstore.errors import InvalidOption
from lexstore.measures.weights import DEFAULT_WEIGHT
from lexstore.parameters import ModelRef, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.spaces import from_corpus
from lexstore.spaces.cluster import Scheduler
from lexstore.spaces.exchange import stored_table
from lexstore.spaces.from_corpus import USUAL, Counting, count_space
from lexstore.spaces.shards import DEFAULT_MEMORY, Memory, Workspace
from lexstore.spaces.weighting import WeightName, find_weight
from lexstore.spaces.writing import write_space
from lexstore.storage.catalog import Model


def build_space(
    store: Session,
    name: NewName,
    *,
    source: Annotated[
        ModelRef | None, "A corpus, or a space whose counts it takes. Else the default space."
    ] = None,
    filter: Filter = None,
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
    memory: Memory = DEFAULT_MEMORY,
    scheduler: Scheduler = None,
    replace: Replace = False,
) -> Model:
    """Make a space from a stored corpus, or give another space's counts a new weight."""
    counting = Counting(
        context, min_count, case, lemmas, pos, stop_words, terms, positions, wordnet, lang
    )
    counts_anew = counting != USUAL or filter is not None
    kinds = ["corpus"] if counts_anew and not source else ["space", "corpus"]
    origin = store.catalog.find(source, *kinds)
    if origin.kind == "corpus":
        return count_space(
            store.catalog,
            name,
            OpenCorpus.of_model(store.catalog, origin, filter),
            counting,
            weight=weight,
            memory=memory,
            scheduler=scheduler,
            replace=replace,
        )
    if counts_anew:
        raise InvalidOption(
            f"{origin.name} is counted already, so only --weight applies. Give --from a corpus."
        )
    return _reweighted(store, name, origin, weight, replace)


def _reweighted(store: Session, name: str, space: Model, weight: str, replace: bool) -> Model:
    options = space.options | {"weight": find_weight(weight).__name__}
    with (
        store.catalog.new_model(
            name, "space", replace=replace, parents=[space], options=options
        ) as draft,
        Workspace() as workspace,
    ):
        draft.language = space.language
        table = stored_table(store.catalog, space, workspace)
        write_space(draft, table, find_weight(weight, table.feature_frequencies is not None))
    return draft.model
