import hashlib

import numpy as np
import pytest

from lexstore.base.arrays import Ragged
from lexstore.storage.database.columns import COPY_HEADER, COPY_TRAILER


def test_columns_come_back_as_written_and_match_their_checksum(store):
    draw = np.random.default_rng(0)
    rows = [draw.integers(-9, 2**31, size).tolist() for size in draw.integers(0, 4, 60_000)]
    ic = np.where(draw.random(len(rows)) < 0.3, np.nan, draw.random(len(rows)))
    names = [None if n % 7 == 0 else f"я\t\\{n}" for n in range(len(rows))]
    with store.catalog.new_model("m", "test") as draft:
        draft.write(
            "lex_wordnet.ancestry", name=names, ic=ic, ancestor_depths=Ragged.of(rows, np.int64)
        )
        draft.write("lex_wordnet.synset", lemmas=[["a", "", "é"], [], None], depth=[1, None, 3])

    def read(table, *columns):
        return store.catalog.read(draft.model, f"lex_wordnet.{table}", *columns)

    got_names, got_ic, got_rows = read("ancestry", "name", "ic", "ancestor_depths")
    assert got_names == names
    np.testing.assert_array_equal(got_ic, ic)
    assert [got_rows.row(n).tolist() for n in range(len(rows))] == rows
    lemmas, depths = read("synset", "lemmas", "depth")
    assert (lemmas, depths.tolist()) == ([["a", "", "é"], [], None], [1, -1, 3])

    columns = "id, taxonomy_depth, ic, name, ancestor_ids, distances, ancestor_depths, ancestor_ics"
    statement = f"COPY (SELECT {columns} FROM lex_wordnet.ancestry ORDER BY id) TO STDOUT BINARY"
    with store.database.transaction() as connection, connection.cursor().copy(statement) as copy:
        stored = b"".join(map(bytes, copy))[len(COPY_HEADER) : -len(COPY_TRAILER)]
    ((checksums,),) = store.sql("SELECT checksums FROM lex_catalog.model")
    assert checksums["lex_wordnet.ancestry"] == hashlib.sha256(stored).hexdigest()


def test_a_number_that_does_not_fit_is_not_wrapped(store):
    with pytest.raises(OverflowError), store.catalog.new_model("m", "test") as draft:
        draft.write("lex_wordnet.sense", tag_count=[2**31])
    assert store.models() == []
