"""What a measure is, and the list of them all."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lexstore.errors import UnknownMeasure

Formula = Callable[..., float]


@dataclass(frozen=True)
class Engine:
    """A traversal of one kind of model, which gathers the facts that formulas work on.

    It exists twice. In SQL it is the functions `lex_measure.NAME_similarity`, `_similarities`,
    `_explain` and `_nearest`. In Python it is the `Scorer` class at `scorer`, as "module:Class".
    """

    name: str
    model_kind: str
    scorer: str
    optional_kinds: tuple[str, ...] = ()  # further models that it draws on when they are named
    needs_a_space: bool = False  # so the default one serves where none is named
    uses_an_encoder: bool = False  # if one is named. For other engines it stands for its wordnet
    seconds_a_pair: float = 50e-6  # in SQL, roughly: decides when to read the model into memory


@dataclass(frozen=True)
class Measure:
    name: str
    formula: Formula
    engines: tuple[Engine, ...]  # the first serves when no model is named
    is_distance: bool = False
    symmetric: bool = True
    is_slow: bool = False  # so a query for all measures leaves it out
    range: tuple[float, float] | None = None
    aliases: tuple[str, ...] = ()
    terms: tuple[Formula, ...] = ()  # what the engine sums over shared features for the formula

    @property
    def description(self) -> str:
        return (inspect.getdoc(self.formula) or "").partition("\n\n")[0].replace("\n", " ")


MEASURES: dict[str, Measure] = {}


def measure[AnyFormula: Formula](
    *engines: Engine, **traits: Any
) -> Callable[[AnyFormula], AnyFormula]:
    """Register a formula as a measure, under its own name. `traits` are fields of `Measure`."""

    def register(formula: AnyFormula) -> AnyFormula:
        MEASURES[formula.__name__] = Measure(formula.__name__, formula, engines, **traits)
        return formula

    return register


def quick_measures() -> list[str]:
    return [name for name, each in MEASURES.items() if not each.is_slow]


def find_measure(name: str) -> Measure:
    wanted = name.lower()
    for candidate in MEASURES.values():
        if wanted == candidate.name or wanted in candidate.aliases:
            return candidate
    valid = ", ".join(sorted(MEASURES))
    raise UnknownMeasure(f'Unknown measure "{name}". Choose from: {valid}.')
