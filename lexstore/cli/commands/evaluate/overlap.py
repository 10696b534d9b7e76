from collections.abc import Sequence
from typing import Annotated

from lexstore import Store
from lexstore.corpus.files import Corpus
from lexstore.evaluation.texts import Retrieval, evaluate_overlap
from lexstore.parameters import ModelName

from ...output import Table


def overlap(
    store: Store,
    corpus: Corpus,
    *,
    measure: Annotated[Sequence[str], "A measure; repeat for more."] = (),
    model: ModelName = None,
    documents: Annotated[int, "How many of the corpus's documents to use."] = 5000,
    planted: Annotated[int, "How many reworded copies to add."] = 200,
    rate: Annotated[float, "The share of a copy's words to replace."] = 0.8,
) -> Table:
    """Plant reworded copies, and count how many each measure traces, beside TF-IDF."""
    rows = evaluate_overlap(
        store, corpus, measure, model, documents=documents, planted=planted, rate=rate
    )
    return Table(Retrieval._fields, rows, digits=2)
