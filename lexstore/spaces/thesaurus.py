"""A stored thesaurus in memory."""

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.scoring.request import Request
from lexstore.storage.catalog import Catalog, Model


def space_of(catalog: Catalog, model: Model) -> Model:
    """The model that holds the rows: a thesaurus's space, or else the model itself."""
    if model.kind != "thesaurus":
        return model
    return catalog.by_id(catalog.database.value("SELECT lex_measure.space_id(%s)", [model.id]))


class Thesaurus:
    def __init__(self, catalog: Catalog, model: Model, is_named: bool) -> None:
        self._k: int = model.options["k"]
        self._is_named = is_named
        self._ids: Ragged
        self._scores: Ragged
        self._ids, self._scores = catalog.read(
            model, "lex_space.neighbor_list", "word_ids", "scores"
        )

    @classmethod
    def serving(cls, catalog: Catalog, request: Request) -> "Thesaurus | None":
        """The thesaurus that a request names, or the longest that gives its exact answers."""
        found = catalog.database.value(
            "SELECT lex_measure.thesaurus_for(%s, %s, 0)", [request.model.id, request.measure.name]
        )
        if found is None:
            return None
        return catalog.load(cls, catalog.by_id(found), found == request.model.id)

    def answers(self, k: int) -> bool:
        return self._is_named or k <= self._k

    def of(self, word: int, k: int) -> tuple[Array, Floats]:
        """The ids and scores of a word's closest `k`."""
        return self._ids.row(word)[:k], self._scores.row(word)[:k]
