"""The explorer's pages. All that a page shows follows from its URL."""

import re
from collections import defaultdict
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Annotated, Any
from urllib.parse import urlencode

import jinja2
from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from lexstore import InvalidOption, LimitExceeded, Model, Store
from lexstore.base.words import MAX_WORD_LENGTH
from lexstore.files.records import readable
from lexstore.measures import MEASURES

from . import drawing
from .answers import Answer, ask, literal, sql_call
from .api import MAX_TEXT, STORABLE

Word = Annotated[str, Query(max_length=MAX_WORD_LENGTH, pattern=STORABLE)]
Option = Annotated[str | None, Query(max_length=MAX_WORD_LENGTH, pattern=STORABLE)]
Passage = Annotated[str, Query(max_length=MAX_TEXT)]

_MOST_PATHS, _MOST_COLUMNS, _MOST_RELATIONS, _MOST_POINTS, _MOST_HEAT = 6, 6, 12, 1000, 30
_RELATIONS = """
    SELECT DISTINCT source, relation, target FROM lex.relations
    WHERE model = ANY (%s) AND source = ANY (%s) ORDER BY 1, 2, 3"""


def _link(path: str, **query: Any) -> str:
    return f"{path}?{urlencode({key: value for key, value in query.items() if value})}"


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.filters |= {"readable": readable, "shares": drawing.shares}
_templates.globals |= {
    "link": _link,
    "zip": zip,
    "MEASURES": MEASURES,
    "MAX_TEXT": MAX_TEXT,
}


def render(page: str, status: int = 200, **facts: Any) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(f"{page}.html").render(page=page, **facts), status)


def pages(store: Store) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    @router.get("/word")
    def word(word: Word = "", model: Option = None, sense: Option = None) -> HTMLResponse:
        models = store.models()
        facts = (
            _senses(store, word, model or None, sense)
            if word.strip() and _of_kind(models, "wordnet")
            else {}
        )
        if word.strip():
            # A synset's corpus evidence is that of its first word.
            key = facts["senses"].records[0]["lemma"] if facts and facts["is_synset"] else word
            facts |= _in_corpora(store, key, models)
        return render(
            "word", word=word, model=model, lexicons=_of_kind(models, "wordnet", "lemmas"), **facts
        )

    @router.get("/compare")
    def compare(
        a: Word = "",
        b: Word = "",
        model: Option = None,
        words: Passage = "",
        measure: Word = "blend",
    ) -> HTMLResponse:
        facts: dict[str, Any] = {}
        if a and b:
            facts = _pair(store, a, b, model or None)
        if listed := list(dict.fromkeys(filter(None, map(str.strip, re.split(r"[,;\n]", words))))):
            if len(listed) > _MOST_HEAT:
                raise LimitExceeded(f"A heat map takes up to {_MOST_HEAT} words.")
            facts |= {
                "listed": listed,
                "heat": _heat(store, listed, measure, model or None),
            }
        usable = _of_kind(
            store.models(), "wordnet", "lemmas", "counts", "space", "vectors", "links"
        )
        return render(
            "compare", a=a, b=b, model=model, words=words, measure=measure, models=usable, **facts
        )

    @router.get("/text")
    def text(text: Passage = "", model: Option = None) -> HTMLResponse:
        senses = _senses_in(store, text, model or None) if text.strip() else None
        models = _of_kind(store.models(), "wsd", "wordnet", "lemmas")
        return render("text", text=text, model=model, models=models, senses=senses)

    @router.get("/paraphrases")
    def paraphrases(pattern: Word = "", model: Option = None) -> HTMLResponse:
        models = _of_kind(store.models(), "paraphrases")
        rules = (
            ask(store, "paraphrases", pattern=pattern, model=model or models[0].name)
            if models and pattern
            else None
        )
        return render("paraphrases", pattern=pattern, model=model, models=models, rules=rules)

    @router.get("/models")
    def models(run: Option = None) -> HTMLResponse:
        results = ask(store, "evaluations", sql="SELECT * FROM lex.evaluations")
        run = run or next((row[0] for row in results.rows), None)
        plots = store.sql(
            """SELECT dataset, measure, spearman, ratings[:%s], scores[:%s] FROM lex.evaluations
               WHERE model = %s AND covered > 0
               ORDER BY dataset, spearman DESC NULLS LAST LIMIT 24""",
            [_MOST_POINTS, _MOST_POINTS, run],
        )
        return render(
            "models",
            catalogue=ask(store, "catalogue", sql="SELECT * FROM lex.models"),
            results=results,
            run=run,
            plots=plots,
        )

    @router.get("/docs")
    def docs(request: Request) -> HTMLResponse:
        return render("docs", paths=request.app.openapi()["paths"])

    return router


def _of_kind(models: list[Model], *kinds: str) -> list[Model]:
    chosen = (model for model in models if model.kind in kinds)
    return sorted(chosen, key=lambda model: (kinds.index(model.kind), not model.is_default))


def _senses(store: Store, word: str, model: str | None, chosen: str | None) -> dict[str, Any]:
    senses = ask(store, "lookup", word=word, model=model)
    lexicons = [each.name for each in store.request("path", model).named_models]
    names = [sense["synset"] for sense in senses.records]
    entries = {sense["synset"]: (sense["lemmas"], sense["examples"]) for sense in senses.records}
    relations: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for source, relation, target in store.sql(_RELATIONS, [lexicons, names]):
        relations[source][relation].append(target)
    drawn = (
        chosen if chosen in names else next((row[0] for row in senses.rows if row[1] in "nv"), None)
    )
    paths = []
    with suppress(LimitExceeded):
        paths = store.sql(
            "SELECT path FROM lex.hypernym_paths(%s, %s) LIMIT %s", [drawn, model, _MOST_PATHS]
        )
    return {
        "senses": senses,
        "lexicon": lexicons[-1],
        "is_synset": names == [word],
        "entries": entries,
        "relations": relations,
        "drawn": drawn,
        "tree": drawing.hierarchy([path for (path,) in paths]) if paths else None,
    }


def _heat(store: Store, words: list[str], measure: str, model: str | None) -> Answer:
    listed = f"unnest(ARRAY[{', '.join(map(literal, words))}])"
    sql = f"SELECT a, b, lex.similarity(a, b, {literal(measure)}, {literal(model)})\n"
    sql += f"FROM {listed} AS a, {listed} AS b"
    return ask(store, "matrix", sql=sql, rows=words, columns=None, measure=measure, model=model)


def _senses_in(store: Store, text: str, model: str | None) -> Answer:
    senses = ask(store, "disambiguate", text=text, model=model)
    if senses.rows:
        senses.sql = "-- SQL has the methods first and simple_lesk, a word at a time.\n"
        senses.sql += sql_call("disambiguate", word=senses.records[0]["lemma"], context=text)
    return senses


def _in_corpora(store: Store, word: str, models: list[Model]) -> dict[str, Any]:
    thesauri = _of_kind(models, "thesaurus")
    covered = {parent for each in thesauri for parent in each.parents}
    plain = [each for each in _of_kind(models, "space", "vectors") if each.name not in covered]
    neighbors, features = [], []
    for model in [*thesauri, *plain][:_MOST_COLUMNS]:
        measure = model.options.get("measure", "cosine")
        if (found := ask(store, "nearest", word=word, measure=measure, model=model.name)).rows:
            neighbors.append((model.name, measure, found))
    for model in _of_kind(models, "space")[:_MOST_COLUMNS]:
        if (found := ask(store, "features", word=word, model=model.name, k=12)).rows:
            groups = [
                (key, list(rows))
                for key, rows in groupby(found.records, itemgetter("pos", "relation"))
            ]
            features.append((model.name, found, groups[:_MOST_RELATIONS]))
    return {"neighbors": neighbors, "features": features, "has_thesaurus": bool(thesauri)}


def _pair(store: Store, a: str, b: str, model: str | None) -> dict[str, Any]:
    scores = ask(store, "explain_all", a=a, b=b, model=model)
    scores.sql = ";\n".join(
        sql_call("explain", a=a, b=b, measure=row["measure"], model=row["model"])
        for row in scores.records
    )
    said = {row["measure"]: row for row in scores.records if row["status"] == "ok"}
    facts: dict[str, Any] = {"scores": scores, "cosine": said.get("cosine")}
    if subsumption := said.get("lin") or said.get("path"):
        details = subsumption["details"]
        sides = (details[side] for side in ("path_a", "path_b"))
        paths = [list(dict.fromkeys([details["subsumer"], *reversed(path)])) for path in sides]
        values = []
        with suppress(InvalidOption):  # a wordnet alone has no IC
            query = "SELECT name, lex.ic(name, %s) FROM unnest(%s::text[]) AS name"
            values = (
                store.sql(query, [subsumption["model"], paths[0] + paths[1]])
                if "lin" in said
                else []
            )
        notes = {name: f" IC {ic:.1f}" for name, ic in values if ic is not None}
        facts |= {"subsumption": subsumption, "tree": drawing.hierarchy(paths, notes)}
    return facts
