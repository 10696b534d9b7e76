"""Queries about words and their senses."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from lexstore.base.words import normalize
from lexstore.errors import InvalidOption, UnknownModel, UnknownWord
from lexstore.measures import quick_measures
from lexstore.parameters import Exact, K, Lang, LangB, ModelName, Pos, PosB, Term
from lexstore.scoring.query import Rows, query
from lexstore.scoring.session import Session
from lexstore.scoring.terms import as_count, as_list, text_of

_SENSES = """
    SELECT found.synset, found.pos, sense_number, lemma, sense_key, found.definition,
        synset.lemmas, synset.examples
    FROM lex.lookup(%s, %s, %s, %s, %s) WITH ORDINALITY AS found
    JOIN lex.synsets AS synset ON (synset.model, synset.synset) = (%s, found.synset)
    ORDER BY ordinality"""
_BY_PREFIX = """
    SELECT word FROM (
        (SELECT word, tag_count FROM lex_default.senses
         WHERE word >= %(first)s AND word < %(last)s ORDER BY 1 LIMIT 500)
        UNION ALL
        (SELECT normalized, frequency FROM lex_default.words
         WHERE normalized >= %(first)s AND normalized < %(last)s ORDER BY 1 LIMIT 500)
    ) AS found GROUP BY word ORDER BY sum(tag_count) DESC NULLS LAST, word LIMIT %(k)s"""


class MeasuredPair(NamedTuple):
    """An `Explanation`, with its measure."""

    measure: str
    score: float | None
    status: str
    model: str
    sense_a: str | None
    sense_b: str | None
    details: dict[str, Any]


class Entry(NamedTuple):
    """One sense of a word."""

    synset: str
    pos: str
    sense_number: int | None
    lemma: str
    sense_key: str | None
    definition: str | None
    lemmas: list[str]
    examples: list[str]


class Completion(NamedTuple):
    word: str


@query(command="similarity", route="compare")
def explain_all(
    store: Session,
    a: Term,
    b: Term,
    measures: Annotated[Sequence[str], "A measure; repeat for more. Else all that apply."] = (),
    model: ModelName = None,
    pos: Pos = None,
    lang: Lang = None,
    pos_b: PosB = None,
    lang_b: LangB = None,
    exact: Exact = False,
) -> Rows[MeasuredPair]:
    """Score how alike two words are, by several measures, the usual one first."""
    found, refusals = Rows(MeasuredPair), []
    usual = store.database.value("SELECT lex_measure.usual_measure(%s)", [model])
    for name in dict.fromkeys(as_list(measures) or [usual, *quick_measures()]):
        try:
            said = store.explain(a, b, name, model, pos, lang, pos_b, lang_b, exact)
        except (InvalidOption, UnknownModel) as refusal:
            if measures:
                raise
            refusals.append(refusal)
        else:
            found.append(MeasuredPair(name, *said))
    if not found:
        raise refusals[0]
    return found


@query(is_in_sql=True)
def lookup(
    store: Session,
    word: Term,
    pos: Pos = None,
    model: ModelName = None,
    lang: Lang = None,
    exact: Exact = False,
) -> Rows[Entry]:
    """A word's senses in order, with their definitions, synonyms and examples."""
    lexicon = store.request("path", model, lang=lang).named_models[-1].name
    rows = store.database.query(_SENSES, [text_of(word), pos, model, lang, bool(exact), lexicon])

    def explain() -> None:
        said = store.explain(word, word, "path", model, pos, lang, exact=exact)
        lacks = f'"{word}" has no words in {lexicon}.'  # a synset, in another language
        raise UnknownWord(said.details["reason"] if said.status == "unknown_word" else lacks)

    return Rows(Entry, map(Entry._make, rows), model=lexicon, if_empty=explain)


@query(command=False)
def suggest(
    store: Session, prefix: Annotated[str, "The start of a word."], k: K = 10
) -> Rows[Completion]:
    """Words of the default models that start with a prefix, the most frequent first."""
    first = normalize(text_of(prefix) or "")
    span = {"first": first, "last": first + "\U0010ffff", "k": as_count(k)}
    return Rows(Completion, map(Completion._make, store.database.query(_BY_PREFIX, span)))
