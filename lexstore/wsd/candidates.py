"""The senses that a text's targets may have, with all that several kinds of evidence share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.walks.profiles import Origins, Walker

from .features import Surroundings
from .inventory import Inventory
from .overlap import Signatures, overlaps
from .text import Text
from .walk_overlap import WalkOverlaps, walk_overlaps

_PASSAGE_TOKENS = 1500  # a longer document is taken in passages of about this length
_BRIEF_TOKENS = 30


@dataclass
class Candidates:
    """An array here has a value for each candidate, unless it says otherwise."""

    inventory: Inventory
    text: Text
    choices: Ragged  # a row of senses for each target
    # The wordnet's frequencies may have been counted in the very text that is learnt from.
    held_out_counts: Array | int = 0
    encoded: Mapping[str, Array] = field(default_factory=dict)  # an encoder's evidence, by name

    @property
    def wordnet(self) -> Model:
        return self.inventory.lexicon.wordnet

    @property
    def lexicon(self) -> Model:
        return self.inventory.lexicon.model

    def table[Table](self, make: Callable[..., Table], *models: Model) -> Table:
        """`make(catalog, *models)`, made once for all texts and processes."""
        table: Table = self.inventory.catalog.load(Catalog.cached, make, *models)
        return table

    @property
    def senses(self) -> Array:
        return self.choices.values

    @cached_property
    def targets(self) -> Array:
        return self.choices.owners()

    @cached_property
    def synsets(self) -> Ragged:
        """A row for each target."""
        return Ragged(self.choices.starts, self.inventory.synsets[self.senses].astype(np.int64))

    @cached_property
    def tag_counts(self) -> Array:
        counts: Array = self.inventory.tag_counts[self.senses] - self.held_out_counts
        return counts.clip(0)

    @cached_property
    def surroundings(self) -> Surroundings:
        return Surroundings(self.text)

    @cached_property
    def signatures(self) -> Signatures:
        return self.inventory.catalog.load(Signatures, self.wordnet)

    @cached_property
    def passages(self) -> Array:
        """Two rows: where each target's passage starts, and stops. No sentence is split."""
        text, (first, last) = self.text, self.text.documents
        starts = np.array([*text.sentence_starts, len(text.forms)])
        size = np.ceil((last - first) / np.ceil((last - first) / _PASSAGE_TOKENS)).astype(np.int64)
        begun = first + (text.sentences[0] - first) // size * size
        return np.array(
            [starts[np.searchsorted(starts, np.minimum(at, last))] for at in (begun, begun + size)]
        )

    @cached_property
    def brevity(self) -> Floats:
        """Near 1 where the passage is a few words, and near 0 where it is a page."""
        starts, stops = self.passages
        brevity: Floats = _BRIEF_TOKENS / (stops - starts + _BRIEF_TOKENS)
        return brevity[self.targets]

    @cached_property
    def walks(self) -> WalkOverlaps:
        load = self.inventory.catalog.load
        walker, origins = load(Walker, self.wordnet), load(Origins, self.wordnet, self.lexicon)
        return walk_overlaps(walker, origins, self.text, self.synsets, self.passages)

    def shared_stems(self, stems_of_synsets: Ragged, spans: Array | None = None) -> Floats:
        """The rarity of the stems that a candidate shares with its sentence, or else its span."""
        rarities = self.signatures.glosses.rarities
        return overlaps(self.text, self._stems, self.synsets, stems_of_synsets, rarities, spans)

    def against_rivals(self, values: Floats, floor: float) -> Floats:
        """The logarithm of each value over the mean among its target's candidates."""
        sizes = np.diff(self.choices.starts)
        means = np.bincount(self.targets, values, len(sizes)) / sizes.clip(1) + 1e-12
        ratios: Floats = values / means[self.targets]
        return np.log(ratios + floor)

    @cached_property
    def _stems(self) -> Ragged:
        return self.signatures.of_tokens(self.text)
