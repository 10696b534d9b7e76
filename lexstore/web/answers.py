"""The questions that the explorer asks. Each is a route of the API, and also feeds the pages."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from typing import Annotated, Any, Concatenate, ParamSpec
from urllib.parse import urlencode

from fastapi import Query
from psycopg import sql

from lexstore import InvalidOption, Store, UnknownModel, normalize
from lexstore.measures import MEASURES
from lexstore.words import MAX_WORD_LENGTH

MAX_K, MAX_TEXT, MAX_PAIRS, MAX_MATRIX_WORDS = 200, 20_000, 10_000, 100

_STORABLE = r"^[^\x00]*$"
Word = Annotated[str, Query(max_length=MAX_WORD_LENGTH, pattern=_STORABLE)]
Option = Annotated[str | None, Query(max_length=MAX_WORD_LENGTH, pattern=_STORABLE)]
Words = Annotated[list[str], Query(max_length=MAX_MATRIX_WORDS)]
Passage = Annotated[str, Query(max_length=MAX_TEXT)]
K = Annotated[int, Query(ge=0, le=MAX_K)]
Arguments = ParamSpec("Arguments")


@dataclass
class Answer:
    """A table, with the code that gives it."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    sql: str | None = None
    python: str = ""
    url: str = ""  # of its route in the API

    @property
    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


QUESTIONS: dict[str, Callable[..., Answer]] = {}


def question(
    function: Callable[Concatenate[Store, Arguments], Answer],
) -> Callable[Concatenate[Store, Arguments], Answer]:
    parameters = signature(function)

    @wraps(function)
    def ask(store: Store, /, *given: Arguments.args, **named: Arguments.kwargs) -> Answer:
        answer = function(store, *given, **named)
        _, *arguments = parameters.bind(store, *given, **named).arguments.items()
        query = urlencode([each for each in arguments if each[1] is not None], doseq=True)
        answer.url = f"/api/{function.__name__}?{query}"
        return answer

    QUESTIONS[function.__name__] = ask
    return ask


def _from_sql(store: Store, statement: str, *values: Any, python: str | None = None) -> Answer:
    with store.database.transaction("READ ONLY") as connection:
        cursor = connection.execute(statement, values)
        columns, rows = [column.name for column in cursor.description or ()], cursor.fetchall()
    shown = _spelled(statement, *values)
    return Answer(columns, rows, shown, python or f"store.sql({shown!r})")


def _spelled(statement: str, *values: Any) -> str:
    """A statement with its values in place, for people to copy."""
    literals = tuple(sql.Literal(value).as_string().strip() for value in values)
    return re.sub(r"\n +", "\n", statement) % literals


def _call(name: str, *given: Any, **named: Any) -> tuple[str, str]:
    """A function's call in SQL and in Python, without the options that were left out."""
    named = {key: value for key, value in named.items() if value is not None and value is not False}
    places = ", ".join(["%s"] * len(given) + [f"{key} => %s" for key in named])
    arguments = ", ".join(
        [*map(repr, given), *(f"{key}={value!r}" for key, value in named.items())]
    )
    return _spelled(
        f"SELECT * FROM lex.{name}({places})", *given, *named.values()
    ), f"store.{name}({arguments})"


@question
def measures(store: Store) -> Answer:
    """The measures."""
    return _from_sql(store, "SELECT * FROM lex.measures")


@question
def models(store: Store) -> Answer:
    """The catalogue."""
    columns = "name, kind, version, is_default, language, owner, created, size, parents, "
    columns += "options, sources, licence"
    return _from_sql(
        store, f"SELECT {columns}\nFROM lex.models ORDER BY name", python="store.models()"
    )


@question
def evaluations(store: Store) -> Answer:
    """Stored runs of `lexstore evaluate ratings`."""
    columns = "model, dataset, measure, models, pairs, covered, "
    columns += "spearman, spearman_low, spearman_high, pearson"
    return _from_sql(
        store,
        f"SELECT {columns}\nFROM lex.evaluations ORDER BY model, dataset, spearman DESC NULLS LAST",
    )


@question
def suggest(store: Store, prefix: Word, k: K = 10) -> Answer:
    """Words of the default models that start with a prefix, the most frequent first."""
    span = normalize(prefix), normalize(prefix) + "\U0010ffff"
    return _from_sql(
        store,
        """SELECT word FROM (
           (SELECT word, tag_count FROM lex_default.senses
           WHERE word >= %s AND word < %s ORDER BY 1 LIMIT 500)
           UNION ALL
           (SELECT normalized, frequency FROM lex_default.words
           WHERE normalized >= %s AND normalized < %s ORDER BY 1 LIMIT 500)
           ) AS found GROUP BY word ORDER BY sum(tag_count) DESC NULLS LAST, word LIMIT %s""",
        *(*span, *span, k),
    )


@question
def lookup(
    store: Store,
    word: Word,
    pos: Option = None,
    model: Option = None,
    lang: Option = None,
    exact: bool = False,
) -> Answer:
    """A word's senses, in order."""
    python = f"store.wordnet({model!r}, {lang!r}).synsets({word!r}, {pos!r})"
    return _from_sql(
        store,
        "SELECT * FROM lex.lookup(%s, %s, %s, %s, %s)",
        word,
        pos,
        model,
        lang,
        exact,
        python=python,
    )


@question
def features(
    store: Store, word: Word, model: Option = None, pos: Option = None, k: K = 10
) -> Answer:
    """The `k` strongest features of a word in each relation."""
    return _from_sql(
        store,
        """SELECT word, pos, relation, feature, count, weight FROM (
           SELECT *, sum(count) OVER part AS total,
           row_number() OVER (part ORDER BY weight * ln(1 + count) DESC, feature) AS rank
           FROM lex.word_features(%s, %s, %s) WINDOW part AS (PARTITION BY pos, relation)) AS cell
           WHERE rank <= %s ORDER BY total DESC, pos, relation, rank""",
        *(word, model, pos, k),
    )


@question
def nearest(
    store: Store,
    word: Word,
    measure: Word,
    model: Option = None,
    pos: Option = None,
    lang: Option = None,
    k: K = 10,
    lang_b: Option = None,
    exact: bool = False,
) -> Answer:
    """The words closest to a word, or the synsets closest to a synset."""
    options: dict[str, Any] = {
        "model": model,
        "pos": pos,
        "lang": lang,
        "k": k,
        "lang_b": lang_b,
        "exact": exact,
    }
    rows = [(rank, *each) for rank, each in enumerate(store.nearest(word, measure, **options), 1)]
    return Answer(["rank", "word", "score"], rows, *_call("nearest", word, measure, **options))


@question
def compare(
    store: Store, a: Word, b: Word, model: Option = None, pos: Option = None, lang: Option = None
) -> Answer:
    """`explain` for every measure that applies, with the named model wherever it can serve."""
    rows, refusal = [], None
    if model:
        store.model(model.split(",")[0])
    for name in MEASURES:
        for chosen in dict.fromkeys((model, None)):
            try:
                rows.append((name, *store.explain(a, b, name, chosen, pos, lang)))
                break
            except (InvalidOption, UnknownModel) as error:
                refusal = refusal or error
    if refusal and not rows:
        raise refusal
    columns = ["measure", "score", "status", "model", "sense_a", "sense_b", "details"]
    calls = [_call("explain", a, b, row[0], model=row[3], pos=pos, lang=lang) for row in rows]
    return Answer(
        columns, rows, ";\n".join(each for each, _ in calls), "\n".join(each for _, each in calls)
    )


@question
def matrix(
    store: Store,
    rows: Words,
    measure: Word,
    columns: Annotated[list[str] | None, Query(max_length=MAX_MATRIX_WORDS)] = None,
    model: Option = None,
    pos: Option = None,
    lang: Option = None,
) -> Answer:
    """The score of every row's word with every column's. With no columns, the rows serve."""
    columns = columns or rows
    scores = store.matrix(rows, columns, measure, model, pos, lang).tolist()
    cells = [
        (a, b, score)
        for a, line in zip(rows, scores, strict=True)
        for b, score in zip(columns, line, strict=True)
    ]
    lists = ([word.replace("\0", "") for word in side] for side in (rows, columns))
    statement = "SELECT a, b, lex.similarity(a, b, %s, %s, %s, %s)\n"
    statement += "FROM unnest(%s::text[]) AS a, unnest(%s::text[]) AS b"
    python = _call("matrix", "", measure, model=model, pos=pos, lang=lang)[1].replace(
        "''", f"{rows!r}, {columns!r}", 1
    )
    return Answer(
        ["a", "b", "score"], cells, _spelled(statement, measure, model, pos, lang, *lists), python
    )


@question
def analogy(store: Store, a: Word, b: Word, c: Word, model: Option = None, k: K = 10) -> Answer:
    """A is to B as C is to what?"""
    return Answer(
        ["word", "score"],
        store.analogy(a, b, c, model, k),
        *_call("analogy", a, b, c, model=model, k=k),
    )


@question
def disambiguate(
    store: Store,
    text: Passage,
    method: Word = "combined",
    model: Option = None,
    lang: Option = None,
) -> Answer:
    """The sense of each content word in a text."""
    from lexstore.wsd.disambiguator import WordSense

    senses = store.disambiguate(text, method, model, lang)
    shown = text.replace("\0", " ")
    statement = (
        _spelled(
            "-- SQL has the methods first and simple_lesk, a word at a time.\n"
            "SELECT * FROM lex.disambiguate(%s, %s)",
            senses[0].lemma,
            shown,
        )
        if senses
        else None
    )
    return Answer(
        WordSense._fields,
        senses,
        statement,
        _call("disambiguate", shown, method=method, model=model, lang=lang)[1],
    )


@question
def paraphrases(store: Store, pattern: Word, model: Option = None, k: K = 20) -> Answer:
    """Other ways to say a pattern such as "X write Y"."""
    python = _call("paraphrases", pattern, model=model, k=k)[1]
    return _from_sql(
        store, "SELECT * FROM lex.paraphrases(%s, %s, %s)", pattern, model, k, python=python
    )
