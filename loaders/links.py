"""Makes a links model from tables of title pairs."""

from array import array
from collections.abc import Sequence
from typing import Annotated
from urllib.parse import unquote

import numpy as np
from scipy.sparse import coo_array

from lexstore import Model, Store
from lexstore.files.sources import Source, describe_sources, open_sources
from lexstore.files.tables import DelimitedTable
from lexstore.measures.links import IN, OUT, direction
from lexstore.parameters import Encoding, File, NewName, Replace
from lexstore.spaces.exchange import ready_table
from lexstore.spaces.shards import Workspace
from lexstore.spaces.writing import write_space
from lexstore.words import MAX_WORD_LENGTH, normalize

_SOURCE = ("source", "from", "link source", "src", "page", "page title from", "source title")
_TARGET = ("target", "to", "link target", "dst", "link", "page title to", "target title")


def load_links(
    store: Store,
    name: NewName,
    path: Annotated[Sequence[File] | File, "Tables with a source and a target title in each row."],
    *,
    lang: Annotated[str | None, "The titles' language, as it or ita."] = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Load a link graph, such as Wikipedia's. Titles may be percent-encoded."""
    with store.catalog.new_model(name, "links", replace=replace) as draft, Workspace() as workspace:
        draft.language, draft.sources = lang, describe_sources(path)
        spellings: dict[str, int] = {}
        ends = array("i")
        for source in open_sources(path, encoding):
            _read(source, spellings, ends)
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


def _read(source: Source, spellings: dict[str, int], ends: "array[int]") -> None:
    table, before = DelimitedTable(source, (*_SOURCE, *_TARGET)), len(ends)
    if table.header is None and table.width != 2:
        raise source.error("needs two columns of titles, or a header with source and target")
    columns = table.require(*_SOURCE, position=0), table.require(*_TARGET, position=1)
    for line, cells in table:
        if cells[0].startswith("#"):  # no wiki allows this in a title
            continue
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
