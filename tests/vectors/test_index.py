"""The approximate index of vectors."""

import numpy as np
import pytest

from lexstore import InvalidOption


def test_an_index_finds_most_neighbours_and_only_when_named(store, tmp_path):
    draw = np.random.default_rng(0)
    matrix = draw.normal(size=(60, 32))[draw.integers(60, size=4000)] + draw.normal(size=(4000, 32))
    (tmp_path / "vectors.txt").write_text(
        "".join(f"w{n} {' '.join(map(str, row))}\n" for n, row in enumerate(matrix.round(4)))
    )
    store.load.vectors("vectors", tmp_path / "vectors.txt")
    index = store.build.index("quick")
    assert not index.is_default and store.check() == []
    units, found = matrix / np.linalg.norm(matrix, axis=1, keepdims=True), 0
    for n in range(40):
        cosines = units @ units[n]
        true = [f"w{each}" for each in np.argsort(-cosines)[1:11]]
        assert [
            word for (word,) in store.sql(f"SELECT word FROM lex.nearest('w{n}', 'cosine')")
        ] == true
        rows = store.sql(f"SELECT word, score FROM lex.nearest('w{n}', model => 'quick')")
        assert all(score == pytest.approx(cosines[int(word[1:])], abs=1e-4) for word, score in rows)
        assert [near.word for near in store.nearest(f"w{n}", model="quick")] == [w for w, _ in rows]
        found += len(set(true) & {word for word, _ in rows})
    assert found >= 0.93 * 400
    best = store.analogy("w1", "w2", "w3", model="quick", k=3)
    assert len(best) == 3 and {each.word for each in best}.isdisjoint({"w1", "w2", "w3"})
    with pytest.raises(InvalidOption, match="recall"):
        store.build.index("other", recall=95)
