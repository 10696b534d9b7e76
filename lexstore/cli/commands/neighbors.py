from typing import Annotated

from lexstore import Store
from lexstore.applications.relations.neighbors import TypedNeighbor
from lexstore.parameters import Pos

from ..output import Table
from ._words import require_known


def neighbors(
    store: Store,
    word: Annotated[str, "A word."],
    *,
    model: Annotated[
        str | None, "A thesaurus, space or vectors model. Else the default space."
    ] = None,
    measure: Annotated[str | None, "Else the thesaurus's own, or cosine."] = None,
    patterns: Annotated[str | None, "A patterns model. Else the default, if there is one."] = None,
    wordnet: Annotated[str | None, "Else the default, if there is one."] = None,
    pos: Pos = None,
    k: Annotated[int, "How many to show."] = 10,
) -> Table:
    """List a word's neighbours, with what each is to it: a synonym, an antonym, a hypernym."""
    name = store.catalog.find(model, "space", "thesaurus", "vectors").name
    require_known(store, name, word)
    rows = store.typed_neighbors(word, name, measure, patterns, wordnet, pos, k)
    return Table([*TypedNeighbor._fields, "model"], [(*row, name) for row in rows])
