"""Strips a tagged text down to what a user would have typed, to test tagging along with senses."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from lexstore.wsd.disambiguator import Disambiguator, WordSense
from lexstore.wsd.text import Text

_TREEBANK_MARKS = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}
_CLINGS_TO_LAST = re.compile(r"[.,;:!?%)\]]+|''|-RRB-|n't|'(s|re|ve|ll|d|m)?", re.IGNORECASE)
_CLINGS_TO_NEXT = ("``", "(", "[", "$", "-LRB-")


def senses_from_bare_text(disambiguator: Disambiguator, text: Text) -> Iterator[WordSense]:
    """For each target, under its id, the sense of the last word in its place that got one."""
    targets = {target.token: target for target in text.targets}
    sentence_starts = set(text.sentence_starts)
    for first, stop in pairwise([*text.document_starts, len(text.forms)]):
        pieces, spans, length = [], {}, 0
        for place in range(first, stop):
            form = text.forms[place]
            clings = _CLINGS_TO_LAST.fullmatch(form) or text.forms[place - 1] in _CLINGS_TO_NEXT
            gap = "\n\n" if place in sentence_starts else "" if clings else " "
            pieces.append(gap + _TREEBANK_MARKS.get(form, form).replace("_", " "))
            spans[place] = length + len(gap), (length := length + len(pieces[-1]))
        found = disambiguator.senses(disambiguator.read("".join(pieces)))
        starts = [sense.start or 0 for sense in found]
        for place in sorted(spans.keys() & targets.keys()):
            start, end = spans[place]
            last = bisect_right(starts, end - 1) - 1
            if last >= 0 and (found[last].end or 0) > start:
                yield found[last]._replace(id=targets[place].id)
