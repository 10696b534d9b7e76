"""A real PostgreSQL for each test process, and stores cloned from templates on it."""

import itertools
import os
import sys
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import lexstore
from lexstore.interfaces.cli import main
from lexstore.storage.database.embedded import EmbeddedServer
from support import DATA
from support.servers import CHOSEN_PROGRAMS, Server

os.environ.pop("LEXSTORE_URL", None)
os.environ.pop("LEXSTORE_CACHE_GB", None)
if DATA.is_dir():
    os.environ["NLTK_DATA"] = str(DATA / "nltk_data")


class Databases:
    """Makes and drops databases on the test server."""

    def __init__(self, server_url):
        self.server_url = server_url
        self.numbers = itertools.count()

    def url(self, name):
        return make_conninfo(self.server_url, dbname=name)

    def execute(self, statement):
        with psycopg.connect(self.server_url, autocommit=True) as connection:
            connection.execute(statement)

    def create(self, template="template0"):
        name = f"test_{os.getpid()}_{next(self.numbers)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        return name

    def clone(self, template):
        """Yield a store on a copy of a template, and then drop it."""
        name = self.create(template)
        with lexstore.connect(self.url(name)) as store:
            yield store
        self.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    """No test may touch the user's own store or saved server."""
    os.environ["LEXSTORE_HOME"] = str(tmp_path_factory.mktemp("home"))
    os.environ["LEXSTORE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def databases(tmp_path_factory):
    # A folder in LEXSTORE_TEST_HOME keeps the starter models from one run to the next.
    kept, worker = (
        os.environ.get("LEXSTORE_TEST_HOME"),
        os.environ.get("PYTEST_XDIST_WORKER", "gw0"),
    )
    server = EmbeddedServer(Path(kept, worker) if kept else tmp_path_factory.mktemp("server"))
    if CHOSEN_PROGRAMS:
        server = Server(logins="trust")  # as on the embedded one; its folder is private
    server.start()
    made = Databases(server.url)
    made.execute("ALTER SYSTEM SET fsync = off")  # this server's data is thrown away
    made.execute("SELECT pg_reload_conf()")
    yield made
    server.stop()
    if CHOSEN_PROGRAMS:
        server.remove()


@pytest.fixture(scope="session")
def empty_template(databases):
    name = databases.create()
    lexstore.init(databases.url(name), empty=True).close()
    return name


@pytest.fixture(scope="session")
def starter_template(databases, empty_template):
    try:
        databases.execute(f"CREATE DATABASE starter TEMPLATE {empty_template}")
    except psycopg.errors.DuplicateDatabase:
        lexstore.upgrade(databases.url("starter"))
    lexstore.init(databases.url("starter")).close()
    return "starter"


@pytest.fixture
def store(databases, empty_template):
    """A store with no models, for this test alone."""
    yield from databases.clone(empty_template)


@pytest.fixture(scope="module")
def module_store(databases, empty_template):
    """A store with no models, for one test file to fill and share."""
    yield from databases.clone(empty_template)


@pytest.fixture(scope="session")
def starter(databases, starter_template):
    """pwn30, pwn30-tags and pwn30-glosses, shared by all tests: change nothing in it."""
    yield from databases.clone(starter_template)


@pytest.fixture(scope="module")
def module_starter(databases, starter_template):
    """The starter models, for one test file to add to."""
    yield from databases.clone(starter_template)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run a command in this process: `cli(store, "models")` gives (exit status, output, errors)."""

    def run(store, *arguments):
        monkeypatch.setenv("LEXSTORE_URL", store.database.server.url)
        monkeypatch.setattr(sys, "argv", ["lexstore", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        return (exit_.value.code, *capsys.readouterr())

    return run
