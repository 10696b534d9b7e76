import itertools

import pytest

import lexstore
from support.servers import Server
from support.wordnets import load_toy

NUMBERS = itertools.count()


class Group:
    """A store whose owner is no superuser, with two writers, a reader and a stranger."""

    def __init__(self, server, database):
        self.server, self.database, self.stores = server, database, {}

    def url(self, role):
        return self.server.url_of(role, self.database)

    def __getattr__(self, role):
        if role not in self.stores:
            self.stores[role] = lexstore.connect(self.url(role))
        return self.stores[role]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    server = Server()
    server.start()
    server.add_roles("owner", "writer", "other", "reader", "stranger")
    server.execute("CREATE DATABASE template OWNER owner")
    with lexstore.init(server.url_of("owner", "template"), empty=True) as store:
        load_toy(store, tmp_path_factory.mktemp("toy"))
        for role in ("writer", "other", "reader"):
            store.grant(role, write=role != "reader")
    server.execute(
        "ALTER ROLE reader SET default_transaction_read_only = on",
        "ALTER ROLE reader SET search_path = ''",
    )
    yield server
    server.stop()
    server.remove()


@pytest.fixture
def group(server):
    group = Group(server, f"group_{next(NUMBERS)}")
    server.execute(f"CREATE DATABASE {group.database} TEMPLATE template OWNER owner")
    server.execute(f"REVOKE TEMPORARY ON DATABASE {group.database} FROM public")
    yield group
    for store in group.stores.values():
        store.close()
    server.execute(f"DROP DATABASE {group.database} WITH (FORCE)")
