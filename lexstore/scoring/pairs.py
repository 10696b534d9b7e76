"""Scores pairs whose parts of speech differ from row to row."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from lexstore.errors import InvalidOption
from lexstore.files.pairs import Pair
from lexstore.scoring.session import Session

from .request import Options


def batches(
    store: Session, pairs: Sequence[Pair], options: Options
) -> Iterator[tuple[list[int], tuple[Any, ...]]]:
    """The places of the pairs that share parts of speech, with the arguments of `similarities`.

    A model with no parts of speech ignores those of the pairs, so one file suits every model.
    """
    store.model_label(**options._asdict())
    try:
        store.model_label(**options._replace(pos="n")._asdict())
        kinds = [(pair.pos_a or options.pos, pair.pos_b or options.pos) for pair in pairs]
    except InvalidOption:
        kinds = [(None, None)] * len(pairs)
    groups = defaultdict(list)
    for index, kind in enumerate(kinds):
        groups[kind].append(index)
    for (pos_a, pos_b), indices in groups.items():
        a, b = ([pairs[index][side] for index in indices] for side in (0, 1))
        yield indices, (a, b, *options._replace(pos=pos_a, pos_b=pos_b))
