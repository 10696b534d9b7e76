"""Queries about a stored corpus: its lines, its metadata and its senses."""

import re
from typing import TYPE_CHECKING, Annotated, NamedTuple

from lexstore.corpus.options import CorpusName, Filter
from lexstore.errors import UnknownWord
from lexstore.parameters import ModelRef, Pos
from lexstore.scoring.query import Rows, query
from lexstore.scoring.session import Session
from lexstore.scoring.terms import as_count, text_of

if TYPE_CHECKING:
    from lexstore.wsd.sense_counts import SenseCount


_REQUIRE_DOCUMENTS = """
    SELECT lex_measure.require_documents(corpus, %s) FROM lex_measure.concordance_model(%s, %s)"""


class Line(NamedTuple):
    """A row of `lex.concordance`. `before + hit + after` is the sentence."""

    document: str
    sentence: int  # its place in the document, from 1
    before: str
    hit: str
    after: str
    total: int  # how many hits there are, on all pages and outside any sample


class FieldValue(NamedTuple):
    field: str
    value: str
    documents: int
    tokens: int
    distinct_values: int  # of the field


@query(is_in_sql=True)
def concordance(
    store: Session,
    word: Annotated[str, "A word, lemma or phrase; or a pattern, in a model of patterns."],
    model: Annotated[
        ModelRef | None, "A corpus, or a model that was built from one. Else the default corpus."
    ] = None,
    pos: Pos = None,
    feature: Annotated[
        str | None, "Only what the model counted with this, as amod:high, Y:book or a synset."
    ] = None,
    k: Annotated[int, "How many lines to give; 0 for all."] = 20,
    skip: Annotated[int, "How many lines to pass over first, for a later page."] = 0,
    sort: Annotated[
        str | None, "By the words to the left or right, or the best examples first."
    ] = None,
    sample: Annotated[int | None, "Draw this many hits at random."] = None,
    seed: Annotated[int, "Another number gives another sample."] = 0,
    filter: Filter = None,
    exact: Annotated[bool, "Match words only as spelled, and not as lemmas."] = False,
) -> Rows[Line]:
    """A word or phrase in its sentences, or the sentences behind a count."""
    drawn = None if sample is None else as_count(sample, "sample")
    rows = store.database.query(
        "SELECT * FROM lex.concordance(%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)",
        [
            *(text_of(word), model, pos, feature and text_of(feature), as_count(k)),
            *(as_count(skip, "skip"), sort, drawn, as_count(seed, "seed"), filter, bool(exact)),
        ],
    )

    def explain() -> None:
        named = store.catalog.find(model) if model else store.catalog.find(None, "corpus")
        if filter:
            store.database.query(_REQUIRE_DOCUMENTS, [filter, named, filter])
        asked = f'"{word}"' + f' with "{feature}"' * bool(feature) + f" as {pos}" * bool(pos)
        where = f' in the documents with "{filter}"' * bool(filter)
        amount = f"no more than {skip:,} lines" if skip else "no line"
        advice = ""
        if re.search(r"[*?|\[]", str(word)):
            advice = " A search is for words as they stand: there are no wildcards or CQL."
        elif feature and named.kind in ("corpus", "space"):
            advice = " A feature is a relation and a collocate of `sketch`, as amod:high."
        raise UnknownWord(f"{named.name} has {amount} for {asked}{where}.{advice}")

    return Rows(Line, map(Line._make, rows), if_empty=explain)


@query(is_in_sql=True)
def metadata(
    store: Session,
    model: CorpusName = None,
    field: Annotated[str | None, "Only this field. The documents' names are `document`."] = None,
    k: Annotated[int, "How many values to give for each field; 0 for all."] = 20,
) -> Rows[FieldValue]:
    """The fields of a corpus's documents and their commonest values, to write a filter by."""
    rows = store.database.query(
        "SELECT * FROM lex.metadata(%s, %s, %s)", [model, field, as_count(k)]
    )
    return Rows(FieldValue, map(FieldValue._make, rows))


@query(is_in_sql=True)
def senses(
    store: Session,
    word: Annotated[str, "A word, or a lemma of several."],
    model: Annotated[
        ModelRef | None, "A corpus or a senses model. Else the default corpus."
    ] = None,
    pos: Pos = None,
    k: Annotated[int, "How many examples to give for each sense."] = 2,
    filter: Filter = None,
    sample: Annotated[int, "With no senses model, judge this many uses at most."] = 3000,
) -> "Rows[SenseCount]":
    """How often a corpus has each sense of a word, with examples."""
    from lexstore.wsd.sense_counts import count_senses

    return count_senses(
        store.catalog, text_of(word), model, pos, as_count(k), filter, as_count(sample, "sample")
    )
