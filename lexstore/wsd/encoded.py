"""What an encoder says for each sense of a target. `fitting/encoded_senses.py` weighs it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexstore.base.arrays import Array, Ragged
from lexstore.encoders import projection
from lexstore.encoders.files import open_network
from lexstore.encoders.readings import units
from lexstore.encoders.stored import (
    StoredEncoder,
    Vectors,
    blocks,
    stored_matrix,
    stored_vectors,
    write_matrices,
)
from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.catalog.draft import Draft

from .contexts import Contexts, read_contexts
from .inventory import Inventory
from .text import Text

_SAME_USE_POWER = 6  # which leaves little of a cosine unless the uses are nearly the same
_SHARE_KEPT = 0.5  # of what the examples taught, since other evidence now stands beside it


class Uses(NamedTuple):
    """What sense-tagged text adds to an encoder."""

    senses: Array  # those that it has, in order
    vectors: Vectors  # for each, its uses together with its gloss
    to_sense: Array  # the encoder's projection, trained further

    def write(self, draft: Draft) -> None:
        draft.write("lex_encoder.use", sense_id=self.senses, vector=self.vectors.as_bytes())
        write_matrices(draft, to_sense=self.to_sense)
        draft.details["dimensions"] = len(self.to_sense)


def read_uses(catalog: Catalog, model: Model) -> Uses:
    (senses,) = catalog.read(model, "lex_encoder.use", "sense_id")
    vectors = stored_vectors(catalog, model, "lex_encoder.use", "vector", len(senses))
    width = 2 * model.details["dimensions"]
    return Uses(senses, vectors, stored_matrix(catalog, model, "to_sense", width))


class EncodedSenses:
    """A lexicon's senses as an encoder sees them."""

    def __init__(self, encoder: StoredEncoder, inventory: Inventory, uses: Uses | None) -> None:
        self.encoder, self.inventory, self._uses = encoder, inventory, uses

    def contexts(self, text: Text) -> Contexts:
        windows, targets = read_contexts(open_network(self.encoder.model), text)
        centred = self.encoder.centred
        return Contexts(centred(windows, "sentence"), centred(targets, "span"))

    def evidence(self, text: Text, choices: Ragged, contexts: Contexts) -> dict[str, Array]:
        """A value for each candidate, under the names of `evidence.ENCODED`."""
        encoder, uses, owners = self.encoder, self._uses, choices.owners()
        _, documents = np.unique(text.documents[0], return_inverse=True)
        topics = units(_sums(documents, contexts.windows))
        to_sense = uses.to_sense if uses else self._to_sense
        as_meanings = units(contexts.targets @ encoder.matrix("to_meaning", encoder.dimensions))
        as_senses = contexts.targets @ to_sense
        parts = []
        for block in blocks(len(owners)):
            senses, targets = choices.values[block], owners[block]
            both = self.vectors(senses)
            meanings, own = np.hsplit(both, 2)
            part = {
                "encoder_window": _products(contexts.windows[targets], meanings),
                "encoder_document": _products(topics[documents[targets]], meanings),
                "encoder_meaning": _products(as_meanings[targets], meanings),
                "encoder_sense": _products(as_senses[targets], both),
            }
            if uses:
                rows = np.searchsorted(uses.senses, senses).clip(max=len(uses.senses) - 1)
                part["encoder_is_used"] = is_used = uses.senses[rows] == senses
                own[is_used] = uses.vectors.take(rows[is_used])
                part["encoder_uses"] = cosines = _products(contexts.targets[targets], own)
                part["encoder_same_use"] = is_used * cosines.clip(0) ** _SAME_USE_POWER
            parts.append(part)
        return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}

    def vectors(self, senses: Array) -> Array:
        """For each sense, its synset's meaning and then its own vector."""
        meanings = self.encoder.meanings.take(self.inventory.synsets[senses])
        return np.hstack([meanings, self.encoder.senses.take(self._in_wordnet[senses])])

    def learn(self, targets: Array, choices: Ragged, is_right: Array, others: Array) -> Uses:
        """`targets` are the vectors of tagged words. `others` is the wordnet's own evidence."""
        senses, rows = np.unique(choices.values[is_right], return_inverse=True)
        glossed = self.encoder.senses.take(self._in_wordnet[senses])
        means = Vectors.of(_sums(rows, targets[choices.owners()[is_right]]) + glossed)
        has_answer = np.bincount(choices.owners(), is_right, len(targets)) > 0
        usable = np.flatnonzero(has_answer & (np.diff(choices.starts) > 1))
        cells = choices.positions(usable).values
        to_sense = projection.by_likelihood(
            self._to_sense * _SHARE_KEPT,
            targets[usable],
            choices.take(usable),
            is_right[cells],
            self.vectors,
            others[cells],
        )
        return Uses(senses, means, to_sense)

    @property
    def _to_sense(self) -> Array:
        return self.encoder.matrix("to_sense", 2 * self.encoder.dimensions)

    @cached_property
    def _in_wordnet(self) -> Array:
        """Each sense's row among the encoder's. Another language's takes one of its synset's."""
        inventory, wordnet = self.inventory, self.encoder.wordnet
        if inventory.lexicon.model == wordnet:
            return np.arange(inventory.size)
        synsets = inventory.catalog.column(wordnet, "lex_wordnet.sense", "synset_id")
        rows = np.zeros(inventory.lexicon.size, np.int64)
        rows[synsets] = np.arange(len(synsets))
        return rows.take(inventory.synsets, mode="clip")


def _sums(groups: Array, vectors: Array) -> Array:
    ones, rows = np.ones(len(groups), np.float32), np.arange(len(groups))
    sums: Array = csr_array((ones, (groups, rows))) @ vectors
    return sums


def _products(a: Array, b: Array) -> Array:
    products: Array = np.einsum("ij,ij->i", a, b)
    return products
