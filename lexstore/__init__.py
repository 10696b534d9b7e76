"""A lexical knowledge store on PostgreSQL. Start with `lexstore.connect()`."""

from lexstore.catalog import Model
from lexstore.errors import (
    BadFile,
    DamagedModel,
    Error,
    InvalidOption,
    LimitExceeded,
    ModelInUse,
    NameInUse,
    PermissionDenied,
    SchemaMismatch,
    UnknownMeasure,
    UnknownModel,
    UnknownWord,
    Unreachable,
)
from lexstore.opening import connect, init, upgrade
from lexstore.release import RELEASE as __version__
from lexstore.scoring.results import Explanation, Neighbor
from lexstore.store import Store
from lexstore.words import normalize

__all__ = [
    "BadFile",
    "DamagedModel",
    "Error",
    "Explanation",
    "InvalidOption",
    "LimitExceeded",
    "Model",
    "ModelInUse",
    "NameInUse",
    "Neighbor",
    "PermissionDenied",
    "SchemaMismatch",
    "Store",
    "UnknownMeasure",
    "UnknownModel",
    "UnknownWord",
    "Unreachable",
    "__version__",
    "connect",
    "init",
    "normalize",
    "upgrade",
]
