"""`store.load`, `store.build` and `store.evaluate`, which the commands of those names share.

Each function is imported when it is first used, since most need NumPy or Numba. The blocks under
TYPE_CHECKING give editors the same functions, and a test holds the two lists equal.
"""

import functools
import pkgutil
from collections.abc import Callable
from inspect import signature
from typing import TYPE_CHECKING, Any, Concatenate

from lexstore.scoring.session import Session

if TYPE_CHECKING:
    from lexstore.build.counts import build_counts
    from lexstore.build.index import build_index
    from lexstore.build.lsa import build_lsa
    from lexstore.build.paraphrases import build_paraphrases
    from lexstore.build.passages import build_passages
    from lexstore.build.patterns import build_patterns
    from lexstore.build.senses import build_senses
    from lexstore.build.space import build_space
    from lexstore.build.thesaurus import build_thesaurus
    from lexstore.build.wsd import build_wsd
    from lexstore.evaluation.analogies import evaluate_analogies
    from lexstore.evaluation.ratings import evaluate_ratings
    from lexstore.evaluation.relations import evaluate_patterns, evaluate_placement
    from lexstore.evaluation.texts import evaluate_overlap, evaluate_proofreading
    from lexstore.evaluation.thesaurus import evaluate_thesaurus
    from lexstore.evaluation.wsd import evaluate_wsd
    from lexstore.loaders.additions import load_additions
    from lexstore.loaders.corpus import load_corpus
    from lexstore.loaders.counts import load_counts
    from lexstore.loaders.encoder import load_encoder
    from lexstore.loaders.features import load_features
    from lexstore.loaders.links import load_links
    from lexstore.loaders.omw import load_lemmas
    from lexstore.loaders.paraphrases import load_paraphrases
    from lexstore.loaders.patterns import load_patterns
    from lexstore.loaders.pedersen import load_ic
    from lexstore.loaders.space import load_space, load_texts
    from lexstore.loaders.starter import load_starter
    from lexstore.loaders.taxonomy import load_taxonomy
    from lexstore.loaders.vectors import load_vectors
    from lexstore.loaders.wordnet import load_wordnet
    from lexstore.loaders.wsd import load_wsd


LOADER_GROUP = "lexstore.loaders"


class Bound[**Arguments, Result]:
    """A function with its first argument, the store, filled in."""

    def __init__(
        self, function: Callable[Concatenate[Session, Arguments], Result], store: Any = None
    ) -> None:
        functools.update_wrapper(self, function)
        self._function, self._store = function, store
        self.__signature__ = signature(functools.partial(function, store))

    def __call__(self, *given: Arguments.args, **named: Arguments.kwargs) -> Result:
        return self._function(self._store, *given, **named)


class Namespace:
    def __init__(self, store: Session) -> None:
        self._store = store

    @staticmethod
    def paths() -> dict[str, str]:
        """Where each member is, as module:function."""
        raise NotImplementedError

    @staticmethod
    def python_paths() -> dict[str, str]:
        """The further members that take objects, and so have no command."""
        return {}

    def __dir__(self) -> list[str]:
        return [*self.paths(), *self.python_paths()]

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in (paths := self.paths() | self.python_paths()):
            raise AttributeError(f"No {name!r}. Choose from: {', '.join(sorted(paths))}.")
        return Bound(pkgutil.resolve_name(paths[name]), self._store)


class Loaders(Namespace):
    """Make a model from files."""

    @staticmethod
    def paths() -> dict[str, str]:
        from importlib.metadata import entry_points

        return {point.name: point.value for point in entry_points(group=LOADER_GROUP)}

    @staticmethod
    def python_paths() -> dict[str, str]:
        return {"texts": "lexstore.loaders.space:load_texts"}

    if TYPE_CHECKING:
        wordnet = Bound(load_wordnet)
        taxonomy = Bound(load_taxonomy)
        additions = Bound(load_additions)
        corpus = Bound(load_corpus)
        lemmas = Bound(load_lemmas)
        ic = Bound(load_ic)
        counts = Bound(load_counts)
        space = Bound(load_space)
        texts = Bound(load_texts)
        features = Bound(load_features)
        vectors = Bound(load_vectors)
        links = Bound(load_links)
        encoder = Bound(load_encoder)
        wsd = Bound(load_wsd)
        paraphrases = Bound(load_paraphrases)
        patterns = Bound(load_patterns)
        starter = Bound(load_starter)


class Builders(Namespace):
    """Make a model from another model."""

    @staticmethod
    def paths() -> dict[str, str]:
        kinds = (
            "counts",
            "index",
            "lsa",
            "paraphrases",
            "passages",
            "patterns",
            "senses",
            "space",
            "thesaurus",
            "wsd",
        )
        return {kind: f"lexstore.build.{kind}:build_{kind}" for kind in kinds}

    if TYPE_CHECKING:
        counts = Bound(build_counts)
        index = Bound(build_index)
        passages = Bound(build_passages)
        lsa = Bound(build_lsa)
        paraphrases = Bound(build_paraphrases)
        patterns = Bound(build_patterns)
        senses = Bound(build_senses)
        space = Bound(build_space)
        thesaurus = Bound(build_thesaurus)
        wsd = Bound(build_wsd)


class Evaluations(Namespace):
    """Score measures, models and methods against what people say."""

    @staticmethod
    def paths() -> dict[str, str]:
        return {
            "analogies": "lexstore.evaluation.analogies:evaluate_analogies",
            "overlap": "lexstore.evaluation.texts:evaluate_overlap",
            "patterns": "lexstore.evaluation.relations:evaluate_patterns",
            "placement": "lexstore.evaluation.relations:evaluate_placement",
            "proofread": "lexstore.evaluation.texts:evaluate_proofreading",
            "ratings": "lexstore.evaluation.ratings:evaluate_ratings",
            "thesaurus": "lexstore.evaluation.thesaurus:evaluate_thesaurus",
            "wsd": "lexstore.evaluation.wsd:evaluate_wsd",
        }

    if TYPE_CHECKING:
        analogies = Bound(evaluate_analogies)
        overlap = Bound(evaluate_overlap)
        patterns = Bound(evaluate_patterns)
        placement = Bound(evaluate_placement)
        proofread = Bound(evaluate_proofreading)
        ratings = Bound(evaluate_ratings)
        thesaurus = Bound(evaluate_thesaurus)
        wsd = Bound(evaluate_wsd)
