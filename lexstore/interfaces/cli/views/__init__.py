"""How the shell shows the result of a query or an evaluation. Most need only `plain`."""

from collections.abc import Callable

from ..output import Table
from . import corpora, lookup, queries, ratings
from .plain import Answer, plain

__all__ = ["Answer", "of_evaluation", "of_query"]

_OF_QUERIES: dict[str, Callable[..., Table]] = {
    "cite": corpora.cite,
    "cluster": corpora.cluster,
    "concordance": corpora.concordance,
    "contrast": corpora.contrast,
    "metadata": corpora.metadata,
    "senses": corpora.senses,
    "sketch": corpora.sketch,
    "compare": queries.compare,
    "expand": queries.expand,
    "forms": queries.forms,
    "set-similarity": queries.set_similarity,
    "lookup": lookup.lookup,
    "overlap": queries.overlap,
    "place": queries.place,
    "proofread": queries.proofread,
    "similarity": queries.similarity,
    "wsd": queries.wsd,
}
_DIGITS = {"overlap": 2, "patterns": 2, "placement": 2, "proofread": 2, "wsd": 1}


def of_query(command: str) -> Callable[..., Table]:
    return _OF_QUERIES.get(command, plain)


def of_evaluation(name: str) -> Callable[..., Table]:
    if name == "ratings":
        return ratings.ratings
    return lambda answer: plain(answer, _DIGITS.get(name, 4))
