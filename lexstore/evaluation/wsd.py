"""Scores disambiguation against sense-tagged text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Array, Floats
from lexstore.base.words import PARTS_OF_SPEECH
from lexstore.corpus.files import describe_corpus
from lexstore.errors import BadFile, InvalidOption
from lexstore.parameters import Encoding, File, Lang, ModelRef
from lexstore.scoring.session import Session
from lexstore.wsd.classifier import Labels
from lexstore.wsd.confidence import calibration_error
from lexstore.wsd.disambiguator import Disambiguator, WordSense
from lexstore.wsd.knowledge import Knowledge
from lexstore.wsd.overlap import Signatures
from lexstore.wsd.reading import read_text
from lexstore.wsd.text import Target, Text

from .bare_text import senses_from_bare_text

_LEARNING = ("bayes", "corpus_lesk", "mfs")


class Score(NamedTuple):
    method: str
    model: str
    part: str  # all, a part of speech, or in a lexical sample a word
    instances: int
    precision: float  # in percent, as the field reports them
    recall: float
    f1: float
    raw_f1: float | None  # from the bare sentences, with tagging and multiword lemmas left to us
    calibration: float  # the expected gap between confidence and accuracy, in points
    raw_calibration: float | None


class _Figures(NamedTuple):
    precision: float
    recall: float
    f1: float
    calibration: float


class _Marks(NamedTuple):
    """For each target, or NaN where it got no answer."""

    is_right: Floats
    confidences: Floats

    def figures(self, chosen: Array) -> _Figures:
        answered = chosen & ~np.isnan(self.is_right)
        right, answers = 100 * float(self.is_right[answered].sum()), int(answered.sum())
        error = calibration_error(self.confidences[answered], self.is_right[answered])
        size = int(chosen.sum())
        return _Figures(
            right / max(answers, 1), right / size, 2 * right / (answers + size), 100 * error
        )


def evaluate_wsd(
    store: Session,
    corpus: Annotated[
        Sequence[File] | File, "All-words XML with its keys, SemCor, or a lexical sample."
    ],
    methods: Annotated[Sequence[str], "A method; repeat for more. Else combined, or bayes."] = (),
    model: Annotated[ModelRef | None, "A wsd model, an encoder, or a wordnet for neither."] = None,
    *,
    folds: Annotated[
        int | None, "Cross-validate. Else 10 for a corpus with its own labels."
    ] = None,
    lang: Lang = None,
    encoding: Encoding = "utf-8",
) -> list[Score]:
    """Give precision, recall and F1 by part of speech, beside the baselines.

    `raw_f1` is the score from the bare sentences, without the corpus's own tags and lemmas.

    With `folds`, methods that learn are cross-validated on the corpus itself. A corpus with its own
    sense labels gets ten folds, unless a model is named.
    """
    baseline = Disambiguator(store.catalog, "first", model, lang)
    text = read_text(corpus, baseline.annotator, encoding, answers=True)
    text = text.with_targets(
        target._replace(id=str(n)) for n, target in enumerate(text.targets) if target.answers
    )
    if not text.targets:
        raise BadFile(
            ", ".join(source["file"] for source in describe_corpus(corpus)),
            "holds no sense-tagged word",
        )
    find = baseline.inventory.lexicon.find_synset
    has_keys = any(find(target.answers[0]) is not None for target in text.targets)
    if folds is None and not (has_keys or model):
        folds = min(10, len(text.targets))
    if folds is not None and not (
        2 <= folds <= len(text.targets) and set(methods) <= set(_LEARNING)
    ):
        raise InvalidOption(
            f"Cross-validation needs 2 or more folds, and one of {', '.join(_LEARNING)}."
        )

    def is_right(target: Target, found: WordSense) -> bool:
        synset = find(found.synset) if found.synset else -1
        return found.sense_key in target.answers or synset in map(find, target.answers)

    def marked(found: Iterable[WordSense]) -> _Marks:
        marks = _Marks(*np.full((2, len(text.targets)), np.nan))
        for sense in found:
            marks.is_right[int(sense.id)] = is_right(text.targets[int(sense.id)], sense)
            marks.confidences[int(sense.id)] = sense.confidence
        return marks

    baselines = ("mfs",) if folds else ("first", "random") if has_keys else ()
    scores: list[Score] = []
    for method in dict.fromkeys([*(methods or ["bayes" if folds else "combined"]), *baselines]):
        from_raw = None
        if folds:
            label = f"{folds} folds"
            marks = marked(_cross_validated(store, baseline, text, method, folds))
        else:
            disambiguator = Disambiguator(store.catalog, method, model, lang)
            label, marks = disambiguator.label, marked(disambiguator.senses(text))
            if has_keys and method not in baselines[1:]:
                from_raw = marked(senses_from_bare_text(disambiguator, text))
        parts = np.array(
            [(target.pos or "") if has_keys else target.word for target in text.targets]
        )
        for part in ("all", *(PARTS_OF_SPEECH if has_keys else dict.fromkeys(parts.tolist()))):
            if (chosen := (parts == part) | (part == "all")).any():
                own, raw = marks.figures(chosen), from_raw and from_raw.figures(chosen)
                scores.append(
                    Score(
                        method,
                        label,
                        part,
                        instances=int(chosen.sum()),
                        **own._asdict(),
                        raw_f1=raw.f1 if raw else None,
                        raw_calibration=raw.calibration if raw else None,
                    )
                )
    return scores


def _cross_validated(
    store: Session, baseline: Disambiguator, text: Text, method: str, folds: int
) -> Iterator[WordSense]:
    lexicon, order = (
        baseline.inventory.lexicon,
        np.random.default_rng(0).permutation(len(text.targets)),
    )
    signatures = store.catalog.load(Signatures, lexicon.wordnet)
    with progress.task(f"Cross-validating {method}", folds) as advance:
        for fold in range(folds):
            training, test = (
                text.with_targets(text.targets[n] for n in np.flatnonzero(chosen).tolist())
                for chosen in (order % folds != fold, order % folds == fold)
            )
            knowledge = Knowledge(baseline.inventory, Labels.learnt(training, signatures))
            yield from Disambiguator(
                store.catalog, method, lexicon.model.name, None, knowledge
            ).senses(test)
            advance(1)
