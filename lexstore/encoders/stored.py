"""The vectors that a model holds, a byte for each number. sql/59_encoders.sql reads them too."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexstore.base.arrays import Array, Ragged
from lexstore.errors import DamagedModel
from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.database.columns import read_columns

from .files import open_network
from .readings import units

if TYPE_CHECKING:
    from lexstore.storage.catalog.draft import Draft

ZERO = 128  # the byte that stands for 0
_ROWS_AT_ONCE = 4096
_CHARACTERS_A_PIECE = 4  # of ordinary text, or a few more


class Vectors(NamedTuple):
    """Directions: each row has its own scale, which is not kept."""

    codes: Array  # int8
    scales: Array  # that bring each row to length 1

    @classmethod
    def of(cls, vectors: Array) -> "Vectors":
        codes = np.empty(vectors.shape, np.int8)
        for block in blocks(len(vectors)):
            largest = abs(vectors[block]).max(axis=1, keepdims=True).clip(1e-12)
            codes[block] = np.rint(vectors[block] * (127 / largest))
        return cls.of_codes(codes)

    @classmethod
    def of_codes(cls, codes: Array) -> "Vectors":
        squares = np.einsum("ij,ij->i", codes, codes, dtype=np.int32)
        return cls(codes, 1 / np.sqrt(squares.clip(1)))

    def take(self, rows: Array | slice, dtype: type = np.float32) -> Array:
        """At length 1."""
        taken: Array = self.codes[rows] * self.scales[rows, None].astype(dtype)
        return taken

    def cosines(self, query: Array) -> Array:
        """Of every row with a vector of length 1."""
        products = [
            self.codes[block].astype(np.float32) @ query for block in blocks(len(self.codes))
        ]
        cosines: Array = np.concatenate(products) * self.scales
        return cosines

    def as_bytes(self) -> list[bytes]:
        return [row.tobytes() for row in self.codes.view(np.uint8) ^ ZERO]


def blocks(size: int) -> Iterator[slice]:
    return (slice(first, first + _ROWS_AT_ONCE) for first in range(0, size, _ROWS_AT_ONCE))


def stored_vectors(
    catalog: Catalog, model: Model, table: str, column: str, rows: int | None = None
) -> Vectors:
    """A column, which must have so many rows if that is given. It is read once, and shared."""
    vectors: Vectors = catalog.load(Catalog.cached, _read_vectors, model, table, column)
    if rows not in (None, len(vectors.codes)):
        raise _damaged(model, table)
    return vectors


def _read_vectors(catalog: Catalog, model: Model, table: str, column: str) -> Vectors:
    with catalog.snapshot(model) as connection:
        (cells,) = read_columns(connection, table, model.id, [column])
    if {len(cell or b"") for cell in cells} != {model.details["dimensions"]}:
        raise _damaged(model, table)
    codes = np.frombuffer(b"".join(cells), np.uint8) ^ ZERO
    return Vectors.of_codes(codes.view(np.int8).reshape(len(cells), -1))


def write_matrices(draft: "Draft", **matrices: Array) -> None:
    """Each has a row for every dimension."""
    numbers = Ragged.of([each.ravel().tolist() for each in matrices.values()], np.float32)
    draft.write("lex_encoder.matrix", name=list(matrices), numbers=numbers)


def stored_matrix(catalog: Catalog, model: Model, name: str, columns: int) -> Array:
    names, numbers = (catalog.column(model, "lex_encoder.matrix", c) for c in ("name", "numbers"))
    found: Array = numbers.row(names.index(name)) if name in names else np.zeros(0)
    if len(found) != model.details["dimensions"] * columns:
        raise _damaged(model, "lex_encoder.matrix")
    return found.reshape(-1, columns)


def _damaged(model: Model, table: str) -> DamagedModel:
    return DamagedModel(f"Model {model.name} is damaged: {table} is malformed. Load it again.")


class StoredEncoder:
    """Get one with `catalog.load(StoredEncoder, model)`. Each part is read when first needed.

    Vectors are centred on the mean of their kind, since all of an encoder's lean one way.
    """

    def __init__(self, catalog: Catalog, model: Model) -> None:
        self._catalog, self.model = catalog, model
        self.wordnet = catalog.by_id(model.wordnet_id)
        self.dimensions: int = model.details["dimensions"]

    @cached_property
    def glosses(self) -> Vectors:
        """For each synset, of "lemmas: definition (hypernym)"."""
        return self._vectors("lex_encoder.synset", "gloss", self.wordnet.details["synsets"])

    @cached_property
    def meanings(self) -> Vectors:
        """For each synset, its gloss's vector together with those of its neighbours in a walk."""
        return self._vectors("lex_encoder.synset", "meaning", self.wordnet.details["synsets"])

    @cached_property
    def senses(self) -> Vectors:
        """For each sense, of its lemma within the gloss."""
        size = len(self._catalog.column(self.wordnet, "lex_wordnet.sense", "synset_id"))
        return self._vectors("lex_encoder.sense", "vector", size)

    @cached_property
    def words(self) -> Vectors:
        return self._vectors("lex_encoder.word", "vector", len(self.spellings))

    @cached_property
    def spellings(self) -> list[str]:
        spellings: list[str] = self._catalog.column(self.model, "lex_encoder.word", "word")
        return spellings

    @cached_property
    def word_rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.spellings)}

    def matrix(self, name: str, columns: int) -> Array:
        return stored_matrix(self._catalog, self.model, name, columns)

    def centred(self, vectors: Array, kind: str) -> Array:
        """`kind` is gloss, word, sentence or span."""
        return units(vectors - self.matrix(f"mean_{kind}", 1).T)

    def encode(self, texts: Sequence[str], kind: str | None = None) -> Array:
        """New texts' vectors, as the encoder gives them or else centred.

        A text that is too long to read at once gets the mean of its parts.
        """
        network, numbers = open_network(self.model), dict[str, int]()
        width = _CHARACTERS_A_PIECE * network.most_pieces
        parts = [wrap(text, width) or [""] if len(text) > width else [text] for text in texts]
        rows = Ragged.of([[numbers.setdefault(x, len(numbers)) for x in own] for own in parts], int)
        lengths = np.array([len(part) + 1 for part in numbers], np.float32)[rows.values]
        mixing = csr_array((lengths, rows.values, rows.starts), (len(texts), len(numbers)))
        pooled = units(mixing @ network.read(list(numbers)).pooled)
        return self.centred(pooled, kind) if kind else pooled

    def _vectors(self, table: str, column: str, rows: int) -> Vectors:
        return stored_vectors(self._catalog, self.model, table, column, rows)
