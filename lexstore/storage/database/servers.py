"""Opens connections to a named server, a caller's SQLAlchemy engine or the embedded server."""

import os
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from lexstore.errors import Unreachable

from . import engines, settings

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from .embedded import EmbeddedServer

Connection = psycopg.Connection[tuple[Any, ...]]

_CONNECT_SECONDS = 10
_RECOVERY_SECONDS = 60


@dataclass(frozen=True, repr=False)  # the URL may hold a password
class Server:
    url: str
    embedded: "EmbeddedServer | None" = None
    engine: "Engine | None" = None

    def connect(self) -> Connection:
        """A new connection in autocommit mode. The embedded server is started if need be."""
        try:
            connection = self._start_and_open(self.embedded) if self.embedded else self._open()
        except psycopg.OperationalError as error:
            cause = str(error).splitlines()[0].rpartition("failed: ")[2].removeprefix("FATAL:")
            raise Unreachable(
                f"Cannot connect to PostgreSQL at {settings.describe(self.url)}: {cause.strip()}. "
                "Check that the server is running, and the address in --url, LEXSTORE_URL or "
                "`lexstore use`."
            ) from None
        connection.autocommit = True
        connection.prepare_threshold = None  # a pooler may hand each transaction another backend
        return connection

    def _open(self) -> Connection:
        if self.engine is not None:
            return engines.connect(self.engine)
        options: dict[str, Any] = {"fallback_application_name": "lexstore"}
        if "PGCONNECT_TIMEOUT" not in os.environ:
            options["connect_timeout"] = _CONNECT_SECONDS
        options.update(conninfo_to_dict(self.url), client_encoding="UTF8")
        return psycopg.connect(**options)

    def _start_and_open(self, embedded: "EmbeddedServer") -> Connection:
        deadline = time.monotonic() + _RECOVERY_SECONDS
        if embedded.has_lost_its_programs():
            embedded.start()
        while True:
            embedded.check_sockets()
            try:
                return self._open()
            except psycopg.OperationalError as error:
                if time.monotonic() > deadline or "too many" in str(error):
                    raise
            embedded.start()
            time.sleep(0.02)  # a server that is running may still be recovering or stopping


def find_server(target: "str | Engine | None" = None, embedded: bool = True) -> Server:
    """The server that a URL or engine names, or else the one that the settings choose."""
    if target is not None and not isinstance(target, str):
        return Server(engines.address(target), engine=target)
    if named := settings.named_url(target):
        return Server(named)
    if not embedded or os.name != "posix":
        raise Unreachable(
            "No server is named, and the embedded one is not available. "
            "Set LEXSTORE_URL, or run `lexstore use URL`."
        )
    from .embedded import EmbeddedServer

    server = EmbeddedServer(settings.home())
    return Server(server.url, server)
