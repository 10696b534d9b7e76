"""Connects as a caller's SQLAlchemy engine would, with its arguments and hooks."""

from contextlib import closing
from typing import TYPE_CHECKING, Any

import psycopg
from psycopg.conninfo import make_conninfo

from lexstore.errors import InvalidOption

if TYPE_CHECKING:
    from sqlalchemy import Engine

_SET_BY_HOOKS = """
    SELECT name, setting FROM pg_settings WHERE source = 'session'
    UNION ALL SELECT 'role', current_setting('role')"""


def address(engine: "Engine") -> str:
    """Where the engine's URL points, in libpq's form, for messages."""
    dialect = getattr(engine, "dialect", None)
    if dialect is None or dialect.driver not in ("psycopg", "psycopg2") or dialect.is_async:
        raise InvalidOption(
            "lexstore takes a URL, or a synchronous SQLAlchemy engine whose driver is psycopg or "
            "psycopg2. It cannot honour the settings of any other."
        )
    parts = engine.url.translate_connect_args(username="user", database="dbname")
    located = {key: engine.url.query[key] for key in ("host", "port") if key in engine.url.query}
    return make_conninfo("", **{key: str(value) for key, value in (parts | located).items()})


def connect(engine: "Engine") -> psycopg.Connection[tuple[Any, ...]]:
    try:
        pooled = engine.raw_connection()
    except engine.dialect.loaded_dbapi.OperationalError as error:
        raise psycopg.OperationalError(str(error)) from None
    opened: Any = pooled.driver_connection
    pooled.detach()
    opened.rollback()
    if isinstance(opened, psycopg.Connection):
        return opened
    # psycopg2's connection cannot serve, so its parameters and its session's settings are copied.
    with closing(opened), opened.cursor() as cursor:
        cursor.execute(_SET_BY_HOOKS)
        settings = cursor.fetchall()
        parameters = {"password": opened.info.password, "client_encoding": "UTF8"}
        connection = psycopg.connect(opened.dsn, autocommit=True, **parameters)
    for setting in settings:
        connection.execute("SELECT set_config(%s, %s, false)", setting)
    return connection
