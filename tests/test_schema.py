import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import lexstore
from support.wordnets import load_toy


def test_every_public_view_column_and_function_has_a_comment(store):
    uncommented = store.sql("""
        SELECT relname || '.' || attname FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
        WHERE relnamespace::regnamespace::text IN ('lex', 'lex_default') AND relkind = 'v'
            AND (col_description(attrelid, attnum) || obj_description(attrelid, 'pg_class')) IS NULL
        UNION ALL
        SELECT proname FROM pg_proc
        WHERE pronamespace = 'lex'::regnamespace AND obj_description(oid, 'pg_proc') IS NULL""")
    assert uncommented == []
    assert store.sql("SELECT FROM pg_class WHERE relnamespace = 'public'::regnamespace") == []


def test_an_upgrade_keeps_models_and_an_analysts_view(store, tmp_path):
    load_toy(store, tmp_path)
    store.sql("""CREATE VIEW public.mine AS
                 SELECT word, lex.similarity(word, 'hill', 'path') FROM lex.senses""")
    before = store.sql("TABLE mine ORDER BY 1")
    lexstore.upgrade(store.database.server.url)
    assert store.sql("TABLE mine ORDER BY 1") == before != []


def test_a_named_server_is_never_installed_or_migrated_unasked(databases, store):
    with pytest.raises(lexstore.SchemaMismatch, match="lexstore init"):
        lexstore.connect(databases.url(databases.create()))
    url = store.database.server.url
    store.sql("UPDATE lex_catalog.store SET release = '0.0.1'")
    with pytest.raises(lexstore.SchemaMismatch, match="lexstore upgrade"):
        lexstore.connect(url)
    store.sql("UPDATE lex_catalog.revision SET version_num = '9999'")
    for action in (lexstore.connect, lexstore.upgrade):
        with pytest.raises(lexstore.SchemaMismatch, match="Install the newer"):
            action(url)


def test_needs_no_superuser_and_serves_a_restricted_session(databases, tmp_path):
    name = databases.create()
    databases.execute(f"CREATE ROLE {name} LOGIN; ALTER DATABASE {name} OWNER TO {name}")
    url = make_conninfo(databases.url(name), user=name)
    with lexstore.init(url, empty=True) as store:
        load_toy(store, tmp_path)
    restricted = "-c default_transaction_read_only=on -c search_path="
    with lexstore.connect(make_conninfo(url, options=restricted)) as store:
        assert store.explain("hill", "coast", "path").score == 1 / 3
        assert store.nearest("hill", "path", k=1) == [("mound", 1.0)]
        assert store.wordnet().synset("hill.n.01").lemmas == ["hill", "mound"]


def test_no_function_is_compiled_with_a_type_from_the_callers_search_path(store):
    exposed = store.sql(r"""
        SELECT oid::regprocedure::text FROM pg_proc
        WHERE pronamespace IN (SELECT oid FROM lex_catalog.schemas)
            AND NOT coalesce('search_path=pg_catalog, pg_temp' = ANY (proconfig), false)
            AND (prosecdef OR EXISTS (
                SELECT FROM regexp_matches(
                    prosrc,
                    '(?:DECLARE|;)(?:\s|--[^\n]*)*\w+\s+(?:CONSTANT\s+)?(\w+)', 'gi') AS found
                JOIN pg_type ON typname = lower(found[1])
                WHERE typnamespace = 'pg_catalog'::regnamespace))""")
    assert exposed == []


def test_an_upgrade_drops_obsolete_functions_and_survives_a_changed_signature(store, tmp_path):
    load_toy(store, tmp_path)
    store.sql("""CREATE FUNCTION lex_measure.obsolete() RETURNS int RETURN 1;
                 ALTER TYPE lex_measure.explanation ADD ATTRIBUTE older integer""")
    lexstore.upgrade(store.database.server.url)
    store.sql("CREATE FUNCTION lex_catalog.obsolete() RETURNS int RETURN 1")
    lexstore.upgrade(store.database.server.url)
    assert store.sql("SELECT FROM pg_proc WHERE proname = 'obsolete'") == []
    assert store.explain("hill", "coast", "path").score == 1 / 3


def test_queries_wait_for_an_upgrade(store, tmp_path):
    load_toy(store, tmp_path)
    url, is_done = store.database.server.url, threading.Event()
    queries = {
        "SELECT lex.similarity('hill', 'coast', 'path')": 1 / 3,
        "SELECT score FROM lex.explain('hill', 'coast', 'path')": 1 / 3,
        "SELECT count(*) FROM lex_default.senses": 12,
    }

    def ask(query):
        with psycopg.connect(url, autocommit=True) as connection:
            answers = set()
            while not is_done.wait(0.002):
                answers.add(connection.execute(query).fetchone()[0])
            return answers

    with ThreadPoolExecutor() as pool:
        asking = [pool.submit(ask, query) for query in queries]
        try:
            for _ in range(3):
                lexstore.upgrade(url)
        finally:
            is_done.set()
    assert [each.result() for each in asking] == [{answer} for answer in queries.values()]
