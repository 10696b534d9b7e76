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
