from typing import Annotated

from lexstore import Store
from lexstore.evaluation.thesaurus import Agreement, evaluate_thesaurus
from lexstore.parameters import Lang

from ...output import Table


def thesaurus(
    store: Store,
    model: Annotated[str, "A thesaurus, space or vectors model."],
    *,
    measure: Annotated[str | None, "Else the thesaurus's own, or cosine."] = None,
    wordnet: Annotated[str | None, "The wordnet to judge by. Else the default."] = None,
    pos: Annotated[str, "n or v."] = "n",
    lang: Lang = None,
    k: Annotated[int, "How many neighbours of each word to judge."] = 10,
    words: Annotated[int, "How many of the most frequent words to try."] = 1000,
) -> Table:
    """Judge a model's neighbours by how close a wordnet puts them."""
    rows = evaluate_thesaurus(
        store, model, measure=measure, wordnet=wordnet, pos=pos, lang=lang, k=k, words=words
    )
    return Table(Agreement._fields, rows)
