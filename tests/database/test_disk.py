import numpy as np
import psycopg
import pytest

import lexstore
from lexstore.spaces.vectors.writing import write_vectors
from lexstore.storage.database.embedded import EmbeddedServer

WORDS = [f"w{n}" for n in range(8000)]
SIZE = "SELECT pg_table_size('lex_space.dense_rows')"


@pytest.fixture
def embedded(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXSTORE_HOME", str(tmp_path))
    with lexstore.init(empty=True) as store:
        yield store
    EmbeddedServer(tmp_path).stop()


def test_a_drop_gives_disk_back_unless_a_query_holds_the_table(embedded):
    for name in ("first", "second", "kept"):
        with embedded.catalog.new_model(name, "vectors") as draft:
            write_vectors(draft, WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 300)))
    full = embedded.database.value(SIZE)
    with psycopg.connect(embedded.database.server.url) as reader:
        reader.execute("SELECT FROM lex_space.dense LIMIT 1")
        embedded.drop("first")
        assert embedded.database.value(SIZE) >= full
    embedded.drop("second")
    assert embedded.database.value(SIZE) < 0.4 * full
    assert embedded.check() == []
