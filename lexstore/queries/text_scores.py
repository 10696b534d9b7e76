"""Scores phrases and texts: in pairs, against labels, and against each other."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from lexstore.base.progress import say
from lexstore.errors import InvalidOption, LimitExceeded
from lexstore.measures.texts import TIE_SCALE
from lexstore.parameters import Exact, Lang, ModelName, Pos, Use, UsualMeasure
from lexstore.scoring.query import Rows, query
from lexstore.scoring.results import Cell
from lexstore.scoring.routes import MAX_MATRIX_CELLS
from lexstore.scoring.session import Session
from lexstore.scoring.terms import as_count, as_sequence, passage_of, text_of

if TYPE_CHECKING:
    from lexstore.applications.texts.alignment import Analysis, WordScorer
    from lexstore.base.arrays import Floats

Texts = Annotated[Iterable[Any], "Texts.", Use.PASSAGE]

_PAIRS_AT_ONCE = 1_000_000


class Labelled(NamedTuple):
    """A row of `lex.classify`."""

    i: int  # the text's place, from 1
    text: str | None
    label: str | None  # None where no label matches at all
    score: float | None


def _label(store: Session, arguments: Mapping[str, Any]) -> str:
    from lexstore.applications.texts.alignment import WordScorer

    return WordScorer(store, *map(arguments.get, ("measure", "model", "lang"))).label()


@query(command="compare", is_in_sql=True, label=_label)
def text_similarity(
    store: Session,
    a: Annotated[str, "A text.", Use.PASSAGE],
    b: Annotated[str, "Another.", Use.PASSAGE],
    measure: UsualMeasure = None,
    model: ModelName = None,
    lang: Lang = None,
) -> float | None:
    """How well the words of two texts match, from 0 to 1; None if one has no content word."""
    score = float(text_similarities(store, [a], [b], measure, model, lang)[0])
    return score if score == score else None


@query(command=False, is_in_sql=True, is_posted=True, label=_label)
def text_similarities(
    store: Session,
    a: Texts,
    b: Texts,
    measure: UsualMeasure = None,
    model: ModelName = None,
    lang: Lang = None,
) -> "Floats":
    """The score of the texts `a[i]` and `b[i]` for each `i`, with NaN where there is none."""
    import numpy as np

    from lexstore.applications.texts.alignment import WordScorer, alignments

    ours, theirs, scorer = as_sequence(a), as_sequence(b), WordScorer(store, measure, model, lang)
    if len(ours) != len(theirs):
        raise InvalidOption(
            f"The two lists hold {len(ours)} and {len(theirs)} texts. "
            "Give one text in each for every pair."
        )
    places = np.arange(len(ours))
    return alignments(scorer, _analysed(scorer, [*ours, *theirs]), places, places + len(ours))


@query(command=False, is_posted=True, label=_label)
def text_matrix(
    store: Session,
    rows: Texts,
    columns: Annotated[Iterable[Any] | None, "Other texts. Else the rows.", Use.PASSAGE] = None,
    measure: UsualMeasure = None,
    model: ModelName = None,
    lang: Lang = None,
) -> "Floats":
    """The score of every row's text with every column's. With no columns, the rows serve."""
    import numpy as np

    from lexstore.applications.texts.alignment import WordScorer, alignments

    ours = as_sequence(rows)
    theirs = ours if columns is None else as_sequence(columns)
    if len(ours) * len(theirs) > MAX_MATRIX_CELLS:
        raise LimitExceeded(
            f"A matrix holds up to {MAX_MATRIX_CELLS:,} scores. Ask for fewer rows."
        )
    scorer = WordScorer(store, measure, model, lang)
    analysis, scores = _analysed(scorer, [*ours, *theirs]), np.empty(len(ours) * len(theirs))
    for first in range(0, len(scores), _PAIRS_AT_ONCE):
        cells = np.arange(first, min(first + _PAIRS_AT_ONCE, len(scores)))
        row, column = np.divmod(cells, len(theirs))
        scores[cells] = alignments(scorer, analysis, row, len(ours) + column)
    return scores.reshape(len(ours), len(theirs))


@query(is_in_sql=True, is_posted=True)
def classify(
    store: Session,
    texts: Annotated[Iterable[Any], "The texts. In the shell, each is an argument."],
    labels: Annotated[
        Iterable[Any],
        "The names of the categories, or descriptions of them.",
        Use.OPTION,
        Use.PASSAGE,
    ],
    measure: UsualMeasure = None,
    model: ModelName = None,
    lang: Lang = None,
    k: Annotated[int, "How many labels to give for each text; 0 for all."] = 1,
) -> Rows[Labelled]:
    """The closest of some labels to each text, with no training."""
    import numpy as np

    passages = list(map(passage_of, as_sequence(texts)))
    names = [
        name for name in dict.fromkeys(map(passage_of, as_sequence(labels))) if name is not None
    ]
    if not names:
        raise InvalidOption("There is no label to choose from. Give at least one.")
    scores = np.nan_to_num(text_matrix(store, passages, names, measure, model, lang))
    best = np.argsort(-(scores * TIE_SCALE).round(), axis=1, stable=True)[:, : as_count(k) or None]
    found = Rows(Labelled)
    rows = zip(passages, best.tolist(), np.take_along_axis(scores, best, 1).tolist(), strict=True)
    for i, (text, choices, values) in enumerate(rows, 1):
        chosen = zip(choices, values, strict=True)
        matched = [Labelled(i, text, names[choice], score) for choice, score in chosen if score > 0]
        found += matched or [Labelled(i, text, None, None)]
    return found


@query(command="similar-pairs", is_in_sql=True, is_posted=True)
def similar_pairs(
    store: Session,
    terms: Annotated[Iterable[Any], "Words, synsets or phrases."],
    threshold: Annotated[float, "The least score, or the greatest distance.", Use.OPTION],
    measure: UsualMeasure = None,
    model: ModelName = None,
    pos: Pos = None,
    lang: Lang = None,
    exact: Exact = False,
    phrases: Annotated[bool, "Score a word or phrase that the model lacks as a text."] = True,
) -> Rows[Cell]:
    """The pairs of terms that reach a threshold, closest first. Most pairs are never scored."""
    listed, found = list(map(text_of, as_sequence(terms))), list[Cell]()
    if phrases and store.request(measure, model, lang=lang).encoder:
        from lexstore.applications.texts import alignment, encoded_pairs

        scorer = alignment.WordScorer(store, measure, model, lang)
        distinct = sorted(set(filter(None, listed)))
        if lacked := encoded_pairs.lacked_terms(scorer, distinct, exact):
            found += encoded_pairs.close_texts(scorer, distinct, lacked, threshold)
            listed = [term for term in distinct if term not in lacked]
    rows = store.database.query(
        "SELECT * FROM lex.similar_pairs(%s::text[], %s, %s, %s, %s, %s, %s, %s)",
        [listed, float(threshold), measure, model, pos, lang, bool(exact), bool(phrases)],
    )
    pairs = list(map(Cell._make, rows))
    return Rows(Cell, sorted([*found, *pairs], key=lambda pair: -pair.score) if found else pairs)


def _analysed(scorer: "WordScorer", texts: list[Any]) -> "Analysis":
    analysis = scorer.analysis(texts)
    own = {"measure": scorer.measure, "model": scorer.model, "lang": scorer.lang}
    scores = (scorer.store.similarity(word, word, **own) for word in analysis.spellings[:200])  # type: ignore[arg-type]
    if analysis.spellings and analysis.vectors is None and all(score is None for score in scores):
        say(
            f"{scorer.request().label} has no word of these texts. For another language, give lang."
        )
    return analysis
