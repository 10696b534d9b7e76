"""Scores measures against human ratings of word pairs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.errors import InvalidOption, UnknownModel, check_choice
from lexstore.files.pairs import Pair
from lexstore.files.ratings import Ratings, read_ratings
from lexstore.files.sources import describe_sources, open_tables
from lexstore.measures import find_measure, quick_measures
from lexstore.parameters import Encoding, File, Lang, LangB, ModelRef, Replace
from lexstore.scoring.pairs import batches
from lexstore.scoring.request import Options
from lexstore.scoring.session import Session
from lexstore.scoring.terms import as_list
from lexstore.storage.catalog import Model

from .correlation import correlations, ranks

Files = Annotated[Sequence[File] | File, "Tables of two words and a rating, or folders of them."]
COLUMNS = (
    *("dataset", "measure", "models", "pairs", "covered", "unknown"),
    *("spearman", "spearman_low", "spearman_high", "pearson", "pearson_low", "pearson_high"),
    *("common", "spearman_common"),
)


class Disagreement(NamedTuple):
    a: str
    b: str
    rating: float
    score: float
    rank_gap: float  # as a share of the pairs; above 0 where the measure ranks the pair too close


@dataclass(frozen=True)
class Result:
    """One measure on one file. The fields are the columns of `lex.evaluations`, NaN for NULL."""

    dataset: str
    measure: str
    models: str
    pairs: int
    covered: int
    unknown: str
    spearman: float
    spearman_low: float
    spearman_high: float
    pearson: float
    pearson_low: float
    pearson_high: float
    common: int
    spearman_common: float
    words: list[Pair] = field(repr=False)  # these three are of the covered pairs
    ratings: Floats = field(repr=False)
    scores: Floats = field(repr=False)

    def worst(self, count: int = 10) -> list[Disagreement]:
        """The pairs whose ranks by score and by rating differ most."""
        if not self.covered:
            return []
        once, closeness = np.ones((1, self.covered)), _closeness(self.measure, self.scores)
        gaps = (ranks(closeness, once) - ranks(self.ratings, once))[0] / self.covered
        return [
            Disagreement(
                *self.words[i][:2], *(float(each[i]) for each in (self.ratings, self.scores, gaps))
            )
            for i in np.argsort(-abs(gaps), stable=True)[:count].tolist()
        ]


def evaluate_ratings(
    store: Session,
    files: Files,
    measures: Annotated[Sequence[str], "A measure; repeat for more. Else all that apply."] = (),
    models: Annotated[
        Sequence[ModelRef] | ModelRef, "A model for the measures that can use it; repeat for more."
    ] = (),
    *,
    unknown: Annotated[str, "skip pairs with no score, or rank them lowest."] = "skip",
    pos: Annotated[str | None, "The part of speech, for pairs that have none."] = None,
    lang: Lang = None,
    lang_b: LangB = None,
    columns: Annotated[
        str | Iterable[str] | None, "The two columns of words, as word1,word2 or 2,3."
    ] = None,
    score_column: Annotated[str | None, "The column of ratings."] = None,
    encoding: Encoding = "utf-8",
    save: Annotated[str | None, "Store the results under this name, in lex.evaluations."] = None,
    replace: Replace = False,
) -> list[Result]:
    """Correlate measures with human ratings of word pairs, on each model that they can use."""
    check_choice("treatment of unknown pairs", unknown, ("skip", "lowest"))
    sources = open_tables(files, encoding)
    datasets = [read_ratings(source, columns, score_column) for source in sources]
    options = Options("", None, pos, lang, None, lang_b)
    systems = dict(_systems(store, as_list(measures), as_list(models), options))
    results: list[Result] = []
    with progress.task("Evaluating", len(datasets) * len(systems)) as advance:
        for dataset in datasets:
            scores = np.empty((len(systems), len(dataset.pairs)))
            for line, system in zip(scores, systems.values(), strict=True):
                for indices, arguments in batches(store, dataset.pairs, system):
                    line[indices] = store.similarities(*arguments)
                advance(1)
            common = np.isnan(scores).sum(axis=0) == 0
            for (measure, used), line in zip(systems, scores, strict=True):
                results.append(_result(dataset, measure, used, line, common, unknown))
    if save:
        private = [model for _, used in systems for model in used if model.is_private]
        with store.catalog.new_model(save, "evaluation", replace=replace, parents=private) as draft:
            draft.sources, draft.may_be_default = describe_sources(files), False
            draft.options = {"unknown": unknown, "pos": pos, "lang": lang, "lang_b": lang_b}
            draft.write(
                "lex_evaluation.result",
                **{column: [getattr(each, column) for each in results] for column in COLUMNS},
                ratings=Ragged.of([each.ratings.tolist() for each in results], np.float64),
                scores=Ragged.of([each.scores.tolist() for each in results], np.float64),
            )
            draft.details["results"] = len(results)
    return results


def _systems(
    store: Session, measures: Sequence[str], models: Sequence[ModelRef], options: Options
) -> Iterator[tuple[tuple[str, tuple[Model, ...]], Options]]:
    """Each measure with each model that suits it. One that is asked for and suits none of them
    takes the default."""
    unused: dict[ModelRef | None, Exception] = {}
    used: set[ModelRef | None] = set()
    for measure in [find_measure(name).name for name in measures] or quick_measures():
        found = False
        for model in [*models, None]:
            if model is None and (found or (models and not measures)):
                break
            system = options._replace(measure=measure, model=model)
            try:
                request = store.request(**system._asdict())
            except (InvalidOption, UnknownModel) as refusal:
                if model is None and measures:
                    raise next(iter(unused.values()), refusal) from None
                unused.setdefault(model, refusal)
            else:
                found = True
                used.add(model)
                yield (measure, tuple(request.named_models)), system
    for model in unused.keys() - used:
        raise unused[model]


def _closeness(measure: str, scores: Floats) -> Floats:
    return -scores if find_measure(measure).is_distance else scores


def _result(
    dataset: Ratings,
    measure: str,
    used: Sequence[Model],
    scores: Floats,
    common: Array,
    unknown: str,
) -> Result:
    ratings, closeness = np.array(dataset.values), _closeness(measure, scores)
    covered = ~np.isnan(scores)
    if unknown == "lowest" and covered.any():
        last = np.nextafter(np.nanmin(closeness), -np.inf)
        spearman, pearson = correlations(np.where(covered, closeness, last), ratings)
    else:
        spearman, pearson = correlations(closeness[covered], ratings[covered])
    return Result(
        *(
            dataset.name,
            measure,
            ",".join(map(str, used)),
            len(scores),
            int(covered.sum()),
            unknown,
        ),
        *spearman,
        *pearson,
        int(common.sum()),
        correlations(closeness[common], ratings[common], resamples=0)[0].value,
        [dataset.pairs[index] for index in np.flatnonzero(covered).tolist()],
        ratings[covered],
        scores[covered],
    )
