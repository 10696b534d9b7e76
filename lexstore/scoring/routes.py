"""Sends a query to the server or to arrays in memory, whichever answers it sooner.

Reading a model into memory takes about a second, and a query in SQL a fraction of a millisecond. So
the server answers until that has cost a fair share of the reading, and memory answers from then on.
"""

import json
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from operator import mul
from time import monotonic
from typing import TYPE_CHECKING, Any
from uuid import UUID

from lexstore.encoders.files import can_encode
from lexstore.errors import (
    InvalidOption,
    LimitExceeded,
    PermissionDenied,
    UnknownModel,
    check_choice,
)
from lexstore.storage.catalog import Catalog, Model, ModelReplaced

from .request import Options, request_from, resolve
from .results import Ranked
from .terms import as_count, as_sequence, as_sets, text_of

if TYPE_CHECKING:
    from lexstore.base.arrays import Floats

    from .scorer import Scorer


# How long a resolved model name is trusted.
FRESH_SECONDS = 0.5
MAX_MATRIX_CELLS = 25_000**2  # 5 GB
_BYTES_WORTH_A_SECOND = 500e6
_MAX_ROUTES = 1000
_QUICK_SECONDS = 0.001
_OPTIONS = "%s, %s, %s, %s, %s, %s, %s"


class Route:
    """The way that queries with the same options are answered."""

    def __init__(self, catalog: Catalog, options: Options) -> None:
        self._catalog, self._options = catalog, options._replace(exact=bool(options.exact))
        self._resolved: tuple[Any, ...] = ()
        self._seconds_left = 0.0
        self.scorer: Scorer | None = None
        self.fresh_until = 0.0

    def refresh(self) -> None:
        """Look the model names up again, and start over if they now mean other models."""
        asked = monotonic()
        try:
            resolved = resolve(self._catalog, self._options)
        except UnknownModel, PermissionDenied:
            self._catalog.forget_dropped()
            raise
        if resolved != self._resolved:
            try:
                self.request = request_from(self._catalog, resolved)
            except ModelReplaced:
                return self.refresh()
            self._resolved, self.scorer = resolved, None
            size = sum(model.size for model in (self.request.model, *self.request.others))
            self._seconds_left = 0.01 + size / _BYTES_WORTH_A_SECOND
            self._catalog.forget_dropped()
        self.fresh_until = asked + FRESH_SECONDS
        return None

    def in_memory(self) -> "Scorer":
        while (scorer := self.scorer) is None:
            request = self.request
            try:
                scorer = pkgutil.resolve_name(request.engine.scorer)(self._catalog, request)
            except ModelReplaced:
                self.refresh()
            else:
                if request is self.request:
                    self.scorer = scorer
        return scorer

    def similarity(self, a: Any, b: Any) -> float | None:
        if self._prefers_memory(1):
            return self._from_memory(lambda scorer: scorer.similarity(a, b))
        statement = f"SELECT lex.similarity(%s, %s, {_OPTIONS})"
        score: float | None = self._ask(statement, text_of(a), text_of(b))[0][0]
        if score is None and self._may_encode:
            return self._from_memory(lambda scorer: scorer.similarity(a, b))
        return score

    def similarities(self, words_a: Iterable[Any], words_b: Iterable[Any]) -> "Floats":
        import numpy as np

        a, b = as_sequence(words_a), as_sequence(words_b)
        if len(a) != len(b):
            raise InvalidOption(
                f"The two lists hold {len(a)} and {len(b)} words. "
                "Give one word in each for every pair."
            )
        if self._prefers_memory(len(a), a, b):
            return self._from_memory(lambda scorer: scorer.similarities(a, b))
        statement = f"SELECT lex_measure.scores(%s::text[], %s::text[], {_OPTIONS})"
        scores = self._ask(statement, list(map(text_of, a)), list(map(text_of, b)))[0][0]
        if None in (scores or ()) and self._may_encode:
            return self._from_memory(lambda scorer: scorer.similarities(a, b))
        return np.array(scores or [], np.float64)

    def matrix(self, row_words: Iterable[Any], column_words: Iterable[Any] | None) -> "Floats":
        rows = as_sequence(row_words)
        columns = rows if column_words is None else as_sequence(column_words)
        if len(rows) * len(columns) > MAX_MATRIX_CELLS:
            raise LimitExceeded(
                f"A matrix holds up to {MAX_MATRIX_CELLS:,} scores, and this one would be "
                f"{len(rows):,} by {len(columns):,}. Ask for a block of rows at a time."
            )
        if self._prefers_memory(len(rows) * len(columns), rows, columns):
            return self._from_memory(lambda scorer: scorer.matrix(rows, columns))
        scores = self.similarities([a for a in rows for _ in columns], list(columns) * len(rows))
        return scores.reshape(len(rows), len(columns))

    def set_similarities(
        self, sets_a: Iterable[Any], sets_b: Iterable[Any], combine: str
    ) -> "Floats":
        import numpy as np

        from .sets import COMBINATIONS

        check_choice("combine", combine, COMBINATIONS)
        a, b = as_sets(sets_a), as_sets(sets_b)
        if len(a) != len(b):
            raise InvalidOption(f"The two lists hold {len(a)} and {len(b)} sets. Give as many.")
        cells = list(map(mul, map(len, a), map(len, b), strict=True))
        if max(cells, default=0) > MAX_MATRIX_CELLS:
            raise LimitExceeded(f"Two sets may make up to {MAX_MATRIX_CELLS:,} pairs of members.")
        if self._prefers_memory(sum(cells)) or self._may_encode:
            how = COMBINATIONS.index(combine)
            return self._from_memory(lambda scorer: scorer.set_similarities(a, b, how))
        lists = (json.dumps([list(map(text_of, each)) for each in side]) for side in (a, b))
        batch = f"lex.set_similarities(%s::jsonb, %s::jsonb, {_OPTIONS}, '{combine}')"
        rows = self._ask(f"SELECT score FROM {batch} ORDER BY i", *lists)
        return np.array([score for (score,) in rows], np.float64)

    def nearest(self, word: Any, k: int, names: bool = False) -> list[Ranked]:
        word, k = text_of(word), as_count(k)
        if self._searches_memory():
            return self._from_memory(lambda scorer: scorer.nearest(word, k, names))
        ranked = f"lex_measure.ranked(%s, %s, {_OPTIONS}, {bool(names)})"
        rows = self._ask(f"SELECT neighbor, score, neighbor_pos FROM {ranked}", word, k)
        if not rows and self._may_encode:
            return self._from_memory(lambda scorer: scorer.nearest(word, k, names))
        return [Ranked(*row) for row in rows]

    def analogy(self, a: Any, b: Any, c: Any, k: int) -> list[Ranked]:
        words, k = list(map(text_of, (a, b, c))), as_count(k)
        if self._searches_memory():
            return self._from_memory(lambda scorer: scorer.analogy(*words, k=k))
        statement = "SELECT word, score FROM lex.analogy(%s, %s, %s, %s, %s)"
        model = self._index or self.request.model
        return [Ranked(*row) for row in self._timed(statement, *words, model, k)]

    @property
    def _may_encode(self) -> bool:
        """Whether memory can score a term that the server lacks."""
        return self.request.encoder is not None and can_encode()

    @property
    def _index(self) -> Model | None:
        return next((each for each in self.request.others if each.kind == "index"), None)

    def _searches_memory(self) -> bool:
        """The server compares a query with every dense vector, unless an index is named."""
        model = self.request.model
        pairs = int(model.details["words"]) if model.kind == "vectors" else 1
        return self._index is None and self._prefers_memory(pairs)

    def _from_memory[Answer](self, ask: Callable[["Scorer"], Answer]) -> Answer:
        """A scorer reads some parts late, and its model may be gone by then."""
        while True:
            scorer = self.in_memory()
            try:
                return ask(scorer)
            except ModelReplaced:
                self.refresh()
                if self.scorer is scorer:
                    raise

    def _prefers_memory(self, pairs: int, *batches: Sequence[Any]) -> bool:
        return (
            self.scorer is not None
            or pairs * self.request.engine.seconds_a_pair > self._seconds_left
            or any(hasattr(batch, "wordnet_uuid") for batch in batches)
        )

    def _ask(self, statement: str, *arguments: Any) -> list[tuple[Any, ...]]:
        return self._timed(statement, *arguments, *self._options)

    def _timed(self, statement: str, *arguments: Any) -> list[tuple[Any, ...]]:
        """Run a statement, and count its time towards reading the model into memory."""
        started = monotonic()
        rows = self._catalog.database.query(statement, list(arguments))
        self._seconds_left -= monotonic() - started
        return rows


class Routes(dict[tuple[Any, ...], Route]):
    """Each route in use, keyed by its options."""

    def __init__(self, catalog: Catalog) -> None:
        super().__init__()
        self._catalog = catalog
        catalog.on_change, catalog.on_drop = self.expire, self.keep_only

    def keep_only(self, present: set[UUID]) -> None:
        """Let go of the routes that hold any other model."""
        for options, route in list(self.items()):
            if not all(model.uuid in present for model in route.request.models):
                self.pop(options, None)

    def expire(self) -> None:
        for route in list(self.values()):
            route.fresh_until = 0.0

    def answers_at_once(self, *options: Any) -> bool:
        """Whether a pair can be scored with no wait for the server, for a load or for a walk."""
        route = self.get(options)
        return bool(
            route
            and route.scorer
            and route.request.engine.seconds_a_pair < _QUICK_SECONDS
            and route.fresh_until > monotonic() + _QUICK_SECONDS
        )

    def fresh(self, *options: Any) -> Route:
        route = self.get(options) or Route(self._catalog, Options(*options))
        if route.fresh_until < monotonic():
            route.refresh()
            if len(self) >= _MAX_ROUTES:
                self.clear()
            self[options] = route
        return route
