"""What a model's numbers must satisfy before they reach a kernel, which checks no index.

An archive, or a writer with raw SQL, can store any rows under valid checksums.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from lexstore.base.arrays import Array, Ragged
from lexstore.errors import DamagedModel
from lexstore.storage.database.servers import Connection

from .model import Model

_SIZE_TABLES = {
    "synsets": "lex_wordnet.synset",
    "gloss_words": "lex_wordnet.gloss_word",
    "words": "lex_space.word",
    "features": "lex_space.feature",
}
# The sizes that each kind of model states in its `details`, by which buffers are made.
_STATED = {
    "wordnet": ("synsets",),
    "space": ("words", "features"),
    "links": ("words", "features"),
    "vectors": ("words",),
}
_ROW_FOR_EACH = {
    "lex_wordnet.gloss": "synsets",
    "lex_wordnet.step": "synsets",
    "lex_corpus.concept": "synsets",
    "lex_space.word_vector": "words",
    "lex_space.dense": "words",
    "lex_space.neighbor_list": "words",
}
_ARRAYS_IN_STEP = {
    "lex_wordnet.ancestry": ("ancestor_ids", "distances", "ancestor_depths"),
    "lex_wordnet.step": ("target_ids", "costs"),
    "lex_space.word_vector": ("ids", "weights"),
    "lex_space.neighbor_list": ("word_ids", "scores"),
    "lex_wsd.label": ("feature_keys", "feature_counts"),
    "lex_wsd.weight": ("places", "weights"),
}


class Sizes(dict[str, int]):
    """How many synsets, words and so on a model's ids can refer to, counted when first needed."""

    def __init__(self, connection: Connection, model: Model) -> None:
        self._connection, self.model = connection, model

    def __missing__(self, name: str) -> int:
        model, table = self.model, _SIZE_TABLES[name]
        holder = model.wordnet_id if table.startswith("lex_wordnet") else model.id
        if model.kind == "thesaurus" and name == "words":
            ((holder,),) = self._connection.execute("SELECT lex_measure.space_id(%s)", [model.id])
        self[name] = self._rows(table, holder)
        return self[name]

    @property
    def unlinked_synsets(self) -> int:
        """A lemmas model numbers its own synsets after the wordnet's and the virtual root."""
        is_overlay = self.model.kind == "lemmas"
        return self._rows("lex_wordnet.synset", self.model.id) + 1 if is_overlay else 0

    def _rows(self, table: str, model_id: int | None) -> int:
        statement = f"SELECT count(*) FROM {table} WHERE model_id = %s"
        ((rows,),) = self._connection.execute(statement, [model_id])
        return int(rows)


# The least value of a column, and one past the greatest.
_RANGES: dict[str, dict[str, Callable[[Sizes], tuple[float, float]]]] = {
    "lex_wordnet.sense": {
        "synset_id": lambda sizes: (0, sizes["synsets"] + sizes.unlinked_synsets),
        "sense_number": lambda sizes: (1, np.inf),
        "tag_count": lambda sizes: (0, np.inf),
    },
    "lex_wordnet.alias": {"synset_id": lambda sizes: (0, sizes["synsets"])},
    "lex_wordnet.ancestry": {
        "id": lambda sizes: (0, sizes["synsets"] + 1),
        "ancestor_ids": lambda sizes: (0, sizes["synsets"] + 1),
        "distances": lambda sizes: (0, 256),
    },
    "lex_wordnet.gloss": {
        "tokens": lambda sizes: (1 - sizes["gloss_words"], sizes["gloss_words"]),
        "example_tokens": lambda sizes: (0, sizes["gloss_words"]),
        "related_ids": lambda sizes: (0, sizes["synsets"]),
        "extends_ids": lambda sizes: (0, sizes["synsets"]),
    },
    "lex_wordnet.gloss_word": {
        "stem_id": lambda sizes: (0, sizes["gloss_words"]),
        "synset_ids": lambda sizes: (0, sizes["synsets"]),
    },
    "lex_wordnet.step": {
        "target_ids": lambda sizes: (-sizes["synsets"], sizes["synsets"]),
        "costs": lambda sizes: (1, np.inf),
    },
    "lex_space.word_vector": {"ids": lambda sizes: (0, sizes["features"])},
    "lex_space.form": {"word_id": lambda sizes: (0, sizes["words"])},
    "lex_space.neighbor_list": {"word_ids": lambda sizes: (0, sizes["words"])},
    "lex_wsd.label": {"stem_ids": lambda sizes: (0, sizes["gloss_words"])},
    "lex_wsd.weight": {"places": lambda sizes: (0, 1 << 24)},
}


def _rise_in_each_row(ids: Ragged) -> bool:
    falls = np.flatnonzero(ids.values[1:] <= ids.values[:-1]) + 1
    return bool(np.isin(falls, ids.starts).all())


def _are_inverse_probabilities(costs: Ragged) -> bool:
    return bool(np.bincount(costs.owners(), 1 / costs.values).max(initial=0) <= 1.0001)


_INVARIANTS: dict[tuple[str, str], Callable[[Ragged], bool]] = {
    ("lex_space.word_vector", "ids"): _rise_in_each_row,
    ("lex_wordnet.step", "costs"): _are_inverse_probabilities,
}


def bounded_columns(table: str) -> list[str]:
    """The columns of a table that `check_columns` has something to say about."""
    return list(dict.fromkeys([*_RANGES.get(table, ()), *_ARRAYS_IN_STEP.get(table, ())]))


def check_details(sizes: Sizes) -> None:
    for name in _STATED.get(sizes.model.kind, ()):
        if (stated := sizes.model.details.get(name)) != sizes[name]:
            raise _damaged(sizes.model, f"it has {sizes[name]} {name}, and states {stated}")


def check_columns(sizes: Sizes, table: str, columns: Mapping[str, Any]) -> None:
    """Refuse whole columns, as `read_columns` gives them, that a kernel could not safely use."""
    for name, column in columns.items():
        is_ragged = isinstance(column, Ragged)
        values: Array = column.values if is_ragged else column
        rows = len(column.starts) - 1 if is_ragged else len(column)
        if table in _ROW_FOR_EACH and rows != sizes[_ROW_FOR_EACH[table]]:
            raise _damaged(sizes.model, f"{table} has too few or too many rows")
        if name in _RANGES.get(table, ()) and len(values):
            least, limit = _RANGES[table][name](sizes)
            if not least <= values.min() <= values.max() < limit:
                raise _damaged(sizes.model, f"{table}.{name} is out of range")
        holds = _INVARIANTS.get((table, name), lambda _: True)
        if is_ragged and not (column.starts[-1] == len(values) and holds(column)):
            raise _damaged(sizes.model, f"the arrays in {table}.{name} are malformed")
    starts = [columns[name].starts for name in _ARRAYS_IN_STEP.get(table, ()) if name in columns]
    if not all(np.array_equal(each, starts[0]) for each in starts[1:]):
        raise _damaged(sizes.model, f"the arrays of a row in {table} differ in length")


def _damaged(model: Model, cause: str) -> DamagedModel:
    return DamagedModel(f"Model {model.name} is damaged: {cause}. Load it again from its source.")
