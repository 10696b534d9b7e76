import stat

import pytest
import sqlalchemy

import lexstore
from lexstore.storage.database import settings
from support import run_lexstore


def test_an_unreachable_server_gets_one_message_without_the_password(tmp_path):
    done = run_lexstore("models", url=f"postgresql://ada:hunter2@/lex?host={tmp_path}")
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "LEXSTORE_URL" in done.stderr
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize("url", ["mysql://ada:hunter2@db/x", "postgresql://ada:hun@ter2@db/x"])
def test_a_malformed_url_is_not_repeated(url):
    with pytest.raises(lexstore.InvalidOption) as refusal:
        settings.libpq_form(url)
    assert "ter2" not in str(refusal.value)


def test_the_embedded_server_can_be_forbidden():
    with pytest.raises(lexstore.Unreachable, match="LEXSTORE_URL"):
        lexstore.connect(embedded=False)


def test_sqlalchemy_urls_and_engines(store):
    url = settings.describe(store.database.server.url).replace("://", "+psycopg://")
    engine = sqlalchemy.create_engine(url)
    for target in (url, engine):
        with lexstore.connect(target) as other:
            assert other.sql("SELECT current_database()") == store.sql("SELECT current_database()")
    engine.dispose()


def test_use_saves_a_server_for_this_user_alone(store, tmp_path):
    env = {"LEXSTORE_HOME": str(tmp_path)}
    assert run_lexstore("use", store.database.server.url, env=env).returncode == 0
    assert stat.S_IMODE((tmp_path / "url").stat().st_mode) == 0o600
    printed = run_lexstore("url", env=env).stdout.strip()
    assert printed == settings.describe(store.database.server.url)
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("driver", ["psycopg", "psycopg2"])
def test_an_engines_own_settings_hold(store, driver):
    address = settings.describe(store.database.server.url).replace("://", f"+{driver}://")
    url = sqlalchemy.make_url(address).set(password="two words")
    url = url.update_query_dict({"options": "-c statement_timeout=5s"})
    engine = sqlalchemy.create_engine(url, connect_args={"application_name": "mine"})

    @sqlalchemy.event.listens_for(engine, "connect")
    def on_connect(connection, _):
        connection.cursor().execute("SET work_mem = '7MB'")
        connection.commit()

    shown = (
        "SELECT current_setting(unnest('{statement_timeout,application_name,work_mem}'::text[]))"
    )
    with lexstore.connect(engine) as other:
        assert other.sql(shown) == [("5s",), ("mine",), ("7MB",)]
    with lexstore.connect(url.render_as_string(hide_password=False)) as other:
        assert other.sql(shown)[0] == ("5s",)
    with pytest.raises(lexstore.InvalidOption, match="psycopg"):
        lexstore.connect(sqlalchemy.create_engine("sqlite://"))
