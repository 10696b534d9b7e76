"""Queries that profile a word or a corpus by what a space counted."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, NamedTuple

from lexstore.base.progress import say
from lexstore.corpus.options import Filter
from lexstore.errors import UnknownWord
from lexstore.parameters import Exact, ModelRef, Pos, Use
from lexstore.scoring.query import Rows, query
from lexstore.scoring.session import Session
from lexstore.scoring.terms import as_count, text_of

SpaceName = Annotated[
    ModelRef | None, "A space, or a corpus that has one. Else the default corpus's, or the default."
]
Relation = Annotated[str | None, "Only this relation, as amod or -obj."]


class Collocate(NamedTuple):
    """A row of `lex.sketch`. In a concordance, its feature is relation:collocate."""

    relation: str | None
    collocate: str
    count: float  # type: ignore[assignment]
    score: float  # logDice
    title: str  # the relation in plain words
    pos: str | None  # of the word that was sketched


class Difference(NamedTuple):
    """A row of `lex.contrast`. In the relation `neighbors` the scores are cosines."""

    relation: str | None
    collocate: str
    count_a: float | None
    count_b: float | None
    score_a: float | None
    score_b: float | None
    title: str
    pos: str | None


class Keyword(NamedTuple):
    word: str
    count: float  # type: ignore[assignment]
    count_against: float
    score: float
    log_likelihood: float


@query(is_in_sql=True)
def sketch(
    store: Session,
    word: Annotated[str, "A word."],
    model: SpaceName = None,
    pos: Annotated[str | None, "n, v, a or r. Else the word's commonest."] = None,
    relation: Relation = None,
    k: Annotated[int, "How many to give for each relation; 0 for all."] = 15,
    min_count: Annotated[
        float | None, "Leave out rarer collocations. Else 1 to 5, by how common the word is."
    ] = None,
    function_words: Annotated[bool, "Keep function words, and relations such as det."] = False,
    exact: Exact = False,
) -> Rows[Collocate]:
    """A word's strongest collocates in each relation, by logDice."""
    name = _space(store, model)
    rows = store.database.query(
        "SELECT * FROM lex.sketch(%s, %s, %s, %s, %s, %s, %s, %s)",
        [
            text_of(word),
            name,
            pos,
            relation,
            as_count(k),
            min_count,
            bool(function_words),
            bool(exact),
        ],
    )

    def explain() -> None:
        if " " in str(word).strip() and store.similarity(word, word, "cosine", name) is None:
            raise UnknownWord("A sketch is of one word. `lexstore concordance` finds a phrase.")
        store.require_known(word, "cosine", name, pos, exact=exact)
        if relation:
            own = dict.fromkeys(each.relation or "" for each in sketch(store, word, name, pos, k=1))
            raise UnknownWord(
                f'"{word}" has no {relation} in {name}. Choose from: {", ".join(own)}.'
            )
        raise UnknownWord(
            f'"{word}" has no collocate in {name}. Try --min-count 1 --function-words.'
        )

    return Rows(Collocate, _with_whole_counts(Collocate, rows), model=name, if_empty=explain)


@query(is_in_sql=True)
def contrast(
    store: Session,
    a: Annotated[str, "A word."],
    b: Annotated[str | None, "Another. Else the same word, in model_b.", Use.ARGUMENT] = None,
    model: SpaceName = None,
    pos: Pos = None,
    model_b: Annotated[ModelRef | None, "The second word's space or corpus, if it differs."] = None,
    relation: Relation = None,
    k: Annotated[int, "How many of each word's to give for each relation; 0 for all."] = 8,
    neighbors: Annotated[
        bool | None, "Contrast their nearest words too. Else only where there are two models."
    ] = None,
) -> Rows[Difference]:
    """How the collocates of two words differ, or those of one word in two corpora."""
    name = _space(store, model)
    name_b = model_b and _space(store, model_b)
    rows = store.database.query(
        "SELECT * FROM lex.contrast(%s, %s, %s, %s, %s, %s, %s, %s)",
        [text_of(a), text_of(b), name, pos, name_b, relation, as_count(k), neighbors],
    )

    def explain() -> None:
        store.require_known(a, "cosine", name, pos)
        store.require_known(b or a, "cosine", name_b or name, pos)
        raise UnknownWord("Neither has a collocate there. `lexstore sketch` shows their relations.")

    label = f"{name},{name_b}" if name_b else name
    return Rows(Difference, _with_whole_counts(Difference, rows), model=label, if_empty=explain)


@query(is_in_sql=True)
def keywords(
    store: Session,
    model: Annotated[ModelRef, "The corpus or space whose words are wanted."],
    against: Annotated[ModelRef, "The one to compare it with."],
    pos: Pos = None,
    k: Annotated[int, "How many to give; 0 for all."] = 20,
    smoothing: Annotated[
        float, "Added to both frequencies in a million. Raise it to favour commoner words."
    ] = 1.0,
    filter: Filter = None,
    filter_against: Annotated[str | None, "The same, for the corpus to compare with."] = None,
) -> Rows[Keyword]:
    """The words that one corpus has far more often than another."""
    rows = store.database.query(
        "SELECT * FROM lex.keywords(%s, %s, %s, %s, %s, %s, %s)",
        [model, against, pos, as_count(k), smoothing, filter, filter_against],
    )
    found = Rows(Keyword, _with_whole_counts(Keyword, rows))
    if any(each.count_against == 0 for each in found):
        other = store.catalog.find(against, "space", "corpus")
        if (least := other.options.get("min_count", 1)) > 1:
            say(f"A count of 0 in {other.name} means under {least}. A corpus has the true counts.")
    return found


def _space(store: Session, model: ModelRef | None) -> str:
    ((name,),) = store.database.query("SELECT name FROM lex_measure.named_space(%s)", [model])
    return str(name)


def _with_whole_counts[Record: tuple[Any, ...]](
    record: type[Record], rows: Iterable[tuple[Any, ...]]
) -> Iterator[Record]:
    """A ready table may hold fractions, so SQL gives every count as a float."""
    fields: tuple[str, ...] = record._fields  # type: ignore[attr-defined]
    counts = [place for place, name in enumerate(fields) if name.startswith("count")]
    for row in map(list, rows):
        for place in counts:
            if row[place] is not None and row[place] % 1 == 0:
                row[place] = int(row[place])
        yield record(*row)
