from lexstore import Store, UnknownWord


def require_known(store: Store, model: str, *words: str) -> None:
    """Say why a space or vectors model has no answer for a word."""
    for word in words:
        if (said := store.explain(word, word, "cosine", model)).score is None:
            raise UnknownWord(said.details["reason"])
