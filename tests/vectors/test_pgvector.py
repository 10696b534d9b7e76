"""Stores with pgvector and without it give the same answers, and models move between them."""

import os
import subprocess

import numpy as np
import pytest

import lexstore
from lexstore.build import indexes
from lexstore.storage.database import binaries
from support import sql_scores
from support.servers import Server, bundled_programs
from support.spaces import random_sentences, write_sentences
from support.wordnets import load_toy

CHOSEN = os.environ.get("LEXSTORE_TEST_PGVECTOR")
pytestmark = pytest.mark.skipif(
    not (CHOSEN or binaries.can_run_pgvector()), reason="needs LEXSTORE_TEST_PGVECTOR"
)


@pytest.fixture(scope="module", autouse=True)
def small_models_get_copies():
    with pytest.MonkeyPatch.context() as patch:
        for size in ("_LEAST_SYNSETS", "_LEAST_CELLS", "_LEAST_VALUES"):
            patch.setattr(indexes, size, 0)
        yield


@pytest.fixture(scope="module")
def server():
    server = Server(chosen=CHOSEN or bundled_programs())
    server.start()
    server.add_roles("owner", "writer", "reader")
    yield server
    server.stop()
    server.remove()


def new_database(server, name, has_extension):
    server.execute(f"CREATE DATABASE {name} OWNER owner")
    if has_extension:
        server.execute("CREATE EXTENSION vector", database=name)
    return server.url_of("owner", name)


@pytest.fixture(scope="module")
def fast(server, tmp_path_factory):
    """A writer, who does not own the store, loads the vectors."""
    folder = tmp_path_factory.mktemp("models")
    matrix = np.random.default_rng(0).normal(size=(300, 20)) * np.arange(1, 301)[:, None]
    matrix[7] = 0
    (folder / "vectors.txt").write_text(
        "".join(f"w{n} {' '.join(map(str, row))}\n" for n, row in enumerate(matrix))
    )
    with lexstore.init(new_database(server, "fast", True), empty=True) as store:
        load_toy(store, folder)
        store.grant("writer", write=True)
        store.grant("reader")
        with lexstore.connect(server.url_of("writer", "fast")) as writer:
            writer.load.vectors("dense", folder / "vectors.txt")
            writer.load.space("sparse", write_sentences(folder / "text.txt", random_sentences()))
        yield store


def copies(store):
    if not store.sql("SELECT lex_measure.has_pgvector()")[0][0]:
        return []
    tables = ("dense", "sparse", "walk")
    return [store.sql(f"SELECT count(*) FROM lex_pgvector.{each}")[0][0] for each in tables]


def answers(store):
    """Scores, and the words that queries rank, from SQL alone."""
    scores, ranked = [], []
    for measure, model in (
        ("cosine", "dense"),
        ("cosine", "sparse"),
        ("blend", "toy"),
        ("walk", "toy"),
    ):
        view = "senses" if model == "toy" else "words"
        listed = f"SELECT DISTINCT word FROM lex.{view} WHERE model = %s ORDER BY 1 LIMIT 25"
        words = [word for (word,) in store.sql(listed, [model])] + ["w7", "xyzzy"]
        scores += sql_scores(store, words * len(words), sorted(words * len(words)), measure, model)
        for word in words[:8]:
            arguments = [word, measure, model]
            scores += store.sql("SELECT lex.similarity('w1', %s, %s, %s)", arguments)[0]
            rows = store.sql("SELECT word, score FROM lex.nearest(%s, %s, %s)", arguments)
            scores += [score for _, score in rows]
            ranked += [word for word, _ in rows if model == "dense"]
    ranked += store.sql("SELECT word FROM lex.analogy('w1', 'w2', 'w3', model => 'dense')")
    return np.array(scores, float), ranked


def assert_same(store, other):
    (scores, ranked), (their_scores, their_ranked) = answers(store), answers(other)
    assert scores == pytest.approx(their_scores, abs=1e-5, nan_ok=True)
    assert ranked == their_ranked and len(ranked) == 90


def test_archives_move_both_ways(server, fast, tmp_path):
    with (
        lexstore.init(new_database(server, "plain", False), empty=True) as plain,
        lexstore.init(new_database(server, "back", True), empty=True) as back,
    ):
        for source, target in ((fast, plain), (plain, back)):
            for name in ("toy", "dense", "sparse"):
                source.export(name, archive := tmp_path / f"{id(source)}-{name}.lexstore")
                target.import_archive(archive)
        assert copies(plain) == [] and copies(back) == copies(fast) and min(copies(fast)) > 0
        assert_same(fast, plain)
        back.drop("dense")
        assert copies(back)[0] == 0


def test_a_dump_moves_to_a_database_without_it_which_may_add_it_later(server, fast):
    url = new_database(server, "restored", False)
    command = [server.programs / "pg_dump", "-Fc", "--exclude-schema=lex_pgvector"]
    dump = subprocess.check_output([*command, server.url_of("owner", "fast")])
    restore = subprocess.run(
        [server.programs / "pg_restore", "-d", url], input=dump, capture_output=True
    )
    errors = [line for line in restore.stderr.splitlines() if b"ERROR" in line]
    assert errors and all(b'extension "vector"' in line for line in errors)
    lexstore.upgrade(url)
    with lexstore.connect(url) as restored:
        assert copies(restored) == [] == restored.check()
        assert_same(fast, restored)
        server.execute("CREATE EXTENSION vector", database="restored")
        lexstore.upgrade(url)
        assert copies(restored) == copies(fast)
        server.execute("DROP EXTENSION vector CASCADE", database="restored")
        assert_same(fast, restored)


def test_the_copies_of_a_private_model_stay_private(server, fast, tmp_path):
    (tmp_path / "secret.txt").write_text("a 1 2\nb 3 4\n")
    with (
        lexstore.connect(server.url_of("writer", "fast")) as writer,
        lexstore.connect(server.url_of("reader", "fast")) as reader,
    ):
        with writer.private_to():
            model = writer.load.vectors("secret", tmp_path / "secret.txt")
        own = f"SELECT FROM lex_pgvector.dense WHERE model_id = {model.id}"
        assert len(fast.sql(own)) == 2
        for statement in (own, own.replace("dense", "dense_rows")):
            try:
                rows = reader.sql(statement)
            except lexstore.PermissionDenied:
                rows = []
            assert rows == []
        writer.drop("secret")
