"""Learns paraphrase rules from a parsed corpus."""

from typing import Annotated

import numpy as np

from lexstore.applications.paraphrases.entailment import find_entailments
from lexstore.applications.paraphrases.paths import PatternCounts, count_patterns
from lexstore.applications.paraphrases.ranking import find_rules, weigh_slots
from lexstore.base.arrays import Ragged
from lexstore.corpus.opened import OpenCorpus
from lexstore.corpus.options import CorpusName, Filter
from lexstore.corpus.stored.postings import Postings
from lexstore.errors import InvalidOption, LimitExceeded
from lexstore.measures.weights import Weight
from lexstore.parameters import NewName, Replace
from lexstore.scoring.session import Session
from lexstore.spaces.weighting import WeightName, find_weight
from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.catalog.draft import Draft

MAX_PATTERNS = 500_000  # each is compared with every other
MAX_PARAPHRASES = 200  # for each

MinCount = Annotated[int, "Leave out paths that occur less often."]
Kept = Annotated[int, "How many paraphrases to keep for each pattern."]


def build_paraphrases(
    store: Session,
    name: NewName,
    *,
    source: CorpusName = None,
    filter: Filter = None,
    min_count: MinCount = 5,
    weight: WeightName = "pmi",
    k: Kept = 40,
    replace: Replace = False,
) -> Model:
    """Find the dependency paths in a stored corpus that take the same words, as "X write Y"."""
    corpus = OpenCorpus.of_model(store.catalog, store.catalog.find(source, "corpus"), filter)
    return learn_paraphrases(store.catalog, name, corpus, min_count, weight, k, replace)


def learn_paraphrases(
    catalog: Catalog,
    name: str,
    corpus: OpenCorpus,
    min_count: int,
    weight: str,
    k: int,
    replace: bool,
) -> Model:
    formula = find_weight(weight, has_frequencies=False)
    if min_count < 1 or not 1 <= k <= MAX_PARAPHRASES:
        raise InvalidOption(f"--min-count must be at least 1, and -k from 1 to {MAX_PARAPHRASES}.")
    options = {"min_count": min_count, "weight": formula.__name__, "k": k}
    with catalog.new_model(
        name, "paraphrases", replace=replace, parents=corpus.parents, options=options
    ) as draft:
        corpus.describe_in(draft)
        counts = count_patterns(corpus.reader, corpus.runs, min_count)
        if len(counts.patterns) > MAX_PATTERNS:
            raise LimitExceeded(
                f"The corpus has {len(counts.patterns):,} patterns, and a model holds up to "
                f"{MAX_PATTERNS:,}. Raise --min-count."
            )
        _write_rules(draft, counts, formula, k)
        draft.write("lex_paraphrase.entailment", **find_entailments(counts)._asdict())
        if corpus.model:
            _write_evidence(draft, counts)
    return draft.model


def _write_rules(draft: Draft, counts: PatternCounts, formula: Weight, k: int) -> None:
    slots, weights = counts.slots, weigh_slots(counts, formula)
    draft.write(
        "lex_paraphrase.slot",
        filler_ids=Ragged(slots.indptr, slots.indices),
        counts=Ragged(slots.indptr, slots.data),
        weights=Ragged(slots.indptr, weights.data),
    )
    draft.write("lex_paraphrase.filler", word=counts.fillers)
    draft.write(
        "lex_paraphrase.form",
        form=[form for form, _ in counts.forms],
        lemma=[lemma for _, lemma in counts.forms],
    )
    rules = find_rules(weights, k)
    draft.write(
        "lex_paraphrase.pattern",
        pattern=counts.patterns,
        frequency=counts.frequencies,
        **rules._asdict(),
    )
    draft.details = {"patterns": len(counts.patterns), "rules": len(rules.scores.values)}


def _write_evidence(draft: Draft, counts: PatternCounts) -> None:
    """A posting runs from one slot's word to the other's. One-slot patterns follow the others."""
    short = counts.one_slot.instances
    short = short._replace(patterns=short.patterns + len(counts.patterns))
    owners, x, y = map(np.concatenate, zip(counts.instances, short, strict=True))
    order = np.argsort(np.minimum(x, y), kind="stable")
    postings = Postings(np.bincount(owners))
    postings.add(owners[order], positions=x[order], other_positions=y[order])
    postings.write_as_evidence(draft)
