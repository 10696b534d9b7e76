"""Groups words by how alike they are."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from lexstore.errors import LimitExceeded, UnknownWord
from lexstore.measures.clustering import MOST_WORDS
from lexstore.parameters import File, Lang, ModelName, Pos, UsualMeasure
from lexstore.scoring.query import Rows, query
from lexstore.scoring.session import Session
from lexstore.scoring.terms import as_sequence, members_of, text_of

if TYPE_CHECKING:
    from lexstore.base.arrays import Floats


class Member(NamedTuple):
    """A row of `lex.cluster`. A word with no score comes last, with no cluster."""

    word: str
    cluster: int | None
    score: float | None  # the mean score at which its branch joins the one above


class Clusters(Rows[Member]):
    """Words in the order of the tree's leaves."""

    words: list[str]  # in the order of `scores`
    scores: "Floats"
    is_distance: bool

    def plot(self, path: File, kind: str = "dendrogram") -> None:
        """Save a `dendrogram` or a `map` as PNG, SVG or PDF."""
        from .cluster_plots import save_plot

        save_plot(self, path, kind)


@query(is_in_sql=True)
def cluster(
    store: Session,
    words: Annotated[Iterable[Any], "Words or synsets. One alone stands for its neighbours too."],
    measure: UsualMeasure = None,
    model: ModelName = None,
    pos: Pos = None,
    lang: Lang = None,
    k: Annotated[int, "How many neighbours to take, for one word."] = 25,
    clusters: Annotated[int | None, "How many to make. Else the number that fits best."] = None,
) -> Clusters:
    """Group words, or one word's neighbours, by average linkage."""
    given = members_of(words) if isinstance(words, str) else as_sequence(words)
    terms = list(dict.fromkeys(text for text in map(text_of, given) if text and text.strip()))
    request = store.request(measure, model, pos=pos, lang=lang)
    exact = False
    if len(terms) == 1:
        own_row = "SELECT word, pos FROM lex_measure.row_to_cluster(%s, %s, %s)"
        if own := store.database.query(own_row, [request.model.id, terms[0], pos]):
            ((terms[0], pos),), exact = own, True
        terms += (each.word for each in store.nearest(terms[0], measure, model, pos, lang, k))
        terms = list(dict.fromkeys(terms))
    if len(terms) > MOST_WORDS:
        raise LimitExceeded(
            f"Up to {MOST_WORDS} words can be clustered, and these are {len(terms)}."
        )
    scores = store.matrix(terms, None, measure, model, pos, lang, exact=exact)
    rows = store.database.query(
        "SELECT * FROM lex_measure.clustered(%s::text[], %b::float8[], %s, %s)",
        [terms, scores.ravel().tolist(), request.measure.is_distance, clusters],
    )

    def explain() -> None:
        raise UnknownWord("There is no word to cluster.")

    found = Clusters(
        Member,
        map(Member._make, rows),
        model=request.label,
        measure=request.measure.name,
        if_empty=explain,
    )
    found.words, found.scores, found.is_distance = terms, scores, request.measure.is_distance
    return found
