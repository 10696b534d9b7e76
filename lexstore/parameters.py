"""Parameters that many queries, loaders and commands share. The text in each is its help."""

from enum import Enum, auto
from pathlib import Path
from typing import Annotated, Protocol

from lexstore.storage.catalog import Model


class Use(Enum):
    """Marks a parameter that the command line or HTTP treats in a way of its own."""

    PASSAGE = auto()  # a text that may be long. The shell takes a file for one that may be a Path
    FOR_FILES = auto()  # says how to read a file, so HTTP does not offer it
    OPTION = auto()  # named in the shell, although it has no default
    ARGUMENT = auto()  # positional in the shell, although it has a default


class Concept(Protocol):
    """A `Synset`."""

    @property
    def ili(self) -> str | None: ...


ModelRef = str | Model  # a `Model` stands for its own version
File = str | Path

NewName = Annotated[str, "The new model's name."]
Replace = Annotated[bool, "Replace the model of this name, if there is one."]
Encoding = Annotated[str, "The encoding of text files that have no byte order mark.", Use.FOR_FILES]

Term = Annotated[str | Concept, "A word, or a synset such as dog.n.01."]
K = Annotated[int, "How many to give."]
MeasureName = Annotated[str, "A measure, such as path, lin or cosine."]
UsualMeasure = Annotated[
    str | None,
    "A measure, such as path, lin or cosine. Else blend, or the named model's usual one.",
]
ModelName = Annotated[ModelRef | None, "A model's name, or several with commas. Else the default."]
WordnetName = Annotated[ModelRef | None, "The wordnet that it belongs to. Else the default."]
NeighborSource = Annotated[
    ModelRef | None, "A thesaurus, space or vectors model. Else the default."
]
Pos = Annotated[str | None, "The part of speech: n, v, a or r."]
PosB = Annotated[str | None, "The part of speech of the second word, if it differs."]
Lang = Annotated[str | None, "The language, as it or ita."]
LangB = Annotated[str | None, "The language of the second word, if it differs."]
Exact = Annotated[bool, "Match words only as spelled, and not as inflected forms or loosely."]
