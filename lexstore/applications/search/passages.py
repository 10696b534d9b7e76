"""Cuts a stored corpus into passages, and finds those that mean what a description says."""

from collections.abc import Iterator
from itertools import batched
from typing import NamedTuple

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Array
from lexstore.corpus.stored.layout import PIECE_SEPARATOR, TOKEN
from lexstore.encoders.files import open_network
from lexstore.encoders.stored import StoredEncoder, Vectors, stored_vectors
from lexstore.errors import InvalidOption, LimitExceeded
from lexstore.parameters import ModelRef
from lexstore.scoring.query import Rows
from lexstore.storage.catalog import Catalog, Model

PASSAGE_TOKENS = 80  # sentences of one paragraph are joined up to this
MOST_TOKENS_UNBUILT = 1_000_000
_PASSAGES_AT_ONCE = 10_000
_CHARACTERS_A_TOKEN = 5.5  # roughly, for the estimate
_SENTENCES = f"""
    SELECT id, begins_paragraph OR number = 1, length(tokens) / {TOKEN.itemsize},
        replace(pieces, %(separator)s, '')
    FROM lex_text.sentence WHERE model_id = %(corpus)s ORDER BY id"""
_PASSAGES = """
    SELECT min(document.name), min(number),
        string_agg(btrim(replace(pieces, %(separator)s, '')), ' ' ORDER BY sentence.id)
    FROM unnest(%(firsts)s::integer[], %(lasts)s::integer[])
        WITH ORDINALITY AS asked (first, last, n)
    JOIN lex_text.sentence ON sentence.model_id = %(corpus)s AND sentence.id BETWEEN first AND last
    JOIN lex_text.document ON (document.model_id, document.id) = (%(corpus)s, document_id)
    GROUP BY n ORDER BY n"""
_PICKED = """
    SELECT first_position, last_position FROM lex_text.document
    WHERE model_id = %(corpus)s AND id IN (SELECT lex_measure.filtered(%(corpus)s, %(filter)s))"""


class Passage(NamedTuple):
    document: str
    sentence: int  # its first, from 1
    score: float  # the cosine of the description with it
    text: str


class EncodedPassages(NamedTuple):
    first_ids: Array  # of its sentences
    last_ids: Array
    vectors: Vectors


def encoded_passages(catalog: Catalog, corpus: Model, encoder: Model) -> Iterator[EncodedPassages]:
    """All of them, a block at a time."""
    network = open_network(encoder)
    cost = _CHARACTERS_A_TOKEN * corpus.details["tokens"]
    with progress.estimated(f"Encoding {corpus.name}", cost) as advance:
        for block in batched(_passages(catalog, corpus), _PASSAGES_AT_ONCE, strict=False):
            firsts, lasts, texts = zip(*block, strict=True)
            pooled = network.read(texts, advance=advance).pooled
            yield EncodedPassages(np.array(firsts), np.array(lasts), Vectors.of(pooled))


def search(
    catalog: Catalog,
    description: str,
    model: ModelRef | None,
    corpus: ModelRef,
    filter: str | None,
    k: int,
) -> Rows[Passage]:
    source = catalog.find(corpus, "corpus")
    encoder, (firsts, lasts, vectors) = _passages_of(catalog, source, model)
    scores = vectors.cosines(catalog.load(StoredEncoder, encoder).encode([description])[0])
    given = {"corpus": source.id, "filter": filter, "separator": PIECE_SEPARATOR}
    is_picked = np.full(len(firsts), filter is None)
    for first, last in catalog.database.query(_PICKED, given) if filter is not None else ():
        is_picked[slice(*np.searchsorted(firsts, [first, last + 1]))] = True
    rows = np.flatnonzero(is_picked)
    best = rows[np.argsort(-scores[rows], stable=True)[:k]]
    given |= {"firsts": firsts[best].tolist(), "lasts": lasts[best].tolist()}
    texts = zip(catalog.database.query(_PASSAGES, given), scores[best].tolist(), strict=False)
    found = (Passage(name, number, score, text) for (name, number, text), score in texts)
    return Rows(Passage, found, model=f"{source.name},{encoder.name}", is_ranked=True)


def _passages_of(
    catalog: Catalog, corpus: Model, reference: ModelRef | None
) -> tuple[Model, EncodedPassages]:
    """Those that the role or the corpus's owner built, or else a small corpus's from the cache."""
    named = catalog.find(reference, "encoder", "passages") if reference else None
    built = [named] if named and named.kind == "passages" else _built(catalog, corpus)
    encoder = named if named and named.kind == "encoder" else None
    for each in built:
        parents = {parent.kind: parent for parent in map(catalog.find, each.parents)}
        if parents["corpus"] != corpus:
            raise InvalidOption(f"{each.name} is not of {corpus.name}. Name its own corpus.")
        if encoder in (None, parents["encoder"]):
            ids = catalog.load(Catalog.read, each, "lex_encoder.passage", "first_id", "last_id")
            vectors = stored_vectors(catalog, each, "lex_encoder.passage", "vector", len(ids[0]))
            return parents["encoder"], EncodedPassages(ids[0], ids[1], vectors)
    encoder = encoder or catalog.find(None, "encoder")
    if corpus.details["tokens"] > MOST_TOKENS_UNBUILT:
        raise LimitExceeded(
            f"{corpus.name} is too large to encode for one search. Do it once, with `lexstore "
            f"build passages {corpus.name}-passages --from {corpus.name} --encoder {encoder.name}`."
        )
    return encoder, catalog.load(Catalog.cached, _all_passages, corpus, encoder)


def _built(catalog: Catalog, corpus: Model) -> list[Model]:
    own = catalog.unnamed("passages")
    return [
        each
        for each in catalog.models()
        if each.kind == "passages"
        and corpus.name in each.parents
        and (each in own or each.owner == corpus.owner)
    ]


def _all_passages(catalog: Catalog, corpus: Model, encoder: Model) -> EncodedPassages:
    firsts, lasts, vectors = zip(*encoded_passages(catalog, corpus, encoder), strict=True)
    joined = Vectors.of_codes(np.vstack([each.codes for each in vectors]))
    return EncodedPassages(np.concatenate(firsts), np.concatenate(lasts), joined)


def _passages(catalog: Catalog, corpus: Model) -> Iterator[tuple[int, int, str]]:
    """Each one's first and last sentences, and its text."""
    first = last = size = 0
    texts: list[str] = []
    with catalog.snapshot(corpus) as connection, connection.cursor("sentences") as cursor:
        cursor.itersize = _PASSAGES_AT_ONCE
        cursor.execute(_SENTENCES, {"corpus": corpus.id, "separator": PIECE_SEPARATOR})
        for sentence, begins_paragraph, tokens, text in cursor:
            if texts and (begins_paragraph or size + tokens > PASSAGE_TOKENS):
                yield first, last, " ".join(texts)
                size, texts = 0, []
            first, last, size = first if texts else sentence, sentence, size + tokens
            texts.append(text.strip())
    yield first, last, " ".join(texts)
