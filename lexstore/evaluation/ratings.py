"""Scores measures against human ratings of word pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

import numpy as np

from lexstore import InvalidOption, Model, Store, UnknownModel, progress
from lexstore.arrays import Array, Floats, Ragged
from lexstore.errors import check_choice
from lexstore.files.pairs import Pair
from lexstore.files.ratings import Ratings, read_ratings
from lexstore.files.sources import describe_sources, open_tables
from lexstore.measures import MEASURES, find_measure
from lexstore.parameters import File
from lexstore.scoring.pairs import batches
from lexstore.scoring.request import Options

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
    store: Store,
    files: Files,
    measures: Sequence[str] = (),
    models: Sequence[str] = (),
    *,
    unknown: str = "skip",
    pos: str | None = None,
    lang: str | None = None,
    lang_b: str | None = None,
    columns: Sequence[str] | None = None,
    score_column: str | None = None,
    encoding: str = "utf-8",
    save: str | None = None,
    replace: bool = False,
) -> list[Result]:
    """Correlate each measure, on each of the models that it can use, with each file's ratings.

    With no measures, all that apply are tried. A pair with no score is left out, or with
    `unknown="lowest"` ranked last. `save` stores the results under a name.
    """
    check_choice("treatment of unknown pairs", unknown, ("skip", "lowest"))
    sources = open_tables(files, encoding)
    datasets = [read_ratings(source, columns, score_column) for source in sources]
    options = Options("", None, pos, lang, None, lang_b)
    systems = dict(_systems(store, _listed(measures), _listed(models), options))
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


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _systems(
    store: Store, measures: Sequence[str], models: Sequence[str], options: Options
) -> Iterator[tuple[tuple[str, tuple[Model, ...]], Options]]:
    """Each measure with each model that suits it. One that is asked for and suits none of them
    takes the default."""
    unused: dict[str | None, Exception] = {}
    used: set[str | None] = set()
    for measure in [find_measure(name).name for name in measures] or MEASURES:
        found = False
        for model in [*models, None]:
            if model is None and (found or (models and not measures)):
                break
            system = options._replace(measure=measure, model=model)
            try:
                label = store.model_label(**system._asdict())
            except (InvalidOption, UnknownModel) as refusal:
                if model is None and measures:
                    raise next(iter(unused.values()), refusal) from None
                unused.setdefault(model, refusal)
            else:
                found = True
                used.add(model)
                yield (measure, tuple(map(store.model, label.split(",")))), system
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
