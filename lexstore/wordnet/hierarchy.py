"""The transitive closure of a wordnet's hierarchy: built once at load time, and read back."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged, starts_of
from lexstore.errors import LimitExceeded
from lexstore.storage.catalog import Catalog, Model

if TYPE_CHECKING:
    from lexstore.storage.catalog.draft import Draft

MAX_DEPTH = 255
MAX_ANCESTORS = 30_000_000
MAX_SYNSETS = 8_000_000


@dataclass(frozen=True)
class Hierarchy:
    """Arrays over the synsets and, last, the virtual root."""

    ancestors: Ragged  # in rising order, with the synset itself; none outside nouns and verbs
    distances: Array  # the fewest edges to each of them
    depths: Array  # nodes on the longest path to a top synset
    taxonomy_depths: Array  # edges on the longest such path in the part of speech

    @property
    def root(self) -> int:
        return len(self.depths) - 1

    @cached_property
    def members(self) -> Array:
        """The synsets that are in the hierarchy."""
        return np.flatnonzero(np.diff(self.ancestors.starts))

    def sum_upwards(self, own: Floats) -> Floats:
        """Each synset's value plus those below it, each once however many paths lead there."""
        below = own[self.ancestors.owners()]
        summed: Floats = np.bincount(self.ancestors.values, below, self.root + 1)[:-1].astype(float)
        outside = np.diff(self.ancestors.starts)[:-1] == 0
        return np.where(outside, own, summed)

    def write_ancestry(self, draft: "Draft", names: list[str], ic: Floats | None = None) -> None:
        """Store a row for each noun and verb. With `ic`, ancestors that have none are left out."""
        owners, ancestors = self.ancestors.owners(), self.ancestors.values
        kept = slice(None) if ic is None else ~np.isnan(ic[ancestors])
        starts = starts_of(np.bincount(owners[kept], minlength=self.root)[self.members])
        ancestors = ancestors[kept]
        informative = {}
        if ic is not None:
            informative = {"ic": ic[self.members], "ancestor_ics": Ragged(starts, ic[ancestors])}
        draft.write(
            "lex_wordnet.ancestry",
            id=self.members,
            name=[names[synset] for synset in self.members.tolist()],
            taxonomy_depth=self.taxonomy_depths[self.members],
            ancestor_ids=Ragged(starts, ancestors),
            distances=Ragged(starts, self.distances[kept]),
            ancestor_depths=Ragged(starts, self.depths[ancestors]),
            **informative,  # type: ignore[arg-type]
        )

    def write_descent(self, draft: "Draft") -> None:
        order = Ragged.grouped(self.ancestors.values, np.arange(len(self.distances)), self.root + 1)
        draft.write(
            "lex_wordnet.descent",
            descendant_ids=Ragged(order.starts, self.ancestors.owners()[order.values]),
            distances=Ragged(order.starts, self.distances[order.values]),
        )


def read_hierarchy(catalog: Catalog, wordnet: Model) -> Hierarchy:
    ids, taxonomy_depths, ancestors, distances, ancestor_depths = catalog.read(
        wordnet,
        "lex_wordnet.ancestry",
        *("id", "taxonomy_depth", "ancestor_ids", "distances", "ancestor_depths"),
    )
    lengths, depths, deepest = np.zeros((3, wordnet.details["synsets"] + 1), np.int32)
    lengths[ids], deepest[ids] = np.diff(ancestors.starts), taxonomy_depths
    depths[ancestors.values] = ancestor_depths.values
    closure = Ragged(starts_of(lengths), ancestors.values)
    return Hierarchy(closure, distances.values.astype(np.uint8), depths, deepest)


def build_hierarchy(
    pos: Array, children: Array, parents: Array, is_taxonomy: bool = False
) -> tuple[Hierarchy, Array, list[Array]]:
    """Close these hypernym edges. Also returns each synset's fewest edges to a top, and the cycles.

    The synsets of a cycle are each other's ancestors, and share one depth. The top verbs share a
    virtual root, and so do the tops of a taxonomy that has several.
    """
    from scipy import sparse

    root = len(pos)
    if root > MAX_SYNSETS:
        raise LimitExceeded(f"The wordnet has over {MAX_SYNSETS:,} synsets.")
    inside = np.append((pos == "n") | (pos == "v"), False)
    usable = inside[children] & (pos[children] == pos[parents])
    children, parents = children[usable], parents[usable]

    def adjacency(sources: Array, targets: Array) -> "sparse.csr_array[np.bool_]":
        edges = np.ones(len(sources), bool), (sources.astype(np.int32), targets.astype(np.int32))
        return sparse.csr_array(edges, shape=(root + 1, root + 1))

    graph = adjacency(children, parents).astype(np.int8)
    _, group = sparse.csgraph.connected_components(graph, connection="strong")
    in_cycle = group[children] == group[parents]
    cycles = [np.flatnonzero(group == each) for each in np.unique(group[children[in_cycle]])]
    depths = _longest_paths(group[children[~in_cycle]], group[parents[~in_cycle]], root + 1)[group]

    is_top = depths[:-1] == 1
    has_several_tops = is_taxonomy and len(np.unique(group[:-1][is_top & (pos == "n")])) > 1
    rooted = "n" if has_several_tops and "v" not in pos else "v"
    tops = np.flatnonzero((pos == rooted) & is_top)
    upwards = adjacency(np.append(children, tops), np.append(parents, [root] * len(tops)))
    frontier = adjacency(np.flatnonzero(inside), np.flatnonzero(inside))
    reached = frontier.astype(np.int16)  # holds distance + 1, since zeros are not stored
    distance = 0
    while (frontier := (frontier @ upwards) > reached.astype(bool)).nnz:
        distance += 1
        _check_depth(distance)
        reached = reached + frontier.astype(np.int16) * np.int16(distance + 1)
        if reached.nnz > MAX_ANCESTORS:
            raise LimitExceeded(f"The synsets have over {MAX_ANCESTORS:,} ancestors in all.")
    reached.sort_indices()

    taxonomy_depths = np.zeros(root + 1, np.int32)
    for kind in "nv":
        rows = np.flatnonzero(pos == kind)
        taxonomy_depths[rows] = depths[rows].max(initial=1) - 1 + (kind == rooted)
    closure = Ragged(reached.indptr.astype(np.int64), reached.indices)
    distances = reached.data - 1
    to_top = (depths[closure.values] == 1) & (closure.values != root)
    nearest_top = np.full(root + 1, np.nan)
    np.fmin.at(nearest_top, closure.owners()[to_top], distances[to_top])
    return Hierarchy(closure, distances, depths, taxonomy_depths), nearest_top[:-1], cycles


def _longest_paths(children: Array, parents: Array, size: int) -> Array:
    """The nodes on the longest path up from each node of an acyclic graph."""
    depths = np.ones(size, np.int32)
    while (late := depths[children] <= depths[parents]).any():
        np.maximum.at(depths, children[late], depths[parents[late]] + 1)
        _check_depth(int(depths.max()))
    return depths


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise LimitExceeded(f"The hierarchy is over {MAX_DEPTH} levels deep. Check its hypernyms.")


def first_parents(catalog: Catalog, wordnet: Model) -> Array:
    """Each synset's first hypernym, or itself if it has none, and then the root."""
    hierarchy = catalog.load(read_hierarchy, wordnet)
    is_parent, itself = hierarchy.distances == 1, np.arange(hierarchy.root + 1)
    children, firsts = np.unique(hierarchy.ancestors.owners()[is_parent], return_index=True)
    parents = itself.copy()
    parents[children] = hierarchy.ancestors.values[is_parent][firsts]
    return np.where(parents == hierarchy.root, itself, parents)
