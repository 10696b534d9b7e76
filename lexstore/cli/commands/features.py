from typing import Annotated

from lexstore import Store, UnknownWord
from lexstore.errors import InvalidOption, check_choice
from lexstore.parameters import Exact, Pos

from ..output import Table

_OF_WORD = "lex.word_features(%(text)s, %(model)s, %(pos)s, %(exact)s)"
_OF_FEATURE = """(
    SELECT * FROM lex.feature_words
    WHERE model = %(model)s AND feature = %(text)s AND (%(pos)s::text IS NULL OR pos = %(pos)s))"""


def features(
    store: Store,
    word: Annotated[str, "A word, or with --reverse a feature."],
    *,
    model: Annotated[str | None, "The space. Else the default."] = None,
    by: Annotated[str, "Order by weight or by count."] = "weight",
    k: Annotated[int, "How many to show for each relation; 0 for all."] = 10,
    reverse: Annotated[bool, "List the words that have this feature."] = False,
    pos: Pos = None,
    exact: Exact = False,
) -> Table:
    """List a word's features by relation, with their counts and weights."""
    check_choice("order", by, ("weight", "count"))
    if k < 0:
        raise InvalidOption(f"-k cannot be {k}.")
    name = store.model_label("cosine", store.catalog.find(model, "space").name, pos=pos)
    rows = store.sql(
        f"""SELECT word, pos, relation, feature, count, weight FROM (
                SELECT *, row_number() OVER ranked AS rank, sum(count) OVER part AS part_count,
                       sum(count) OVER (PARTITION BY pos) AS pos_count
                FROM {_OF_FEATURE if reverse else _OF_WORD} AS cell
                WINDOW part AS (PARTITION BY pos, relation),
                       ranked AS (part ORDER BY {by} DESC, count DESC, feature, word)) AS cell
            WHERE %(k)s = 0 OR rank <= %(k)s
            ORDER BY pos_count DESC, pos, part_count DESC, relation, rank""",
        {"text": word, "model": name, "pos": pos and pos.lower(), "exact": exact, "k": k},
    )
    if not rows:
        lacks = f'No word has the feature "{word}"' if reverse else f'"{word}" has no features'
        raise UnknownWord(f"{lacks} in {name}. Check its spelling, or name another model.")
    shown = [(*row[:4], int(row[4]) if row[4] % 1 == 0 else row[4], row[5], name) for row in rows]
    return Table(["word", "pos", "relation", "feature", "count", "weight", "model"], shown)
