"""Concept counts from a wordnet alone."""

from typing import Annotated

import numpy as np

from lexstore.base.arrays import Ragged
from lexstore.errors import InvalidOption, check_choice
from lexstore.parameters import ModelRef, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.wordnet.counts import intrinsic
from lexstore.wordnet.counts.concepts import Concepts


def build_counts(
    store: Session,
    name: NewName,
    *,
    source: Annotated[ModelRef | None, "A wordnet. Else the default."] = None,
    method: Annotated[
        str | None,
        "tags uses the wordnet's own sense frequencies; seco and sanchez, the shape of its "
        "hierarchy. Else tags where it has frequencies, and seco where it has none.",
    ] = None,
    smoothing: Annotated[float, "Added to each synset's own count, for tags."] = 1.0,
    replace: Replace = False,
) -> Model:
    """Make information content from a wordnet, with no corpus."""
    wordnet = store.catalog.find(source, "wordnet")
    synsets, tag_counts = store.catalog.read(wordnet, "lex_wordnet.sense", "synset_id", "tag_count")
    method = (method or ("tags" if tag_counts.any() else "seco")).lower()
    check_choice("method", method, ["tags", *intrinsic.METHODS])
    if method == "tags" and not tag_counts.any():
        raise InvalidOption(f"{wordnet.name} has no sense frequencies. Use --method seco.")
    options = {"method": method, "smoothing": smoothing if method == "tags" else None}
    with store.catalog.new_model(
        name, "counts", replace=replace, parents=[wordnet], options=options
    ) as draft:
        concepts = Concepts.of(store.catalog, wordnet)
        if method == "tags":
            senses = Ragged(np.arange(len(synsets) + 1), synsets)
            concepts.write_frequencies(draft, senses, tag_counts, "full", smoothing)
        else:
            concepts.write_ic(draft, intrinsic.METHODS[method](concepts))
    return draft.model
