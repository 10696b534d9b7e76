"""`Session`: a store's catalogue and its five verbs, which all the layers above work with."""

import math
from collections.abc import Iterable, Mapping
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any, Self

from lexstore.base.forks import delays_forks, this_thread
from lexstore.base.progress import say
from lexstore.errors import Error, UnknownWord
from lexstore.parameters import (
    Exact,
    K,
    Lang,
    LangB,
    ModelName,
    ModelRef,
    Pos,
    PosB,
    Term,
    UsualMeasure,
)
from lexstore.storage.catalog import Catalog, Model, ModelReplaced
from lexstore.storage.database.pool import Database, Parameters

from .query import Rows, query
from .request import Options, Request
from .results import Cell, Explanation, Neighbor
from .routes import Routes
from .terms import members_of, text_of

if TYPE_CHECKING:
    from lexstore.base.arrays import Floats

Terms = Annotated[Iterable[Any], "Words or synsets."]
Members = Annotated[str | Iterable[Any], "Words or concepts. In text, put ; or , between them."]
Combine = Annotated[
    str, "best_match averages each member's best score; max and mean are over all pairs."
]


def _cells(scores: "Floats", arguments: Mapping[str, Any]) -> Rows[Cell]:
    rows, columns = arguments["rows"], arguments.get("columns") or arguments["rows"]
    cells = (
        Cell(a, b, score)
        for a, line in zip(rows, scores.tolist(), strict=True)
        for b, score in zip(columns, line, strict=True)
    )
    return Rows(Cell, cells)


class Session:
    """The part of a `Store` that loaders, builders and applications need."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.catalog = Catalog(database)
        self.routes = Routes(self.catalog)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections. The embedded server stays up."""
        self.database.close()

    def similarity(
        self,
        a: Term,
        b: Term,
        measure: UsualMeasure = None,
        model: ModelName = None,
        pos: Pos = None,
        lang: Lang = None,
        pos_b: PosB = None,
        lang_b: LangB = None,
        exact: Exact = False,
    ) -> float | None:
        """How alike two words or synsets are; None for an unknown word or an undefined score."""
        options = (measure, model, pos, lang, pos_b, lang_b, exact)
        # Programs call this in tight loops, where each further Python call shows.
        with this_thread.in_call:
            route = self.routes.get(options)
            if route is None or route.fresh_until < monotonic():
                route = self.routes.fresh(*options)
            try:
                return (route.scorer or route).similarity(a, b)
            except ModelReplaced, TypeError:
                return route.similarity(text_of(a), text_of(b))

    @query(command=False, is_posted=True)
    def similarities(
        self,
        a: Terms,
        b: Terms,
        measure: UsualMeasure = None,
        model: ModelName = None,
        pos: Pos = None,
        lang: Lang = None,
        pos_b: PosB = None,
        lang_b: LangB = None,
        exact: Exact = False,
    ) -> "Floats":
        """The score of `a[i]` and `b[i]` for each `i`, with NaN where there is none."""
        route = self.routes.fresh(measure, model, pos, lang, pos_b, lang_b, exact)
        return route.similarities(a, b)

    @query(command=False, tabulate=_cells)
    def matrix(
        self,
        rows: Terms,
        columns: Annotated[Iterable[Any] | None, "Other words. Else the rows."] = None,
        measure: UsualMeasure = None,
        model: ModelName = None,
        pos: Pos = None,
        lang: Lang = None,
        pos_b: PosB = None,
        lang_b: LangB = None,
        exact: Exact = False,
    ) -> "Floats":
        """The score of every row's word with every column's. With no columns, the rows serve."""
        route = self.routes.fresh(measure, model, pos, lang, pos_b, lang_b, exact)
        return route.matrix(rows, columns)

    @query(command="set-similarity", is_in_sql=True, is_posted=True)
    def set_similarity(
        self,
        a: Members,
        b: Members,
        measure: UsualMeasure = None,
        model: ModelName = None,
        pos: Pos = None,
        lang: Lang = None,
        pos_b: PosB = None,
        lang_b: LangB = None,
        exact: Exact = False,
        combine: Combine = "best_match",
    ) -> float | None:
        """How alike two sets of words or concepts are. A member with no score is left out."""
        route = self.routes.fresh(measure, model, pos, lang, pos_b, lang_b, exact)
        ours, theirs = list(members_of(a)), list(members_of(b))
        for members, kind, language in ((ours, pos, lang), (theirs, pos_b or pos, lang_b or lang)):
            own = self.similarities(members, members, measure, model, kind, language, exact=exact)
            if lost := [str(each) for each, x in zip(members, own, strict=True) if math.isnan(x)]:
                say(f"Left out, with no score in {route.request.label}: {'; '.join(lost[:20])}.")
        score = float(route.set_similarities([ours], [theirs], combine)[0])
        return None if math.isnan(score) else score

    @query(command=False, is_posted=True)
    def set_similarities(
        self,
        a: Annotated[Iterable[Any], "Sets of words or concepts."],
        b: Annotated[Iterable[Any], "As many other sets."],
        measure: UsualMeasure = None,
        model: ModelName = None,
        pos: Pos = None,
        lang: Lang = None,
        pos_b: PosB = None,
        lang_b: LangB = None,
        exact: Exact = False,
        combine: Combine = "best_match",
    ) -> "Floats":
        """The score of the sets `a[i]` and `b[i]` for each `i`, with NaN where there is none."""
        route = self.routes.fresh(measure, model, pos, lang, pos_b, lang_b, exact)
        return route.set_similarities(a, b, combine)

    @query(is_in_sql=True)
    def nearest(
        self,
        word: Term,
        measure: UsualMeasure = None,
        model: ModelName = None,
        pos: Pos = None,
        lang: Lang = None,
        k: K = 10,
        lang_b: LangB = None,
        exact: Exact = False,
        pos_b: PosB = None,
        names: Annotated[bool, "Give named individuals too, as a name's neighbours do."] = False,
    ) -> Rows[Neighbor]:
        """The `k` words closest to a word, or synsets to a synset, closest first."""
        route = self.routes.fresh(measure, model, pos, lang, pos_b, lang_b, exact)
        found = route.nearest(word, k, names)
        return Rows(
            Neighbor,
            [Neighbor(each.word, each.score) for each in found],
            model=route.request.label,
            is_ranked=True,
            remarks={"pos": [each.pos for each in found]},
            measure=route.request.measure.name,
            if_empty=lambda: self.require_known(word, measure, model, pos, lang, exact),
        )

    @query(command=False, is_in_sql=True)
    def explain(
        self,
        a: Term,
        b: Term,
        measure: UsualMeasure = None,
        model: ModelName = None,
        pos: Pos = None,
        lang: Lang = None,
        pos_b: PosB = None,
        lang_b: LangB = None,
        exact: Exact = False,
    ) -> Explanation:
        """A score with the senses and values behind it, or the reason why there is none."""
        (row,) = self.database.query(
            "SELECT * FROM lex.explain(%s, %s, %s, %s, %s, %s, %s, %s, %s)",
            [text_of(a), text_of(b), measure, model, pos, lang, pos_b, lang_b, bool(exact)],
        )
        said, options = Explanation(*row), (measure, model, pos, lang, pos_b, lang_b, exact)
        is_new = (
            said.status == "unknown_word" and model and self.routes.fresh(*options).request.encoder
        )
        if is_new and (score := self.similarity(a, b, *options)) is not None:
            details = {"note": "The wordnet lacks a term, so the encoder alone scored it."}
            return Explanation(score, "ok", said.model, None, None, details)
        return said

    @delays_forks
    def preload(
        self,
        measure: UsualMeasure = None,
        model: ModelName = None,
        pos: Pos = None,
        lang: Lang = None,
        pos_b: PosB = None,
        lang_b: LangB = None,
        exact: Exact = False,
    ) -> None:
        """Read a measure's models into memory now, rather than when queries have made it pay."""
        self.routes.fresh(measure, model, pos, lang, pos_b, lang_b, exact).in_memory()

    def model_label(
        self, measure: str | None = None, model: ModelRef | None = None, **options: Any
    ) -> str:
        """The names of the models that a query with these options would use."""
        return self.request(measure, model, **options).label

    @delays_forks
    def request(
        self, measure: str | None = None, model: ModelRef | None = None, **options: Any
    ) -> Request:
        """What a query with these options means now, with its models."""
        return self.routes.fresh(*Options(measure, model, **options)).request

    def require_known(
        self,
        word: Term,
        measure: str | None,
        model: ModelRef | None,
        pos: str | None = None,
        lang: str | None = None,
        exact: bool = False,
    ) -> None:
        """Raise an error that says why a word has no scores, if it has none."""
        said = self.explain(word, word, measure, model, pos, lang, exact=exact)
        if said.score is None:
            raise (UnknownWord if said.status == "unknown_word" else Error)(said.details["reason"])

    def models(self) -> list[Model]:
        """Every model that this role can see."""
        return self.catalog.models()

    def model(self, name: ModelRef) -> Model:
        """One model's entry in the catalogue."""
        return self.catalog.find(name)

    def sql(self, statement: str, parameters: Parameters = None) -> list[tuple[Any, ...]]:
        """Run SQL in a transaction of its own, with `%s` for parameters, and return any rows."""
        with self.database.transaction() as connection:
            cursor = connection.execute(statement, parameters)
            return [] if cursor.description is None else cursor.fetchall()


# Programs call this in tight loops, where the usual wrapper would show. It holds off forks itself.
query(command=False, is_in_sql=True)(Session.similarity)
