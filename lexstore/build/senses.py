"""Disambiguates a whole corpus once, so that its senses can be counted and looked up."""

from array import array
from typing import Annotated

import numpy as np

from lexstore.base.arrays import Array, Ragged, starts_of
from lexstore.corpus.opened import OpenCorpus
from lexstore.corpus.options import CorpusName, Filter
from lexstore.corpus.stored.layout import SUREST_USES
from lexstore.corpus.stored.postings import Postings
from lexstore.errors import InvalidOption
from lexstore.parameters import Lang, ModelRef, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.wsd.disambiguator import Disambiguator
from lexstore.wsd.in_corpus import sense_tagged
from lexstore.wsd.options import METHOD_NAMES


def build_senses(
    store: Session,
    name: NewName,
    *,
    source: CorpusName = None,
    filter: Filter = None,
    method: Annotated[str, f"One of {', '.join(METHOD_NAMES)}."] = "combined",
    model: Annotated[ModelRef | None, "A wsd model, an encoder, or a wordnet for neither."] = None,
    lang: Lang = None,
    replace: Replace = False,
) -> Model:
    """Store the sense of every content word of a corpus."""
    origin = store.catalog.find(source, "corpus")
    disambiguator = Disambiguator(store.catalog, method, model, lang or origin.language)
    parents, options = [origin, *disambiguator.models], {"method": disambiguator.method}
    with store.catalog.new_model(
        name, "senses", replace=replace, parents=parents, options=options
    ) as draft:
        corpus = OpenCorpus.of_model(store.catalog, origin, filter)
        corpus.describe_in(draft)
        numbers: dict[tuple[str, str | None, str, str | None], int] = {}
        found, confidences = array("i"), array("f")
        for each in sense_tagged(disambiguator, corpus.reader, corpus.runs):
            sense = each.word, each.pos, each.synset, each.definition
            found.extend(
                (numbers.setdefault(sense, len(numbers)), each.position, each.last_position)
            )
            confidences.append(each.confidence)
        if not numbers:
            raise InvalidOption(
                f"{origin.name} has no word of {disambiguator.label}. Check --lang."
            )
        senses, positions, last_positions = np.array(found, np.int32).reshape(-1, 3).T
        postings = Postings(np.bincount(senses))
        postings.add(senses, positions=positions, other_positions=last_positions)
        postings.write(draft)
        draft.write(
            "lex_text.sense",
            first_posting=postings.starts[:-1],
            count=np.diff(postings.starts),
            **dict(
                zip(
                    ("word", "pos", "synset", "definition"), zip(*numbers, strict=True), strict=True
                )
            ),
            examples=_surest(senses, np.array(confidences), postings.starts),
        )
        draft.language, draft.has_pos = origin.language, True
        draft.details |= {"senses": len(numbers), "tokens": len(senses), "has_evidence": True}
    return draft.model


def _surest(senses: Array, confidences: Array, starts: Array) -> Ragged:
    """For each sense, the numbers of the postings that have it most surely."""
    order = np.lexsort((-confidences[np.argsort(senses, kind="stable")], np.sort(senses)))
    counts = np.diff(starts)
    ranks = np.arange(len(order)) - np.repeat(starts[:-1], counts)
    kept = counts.clip(max=SUREST_USES)
    return Ragged(starts_of(kept), order[ranks < SUREST_USES])
