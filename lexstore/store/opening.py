"""Opens, creates and upgrades stores."""

from typing import TYPE_CHECKING

from lexstore.errors import PermissionDenied
from lexstore.storage.catalog import Catalog
from lexstore.storage.database import stamp
from lexstore.storage.database.pool import Database
from lexstore.storage.database.servers import find_server
from lexstore.store import Store

if TYPE_CHECKING:
    from sqlalchemy import Engine


def connect(url: "str | Engine | None" = None, *, embedded: bool = True) -> Store:
    """Open the store at a URL or SQLAlchemy engine, or else the one that the settings name.

    With no server named, this starts the embedded one, and fills it on first use.
    `embedded=False` forbids that.
    """
    store = Store(Database(find_server(url, embedded)))
    if store.database.server.embedded is None:
        try:
            stamp.require_current(store.database)
        except PermissionDenied:
            store.catalog.forget_dropped()  # what the role cached while it had access
            raise
        return store
    if stamp.stored_stamp(store.database) != stamp.client_stamp():
        _install(store.database, if_changed=True)
    if not store.database.value("SELECT filled FROM lex_catalog.store"):
        _fill(store)
    return store


def init(url: "str | Engine | None" = None, *, empty: bool = False) -> Store:
    """Create a store and, unless `empty`, load the starter models that it lacks."""
    store = Store(Database(find_server(url)))
    if stamp.stored_stamp(store.database) is None or store.database.server.embedded:
        _install(store.database, if_changed=True)
    stamp.require_current(store.database)
    _fill(store, empty)
    return store


def upgrade(url: "str | Engine | None" = None) -> None:
    """Bring a store's tables, views and functions to this release, all at once or not at all."""
    database = Database(find_server(url))
    if stamp.stored_stamp(database) is None and not database.server.embedded:
        stamp.require_current(database)
    _install(database)
    database.close()


def _install(database: Database, if_changed: bool = False) -> None:
    from lexstore.build.indexes import index_model
    from lexstore.store.schema import install

    install(database, if_changed)
    catalog = Catalog(database)
    for model in catalog.models():
        index_model(catalog, model)


def _fill(store: Store, empty: bool = False) -> None:
    with store.database.long_transaction() as connection:
        connection.execute(stamp.LOCK_SCHEMA)  # a second first use waits, and finds the models
        connection.execute("UPDATE lex_catalog.store SET filled = true")
        if not empty:
            store.load.starter()
