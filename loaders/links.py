"""Makes a links model from tables of title pairs."""

from array import array
from collections.abc import Sequence
from typing import Annotated
from urllib.parse import unquote

import numpy as np
from scipy.sparse import coo_array

from lexstore.base.words import MAX_WORD_LENGTH, normalize
from lexstore.files.sources import describe_sources, open_tables
from lexstore.files.tables import Role, Table, with_columns
from lexstore.measures.links import IN, OUT, direction
from lexstore.parameters import Encoding, File, NewName, Replace, Use
from lexstore.scoring.session import Session
from lexstore.spaces.exchange import ready_table
from lexstore.spaces.shards import Workspace
from lexstore.spaces.writing import write_space
from lexstore.storage.catalog import Model

from .inputs import Query, Rows, chosen_input

_SOURCE = ("source", "from", "link source", "src", "page", "page title from", "source title")
_TARGET = ("target", "to", "link target", "dst", "link", "page title to", "target title")
_COLUMNS = (
    Role("source", (*_SOURCE, "from node id", "node 1", "cue")),
    Role("target", (*_TARGET, "to node id", "node 2", "response")),
)


def load_links(
    store: Session,
    name: NewName,
    path: Annotated[
        Sequence[File] | Rows, "Tables with a source and a target title in each row.", Use.ARGUMENT
    ] = (),
    *,
    query: Query = None,
    lang: Annotated[str | None, "The titles' language, as it or ita."] = None,
    columns: Annotated[str | None, "The columns of sources and targets, as from,to or 1,2."] = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Load a link graph, such as Wikipedia's. Titles may be percent-encoded."""
    path = chosen_input(store, path, query)
    with store.catalog.new_model(name, "links", replace=replace) as draft, Workspace() as workspace:
        draft.language, draft.sources = lang, describe_sources(path)
        spellings: dict[str, int] = {}
        ends = array("i")
        for source in open_tables(path, encoding):
            _read(Table(source, with_columns(_COLUMNS, columns)), spellings, ends)
        pages: dict[str, int] = {}
        page_of = np.array([pages.setdefault(_decoded(each), len(pages)) for each in spellings])
        sources, targets = page_of[np.asarray(ends)].reshape(-1, 2).T
        shape, titles = (len(pages), len(pages)), list(pages)
        links = coo_array((np.ones(len(sources), bool), (sources, targets)), shape).tocsr()
        counts = links.astype(np.float64) * OUT + links.T.astype(np.float64) * IN
        table = ready_table(workspace, counts.tocsr(), titles, titles, None)
        rows = {title: row for row, title in enumerate(table.words)}
        # A title is also found as the file spells it.
        encoded = (each for each in spellings if each not in rows and len(each) <= MAX_WORD_LENGTH)
        table.forms = [(normalize(each), rows[_decoded(each)]) for each in encoded]
        table.relations = None
        write_space(draft, table, direction)
        draft.details["links"] = links.nnz
    return draft.model


def _read(table: Table, spellings: dict[str, int], ends: "array[int]") -> None:
    source, before = table.source, len(ends)
    columns = [table.places[role.name] for role in _COLUMNS]
    for line, cells in table:
        for column in columns:
            if (title := cells[column]) not in spellings:
                if not 0 < len(_decoded(title)) <= MAX_WORD_LENGTH:
                    raise source.error(f"a title needs 1 to {MAX_WORD_LENGTH} characters", line)
                spellings[title] = len(spellings)
            ends.append(spellings[title])
    if len(ends) == before:
        raise source.error("holds no links")


def _decoded(title: str) -> str:
    """A title such as "50%Effort" only looks encoded."""
    decoded = unquote(title)
    return decoded if decoded.isprintable() and "\ufffd" not in decoded else title
