"""A text's words, and the words to search for. The server answers, so SQL gives the same."""

from typing import Annotated, NamedTuple

from lexstore.errors import UnknownWord
from lexstore.parameters import Lang, ModelName, Pos, Term, Use
from lexstore.scoring.query import Rows, query
from lexstore.scoring.session import Session
from lexstore.scoring.terms import as_count, passage_of, text_of

Depth = Annotated[int | None, "How many steps down to go: 0 for synonyms alone. Else all the way."]
MinShare = Annotated[float, "Keep a word if this share of its uses have the sense; 0 for all."]
Names = Annotated[bool, "Give named individuals too, as Paris for city."]
Configuration = Annotated[
    str | None, "PostgreSQL's text search configuration. Else the language's."
]

_OPTIONS = "%s, %s, %s, %s, %s, %s, %s, %s::regconfig"


class Token(NamedTuple):
    """A row of `lex.tokens`."""

    i: int
    token: str
    lemma: str
    pos: str | None
    is_stop: bool
    synset: str | None
    lexname: str | None


class Expansion(NamedTuple):
    """A row of `lex.expansions`."""

    word: str
    pos: str
    synset: str
    distance: int
    share: float | None


class Form(NamedTuple):
    form: str


class SearchQuery(NamedTuple):
    query: str | None


@query(is_in_sql=True)
def tokens(
    store: Session,
    text: Annotated[str, "A text.", Use.PASSAGE],
    model: ModelName = None,
    lang: Lang = None,
) -> Rows[Token]:
    """A text's words, each with its likeliest lemma and sense. `wsd` weighs the context too."""
    rows = store.database.query(
        "SELECT * FROM lex.tokens(%s, %s, %s)", [passage_of(text), model, lang]
    )
    return Rows(Token, map(Token._make, rows))


@query(is_in_sql=True, tabulate=lambda found, _: Rows(Form, map(Form, found)))
def forms(
    store: Session,
    word: Annotated[str, "A word, in any form."],
    model: ModelName = None,
    pos: Pos = None,
    lang: Lang = None,
) -> list[str]:
    """A word's likeliest lemma, and then its inflected forms."""
    statement = "SELECT form FROM lex.forms(%s, %s, %s, %s)"
    return [form for (form,) in store.database.query(statement, [text_of(word), model, pos, lang])]


@query(is_in_sql=True, tabulate=lambda found, _: Rows(SearchQuery, [SearchQuery(found)]))
def expand(
    store: Session,
    word: Term,
    model: ModelName = None,
    pos: Pos = None,
    lang: Lang = None,
    depth: Depth = None,
    min_share: MinShare = 0.5,
    names: Names = False,
    configuration: Configuration = None,
) -> str | None:
    """A PostgreSQL full-text query for a word, its synonyms and its kinds."""
    steps = None if depth is None else as_count(depth, "depth")
    arguments = [text_of(word), model, pos, lang, steps, min_share, bool(names), configuration]
    found: str | None = store.database.query(f"SELECT lex.expand({_OPTIONS})::text", arguments)[0][
        0
    ]
    return found


@query(is_in_sql=True)
def expansions(
    store: Session,
    word: Term,
    model: ModelName = None,
    pos: Pos = None,
    lang: Lang = None,
    depth: Depth = None,
    min_share: MinShare = 0.5,
    names: Names = False,
    configuration: Configuration = None,
) -> Rows[Expansion]:
    """The words of `expand`, each with its sense and the share of its uses that have one."""
    steps = None if depth is None else as_count(depth, "depth")
    arguments = [text_of(word), model, pos, lang, steps, min_share, bool(names), configuration]
    rows = store.database.query(f"SELECT * FROM lex.expansions({_OPTIONS})", arguments)

    def explain() -> None:
        raise UnknownWord(f'The wordnet lacks "{word}", so a search is for that alone.')

    return Rows(Expansion, map(Expansion._make, rows), if_empty=explain)
