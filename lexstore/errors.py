"""The errors that lexstore raises. Each message names the cause and, if it can, the fix."""

from collections.abc import Collection
from importlib.util import find_spec


class Error(Exception):
    """The base of every lexstore error."""


class Unreachable(Error):
    """The server cannot be reached or started."""


class SchemaMismatch(Error):
    """The database holds no store, or one of another release."""


class PermissionDenied(Error):
    """The role lacks a right that the call needs."""


class UnknownModel(Error, LookupError):
    """No visible model has this name, version or kind."""


class UnknownMeasure(Error, LookupError):
    """No measure has this name."""


class UnknownWord(Error, LookupError):
    """The model lacks a word or synset, where a missing score would be no answer."""


class InvalidOption(Error, ValueError):
    """An argument has a value that the call cannot honour."""


class NameInUse(Error):
    """A model of this name exists, or is being loaded."""


class ModelInUse(Error):
    """Other models were made from this one."""


class DamagedModel(Error):
    """A model's rows do not fit together, so it is not read."""


class EncoderMissing(Error):
    """New text needs an encoder whose files this user has not fetched."""


class LimitExceeded(Error):
    """The input is past one of the documented limits."""


class BadFile(Error):
    """A file is missing, damaged or not in the expected format."""

    def __init__(self, file: object, cause: str, line: int | None = None) -> None:
        # Passing the fields on lets the error cross from a worker process.
        super().__init__(str(file), cause, line)
        self.file, self.cause, self.line = str(file), cause, line

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.cause}"


class CoverageWarning(UserWarning):
    """Part of a text was passed over, since it seems to be in another language."""


def check_choice(option: str, value: object, valid: Collection[str]) -> None:
    """Refuse a value that is not among the valid ones, and list them."""
    if value not in valid:
        raise InvalidOption(f"Unknown {option} {value!r}. Choose from: {', '.join(valid)}.")


def require_extra(extra: str, module: str, work: str) -> None:
    if find_spec(module) is None:
        raise Error(f"{work} needs {module}. In lexstore's folder, run: pip install '.[{extra}]'")
