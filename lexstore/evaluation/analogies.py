"""Scores vectors on analogy questions, by the rules of word2vec's own test."""

from typing import NamedTuple

import numpy as np

from lexstore import InvalidOption, Store, progress
from lexstore.files.analogies import read_questions
from lexstore.files.sources import open_source
from lexstore.parameters import File
from lexstore.spaces.matching import Words
from lexstore.vectors.scorer import DenseVectors

_SCORES_AT_ONCE = 50_000_000


class Section(NamedTuple):
    section: str
    questions: int
    covered: int  # those whose four words are known
    correct: int
    accuracy: float | None  # among the covered


def evaluate_analogies(
    store: Store,
    file: File,
    model: str | None = None,
    *,
    limit: int = 300_000,
    encoding: str = "utf-8",
) -> list[Section]:
    """A row for each section and then the total. Only the first `limit` words take part."""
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
            results.append((name, len(questions), len(covered), correct))
            advance(len(questions))
    asked, known, right = (sum(column) for column in list(zip(*results, strict=True))[1:])
    results.append(("total", asked, known, right))
    return [Section(*row, row[3] / row[2] if row[2] else None) for row in results]
