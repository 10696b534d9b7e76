"""What queries return."""

from typing import Any, NamedTuple


class Neighbor(NamedTuple):
    word: str
    score: float


class Ranked(NamedTuple):
    """A neighbour as an engine finds it. In memory, a wordnet's engines give no part of speech."""

    word: str
    score: float
    pos: str | None = None


class Cell(NamedTuple):
    a: str
    b: str
    score: float


class Explanation(NamedTuple):
    """A score and what lies behind it. Without a score, `details["reason"]` says why."""

    score: float | None
    status: str  # "ok", "unknown_word" or "undefined"
    model: str
    sense_a: str | None
    sense_b: str | None
    details: dict[str, Any]
