"""Takes words, and numbers of answers, in whatever form a caller holds them."""

import operator
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from lexstore.base.words import MAX_WORD_LENGTH
from lexstore.errors import InvalidOption

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_LARGEST_INTEGER = 2**31 - 1  # in SQL


def text_of(term: Any) -> str | None:
    """A word or synset as text, or None for a missing value or one that no model can hold."""
    if not isinstance(term, str):
        if isinstance(term, Collection):
            raise InvalidOption(f"Expected one word, and got {type(term).__name__}: {term!r:.60}")
        if term is None or repr(term) == "<NA>" or term != term:
            return None
    text = str(term)
    return None if len(text) > 2 * MAX_WORD_LENGTH or _UNSTORABLE.search(text) else text


def passage_of(text: Any) -> str | None:
    """A text of any length as the server can hold it, or None for a missing value."""
    return _UNSTORABLE.sub(" ", text) if isinstance(text, str) else text_of(text)


def as_sequence(terms: Iterable[Any]) -> Sequence[Any]:
    """A list, array, Series, generator or one-column table of words, made quick to index."""
    if isinstance(terms, str):
        raise InvalidOption(f"Expected a list of words, not the one word {terms!r}.")
    if hasattr(terms, "wordnet_uuid"):
        return terms  # type: ignore[return-value]
    if hasattr(terms, "columns") and hasattr(terms, "to_numpy"):  # it would yield its headings
        terms = terms.to_numpy()
    if not isinstance(terms, list | tuple):
        terms = terms.tolist() if hasattr(terms, "tolist") else list(terms)
    if terms and isinstance(terms[0], list | tuple):
        if not all(isinstance(row, list | tuple) and len(row) == 1 for row in terms):
            raise InvalidOption("Expected a list of words, and got a table. Give one column of it.")
        return [word for (word,) in terms]
    return terms


def as_count(k: Any, name: str = "k") -> int:
    """The `k` of a query, or another such number, from an integer of any type."""
    if not hasattr(k, "__index__") or k < 0:
        meaning = "the number of answers" if name == "k" else "a whole number from 0"
        raise InvalidOption(f"{name} is {meaning}, and cannot be {k!r}.")
    return min(operator.index(k), _LARGEST_INTEGER)


def as_list(given: Any) -> list[Any]:
    """Several names or models, from a caller who may have given just one."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def as_sets(sets: Iterable[Any]) -> list[Collection[Any]]:
    """Each set's distinct members. A set that recurs in a batch is gone through once."""
    if isinstance(sets, str) or not isinstance(sets, Iterable) or hasattr(sets, "columns"):
        raise InvalidOption(f"Expected a list of sets, and got {sets!r:.40}.")
    listed = list(sets)
    keys = list(map(id, listed))
    by_identity = dict(zip(keys, listed, strict=True))
    members = {key: dict.fromkeys(members_of(each)) for key, each in by_identity.items()}
    return list(map(members.__getitem__, keys))


def members_of(given: Any) -> Iterable[Any]:
    """Text lists its members between semicolons or bars, or else between commas."""
    if isinstance(given, str):
        parts = re.split("[;|]" if re.search("[;|]", given) else ",", given)
        return [part.strip() for part in parts if part.strip()]
    return given if isinstance(given, Iterable) else () if text_of(given) is None else [given]
