"""Makes a feature space from a ready table of words, features and counts."""

from array import array
from typing import Annotated

import numpy as np
from scipy.sparse import coo_array

from lexstore.base.words import MAX_WORD_LENGTH, PARTS_OF_SPEECH
from lexstore.corpus.tags import part_of_speech
from lexstore.files.sources import describe_sources, open_source
from lexstore.files.tables import Role, Table, with_columns
from lexstore.measures.weights import DEFAULT_WEIGHT
from lexstore.parameters import Encoding, NewName, Replace, Use
from lexstore.scoring.session import Session
from lexstore.spaces.counts import FeatureTable
from lexstore.spaces.exchange import ready_table
from lexstore.spaces.shards import Workspace
from lexstore.spaces.weighting import WeightName, find_weight
from lexstore.spaces.writing import write_space
from lexstore.storage.catalog import Model

from .inputs import Query, Rows, chosen_input

_COLUMNS = (
    Role("word", ("word", "lemma", "term", "target")),
    Role("feature", ("feature", "context")),
    Role("count", ("count", "frequency", "freq", "n"), is_number=True),
)
_POS = Role("part of speech", ("pos",), values=PARTS_OF_SPEECH)
# So that no weight overflows or vanishes in single precision.
_SMALLEST_COUNT, _LARGEST_COUNT = 1e-30, 1e30


def load_features(
    store: Session,
    name: NewName,
    table: Annotated[
        Rows | None,
        "A table with the columns word, feature and count, and perhaps pos.",
        Use.ARGUMENT,
    ] = None,
    *,
    query: Query = None,
    weight: WeightName = DEFAULT_WEIGHT,
    lang: Annotated[str | None, "The words' language, as it or ita."] = None,
    columns: Annotated[str | None, "The columns of words, features and counts, as 2,3,5."] = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Load counts of words by features, and weight them. Repeated rows add up."""
    formula = find_weight(weight, has_frequencies=False)
    table = chosen_input(store, table, query)
    options = {"weight": formula.__name__}
    with (
        store.catalog.new_model(name, "space", replace=replace, options=options) as draft,
        Workspace() as workspace,
    ):
        draft.language, draft.sources = lang, describe_sources(table)
        with open_source(table, encoding) as source:
            counts = _read(Table(source, [*with_columns(_COLUMNS, columns), _POS]), workspace)
        write_space(draft, counts, formula)
    return draft.model


def _read(table: Table, workspace: Workspace) -> FeatureTable:
    source, pos_at = table.source, table.places.get(_POS.name)
    word_at, feature_at, count_at = (table.places[role.name] for role in _COLUMNS)
    words: dict[tuple[str, str], int] = {}
    features: dict[str, int] = {}
    rows, columns, counts = array("i"), array("i"), array("d")
    tags: list[str | None] = []
    for line, cells in table:
        word, feature = cells[word_at], cells[feature_at]
        count = table.number(cells[count_at], line)
        if not (0 < len(word) <= MAX_WORD_LENGTH and 0 < len(feature) <= MAX_WORD_LENGTH):
            raise source.error(f"a word or feature needs 1 to {MAX_WORD_LENGTH} characters", line)
        if count and not _SMALLEST_COUNT <= count <= _LARGEST_COUNT:
            cause = "is negative" if count < 0 else "is outside 1e-30 to 1e30"
            raise source.error(f"the count {cells[count_at]} {cause}", line)
        tag = "" if pos_at is None else cells[pos_at]
        pos = part_of_speech(tag) if tag else ""
        if pos is None or (tags and bool(pos) != bool(tags[0])):
            raise source.error(
                f'"{tag}" is no part of speech. Give n, v, a or r in all rows.', line
            )
        rows.append(row := words.setdefault((word, pos), len(words)))
        if row == len(tags):
            tags.append(pos)
        columns.append(features.setdefault(feature, len(features)))
        counts.append(count)
    if not any(counts):
        raise source.error("holds no counts")
    matrix = coo_array((np.asarray(counts), (np.asarray(rows), np.asarray(columns)))).tocsr()
    texts = [word for word, _ in words]
    return ready_table(workspace, matrix, texts, list(features), tags if tags[0] else None)
