"""Information content from the shape of the hierarchy alone. NaN outside nouns and verbs."""

import numpy as np

from lexstore.base.arrays import Array, Floats

from .concepts import Concepts


def seco(concepts: Concepts) -> Floats:
    """The fewer descendants, the more informative (Seco, Veale and Hayes 2004)."""
    ones = np.ones(concepts.size)
    closure, root = concepts.hierarchy.ancestors, concepts.hierarchy.root
    # A virtual root is a concept too.
    is_under_root = np.bincount(closure.owners(), closure.values == root, root) > 0
    size = concepts.totals(ones) + is_under_root
    ic = 1 - np.log(concepts.hierarchy.sum_upwards(ones)) / np.log(size.clip(2))
    return np.where(_subsumers(concepts) > 0, ic, np.nan)


def sanchez(concepts: Concepts) -> Floats:
    """Leaves below against subsumers above (Sánchez, Batet and Isern 2011)."""
    hierarchy, subsumers = concepts.hierarchy, _subsumers(concepts)
    is_leaf = (hierarchy.sum_upwards(np.ones(concepts.size)) == 1).astype(float)
    leaves = hierarchy.sum_upwards(is_leaf) - is_leaf
    ic = np.log((concepts.totals(is_leaf) + 1) / (leaves / subsumers.clip(1) + 1))
    return np.where(subsumers > 0, ic, np.nan)


def _subsumers(concepts: Concepts) -> Array:
    return np.diff(concepts.hierarchy.ancestors.starts)[:-1]


METHODS = {"seco": seco, "sanchez": sanchez}
