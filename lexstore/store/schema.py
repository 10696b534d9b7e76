"""Installs or upgrades a store's tables, views and functions, in one transaction."""

import time
from collections.abc import Iterable

import jinja2
import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from psycopg.errors import (
    DeadlockDetected,
    InvalidFunctionDefinition,
    LockNotAvailable,
    QueryCanceled,
)

from lexstore.applications.texts import polarity
from lexstore.base import keys, words
from lexstore.base.languages import macrolanguages
from lexstore.corpus import tokenizer
from lexstore.corpus.stop_words import ENGLISH, SNOWBALL_NAMES
from lexstore.corpus.stored import layout
from lexstore.encoders import stored
from lexstore.errors import Error, PermissionDenied
from lexstore.measures import MEASURES, clustering, references, relatedness, texts, walks, weights
from lexstore.spaces import matching, relations
from lexstore.storage.database.expressions import to_sql
from lexstore.storage.database.pgvector import find_schema
from lexstore.storage.database.pool import ERROR_CODES, Database
from lexstore.storage.database.servers import Connection
from lexstore.storage.database.stamp import (
    LOCK_SCHEMA,
    client_stamp,
    package_folder,
    refuse_newer,
    stored_stamp,
)
from lexstore.wordnet import vocabulary

OLDEST_POSTGRESQL = 15
SECONDS_FOR_LOCKS = 5

# Whether a superuser upgrades or a member of the owning role, what they make is the owner's.
_BECOME_OWNER = """
    SELECT set_config('role', pg_get_userbyid(nspowner), true)
    FROM pg_namespace WHERE nspname = 'lex_catalog'
"""
_SCHEMAS = """
    SELECT oid FROM pg_namespace
    WHERE nspname ~ '^lex($|_)' AND pg_get_userbyid(nspowner) = current_role"""
# In the order in which queries take their own locks: views, then the catalogue, then its tables.
# LOCK on a view would reach the tables at once, so an ALTER that changes nothing stands in for it.
_LOCKS = f"""
    SELECT format(
        CASE relkind WHEN 'v' THEN 'ALTER VIEW %s OWNER TO CURRENT_ROLE' ELSE 'LOCK %s' END,
        oid::regclass)
    FROM pg_class, LATERAL (SELECT relnamespace::regnamespace::text) AS of_schema (name)
    WHERE relnamespace IN ({_SCHEMAS}) AND relkind IN ('v', 'r', 'p') AND NOT relispartition
        AND name <> 'lex_access'
    ORDER BY relkind <> 'v', name <> 'lex_default', name <> 'lex', relname <> 'model'"""
# Under the second after which PostgreSQL would end a query that waits in a cycle with them.
_TIME_FOR_ALL_LOCKS = "800 ms"
# `xmin` changes whenever a function is replaced.
_INTERNAL_FUNCTIONS = f"""
    SELECT oid::regprocedure::text, xmin::text FROM pg_proc
    WHERE pronamespace IN ({_SCHEMAS}) AND pronamespace::regnamespace::text <> 'lex'"""
# Without CASCADE, so that it never takes an analyst's own object along.
_EMPTY_LEX_MEASURE = """
    SELECT 'DROP FUNCTION ' || string_agg(oid::regprocedure::text, ', ')
    FROM pg_proc WHERE pronamespace = 'lex_measure'::regnamespace
    UNION ALL
    SELECT 'DROP TYPE ' || string_agg(oid::regclass::text, ', ')
    FROM pg_class WHERE relnamespace = 'lex_measure'::regnamespace AND relkind = 'c'
    ORDER BY 1"""


def install(database: Database, if_changed: bool = False) -> None:
    """Bring the database to this release. Queries wait meanwhile, and then go on."""
    with database.long_transaction() as connection:
        connection.execute(LOCK_SCHEMA)
        _check_server(connection)
        stored, stamp = stored_stamp(database), client_stamp()
        refuse_newer(stored)
        if if_changed and stored == stamp:  # another process did it while this one waited
            return
        connection.execute("SET LOCAL search_path = pg_catalog")
        connection.execute("SET LOCAL check_function_bodies = off")  # a body may call a later file
        connection.execute("CREATE SCHEMA IF NOT EXISTS lex_catalog")
        connection.execute(_BECOME_OWNER)
        pgvector = find_schema(connection, may_install=database.server.embedded is not None)
        scripts = render_scripts(pgvector).values()
        connection.execute(f"SET LOCAL lock_timeout = '{SECONDS_FOR_LOCKS} s'")
        try:
            _hold_back_queries(connection)
            _migrate(connection)
            _replace_definitions(connection, scripts)
        except LockNotAvailable, DeadlockDetected, QueryCanceled:
            raise Error(
                "The store is busy with a load or a long query, so it was not upgraded. "
                "Try again when that has ended."
            ) from None
        connection.execute(
            "UPDATE lex_catalog.store SET release = %s, digest = %s", [stamp.release, stamp.digest]
        )


def _hold_back_queries(connection: Connection) -> None:
    """Take every lock before any change. An attempt that fails lets the waiting queries go."""
    locks = "; ".join(statement for (statement,) in connection.execute(_LOCKS))
    deadline = time.monotonic() + SECONDS_FOR_LOCKS
    while locks:
        try:
            with connection.transaction():
                connection.execute(f"SET LOCAL statement_timeout = '{_TIME_FOR_ALL_LOCKS}'")
                connection.execute(f"DO $locks$ BEGIN {locks}; END $locks$")
                connection.execute("SET LOCAL statement_timeout = 0")
            return
        except QueryCanceled, DeadlockDetected:
            if time.monotonic() > deadline:
                raise


def _replace_definitions(connection: Connection, scripts: Iterable[str]) -> None:
    """Replace views and functions in place, since waiting queries still refer to them, and drop
    the functions that this release no longer has."""
    *definitions, access_rules = scripts
    before = set(connection.execute(_INTERNAL_FUNCTIONS))
    try:
        with connection.transaction():
            connection.execute("\n".join(definitions).encode())
    except InvalidFunctionDefinition:  # an internal signature has changed
        for (drop,) in connection.execute(_EMPTY_LEX_MEASURE).fetchall():
            connection.execute(drop)
        connection.execute("\n".join(definitions).encode())
    if obsolete := before.intersection(connection.execute(_INTERNAL_FUNCTIONS)):
        connection.execute(f"DROP FUNCTION {', '.join(name for name, _ in obsolete)}")
    connection.execute(access_rules.encode())


def render_scripts(pgvector: str | None = None) -> dict[str, str]:
    """The files of sql/ in order, with the formulas and shared word lists filled in.

    `pgvector` is the schema of that extension, if the database has it.
    """
    folder = package_folder("sql")
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["literal"] = lambda text: "'" + str(text).replace("'", "''") + "'"
    templates.globals.update(
        measures=list(MEASURES.values()),
        relatedness=relatedness,
        engines=sorted({engine.name for each in MEASURES.values() for engine in each.engines}),
        measures_of=lambda name: [
            each for each in MEASURES.values() if name in {engine.name for engine in each.engines}
        ],
        to_sql=to_sql,
        error_codes={kind.__name__: code for code, kind in ERROR_CODES.items()},
        letter_folds=words.letter_folds(),
        pos_names=words.POS_NAMES,
        stop_words=ENGLISH,
        snowball_names=SNOWBALL_NAMES,
        max_word_length=words.MAX_WORD_LENGTH,
        clustering=clustering,
        pgvector=pgvector,
        encoder_zero=stored.ZERO,
        measure_named=MEASURES,
        texts=texts,
        polarity=polarity,
        layout=layout,
        references=references,
        relations=relations,
        weights=weights,
        matching=matching,
        key_tags=keys.TAGS,
        macrolanguages=macrolanguages(),
        tokenizer=tokenizer,
        vocabulary=vocabulary,
        walks=walks,
    )
    templates.globals.update(vars(templates.get_template("macros.sql").make_module()))
    names = sorted(file.name for file in folder.glob("[0-9]*.sql"))
    return {name: templates.get_template(name).render() for name in names}


def _check_server(connection: Connection) -> None:
    ((encoding, may_change),) = connection.execute(
        """SELECT current_setting('server_encoding'), coalesce(
               (SELECT pg_has_role(nspowner, 'USAGE') FROM pg_namespace
                WHERE nspname = 'lex_catalog'),
               has_database_privilege(current_database(), 'CREATE'))"""
    )
    if connection.info.server_version < OLDEST_POSTGRESQL * 10_000:
        raise Error(f"lexstore needs PostgreSQL {OLDEST_POSTGRESQL} or later. Upgrade the server.")
    if encoding != "UTF8":
        raise Error(f"The database's encoding is {encoding}. Create one with ENCODING 'UTF8'.")
    if not may_change:
        raise PermissionDenied("Only the owner of the store or database can install or upgrade it.")


def _migrate(connection: Connection) -> None:
    """Run Alembic inside the transaction that is open on this connection."""
    engine = sa.create_engine(
        "postgresql+psycopg://", poolclass=sa.StaticPool, creator=lambda: connection
    )
    # SQLAlchemy would end the transaction on connecting and on closing.
    engine.dialect.do_commit = engine.dialect.do_rollback = lambda _: None  # type: ignore[method-assign, assignment]
    config = Config()
    config.set_main_option("script_location", str(package_folder("migrations")).replace("%", "%%"))
    try:
        with engine.begin() as config.attributes["connection"]:
            command.upgrade(config, "head")
    except sa.exc.DBAPIError as error:
        raise error.orig or error from None  # the driver's own errors are the ones translated
