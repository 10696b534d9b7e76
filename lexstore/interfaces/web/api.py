"""The JSON API, under /api/: a route for each query, derived from its signature."""

import asyncio
import io
from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, ValidationError, create_model

from lexstore.base.words import MAX_WORD_LENGTH
from lexstore.errors import InvalidOption
from lexstore.files.records import json_ready, write_csv
from lexstore.interfaces.signatures import REQUIRED, Input, inputs_of, single_value
from lexstore.parameters import Use
from lexstore.scoring.query import QUERIES, Query, Rows
from lexstore.scoring.request import Options
from lexstore.store import Store

MAX_K, MAX_TEXT, MAX_PAIRS, MAX_ITEMS = 200, 20_000, 10_000, 100
_FORMAT: dict[str, Any] = {"format": (Literal["json", "csv"], "json")}
STORABLE = r"^[^\x00]*$"


def describe_faults(faults: Any) -> str:
    """Pydantic's errors as one message, without the values, which may be huge."""
    return "; ".join(
        f"{next((at for at in fault['loc'][::-1] if isinstance(at, str)), 'body')}: {fault['msg']}"
        for fault in faults[:5]
    )


def api(store: Store) -> APIRouter:
    router = APIRouter(prefix="/api")
    for query in QUERIES.values():
        if query.route:
            # A string is always text here: no request can name a file.
            inputs = [each for each in inputs_of(query.function) if Use.FOR_FILES not in each.uses]
            fields: dict[str, Any] = {each.name: _field(each, query) for each in inputs}
            model = create_model(query.route, **_FORMAT, **fields)
            router.add_api_route(
                f"/{query.route}",
                _as_route(store, query, model, {each.name for each in inputs if each.is_list}),
                methods=["POST" if query.is_posted else "GET"],
                name=query.route,
                description=(query.function.__doc__ or "").partition("\n\n")[0],
                openapi_extra=_described(model, query.is_posted),
            )
    return router


def _field(given: Input, query: Query) -> tuple[Any, Any]:
    """A parameter's type, within the explorer's limits, and its default."""
    kind: Any = given.kind
    if Use.PASSAGE in given.uses:
        kind = Annotated[str, Field(max_length=MAX_TEXT)]
    elif given.is_list and query.is_posted:
        kind = str | None
    elif kind is str:
        kind = Annotated[str, Field(max_length=MAX_WORD_LENGTH, pattern=STORABLE)]
    elif given.name == "k":
        kind = Annotated[int, Field(ge=0, le=MAX_K)]
    if given.is_list:
        is_batch = query.is_posted and Use.PASSAGE not in given.uses
        kind = Annotated[list[kind], Field(max_length=MAX_PAIRS if is_batch else MAX_ITEMS)]
    default = given.default if given.default is not REQUIRED else None if given.takes_none else ...
    return kind | None if given.takes_none else kind, Field(default, description=given.help)


def _described(model: type[BaseModel], is_posted: bool) -> dict[str, Any]:
    schema = model.model_json_schema()
    if is_posted:
        return {
            "requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}
        }
    parameters = [
        {
            "name": name,
            "in": "query",
            "required": name in schema.get("required", ()),
            "schema": each,
        }
        for name, each in schema["properties"].items()
    ]
    return {"parameters": parameters}


def _as_route(
    store: Store, query: Query, model: type[BaseModel], lists: set[str]
) -> Callable[[Request], Awaitable[Response]]:
    """The route reads its own parameters: FastAPI would take longer over that than all the rest."""

    def validated(given: Any) -> dict[str, Any]:
        known = model.model_fields
        if isinstance(given, dict) and (unknown := given.keys() - known):
            raise InvalidOption(
                f"Unknown parameter {min(unknown)[:40]!r}. Choose from: {', '.join(known)}."
            )
        try:
            return dict(model.model_validate(given))
        except ValidationError as error:
            raise InvalidOption(describe_faults(error.errors())) from None

    def respond(arguments: dict[str, Any]) -> Response:
        format = arguments.pop("format")
        result = query.function(store, **arguments)
        result = query.tabulate(result, arguments) if query.tabulate else result
        if isinstance(result, Rows):
            return _table(result, format, str(query.route))
        if format == "csv":
            raise InvalidOption("This route gives no list, so it has no CSV.")
        return JSONResponse(json_ready(_record(store, query, result, arguments)))

    async def route(request: Request) -> Response:
        if query.is_posted:
            try:
                given = await request.json()
            except ValueError, RecursionError:
                raise InvalidOption("The body is not JSON.") from None
        else:
            named = request.query_params
            given = {key: named.getlist(key) for key in named}
            given |= {key: single_value(key, given[key]) for key in given.keys() - lists}
        arguments = validated(given)
        # Handing one quick score to a thread would take longer than all the rest of its request.
        if query.route == "similarity" and store.routes.answers_at_once(
            *(arguments[name] for name in Options._fields)
        ):
            return respond(arguments)
        return await asyncio.to_thread(respond, arguments)

    return route


def _table(found: Rows[Any], format: str, name: str) -> Response:
    columns, rows = found.table()
    if format == "json":
        return JSONResponse(json_ready([dict(zip(columns, row, strict=True)) for row in rows]))
    write_csv(text := io.StringIO(), columns, rows)
    download = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Response(text.getvalue().encode("utf-8-sig"), headers=download, media_type="text/csv")


def _record(
    store: Store, query: Query, result: Any, arguments: Mapping[str, Any]
) -> dict[str, Any]:
    """A named tuple's fields, or else a score or several with the models behind them."""
    if isinstance(result, tuple):
        return dict(result._asdict())  # type: ignore[attr-defined]
    options = {key: arguments[key] for key in Options._fields if key in arguments}
    label = query.label(store, arguments) if query.label else store.model_label(**options)
    if hasattr(result, "tolist"):
        return {"scores": result.tolist(), "model": label}
    return {"score": result, "model": label}
