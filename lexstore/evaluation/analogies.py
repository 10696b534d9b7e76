"""Scores vectors on analogy questions, by the rules of word2vec's own test."""

from typing import Annotated, NamedTuple

import numpy as np

from lexstore.base import progress
from lexstore.errors import InvalidOption
from lexstore.files.analogies import read_questions
from lexstore.files.sources import open_source
from lexstore.parameters import Encoding, File, ModelRef
from lexstore.scoring.query import Rows
from lexstore.scoring.session import Session
from lexstore.spaces.matching import Words
from lexstore.spaces.vectors.scorer import DenseVectors

_SCORES_AT_ONCE = 50_000_000


class Section(NamedTuple):
    section: str
    questions: int
    covered: int  # those whose four words are known
    correct: int
    accuracy: float | None  # among the covered


def evaluate_analogies(
    store: Session,
    file: Annotated[File, "Four words a row, in sections."],
    model: Annotated[ModelRef | None, "A vectors model. Else the default."] = None,
    *,
    limit: Annotated[int, "Use only this many of the most frequent words."] = 300_000,
    encoding: Encoding = "utf-8",
) -> Rows[Section]:
    """Count the analogy questions that vectors answer rightly, by section and in all."""
    if limit < 1:
        raise InvalidOption(f"--limit must be at least 1, not {limit}.")
    chosen = store.catalog.find(model, "vectors")
    with open_source(file, encoding) as source:
        sections = read_questions(source)
    vectors, words = store.catalog.load(DenseVectors, chosen), store.catalog.load(Words, chosen)
    lengths = np.sqrt(vectors.squares[:limit])
    usable = np.flatnonzero(lengths > 0)
    units = vectors.matrix[usable] / lengths[usable, None].astype(np.float32)
    places: dict[str, list[int]] = {}
    for place, row in enumerate(usable.tolist()):
        places.setdefault(words.normalized[row], []).append(place)

    results, step = [], max(_SCORES_AT_ONCE // max(len(units), 1), 1)
    with progress.task("Answering", sum(map(len, sections.values()))) as advance:
        for name, questions in sections.items():
            covered = [each for each in questions if all(word in places for word in each)]
            correct = 0
            for some in (covered[start : start + step] for start in range(0, len(covered), step)):
                rows = usable[np.array([[places[word][0] for word in each[:3]] for each in some])]
                scores = vectors.offsets(*rows.T).astype(np.float32) @ units.T
                for line, (a, b, c, answer) in zip(scores, some, strict=True):
                    line[places[a] + places[b] + places[c]] = -np.inf
                    correct += int(line.argmax()) in places[answer]
            results.append(_section(name, len(questions), len(covered), correct))
            advance(len(questions))
    totals = (sum(getattr(each, field) for each in results) for field in Section._fields[1:4])
    return Rows(Section, [*results, _section("total", *totals)], model=chosen.name)


def _section(name: str, questions: int, covered: int, correct: int) -> Section:
    return Section(name, questions, covered, correct, correct / covered if covered else None)
