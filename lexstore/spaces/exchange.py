"""Whole spaces to and from SciPy."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexstore.base.words import MAX_WORD_LENGTH, PARTS_OF_SPEECH
from lexstore.errors import InvalidOption, check_choice
from lexstore.measures.weights import DEFAULT_WEIGHT
from lexstore.parameters import ModelRef
from lexstore.scoring.session import Session
from lexstore.scoring.terms import as_sequence, text_of
from lexstore.storage.catalog import Catalog, Model

from .counts import FeatureTable, Matrix, ShardedCounts
from .matching import Words
from .shards import Workspace
from .space import read_counts, read_weights
from .weighting import find_weight
from .writing import write_space


class LabelledMatrix(NamedTuple):
    matrix: Matrix
    words: list[str]  # of its rows
    features: list[str]  # of its columns
    pos: list[str | None] | None  # of its rows, in a space that tells them apart


def to_scipy(
    store: Session, model: ModelRef | None = None, values: str = "weight"
) -> LabelledMatrix:
    """A space's weights, or with `values="count"` its counts, the most frequent words first."""
    check_choice("values", values, ("weight", "count"))
    space = store.catalog.find(model, "space")
    matrix = (read_weights if values == "weight" else read_counts)(store.catalog, space)
    matrix.eliminate_zeros()
    words = Words(store.catalog, space)
    (features,) = store.catalog.read(space, "lex_space.feature", "feature")
    return LabelledMatrix(matrix, words.texts, features, words.pos if space.has_pos else None)


def from_scipy(
    store: Session,
    name: str,
    matrix: Any,
    words: Sequence[str],
    features: Sequence[str],
    pos: Sequence[str | None] | None = None,
    *,
    weight: str = DEFAULT_WEIGHT,
    replace: bool = False,
) -> Model:
    """Make a space from a sparse or dense matrix of counts. `weight="count"` keeps its values."""
    formula = find_weight(weight, has_frequencies=False)
    counts = csr_array(matrix, dtype=np.float64, copy=True)
    words, features = _labels(words, "words"), _labels(features, "features")
    pos = None if pos is None else as_sequence(pos)
    if counts.shape != (len(words), len(features)) or len(pos or words) != len(words):
        raise InvalidOption(
            f"The matrix has shape {counts.shape}. Give a word (and any part of speech) for each "
            "row, and a feature for each column."
        )
    for each in set(pos or ()):
        check_choice("part of speech", each, PARTS_OF_SPEECH)
    rows = set(zip(words, pos or words, strict=True))
    if len(rows) < len(words) or len(set(features)) < len(features):
        raise InvalidOption("Two rows have the same word, or two columns the same feature.")
    counts.sum_duplicates()
    if not (np.isfinite(counts.data).all() and (counts.data >= 0).all() and counts.data.any()):
        raise InvalidOption("Counts must be finite and not negative, and some must be above zero.")
    options = {"weight": formula.__name__}
    with (
        store.catalog.new_model(name, "space", replace=replace, options=options) as draft,
        Workspace() as workspace,
    ):
        write_space(draft, ready_table(workspace, counts, words, features, pos), formula)
    return draft.model


def ready_table(
    workspace: Workspace,
    counts: Matrix,
    words: Sequence[str],
    features: Sequence[str],
    pos: Sequence[str | None] | None,
) -> FeatureTable:
    """Counts from outside, in an order that does not depend on the one that they came in.

    What stands before a feature's first colon is its relation.
    """
    counts.eliminate_zeros()
    totals = counts.sum(axis=1).tolist()
    rows = sorted(range(len(words)), key=lambda i: (-totals[i], words[i], pos and pos[i]))
    columns = sorted(range(len(features)), key=features.__getitem__)
    ordered = counts[rows][:, columns]
    ordered.sort_indices()
    names = [features[column] for column in columns]
    return FeatureTable(
        [words[row] for row in rows],
        names,
        ShardedCounts.of(workspace, ordered),
        pos=pos and [pos[row] for row in rows],
        relations=[name.partition(":")[0] or None if ":" in name else None for name in names],
    )


def stored_table(catalog: Catalog, space: Model, workspace: Workspace) -> FeatureTable:
    """What a space was written from."""
    words = Words(catalog, space)
    features, relations, frequencies = catalog.read(
        space, "lex_space.feature", "feature", "relation", "frequency"
    )
    return FeatureTable(
        words.texts,
        features,
        ShardedCounts.of(workspace, read_counts(catalog, space)),
        pos=words.pos if space.has_pos else None,
        relations=relations,
        word_frequencies=words.frequencies,
        feature_frequencies=None if np.isnan(frequencies).all() else frequencies,
        tokens=space.details.get("tokens"),
        is_symmetric=space.details["is_symmetric"],
        forms=words.forms,
    )


def _labels(given: Sequence[str], what: str) -> list[str]:
    texts = [text_of(each) or "" for each in as_sequence(given)]
    if not all(0 < len(text) <= MAX_WORD_LENGTH for text in texts):
        raise InvalidOption(f"The {what} must be texts of 1 to {MAX_WORD_LENGTH} characters.")
    return texts
