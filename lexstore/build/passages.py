"""Encodes a stored corpus once, so that everyone's `search` of it is quick."""

from typing import Annotated

from lexstore.applications.search.passages import encoded_passages
from lexstore.corpus.options import CorpusName
from lexstore.parameters import ModelRef, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model


def build_passages(
    store: Session,
    name: NewName,
    *,
    source: CorpusName = None,
    encoder: Annotated[ModelRef | None, "An encoder. Else the default."] = None,
    replace: Replace = False,
) -> Model:
    """Store an encoder's vector for each passage of a corpus."""
    corpus, chosen = store.catalog.find(source, "corpus"), store.catalog.find(encoder, "encoder")
    with store.catalog.new_model(
        name, "passages", replace=replace, parents=[corpus, chosen]
    ) as draft:
        draft.details |= {"passages": 0, "dimensions": chosen.details["dimensions"]}
        for firsts, lasts, vectors in encoded_passages(store.catalog, corpus, chosen):
            draft.write(
                "lex_encoder.passage", first_id=firsts, last_id=lasts, vector=vectors.as_bytes()
            )
            draft.details["passages"] += len(firsts)
        draft.language, draft.may_be_default = corpus.language, False
    return draft.model
