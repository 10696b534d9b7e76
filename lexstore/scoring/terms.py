"""Takes words in whatever form a caller holds them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from lexstore.errors import InvalidOption
from lexstore.words import MAX_WORD_LENGTH

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def text_of(term: Any) -> str | None:
    """A word or synset as text, or None for a missing value or one that no model can hold."""
    if not isinstance(term, str) and (term is None or repr(term) == "<NA>" or term != term):
        return None
    text = str(term)
    return None if len(text) > 2 * MAX_WORD_LENGTH or _UNSTORABLE.search(text) else text


def as_sequence(terms: Iterable[Any]) -> Sequence[Any]:
    """A list, array, Series or generator of words as something quick to index."""
    if isinstance(terms, str):
        raise InvalidOption(f"Expected a list of words, not the one word {terms!r}.")
    if isinstance(terms, list | tuple) or hasattr(terms, "wordnet_uuid"):
        return terms  # type: ignore[return-value]
    return terms.tolist() if hasattr(terms, "tolist") else list(terms)
