from typing import Annotated

from lexstore import Store
from lexstore.applications.relations.placement import Suggestion

from ..output import Table
from ._words import require_known


def place(
    store: Store,
    word: Annotated[str, "A word that the wordnet lacks."],
    *,
    model: Annotated[
        str | None, "A thesaurus, space or vectors model. Else the default space."
    ] = None,
    wordnet: Annotated[str | None, "Else the default."] = None,
    pos: Annotated[str, "n or v."] = "n",
    k: Annotated[int, "How many to show."] = 5,
) -> Table:
    """Suggest hypernyms for a word, from its neighbours."""
    require_known(store, store.catalog.find(model, "space", "thesaurus", "vectors").name, word)
    rows = store.suggest_hypernyms(word, model, wordnet, pos, k)
    return Table(Suggestion._fields, [row._replace(neighbors=row.neighbors[:5]) for row in rows])
