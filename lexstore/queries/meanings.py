"""Queries by meaning: senses and passages that fit a description, and words that fit a sentence."""

from typing import TYPE_CHECKING, Annotated

from lexstore.errors import InvalidOption
from lexstore.parameters import K, Lang, ModelRef, Pos, Use
from lexstore.scoring.query import Rows, query
from lexstore.scoring.session import Session
from lexstore.scoring.terms import as_count, passage_of

if TYPE_CHECKING:
    from lexstore.applications.search.passages import Passage
    from lexstore.applications.search.senses import Concept
    from lexstore.applications.texts.substitutes import Substitute


@query()
def search(
    store: Session,
    description: Annotated[str, "What to look for, in your own words.", Use.PASSAGE],
    model: Annotated[ModelRef | None, "An encoder. Else the default."] = None,
    k: K = 10,
    pos: Pos = None,
    corpus: Annotated[ModelRef | None, "Find passages of this corpus, and not synsets."] = None,
    filter: Annotated[str | None, "Keep to some of its documents, as in year>=2000."] = None,
) -> "Rows[Concept] | Rows[Passage]":
    """The synsets or concepts that fit a description best, or else a corpus's passages."""
    from lexstore.applications.search import passages, senses

    text, k = (passage_of(description) or "").strip(), as_count(k)
    if not text:
        raise InvalidOption("The description is empty. Say what to look for.")
    if (corpus is None and filter) or (corpus is not None and pos):
        raise InvalidOption("filter goes only with a corpus, and pos only without one.")
    if corpus is None:
        return senses.search(store, text, model, pos, k)
    return passages.search(store.catalog, text, model, corpus, filter, k)


@query()
def synonyms(
    store: Session,
    word: Annotated[str, "A word of the sentence."],
    sentence: Annotated[str, "The sentence, which shows the word's sense.", Use.PASSAGE],
    model: Annotated[
        ModelRef | None, "An encoder, a wsd model or a wordnet. Else the default encoder, if any."
    ] = None,
    k: K = 10,
    lang: Lang = None,
) -> "Rows[Substitute]":
    """The words that could stand in a word's place in a sentence, the best first."""
    from lexstore.applications.texts.substitutes import substitutes

    return substitutes(store.catalog, word, passage_of(sentence) or "", model, lang, as_count(k))
