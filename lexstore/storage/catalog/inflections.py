"""The other forms of a model's words, by which queries find them.

Like an index, they follow from the model's own rows. So they are no part of its version or of an
archive, and every load, import and upgrade makes them in the same way.
"""

from lexstore.base import keys
from lexstore.base.languages import is_english, other_forms
from lexstore.storage.database.servers import Connection

INFLECTIONS = "lex_catalog.inflection"


def is_derived(table: str) -> bool:
    """Whether a table follows from the others, so that no loader, archive or checksum has it."""
    return table == INFLECTIONS or table.startswith(("lex_index.", "lex_pgvector."))


_WORDS = {
    **dict.fromkeys(("wordnet", "lemmas"), "word FROM lex_wordnet.word"),
    **dict.fromkeys(("space", "vectors", "links"), "normalized FROM lex_space.word"),
}
_FIRST_KEYS = "SELECT word FROM lex_space.word WHERE model_id = %s AND id < 1000"


def read_key_style(connection: Connection, model_id: int, kind: str) -> str | None:
    if kind != "vectors":
        return None
    return keys.key_style([key for (key,) in connection.execute(_FIRST_KEYS, [model_id])])


def find_inflections(
    connection: Connection, model_id: int, kind: str, language: str | None, key_style: str | None
) -> list[tuple[str, str]]:
    """Each form with its word. English needs none, since it has WordNet's rules."""
    if kind not in _WORDS or language is None or is_english(language):
        return []
    stored = connection.execute(f"SELECT {_WORDS[kind]} WHERE model_id = %s", [model_id])
    return other_forms({keys.word_in(key, key_style) for (key,) in stored}, language)
