from typing import Annotated

from lexstore import Store, UnknownWord
from lexstore.applications.paraphrases.rules import Paraphrase
from lexstore.words import normalize

from ..output import Table


def paraphrases(
    store: Store,
    pattern: Annotated[str, 'Words with X and Y for two nouns, as "X write Y".'],
    *,
    model: Annotated[str | None, "A paraphrases model. Else the default."] = None,
    k: Annotated[int, "How many to show."] = 20,
) -> Table:
    """List other ways to say a pattern, with the words that both take."""
    name = store.catalog.find(model, "paraphrases").name
    found = store.paraphrases(pattern, name, k)
    if k and not found:
        similar = store.sql(
            """SELECT '"' || pattern || '"' FROM lex.paraphrase_patterns
               WHERE model = %s AND string_to_array(pattern, ' ') @> ARRAY[%s]
               ORDER BY frequency DESC, pattern LIMIT 5""",
            [name, max(normalize(pattern).split(), key=len)],
        )
        advice = f"Try {', '.join(text for (text,) in similar)}." if similar else ""
        raise UnknownWord(
            f'{name} has no paraphrase of "{pattern}". '
            + (advice or "The view lex.paraphrase_patterns lists its patterns.")
        )
    return Table([*Paraphrase._fields, "model"], [(*row, name) for row in found])
