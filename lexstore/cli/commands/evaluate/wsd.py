from collections.abc import Sequence
from typing import Annotated

from lexstore import Store
from lexstore.evaluation.wsd import Score, evaluate_wsd
from lexstore.parameters import Encoding, File, Lang

from ...output import Table


def wsd(
    store: Store,
    files: Annotated[Sequence[File], "All-words XML with its keys, SemCor, or a lexical sample."],
    *,
    method: Annotated[Sequence[str], "A method; repeat for more. Else combined, or bayes."] = (),
    model: Annotated[str | None, "A wsd model, or a wordnet to use no trained one."] = None,
    folds: Annotated[
        int | None, "Cross-validate. Else 10 for a corpus with its own labels."
    ] = None,
    lang: Lang = None,
    encoding: Encoding = "utf-8",
) -> Table:
    """Give precision, recall and F1 by part of speech, beside the baselines."""
    scores = evaluate_wsd(store, files, method, model, folds=folds, lang=lang, encoding=encoding)
    return Table(Score._fields, scores, digits=1)
