"""The JSON API, under /api/."""

import asyncio
import io
from collections.abc import Callable
from inspect import Parameter, signature
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from lexstore import InvalidOption, Store
from lexstore.files.records import json_ready, write_csv
from lexstore.scoring.request import Options

from .answers import MAX_PAIRS, QUESTIONS, Answer, Option, Word


class Scoring(BaseModel):
    model_config = ConfigDict(extra="forbid")

    measure: Word
    model: Option = None
    pos: Option = None
    lang: Option = None
    pos_b: Option = None
    lang_b: Option = None
    exact: bool = False

    @property
    def options(self) -> Options:
        return Options(
            self.measure, self.model, self.pos, self.lang, self.pos_b, self.lang_b, self.exact
        )


class Pair(Scoring):
    a: Word
    b: Word


class Pairs(Scoring):
    a: list[str | None] = Field(max_length=MAX_PAIRS)
    b: list[str | None] = Field(max_length=MAX_PAIRS)


def describe_faults(faults: Any) -> str:
    """Pydantic's errors as one message, without the values, which may be huge."""
    return "; ".join(
        f"{fault['loc'][-1] if fault['loc'] else 'body'}: {fault['msg']}" for fault in faults[:5]
    )


def api(store: Store) -> APIRouter:
    router, schema = APIRouter(prefix="/api"), Pair.model_json_schema()
    parameters = [
        {"name": name, "in": "query", "required": name in schema["required"], "schema": each}
        for name, each in schema["properties"].items()
    ]

    # FastAPI's own reading of nine parameters would take longer than all the rest.
    @router.get("/similarity", openapi_extra={"parameters": parameters})
    async def similarity(request: Request) -> Response:
        """How alike two words or synsets are. `score` is null for an unknown word."""
        try:
            pair = Pair.model_validate(dict(request.query_params))
        except ValidationError as error:
            raise InvalidOption(describe_faults(error.errors())) from None

        def answer() -> dict[str, Any]:
            score = store.similarity(pair.a, pair.b, *pair.options)
            return {
                "score": json_ready(score),
                "model": store.model_label(**pair.options._asdict()),
            }

        # Even from memory, a score may have to wait for a walk or for a kernel to compile.
        return JSONResponse(await asyncio.to_thread(answer))

    @router.get("/explain")
    def explain(pair: Annotated[Pair, Query()]) -> Response:
        """A score with the senses and values behind it, or the reason why there is none."""
        return JSONResponse(json_ready(store.explain(pair.a, pair.b, *pair.options)._asdict()))

    @router.post("/similarities")
    def similarities(pairs: Annotated[Pairs, Body()]) -> Response:
        """The `scores` of `a[i]` and `b[i]`, from a JSON body."""
        scores = store.similarities(pairs.a, pairs.b, *pairs.options).tolist()
        return JSONResponse(
            {
                "scores": json_ready(scores),
                "model": store.routes.fresh(*pairs.options).request.label,
            }
        )

    for name, ask in QUESTIONS.items():
        router.get(f"/{name}", name=name, description=ask.__doc__)(_as_route(store, name, ask))
    return router


def _as_route(store: Store, name: str, ask: Callable[..., Answer]) -> Callable[..., Response]:
    _, *parameters = signature(ask).parameters.values()
    known = ["format", *(each.name for each in parameters)]

    def route(request: Request, format: str, **arguments: Any) -> Response:
        if unknown := request.query_params.keys() - known:
            raise InvalidOption(
                f"Unknown parameter {min(unknown)[:40]!r}. Choose from: {', '.join(known)}."
            )
        answer = ask(store, **arguments)
        if format == "json":
            return JSONResponse(json_ready(answer.records))
        write_csv(text := io.StringIO(), answer.columns, answer.rows)
        download = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
        return Response(
            text.getvalue().encode("utf-8-sig"), headers=download, media_type="text/csv"
        )

    extras = [
        Parameter("request", Parameter.KEYWORD_ONLY, annotation=Request),
        Parameter(
            "format", Parameter.KEYWORD_ONLY, default="json", annotation=Literal["json", "csv"]
        ),
    ]
    route.__signature__ = signature(route).replace(parameters=[*parameters, *extras])  # type: ignore[attr-defined]
    return route
