"""Reads each target in its context, with an encoder."""

from bisect import bisect_right
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from lexstore.base.arrays import Array
from lexstore.encoders.readings import Spans

from .text import Text

if TYPE_CHECKING:
    from lexstore.encoders.network import Network

WINDOW_TOKENS = 64  # short sentences are read together up to this
_LONGEST_WINDOW = 80  # which leaves room within the 128 pieces of the smallest encoders


class Contexts(NamedTuple):
    """A row for each target."""

    windows: Array  # the vector of the sentences around it
    targets: Array  # its own, among them


def read_contexts(network: "Network", text: Text) -> Contexts:
    """Every token is encoded once at most."""
    starts = _window_starts(text)
    texts, numbers, spans = list[str](), dict[int, int](), []
    for target in text.targets:
        window = bisect_right(starts, target.token) - 1
        if window not in numbers:
            numbers[window] = len(texts)
            texts.append(
                " ".join(text.forms[starts[window] : starts[window + 1]]).replace("_", " ")
            )
        start = sum(len(form) + 1 for form in text.forms[starts[window] : target.token])
        spans.append((numbers[window], start, start + len(text.forms[target.token])))
    windows, targets = network.read(texts, listed := Spans.of(spans))
    return Contexts(windows[listed.texts], targets)


def _window_starts(text: Text) -> list[int]:
    """And then the end. A window has whole sentences of one document, or a part of a long one."""
    starts, documents = [0], set(text.document_starts)
    for first, stop in pairwise([*text.sentence_starts, len(text.forms)]):
        if first and (first in documents or stop - starts[-1] > WINDOW_TOKENS):
            starts.append(first)
        parts = -(-(stop - first) // _LONGEST_WINDOW)
        starts += [first + (stop - first) * part // parts for part in range(1, parts)]
    return [*starts, len(text.forms)]
