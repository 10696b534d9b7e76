from collections.abc import Sequence
from typing import Annotated

from lexstore import Store
from lexstore.applications.texts.proofreading import DEFAULT_THRESHOLD
from lexstore.corpus.files import Corpus
from lexstore.evaluation.texts import Detection, evaluate_proofreading
from lexstore.parameters import ModelName

from ...output import Table


def proofread(
    store: Store,
    corpus: Corpus,
    *,
    measure: Annotated[Sequence[str], "A measure; repeat for more."] = (),
    model: ModelName = None,
    documents: Annotated[int, "How many of the corpus's documents to use."] = 50,
    threshold: Annotated[float, "As for `lexstore proofread`."] = DEFAULT_THRESHOLD,
) -> Table:
    """Plant real-word errors, and give each measure's precision and recall."""
    rows = evaluate_proofreading(
        store, corpus, measure, model, documents=documents, threshold=threshold
    )
    return Table(Detection._fields, rows, digits=2)
