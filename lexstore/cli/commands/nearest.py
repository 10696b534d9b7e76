from typing import Annotated

from lexstore import Error, Store, UnknownWord
from lexstore.parameters import Exact, Lang, MeasureName, ModelName, Pos

from ..output import Table


def nearest(
    store: Store,
    word: Annotated[str, "A word, or a synset such as dog.n.01."],
    *,
    measure: MeasureName = "cosine",
    k: Annotated[int, "How many to show."] = 10,
    model: ModelName = None,
    pos: Pos = None,
    lang: Lang = None,
    lang_b: Annotated[str | None, "The language of the answers, if it differs."] = None,
    exact: Exact = False,
) -> Table:
    """List the words closest to a word, or the synsets closest to a synset."""
    rows = store.sql(
        "SELECT * FROM lex.nearest(%s, %s, %s, %s, %s, %s, %s, %s)",
        [word, measure, model, pos, lang, k, lang_b, exact],
    )
    if k and not rows:
        why = store.explain(word, word, measure, model, pos, lang, exact=exact)
        if why.score is None:
            raise (UnknownWord if why.status == "unknown_word" else Error)(why.details["reason"])
    label = store.model_label(measure, model, pos=pos, lang=lang, lang_b=lang_b)
    return Table(["rank", "word", "pos", "score", "model"], [(*row, label) for row in rows])
