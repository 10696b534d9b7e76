"""Lists of the positions at which things occur in a stored corpus."""

import numpy as np

from lexstore.base.arrays import Array, Ragged, starts_of
from lexstore.kernels import compiled
from lexstore.storage.catalog.draft import Draft

from .layout import POSTINGS_A_BLOCK


class Postings:
    """One list for each owner, end to end. Their lengths are known, so nothing is sorted."""

    def __init__(self, counts: Array) -> None:
        self.starts = starts_of(counts.astype(np.int64))
        self._free = self.starts[:-1].copy()
        self._columns: dict[str, Array] = {}

    def add(self, owners: Array, **columns: Array) -> None:
        """Append to each owner's list. The keywords are columns of `lex_text.posting`."""
        slots = owners.astype(np.int64)
        compiled(_claim)(slots, self._free)
        for name, values in columns.items():
            if name not in self._columns:
                self._columns[name] = np.zeros(self.starts[-1], values.dtype)
            self._columns[name][slots] = values

    def write(self, draft: Draft) -> None:
        assert np.array_equal(self._free, self.starts[1:])
        blocks = np.append(np.arange(0, self.starts[-1], POSTINGS_A_BLOCK), self.starts[-1])
        columns = {name: Ragged(blocks, values) for name, values in self._columns.items()}
        draft.write("lex_text.posting", **columns)

    def write_as_evidence(self, draft: Draft, starts: Array | None = None) -> None:
        """For a model that was made from a corpus. `starts` may group the owners into its rows."""
        starts = self.starts if starts is None else self.starts[starts]
        self.write(draft)
        draft.write("lex_text.evidence", first_posting=starts[:-1], count=np.diff(starts))
        draft.details["has_evidence"] = True


def _claim(owners: Array, free: Array) -> None:
    """Put each owner's next free slot in its place."""
    for index in range(len(owners)):
        owner = owners[index]
        owners[index] = free[owner]
        free[owner] += 1
