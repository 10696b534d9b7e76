"""One interface to every method."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import compress, pairwise
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Floats, Ragged
from lexstore.encoders.stored import StoredEncoder
from lexstore.errors import InvalidOption, LimitExceeded, check_choice
from lexstore.parameters import ModelRef
from lexstore.scoring.query import Rows
from lexstore.scoring.request import Options, find_request
from lexstore.storage.catalog import Catalog

from . import confidence
from .candidates import Candidates
from .encoded import EncodedSenses, read_uses
from .inventory import Description, Inventory
from .knowledge import Knowledge, read_knowledge, trained_model
from .overlap import Signatures, as_matrix, as_rows, overlaps
from .ranker import exponentiated, score_candidates
from .reading import read_text
from .tagging import Annotator
from .text import Target, Text
from .weights import UNTRAINED, with_an_encoder
from .yarowsky import apply_rules

MAX_TEXT_LENGTH = 50_000_000
_TOKENS_AT_ONCE = 30_000
_LEAST_CHANCE = 0.02
_KINDS = ("wsd", "wordnet", "lemmas", "encoder")


class RunnerUp(NamedTuple):
    sense_key: str | None
    synset: str | None
    definition: str | None
    confidence: float


class WordSense(NamedTuple):
    id: str  # the instance's id; in raw text, its span
    word: str  # as written
    start: int | None  # its place among the characters of raw text
    end: int | None
    lemma: str
    pos: str | None
    sense_key: str | None  # or the model's own label
    synset: str | None
    definition: str | None
    confidence: float  # from 0 to 1: the chance that this sense is right
    runners_up: list[RunnerUp]  # the next likeliest senses of this lemma


class Senses(Rows[WordSense]):
    has_instances = False  # whether the file itself marked the targets, and named them


class Disambiguator:
    """A method with its models. `knowledge` stands in for a stored model."""

    def __init__(
        self,
        catalog: Catalog,
        method: str = "combined",
        model: ModelRef | None = None,
        lang: str | None = None,
        knowledge: Knowledge | None = None,
    ) -> None:
        self.method = method.lower()
        check_choice("method", self.method, METHODS)
        listed = [catalog.find(each, *_KINDS) for each in str(model).split(",")] if model else []
        named = next((each for each in listed if each.kind == "wsd"), listed[0] if listed else None)
        trained = None if knowledge else trained_model(catalog, self.method, named, lang)
        if (anchor := trained or named) and anchor.kind == "wsd":
            if len(listed) > 1:
                raise InvalidOption(
                    f"{anchor.name} brings its own wordnet and encoder. Name it alone."
                )
            # Its own wordnet and words, though a thesaurus among its parents may have others.
            listed = [each for each in map(catalog.find, anchor.parents) if each.kind in _KINDS]
        request = find_request(
            catalog, Options("walk", ",".join(map(str, listed)) or None, lang=lang)
        )
        self._catalog, self._models = catalog, (request.wordnet, request.lexicon_a)
        self._encoder = request.encoder if self.method == "combined" else None
        self.models = [each for each in (*self._models, self._encoder, trained) if each]
        self._trained_model = trained
        self.inventory = catalog.load(Inventory, *self._models)
        self.label = trained.name if trained else request.label
        if request.encoder and not (self._encoder or trained):
            self.label = ",".join(
                each.name for each in request.named_models if each.kind != "encoder"
            )
        self._sharpness = trained.details.get("sharpness", {}).get(self.method, 1) if trained else 1
        self._knowledge = (
            catalog.load(read_knowledge, trained, *self._models) if trained else knowledge
        )

    def label_for(self, text: Text) -> str:
        """The models, and any tagger, that its senses come from."""
        return f"{self.label} (tagger {text.tagger})" if text.tagger else self.label

    @property
    def annotator(self) -> Annotator:
        return self._catalog.load(Annotator, *self._models)

    def read(
        self,
        source: str | Path,
        encoding: str = "utf-8",
        format: str | None = None,
        text_column: str | None = None,
    ) -> Text:
        """Raw text, or a file."""
        if not isinstance(source, str | PathLike | Iterable):
            raise InvalidOption(f"Expected a text or a Path, and got {source!r:.40}.")
        if not isinstance(source, str):
            return read_text(
                source, self.annotator, encoding, format=format, text_column=text_column
            )
        if len(source) > MAX_TEXT_LENGTH:
            raise LimitExceeded(f"A text may have {MAX_TEXT_LENGTH:,} characters. Split this one.")
        return self.annotator.read(source)

    def senses(self, text: Text) -> list[WordSense]:
        """The best sense of each target that has any."""
        if len(text.forms) <= 2 * _TOKENS_AT_ONCE:
            return self._senses(text)
        senses = []
        with progress.task("Disambiguating", len(text.forms)) as advance:
            for part in text.parts(_TOKENS_AT_ONCE):
                senses += self._senses(part)
                advance(len(part.forms))
        return senses

    def shares(self, text: Text) -> tuple[Text, Ragged, Floats]:
        """The targets that have any senses, with those and each one's share of the evidence."""
        rows = list(map(self._choices, text.targets))
        if not all(rows):
            text = text.with_targets(compress(text.targets, rows))
        choices = Ragged.of([row for row in rows if row], np.int64)
        shares = METHODS[self.method](self, text, choices) if text.targets else np.zeros(0)
        return text, choices, shares

    def _senses(self, text: Text) -> list[WordSense]:
        text, choices, shares = self.shares(text)
        if not text.targets:
            return []
        starts, chosen, confidences = confidence.ranking(choices, shares, self._sharpness)
        chances = np.array([target.chance for target in text.targets]) ** confidence.TAGGING_POWER
        confidences *= np.repeat(chances.clip(_LEAST_CHANCE, 1), np.diff(starts))
        described = list(map(self._description, chosen.tolist()))
        ranked = [
            RunnerUp(each.sense_key, each.synset, each.definition, chance)
            for each, chance in zip(described, confidences.tolist(), strict=True)
        ]
        return [
            WordSense._make(
                (
                    *(target.id, text.forms[target.token], *target.span, target.word),
                    *(described[best].pos, *ranked[best], ranked[best + 1 : stop]),
                )
            )
            for target, (best, stop) in zip(text.targets, pairwise(starts.tolist()), strict=True)
        ]

    def _choices(self, target: Target) -> Sequence[int]:
        """The model's own labels for a word, or else its senses."""
        own = self._knowledge.own_choices if self._knowledge else None
        labels = own and (own.get((target.word, target.pos)) or own.get((target.word, None)))
        if labels or not target.senses:
            return labels or self.inventory.senses(target.word, target.pos)
        return self.inventory.linked(target.senses)

    def _description(self, choice: int) -> Description:
        if choice < self.inventory.size:
            return self.inventory.description(choice)
        row, knowledge = choice - self.inventory.size, self._trained
        if (sense := knowledge.senses[row]) is not None:
            return self.inventory.description(sense)
        return Description(knowledge.labels.pos[row], knowledge.labels.label[row], None, None)

    @property
    def _trained(self) -> Knowledge:
        assert self._knowledge is not None
        return self._knowledge

    @cached_property
    def encoded(self) -> EncodedSenses | None:
        if self._encoder is None:
            return None
        trained = self._trained_model
        uses = self._catalog.load(read_uses, trained) if trained else None
        return EncodedSenses(self._catalog.load(StoredEncoder, self._encoder), self.inventory, uses)

    @cached_property
    def _signatures(self) -> Signatures:
        return self._catalog.load(Signatures, self._models[0])

    def _labels(self, choices: Ragged) -> Ragged:
        return Ragged(choices.starts, self._trained.rows[choices.values])

    def _synsets(self, choices: Ragged) -> Ragged:
        return Ragged(
            choices.starts,
            self.inventory.synsets.take(choices.values, mode="clip").astype(np.int64),
        )

    # Each method gives every choice a positive share. The greatest wins.

    def _random(self, text: Text, choices: Ragged) -> Floats:
        return 1 + 1e-6 * np.random.default_rng(0).random(len(choices.values))

    def _first(self, text: Text, choices: Ragged) -> Floats:
        counts: Floats = self.inventory.tag_counts[choices.values] + 1.0
        return np.minimum(counts, counts[choices.starts[:-1]][choices.owners()])

    def _mfs(self, text: Text, choices: Ragged) -> Floats:
        return self._trained.classifier.counts(self._labels(choices)) + 0.01

    def _simple_lesk(self, text: Text, choices: Ragged, stems: Ragged | None = None) -> Floats:
        signatures = self._signatures
        stems, worths = stems or signatures.of_tokens(text), np.ones(len(signatures.words))
        return (
            overlaps(text, stems, self._synsets(choices), signatures.glosses.extended, worths) + 0.5
        )

    def _lesk(self, text: Text, choices: Ragged) -> Floats:
        """Each token brings its own stems, and those in the definitions of all its senses."""
        signatures, stems = self._signatures, self._signatures.of_tokens(text)
        tokens = zip(text.lemmas, np.diff(stems.starts).tolist(), strict=True)
        senses = Ragged.of(
            [self.inventory.senses(word, None) if n else () for word, n in tokens], np.int64
        )
        definitions = as_matrix(signatures.glosses.definitions, len(signatures.words))
        defined = as_matrix(self._synsets(senses), self.inventory.lexicon.size) @ definitions
        return self._simple_lesk(
            text, choices, as_rows(defined + as_matrix(stems, len(signatures.words)))
        )

    def _corpus_lesk(self, text: Text, choices: Ragged) -> Floats:
        signatures, rows = self._signatures, self._labels(choices).values
        width, stem_ids = len(signatures.words), self._trained.labels.stem_ids
        distinct, first, places = np.unique(choices.values, return_index=True, return_inverse=True)
        glosses = as_matrix(
            signatures.glosses.extended.take(self._synsets(choices).values[first]), width
        )
        tagged = as_matrix(stem_ids.take(rows[first].clip(0)), width)
        merged = (
            glosses * (distinct < self.inventory.size)[:, None]
            + tagged * (rows[first] >= 0)[:, None]
        )
        merged = merged.tocsr()
        merged.eliminate_zeros()
        rarities = np.log(
            (len(stem_ids.starts) + 1) / (np.bincount(stem_ids.values, minlength=width) + 1)
        )
        choices = Ragged(choices.starts, places)
        return overlaps(text, signatures.of_tokens(text), choices, as_rows(merged), rarities) + 0.5

    def _bayes(self, text: Text, choices: Ragged) -> Floats:
        return exponentiated(self._trained.classifier.bayes(text, self._labels(choices)), choices)

    def _yarowsky(self, text: Text, choices: Ragged) -> Floats:
        """Words that it has no rules for take their first sense."""
        knowledge, rows = self._trained, self._labels(choices)
        names = [knowledge.labels.label[row] if row >= 0 else "" for row in rows.values.tolist()]
        assert knowledge.rules is not None
        labels = [names[start:stop] for start, stop in pairwise(rows.starts.tolist())]
        return exponentiated(apply_rules(knowledge.rules, text, labels), choices)

    def _combined(self, text: Text, choices: Ragged) -> Floats:
        """A word with labels of the model's own is left to that model's classifier."""
        shares, knowledge = np.empty(len(choices.values)), self._knowledge
        is_own = choices.values[choices.starts[:-1]] >= self.inventory.size
        by_model = self._yarowsky if knowledge and knowledge.rules else self._bayes
        for chosen, method in ((is_own, by_model), (~is_own, self._ranked)):
            if len(targets := np.flatnonzero(chosen)):
                part = text.with_targets(text.targets[each] for each in targets.tolist())
                shares[choices.positions(targets).values] = method(part, choices.take(targets))
        return shares

    def _ranked(self, text: Text, choices: Ragged) -> Floats:
        candidates, encoded = Candidates(self.inventory, text, choices), self.encoded
        if encoded:
            candidates.encoded = encoded.evidence(text, choices, encoded.contexts(text))
        untrained = with_an_encoder() if encoded else UNTRAINED
        weights = self._knowledge.weights if self._knowledge else untrained
        scores = score_candidates(candidates, weights)
        if self._knowledge and weights.table is None:  # its counts are all that it knows
            scores += np.log(self._mfs(text, choices))
        return exponentiated(scores, choices)


METHODS: dict[str, Callable[[Disambiguator, Text, Ragged], Floats]] = {
    "combined": Disambiguator._combined,
    "first": Disambiguator._first,
    "random": Disambiguator._random,
    "mfs": Disambiguator._mfs,
    "predominant": Disambiguator._mfs,
    "lesk": Disambiguator._lesk,
    "simple_lesk": Disambiguator._simple_lesk,
    "corpus_lesk": Disambiguator._corpus_lesk,
    "bayes": Disambiguator._bayes,
    "yarowsky": Disambiguator._yarowsky,
}
