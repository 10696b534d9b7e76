"""Ranks every word's neighbours once, so that queries need only look them up."""

from typing import Annotated

from lexstore.errors import InvalidOption, LimitExceeded
from lexstore.measures import find_measure
from lexstore.measures.vector import SparseEngine
from lexstore.parameters import ModelRef, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.spaces.cluster import Scheduler, workers_at
from lexstore.spaces.matching import Words
from lexstore.spaces.ranking import nearest_rows
from lexstore.spaces.space import Vectors
from lexstore.storage.catalog import Model

MAX_NEIGHBORS = 200_000_000  # in all


def build_thesaurus(
    store: Session,
    name: NewName,
    *,
    source: Annotated[ModelRef | None, "The space. Else the default."] = None,
    measure: Annotated[str, "A vector measure, such as cosine or lin_features."] = "cosine",
    k: Annotated[int, "How many neighbours to keep for each word."] = 50,
    prune: Annotated[
        int | None, "Seek candidates only among this many strongest words of each feature."
    ] = None,
    scheduler: Scheduler = None,
    replace: Replace = False,
) -> Model:
    """Store the closest words to every word of a space."""
    space, chosen = store.catalog.find(source, "space"), find_measure(measure)
    engine = next((each for each in chosen.engines if each.model_kind == "thesaurus"), None)
    if not isinstance(engine, SparseEngine):
        raise InvalidOption(f"A thesaurus needs a vector measure, such as cosine, not {measure}.")
    if k < 1 or (prune is not None and prune < 1):
        raise InvalidOption("-k and --prune must be at least 1.")
    size = space.details["words"]
    if size * min(k, size) > MAX_NEIGHBORS:
        raise LimitExceeded(
            f"A thesaurus holds up to {MAX_NEIGHBORS:,} neighbours, so with {size:,} words -k can "
            f"be {MAX_NEIGHBORS // size} at most."
        )
    options = {"measure": chosen.name, "k": k, "prune": prune}
    with store.catalog.new_model(
        name, "thesaurus", replace=replace, parents=[space], options=options
    ) as draft:
        words = Words(store.catalog, space)
        vectors = Vectors(store.catalog, space, engine.on_probabilities)
        tie_breaks = list(zip(words.tie_breaks.tolist(), words.texts, strict=True))
        with workers_at(scheduler) as workers:
            ids, scores = nearest_rows(
                vectors, chosen, k, tie_breaks, words.classes, prune, workers
            )
        draft.write("lex_space.neighbor_list", word_ids=ids, scores=scores)
        draft.has_pos, draft.language = space.has_pos, space.language
        draft.details = {"words": size, "neighbors": len(ids.values)}
    return draft.model
