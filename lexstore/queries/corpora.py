"""Queries about what corpora show: features, neighbours, analogies and paraphrases."""

from typing import TYPE_CHECKING, Annotated, NamedTuple

from lexstore.base.words import normalize
from lexstore.errors import UnknownWord
from lexstore.parameters import Exact, K, ModelRef, NeighborSource, Pos
from lexstore.scoring.query import Rows, query
from lexstore.scoring.request import Options
from lexstore.scoring.results import Neighbor
from lexstore.scoring.session import Session
from lexstore.scoring.terms import as_count, members_of, text_of

if TYPE_CHECKING:
    from lexstore.applications.relations.placement import Proposal, Suggestion

Word = Annotated[str, "A word."]

_PATTERNS_WITH_WORD = """
    SELECT '"' || pattern || '"' FROM lex.paraphrase_patterns
    WHERE model = %s AND string_to_array(pattern, ' ') @> ARRAY[%s]
    ORDER BY frequency DESC, pattern LIMIT 5"""


class Feature(NamedTuple):
    word: str
    pos: str | None
    relation: str | None
    feature: str
    count: float  # type: ignore[assignment]
    weight: float


class TypedNeighbor(NamedTuple):
    """A row of `lex.typed_neighbors`."""

    rank: int
    neighbor: str
    score: float
    relation: str | None  # what the neighbour is to the word
    source: str | None  # the wordnet or patterns model that says so
    evidence: list[str]  # the patterns, with their counts


class Paraphrase(NamedTuple):
    """A row of `lex.paraphrases`."""

    pattern: str  # what was asked for, as the model spells it
    rank: int
    paraphrase: str
    score: float
    precision: float
    recall: float
    direction: str  # the paraphrase is "broader", "narrower" or "equivalent"
    shared_x: list[str]
    shared_y: list[str]


@query(is_in_sql=True)
def features(
    store: Session,
    word: Annotated[str, "A word, or with reverse a feature."],
    model: Annotated[ModelRef | None, "The space. Else the default."] = None,
    pos: Pos = None,
    k: Annotated[int, "How many to give for each relation; 0 for all."] = 10,
    by: Annotated[str, "weight, count, or salience: weight × ln(1 + count)."] = "salience",
    reverse: Annotated[bool, "List the words that have this feature."] = False,
    exact: Exact = False,
) -> Rows[Feature]:
    """A word's features by relation, with their counts and weights."""
    name = store.model_label("cosine", store.catalog.find(model, "space").name, pos=pos)
    rows = store.database.query(
        "SELECT * FROM lex.features(%s, %s, %s, %s, %s, %s, %s)",
        [text_of(word), name, pos, as_count(k), by, bool(reverse), bool(exact)],
    )
    found = (
        each._replace(count=int(each.count)) if each.count % 1 == 0 else each
        for each in map(Feature._make, rows)
    )

    def explain() -> None:
        if not reverse:
            store.require_known(word, "cosine", name, pos, exact=exact)
        lacks = f'No word has the feature "{word}"' if reverse else f'"{word}" has no features'
        raise UnknownWord(f"{lacks} in {name}. Check its spelling, or name another model.")

    return Rows(Feature, found, model=name, if_empty=explain)


@query(is_in_sql=True)
def analogy(
    store: Session,
    a: Annotated[str, "A word, such as man."],
    b: Annotated[str, "Its partner, such as king."],
    c: Annotated[str, "A third word, such as woman."],
    model: Annotated[ModelRef | None, "A vectors model or its index. Else the default."] = None,
    k: K = 10,
) -> Rows[Neighbor]:
    """A is to B as C is to what? From a vectors model; none if a word is unknown."""
    name = store.catalog.find(model, "vectors", "index").name
    found = store.routes.fresh(*Options("cosine", name)).analogy(a, b, c, k)

    def explain() -> None:
        for word in (a, b, c):
            store.require_known(word, "cosine", name)

    return Rows(
        Neighbor,
        [Neighbor(each.word, each.score) for each in found],
        model=name,
        is_ranked=True,
        if_empty=explain,
    )


@query(is_in_sql=True)
def paraphrases(
    store: Session,
    pattern: Annotated[str, 'Words with X and Y for two nouns, as "X write Y".'],
    model: Annotated[ModelRef | None, "A paraphrases model. Else the default."] = None,
    k: K = 20,
    slots: Annotated[
        int | None, 'Only patterns with 2 slots, or with 1, as "Y die" for "X kill Y".'
    ] = None,
) -> Rows[Paraphrase]:
    """Other ways to say a pattern, best first, with the words that both take."""
    name = store.catalog.find(model, "paraphrases").name
    arguments = [text_of(pattern), name, as_count(k), slots]
    rows = store.database.query("SELECT * FROM lex.paraphrases(%s, %s, %s, %s)", arguments)

    def explain() -> None:
        longest = max(normalize(pattern).split(), key=len, default="")
        similar = [text for (text,) in store.sql(_PATTERNS_WITH_WORD, [name, longest])]
        advice = "The view lex.paraphrase_patterns lists its patterns."
        raise UnknownWord(
            f'{name} has no paraphrase of "{pattern}". '
            + (f"Try {', '.join(similar)}." if similar else advice)
        )

    return Rows(
        Paraphrase, map(Paraphrase._make, rows), model=name, if_empty=explain if k else lambda: None
    )


@query(command="neighbors", is_in_sql=True)
def typed_neighbors(
    store: Session,
    word: Word,
    model: NeighborSource = None,
    measure: Annotated[str | None, "Else the thesaurus's own, or cosine."] = None,
    patterns: Annotated[ModelRef | None, "A patterns model. Else the default, if any."] = None,
    wordnet: Annotated[ModelRef | None, "Else the default, if there is one."] = None,
    pos: Pos = None,
    k: K = 10,
) -> Rows[TypedNeighbor]:
    """A word's neighbours, with what each is to it: a synonym, an antonym, a hypernym."""
    name = store.catalog.find(model, "space", "thesaurus", "vectors").name
    rows = store.database.query(
        "SELECT * FROM lex.typed_neighbors(%s, %s, %s, %s, %s, %s, %s)",
        [text_of(word), name, measure, patterns, wordnet, pos, as_count(k)],
    )
    return Rows(
        TypedNeighbor,
        map(TypedNeighbor._make, rows),
        model=name,
        if_empty=lambda: store.require_known(word, "cosine", name),
    )


@query(command="place")
def suggest_hypernyms(
    store: Session,
    word: Annotated[str, "A word that the wordnet lacks."],
    model: Annotated[
        ModelRef | None, "A thesaurus, space, vectors or an encoder. Else the default."
    ] = None,
    wordnet: Annotated[ModelRef | None, "Else the default."] = None,
    pos: Annotated[str, "n or v."] = "n",
    k: K = 5,
    additions: Annotated[
        bool, "Give a table for `load additions`. The word may then be several, between commas."
    ] = False,
) -> "Rows[Suggestion] | Rows[Proposal]":
    """Where in a wordnet a word may belong, going by its neighbours in a model."""
    from lexstore.applications.relations import placement

    name = placement.source_of_neighbors(store, model).name
    if additions:
        proposals = placement.proposals(store, members_of(word), name, wordnet, pos, as_count(k))
        return Rows(placement.Proposal, proposals)
    return Rows(
        placement.Suggestion,
        placement.suggest_hypernyms(store, word, name, wordnet, pos, as_count(k)),
        if_empty=lambda: store.require_known(word, None, name),
    )
