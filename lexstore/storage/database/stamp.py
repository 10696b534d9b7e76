"""Which release's tables, views and functions a database holds, and which this client expects."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from lexstore.base.release import RELEASE
from lexstore.digest import code_digest
from lexstore.errors import Error, PermissionDenied, SchemaMismatch

from . import settings
from .pool import Database

# Held while the schema is installed and while the store is filled, which must not overlap.
LOCK_SCHEMA = "SELECT pg_advisory_xact_lock(hashtext('lexstore schema'))"


class Stamp(NamedTuple):
    revision: str  # of the tables
    release: str
    digest: str  # of all the code, since any module may feed the SQL templates

    @property
    def age(self) -> tuple[int, ...]:
        """Greater for later stamps."""
        return (int(self.revision), *map(int, self.release.split(".")))


def package_folder(name: str) -> Path:
    package = find_spec(f"lexstore.{name}")
    if package is None or package.origin is None:
        raise Error(
            f"Python imported lexstore from the checkout in {Path(__file__).parents[3]}, which "
            "hides the installed copy. Work in another folder, or install the checkout with "
            "`pip install -e .`."
        )
    return Path(package.origin).parent


@cache
def client_stamp() -> Stamp:
    revisions = package_folder("migrations").glob("versions/r[0-9]*.py")
    digest = hashlib.sha256(code_digest())
    for file in sorted(package_folder("sql").glob("*.sql")):
        digest.update(file.read_bytes())
    return Stamp(max(file.name[1:5] for file in revisions), RELEASE, digest.hexdigest())


def stored_stamp(database: Database) -> Stamp | None:
    """None where the database holds no store."""
    try:
        if database.value("SELECT to_regclass('lex_catalog.store') IS NULL"):
            return None
        (row,) = database.query(
            "SELECT version_num, release, digest FROM lex_catalog.revision, lex_catalog.store"
        )
    except PermissionDenied:
        raise PermissionDenied(
            "Your role has no access to this store. Ask its owner to run "
            f"`lexstore grant {database.value('SELECT current_user')} --read`."
        ) from None
    return Stamp(*row)


def refuse_newer(stored: Stamp | None) -> None:
    if stored and stored.age > client_stamp().age:
        raise SchemaMismatch(
            f"The store is from lexstore {stored.release} (schema {stored.revision}), which is "
            f"newer than this client, {RELEASE}. Install the newer lexstore."
        )


def require_current(database: Database) -> None:
    """Refuse a store that this client cannot use as it is."""
    stored = stored_stamp(database)
    refuse_newer(stored)
    if stored is None:
        address = settings.describe(database.server.url)
        raise SchemaMismatch(f"There is no store at {address}. Run `lexstore init` to make one.")
    if stored.age < client_stamp().age:
        raise SchemaMismatch(
            f"The store is from lexstore {stored.release} (schema {stored.revision}), which is "
            f"older than this client, {RELEASE}. Its owner can run `lexstore upgrade`."
        )
