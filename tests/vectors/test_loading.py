import gzip
import zipfile

import numpy as np
import pytest

from lexstore import BadFile, InvalidOption
from lexstore.loaders.vectors import load_vectors
from lexstore.spaces.matching import Words
from lexstore.spaces.vectors.scorer import DenseVectors
from support import DATA, needs_data

WORDS = ["the", "The", "New York", "Apollo 11", "null", "3", "ёж", "no\xa0break", '"', "#"]
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 5)).astype(np.float32)
ROWS = "".join(f"{w} {' '.join(map(str, v))}\n" for w, v in zip(WORDS, VECTORS, strict=True))
TEXT = f"{len(WORDS)} 5\n{ROWS}"


def binary(words=("a", "b", "é"), vectors=VECTORS[:3], end=b"\n"):
    rows = (f"{w} ".encode() + v.tobytes() + end for w, v in zip(words, vectors, strict=True))
    return f"{len(words)} {vectors.shape[1]}\n".encode() + b"".join(rows)


@pytest.fixture
def load(module_store, tmp_path):
    """Load a file, or one with this content, and return the stored words and vectors."""

    def run(path, name="vectors.txt", **options):
        if isinstance(path, str | bytes):
            (tmp_path / name).write_bytes(path if isinstance(path, bytes) else path.encode())
            path = tmp_path / name
        model = load_vectors(module_store, "loaded", path, replace=True, **options)
        catalog = module_store.catalog
        return Words(catalog, model).texts, DenseVectors(catalog, model).matrix

    return run


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        ROWS,
        TEXT.replace("\n", " \r\n\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        ROWS.replace(" ", "\t").rstrip(),
        ROWS.replace(" ", "  "),
    ],
    ids=["word2vec", "glove", "windows", "utf-16", "tabs", "aligned"],
)
def test_text_layouts_give_the_same_model(load, content):
    words, vectors = load(content)
    assert words == WORDS
    np.testing.assert_array_equal(vectors, VECTORS)


@pytest.mark.parametrize("end", [b"\n", b""])
def test_binary_is_told_by_content_and_read_across_blocks(load, end):
    words = [f"é{n}" for n in range(1200)]
    vectors = np.random.default_rng(1).normal(size=(1200, 300)).astype(np.float32)
    loaded = load(gzip.compress(binary(words, vectors, end), 1), "vectors.txt.gz")
    assert loaded[0] == words
    np.testing.assert_array_equal(loaded[1], vectors)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no vectors"),
        ("Once upon a time\n", "line 1: expected a word and then its numbers.*--train"),
        ("a 1 2\nb 1 2\nc 1\n", "line 3: expected a word and 2 numbers, and found 1"),
        ("a 1 2\nb 1 2\nc 0.1 0.2 0.3\n", "line 3: expected a word and 2 numbers, and found 3"),
        ("a 1 2\nb 1 2\nc 1 x\n", 'line 3: .* found "x"'),
        ("a 1 2\n\nb 1 nan\n", 'line 3: the vector of "b" holds nan'),
        ("a 1 2\nb 1 1e39\n", 'line 2: the vector of "b" holds 1e.39'),
        ("2 1\na 1 2\nb 3 4\n", "has 2 numbers, but the size line says 1"),
        ("3 2\na 1 2\nb 3 4\n", "holds 2 vectors, but its size line says 3"),
        (binary()[:-7], "truncated"),
        (binary()[:-24], "holds 2 vectors, but its size line says 3"),
        (binary(vectors=np.full((3, 2), np.inf, np.float32)), 'vector of "a" holds inf'),
        (b"1 99999999\n\0\0", "The limit is 1 to 16,000"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "fastText's own format. Load its .vec"),
        (b"\x80\x04\x95", "save_word2vec_format"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "binary",
)
def test_a_bad_file_is_refused_and_the_old_model_stays(load, module_store, content, message):
    load("kept 1 2\n")
    with pytest.raises(BadFile, match=message):
        load(content)
    assert module_store.sql("SELECT word FROM lex.words WHERE model = 'loaded'") == [("kept",)]


def test_the_first_vector_of_a_word_counts(load, capsys):
    words, vectors = load(f"a 1 2\na 3 4\n{'x' * 1000} 5 6\nb 7 8\nc 9 9\n", limit=2)
    assert (words, vectors.tolist()) == (["a", "b"], [[1, 2], [7, 8]])
    assert "Left out 2 of the vectors" in capsys.readouterr().err


def test_files_of_different_dimensions_are_not_mixed(load, tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        for name, text in {"README": "Hello", "a.txt": "a 1 2\n", "b.txt": "a 1 2 3\n"}.items():
            archive.writestr(name, text)
    with pytest.raises(BadFile, match=r"b\.txt: has 3 dimensions, and a\.txt has 2"):
        load(tmp_path / "glove.zip")


@needs_data
@pytest.mark.parametrize(
    "name",
    [
        "googlenews-subset-300d.bin.gz",
        "euclidean_vectors.bin",
        "word2vec_pre_kv_c",
        "test_glove.txt",
        "crime-and-punishment.vec",
    ],
)
def test_published_files_load_as_in_gensim(load, name):
    path = DATA / "vectors" / name
    expected = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format(
        path, binary=".bin" in name, no_header="glove" in name
    )
    words, vectors = load(path)
    assert words == expected.index_to_key
    np.testing.assert_array_equal(vectors, expected.vectors)


@pytest.mark.parametrize(
    ("method", "trainer"), [("word2vec", "Word2Vec"), ("fastText", "FastText")]
)
def test_training_equals_gensim(load, method, trainer):
    trainer = getattr(pytest.importorskip("gensim.models"), trainer)
    sentences = np.random.default_rng(2).choice(["cat", "dog", "runs", "sat"], (200, 6)).tolist()
    text = "".join(f"{' '.join(words).capitalize()}.\n\n" for words in sentences)
    words, vectors = load(text, train=True, method=method, dimensions=4, skip_gram=True, seed=3)
    expected = trainer(sentences, vector_size=4, sg=1, seed=3, workers=1).wv
    assert sorted(words) == sorted(expected.index_to_key)
    np.testing.assert_array_equal(vectors, expected[words])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epochs": 3}, "--epochs is for training"),
        ({"limit": 0}, "--limit must be at least 1"),
        ({"train": True, "dimensions": 0}, "--dimensions must be from 1"),
        ({"train": True, "method": "glove"}, "Choose from: word2vec, fasttext"),
        ({"train": True}, "Lower --min-count"),
    ],
)
def test_bad_options_are_refused(load, options, message):
    if options == {"train": True}:
        pytest.importorskip("gensim")
    with pytest.raises(InvalidOption, match=message):
        load("a 1 2\n", **options)
