"""Every released store still upgrades, and every released archive still imports."""

import gzip
import json
from pathlib import Path

import psycopg
import pytest

import lexstore
from support.released import ROLES, answers
from support.servers import Server

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/store.sql.gz"))

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@pytest.fixture(scope="module")
def server():
    server = Server()
    server.start()
    server.add_roles(*ROLES)
    yield server
    server.stop()
    server.remove()


def roughly(value):
    if isinstance(value, dict):
        return {key: roughly(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(roughly, value))
    return pytest.approx(value, abs=1e-6) if isinstance(value, float) else value


def assert_same_models(store, recorded, folder):
    assert [model.name for model in store.models()] == list(recorded)
    for name, frozen in recorded.items():
        model = store.model(frozen["pin"])
        assert (model.kind, model.is_private) == (frozen["kind"], frozen["is_private"])
        assert answers(store, model, folder) == roughly(frozen["answers"]), name
    assert store.check() == []


def upgraded(server, release, database):
    """The URL of each role's connection to the released store, once it is upgraded."""
    server.execute(f"CREATE DATABASE {database} OWNER owner")
    with psycopg.connect(server.url_of("owner", database)) as connection:
        connection.execute(gzip.decompress((release / "store.sql.gz").read_bytes()))
        connection.execute("""CREATE VIEW public.mine AS
            SELECT owner, readers, lex.similarity('hill', 'coast', 'path') FROM lex.models;
            CREATE VIEW public.near AS SELECT word FROM lex.nearest('hill', 'path', k => 1)""")
    lexstore.upgrade(server.url_of("owner", database))
    return {role: server.url_of(role, database) for role in ROLES}


def test_a_released_store_upgrades_whole(server, release, tmp_path):
    recorded = json.loads((release / "models.json").read_text())
    urls = upgraded(server, release, f"whole_{RELEASES.index(release)}")
    with lexstore.connect(urls["owner"]) as store:
        assert_same_models(store, recorded, tmp_path)
        assert store.sql("SELECT count(similarity) FROM mine") == [(len(recorded),)]
        assert store.sql("TABLE near") == [("mound",)]
        for name, frozen in recorded.items():
            model = store.model(name)
            assert (model.owner, model.readers) == (frozen["owner"], frozen["readers"])
    with lexstore.connect(urls["other"]) as store:
        assert store.similarity("doctor", "nurse", "cosine", "derived") is not None
    with lexstore.connect(urls["reader"]) as store:
        assert {"licensed", "derived"}.isdisjoint(model.name for model in store.models())
        assert store.similarity("colle", "costa", "path", lang="it") == 1 / 3
        assert store.similarity("colli", "còsta", "path", lang="it") == 1 / 3
    with lexstore.connect(urls["writer"]) as store:
        assert store.drop("licensed", dependents=True) == ["licensed", "derived"]


def test_released_archives_import_whole(release, store, tmp_path):
    for archive in sorted(release.glob("*.lexstore")):
        store.import_archive(archive)
    assert_same_models(store, json.loads((release / "models.json").read_text()), tmp_path)
    assert store.similarity("colli", "costa", "path", lang="it") == 1 / 3


def test_a_column_added_later_leaves_old_models_intact(server, release, store, tmp_path):
    urls = upgraded(server, release, f"wider_{RELEASES.index(release)}")
    with lexstore.connect(urls["owner"]) as old:
        for each in (old, store):
            each.sql("ALTER TABLE lex_space.word ADD COLUMN later integer")
        assert old.check() == []
        old.export("wiki", tmp_path / "wiki.lexstore")
        assert str(store.import_archive(tmp_path / "wiki.lexstore")) == str(old.model("wiki"))
    assert store.check() == []
