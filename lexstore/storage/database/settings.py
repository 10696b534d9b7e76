"""Which server to use: an argument, `LEXSTORE_URL`, the saved setting, or else the embedded one."""

import os
import re
from pathlib import Path
from urllib.parse import quote, urlencode

import platformdirs
import psycopg
from psycopg.conninfo import conninfo_to_dict

from lexstore.errors import InvalidOption


def home() -> Path:
    """The folder of the embedded store and the saved setting."""
    folder = os.environ.get("LEXSTORE_HOME") or platformdirs.user_data_dir("lexstore")
    return Path(folder).expanduser().resolve()


def named_url(url: str | None = None) -> str | None:
    """The libpq form of the server that the user named, if any."""
    saved = home() / "url"
    url = url or os.environ.get("LEXSTORE_URL") or (saved.read_text() if saved.exists() else None)
    return libpq_form(url) if url else None


def save_url(url: str | None) -> None:
    """Remember a server, or forget it. Only the user can read the file: it may hold a password."""
    saved = home() / "url"
    saved.unlink(missing_ok=True)
    if url is not None:
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.touch(mode=0o600)
        saved.write_text(libpq_form(url))


def libpq_form(url: str) -> str:
    """Drop the driver from a SQLAlchemy URL, and check the rest."""
    url, has_driver = re.subn(r"^postgres(ql)?\+\w+://", "postgresql://", url.strip())
    if has_driver:  # SQLAlchemy writes a space in the query as a plus
        address, mark, query = url.partition("?")
        url = address + mark + query.replace("+", " ")
    if re.match("postgres(ql)?://", url):
        url = url.replace(" ", "%20")
    try:
        parts = conninfo_to_dict(url)
    except psycopg.ProgrammingError:
        parts = None
    # Neither libpq's message nor the URL is repeated, since a password may be anywhere in them.
    host, port = (str((parts or {}).get(part, "")) for part in ("host", "port"))
    if parts is None or "@" in host.lstrip("@") or not re.fullmatch(r"[\d,]*", port):
        raise InvalidOption(
            "The server's URL is not valid. Write it as postgresql://USER:PASSWORD@HOST:PORT/NAME, "
            "with any special characters percent-encoded."
        )
    return url


def describe(url: str) -> str:
    """A server's address, for messages."""
    return split_password(url)[0]


def split_password(url: str) -> tuple[str, str | None]:
    """A `postgresql://` URL for the same server with no secret in it, and the password."""
    parts = {key: str(value) for key, value in conninfo_to_dict(url).items()}
    password = parts.pop("password", None)
    parts.pop("sslpassword", None)
    user = f"{quote(parts.pop('user'), safe='')}@" if "user" in parts else ""
    address = ""
    if re.fullmatch(r"[\w.-]+", parts.get("host", "")):
        address = parts.pop("host") + (f":{parts.pop('port')}" if "port" in parts else "")
    name = quote(parts.pop("dbname", ""), safe="")
    query = urlencode(parts, safe="/", quote_via=quote)
    return f"postgresql://{user}{address}/{name}{'?' if query else ''}{query}", password
