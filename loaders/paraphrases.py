"""Learns paraphrase rules from a parsed corpus."""

from typing import Annotated

from lexstore.applications.paraphrases.paths import count_patterns
from lexstore.applications.paraphrases.ranking import find_rules, weigh_slots
from lexstore.base.arrays import Ragged
from lexstore.corpus.files import describe_corpus
from lexstore.corpus.options import Corpus
from lexstore.corpus.reader import CorpusReader
from lexstore.errors import InvalidOption, LimitExceeded
from lexstore.files.streams import Stream
from lexstore.parameters import Encoding, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.spaces.weighting import WeightName, find_weight
from lexstore.storage.catalog import Model

from .inputs import Query, chosen_input

MAX_PATTERNS = 500_000  # each is compared with every other
MAX_PARAPHRASES = 200  # for each


def load_paraphrases(
    store: Session,
    name: NewName,
    corpus: Corpus = (),
    *,
    query: Query = None,
    min_count: Annotated[int, "Leave out paths that occur less often."] = 5,
    weight: WeightName = "pmi",
    k: Annotated[int, "How many paraphrases to keep for each pattern."] = 40,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Find the dependency paths in CoNLL-U that take the same words, such as "X write Y"."""
    corpus = chosen_input(store, corpus, query)
    formula = find_weight(weight, has_frequencies=False)
    if min_count < 1 or not 1 <= k <= MAX_PARAPHRASES:
        raise InvalidOption(f"--min-count must be at least 1, and -k from 1 to {MAX_PARAPHRASES}.")
    options = {"min_count": min_count, "weight": formula.__name__, "k": k}
    with store.catalog.new_model(name, "paraphrases", replace=replace, options=options) as draft:
        draft.sources = describe_corpus(corpus)
        reader = CorpusReader("conllu" if isinstance(corpus[0], Stream) else None, encoding)
        counts = count_patterns(reader, reader.read(corpus), min_count)
        if len(counts.patterns) > MAX_PATTERNS:
            raise LimitExceeded(
                f"The corpus has {len(counts.patterns):,} patterns, and a model holds up to "
                f"{MAX_PATTERNS:,}. Raise --min-count."
            )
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
    return draft.model
