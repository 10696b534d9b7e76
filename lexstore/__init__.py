"""A lexical knowledge store on PostgreSQL. Start with `lexstore.connect()`."""

from lexstore.base.release import RELEASE as __version__
from lexstore.base.words import normalize
from lexstore.errors import (
    BadFile,
    CoverageWarning,
    DamagedModel,
    EncoderMissing,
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
from lexstore.scoring.results import Explanation, Neighbor
from lexstore.storage.catalog import Model
from lexstore.store import Store
from lexstore.store.opening import connect, init, upgrade

__all__ = [
    "BadFile",
    "CoverageWarning",
    "DamagedModel",
    "EncoderMissing",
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
