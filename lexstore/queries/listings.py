"""Queries about the store itself."""

from datetime import datetime
from typing import Annotated, Any, NamedTuple

from lexstore.parameters import ModelRef, Use
from lexstore.scoring.query import Rows, query
from lexstore.scoring.session import Session


class Listing(NamedTuple):
    """Some columns of `lex.models`."""

    name: str
    kind: str
    version: str
    is_default: bool
    language: str | None
    owner: str
    created: datetime
    size: int
    parents: list[str]
    options: dict[str, Any]
    sources: list[dict[str, Any]]
    licence: str | None


class MeasureListing(NamedTuple):
    """A row of `lex.measures`."""

    name: str
    model_kind: str
    is_distance: bool
    description: str
    is_symmetric: bool
    model_kinds: list[str]


class StoredResult(NamedTuple):
    """Some columns of `lex.evaluations`."""

    model: str
    dataset: str
    measure: str
    models: str
    pairs: int
    covered: int
    spearman: float | None
    spearman_low: float | None
    spearman_high: float | None
    pearson: float | None


class Citation(NamedTuple):
    """A row of `lex.cite`."""

    subject: str
    reference: str
    bibtex: str


@query(command=False, route="models")
def catalogue(store: Session) -> Rows[Listing]:
    """The models that this role can see, as a table."""
    return _select(store, Listing, "lex.models ORDER BY name")


@query()
def measures(store: Session) -> Rows[MeasureListing]:
    """The measures, with what each computes and the kinds of model that it works on."""
    return _select(store, MeasureListing, "lex.measures")


@query()
def evaluations(store: Session) -> Rows[StoredResult]:
    """The runs that `lexstore evaluate ratings --save` has stored."""
    order = "ORDER BY model, dataset, spearman DESC NULLS LAST"
    return _select(store, StoredResult, f"lex.evaluations {order}")


@query(is_in_sql=True)
def cite(
    store: Session,
    model: Annotated[ModelRef | None, "A model. Else the measure's default.", Use.ARGUMENT] = None,
    measure: Annotated[str | None, "A measure, a weight, or sketch or keywords."] = None,
) -> Rows[Citation]:
    """References and BibTeX for a model, all that it was made from, and a measure."""
    rows = store.database.query("SELECT * FROM lex.cite(%s, %s)", [model, measure])
    return Rows(Citation, map(Citation._make, rows))


def _select[Record: tuple[Any, ...]](
    store: Session, record: type[Record], source: str
) -> Rows[Record]:
    found = Rows(record)
    rows = store.database.query(f"SELECT {', '.join(found.fields)} FROM {source}")
    found.extend(record(*row) for row in rows)
    return found
