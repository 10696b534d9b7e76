"""A query's measure, model and options, before and after the server has resolved them."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from lexstore.measures import Engine, Measure, find_measure
from lexstore.parameters import ModelRef
from lexstore.storage.catalog import Catalog, Model

_FIELDS = """
    measure, ARRAY[model_id, wordnet_id, lexicon_a, lexicon_b, encoder_id] || other_ids,
    pos_a, pos_b, exact, keys_a, keys_b, lex_measure.label(request),
    (SELECT uuid FROM lex_catalog.model WHERE id = model_id)"""


class Options(NamedTuple):
    """What follows the two words in every query, in the order that SQL takes it."""

    measure: str | None = None
    model: ModelRef | None = None
    pos: str | None = None
    lang: str | None = None
    pos_b: str | None = None
    lang_b: str | None = None
    exact: bool = False


@dataclass(frozen=True)
class Request:
    """The Python side of the SQL type `lex_measure.request`."""

    measure: Measure
    model: Model  # the model that the engine traverses
    wordnet: Model | None  # that model's wordnet
    lexicon_a: Model | None  # the wordnet or lemmas model whose words each side uses
    lexicon_b: Model | None
    encoder: Model | None  # a named one, if the engine uses it
    pos_a: str | None
    pos_b: str | None
    exact: bool
    others: tuple[Model, ...]  # named models of the engine's optional kinds
    keys_a: tuple[str, ...]  # how vectors with a key style spell each side's words: %s is the word
    keys_b: tuple[str, ...]
    label: str  # the names of the models behind a score

    @property
    def models(self) -> list[Model]:
        """Every model that it draws on."""
        used = (
            self.model,
            self.wordnet,
            self.lexicon_a,
            self.lexicon_b,
            self.encoder,
            *self.others,
        )
        return [model for model in dict.fromkeys(used) if model]

    @property
    def named_models(self) -> list[Model]:
        """Those in the label: the one traversed, further ones named, and another language's."""
        lexicons = (
            each for each in (self.lexicon_a, self.lexicon_b) if each and each != self.wordnet
        )
        rest = {*self.others, *lexicons, *filter(None, [self.encoder])} - {self.model}
        return [self.model, *sorted(rest, key=lambda model: model.name)]

    @property
    def engine(self) -> Engine:
        engines = self.measure.engines  # a wordnet may stand in for counts
        return next((each for each in engines if each.model_kind == self.model.kind), engines[0])


def resolve(catalog: Catalog, options: Options) -> tuple[Any, ...]:
    """Ask the server what these options mean now. The answer changes if a model is replaced."""
    return catalog.database.query(
        f"SELECT {_FIELDS} FROM lex_measure.resolve(%s, %s, %s, %s, %s, %s, %s) AS request",
        [*options[:-1], bool(options.exact)],
    )[0]


def find_request(catalog: Catalog, options: Options) -> Request:
    """What these options mean now, with their models."""
    return request_from(catalog, resolve(catalog, options))


def cosine_requests(catalog: Catalog, blend: Request) -> list[Request]:
    """Those for the cosines in the models that a blend names."""
    assert blend.lexicon_a and blend.lexicon_b
    fields = {
        "lexicon_a": blend.lexicon_a.id,
        "lexicon_b": blend.lexicon_b.id,
        "pos_a": blend.pos_a,
        "pos_b": blend.pos_b,
        "exact": blend.exact,
        "other_ids": [model.id for model in blend.others],
    }
    rows = catalog.database.query(
        f"""SELECT {_FIELDS} FROM lex_measure.cosine_requests(
                jsonb_populate_record(NULL::lex_measure.request, %s::jsonb)) AS request""",
        [json.dumps(fields)],
    )
    return [request_from(catalog, row) for row in rows]


def request_from(catalog: Catalog, resolved: tuple[Any, ...]) -> Request:
    """Fetch the models that an answer of `resolve` names."""
    measure, ids, pos_a, pos_b, exact, keys_a, keys_b, label, _ = resolved
    models = {model_id: catalog.by_id(model_id) for model_id in set(ids) - {None}}
    wordnet, lexicon_a, lexicon_b, encoder = map(models.get, ids[1:5])
    return Request(
        measure=find_measure(measure),
        model=models[ids[0]],
        wordnet=wordnet,
        lexicon_a=lexicon_a,
        lexicon_b=lexicon_b,
        encoder=encoder,
        pos_a=pos_a,
        pos_b=pos_b,
        exact=exact,
        others=tuple(models[model_id] for model_id in ids[5:]),
        keys_a=tuple(keys_a or ()),
        keys_b=tuple(keys_b or ()),
        label=label,
    )
