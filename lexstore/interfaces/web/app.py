"""Puts the explorer together, and gives each error its status."""

from collections.abc import Collection
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from lexstore import Store, __version__, errors

from .api import api, describe_faults
from .guard import Guard
from .pages import pages, render

_STATUSES = {
    errors.Unreachable: 503,
    errors.PermissionDenied: 403,
    errors.LimitExceeded: 413,
    LookupError: 404,
    ValueError: 422,
}


def create_app(store: Store, token: str | None = None, hosts: Collection[str] = ()) -> FastAPI:
    """`hosts` are the names, besides localhost, that clients may call the server by."""
    # FastAPI's own documentation pages load their scripts from other sites.
    app = FastAPI(title="lexstore", version=__version__, docs_url=None, redoc_url=None)
    app.include_router(api(store))
    app.include_router(pages(store), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (errors.Error, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guard, hosts={"localhost", "127.0.0.1", *map(str.lower, hosts)}, token=token)
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.status_code, f"{error.detail}."
    elif isinstance(error, RequestValidationError):
        status, message = 422, describe_faults(error.errors())
    else:
        status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 503)
        # The server's address is for whoever runs it.
        is_down = isinstance(error, errors.Unreachable)
        message = "The database cannot be reached. Try again soon." if is_down else str(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": message}, status)
    return render("error", status, message=message)
