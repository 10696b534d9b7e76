"""Makes a vectors model from files of word embeddings, or by training on a corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Annotated, Any

from lexstore.base.progress import say
from lexstore.base.words import MAX_WORD_LENGTH
from lexstore.corpus.files import describe_corpus
from lexstore.corpus.options import Format, TextColumn
from lexstore.corpus.reader import CorpusReader
from lexstore.errors import BadFile, InvalidOption
from lexstore.files.sources import as_paths, describe_sources, open_tables
from lexstore.parameters import Encoding, File, ModelRef, NewName, Replace, Use
from lexstore.scoring.session import Session
from lexstore.spaces.vectors.training import Training
from lexstore.spaces.vectors.writing import write_vectors
from lexstore.storage.catalog import Model
from lexstore.storage.catalog.draft import Draft

from .inputs import Query, Rows, chosen_input
from .word2vec import Batch, read_vectors

Paths = Annotated[
    Sequence[File] | Rows,
    "Files in word2vec's text or binary format, GloVe's or fastText's .vec. "
    "With --train, a corpus.",
    Use.ARGUMENT,
]


def load_vectors(
    store: Session,
    name: NewName,
    path: Paths = (),
    *,
    query: Query = None,
    limit: Annotated[int | None, "Keep only the first N words: the most frequent."] = None,
    wordnet: Annotated[
        ModelRef | None, "A wordnet to match inflected forms and synsets by."
    ] = None,
    lang: Annotated[str | None, "The words' language, as it or ita."] = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
    train: Annotated[bool, "Train on a corpus, by the options that follow."] = False,
    method: Annotated[str | None, "word2vec or fasttext. Else word2vec."] = None,
    skip_gram: Annotated[bool, "Predict a word's context, rather than the word (CBOW)."] = False,
    dimensions: Annotated[int | None, "The length of a vector. Else 100."] = None,
    window: Annotated[int | None, "The words of context on each side. Else 5."] = None,
    epochs: Annotated[int | None, "The passes over the corpus. Else 5."] = None,
    min_count: Annotated[int | None, "Leave out words that occur less often. Else 5."] = None,
    case: Annotated[str | None, "lower or keep. Else lower, but keep for tokens."] = None,
    seed: Annotated[int | None, "Make the result repeatable, by training on one core."] = None,
    format: Format = None,
    text_column: TextColumn = None,
) -> Model:
    """Load word embeddings, or train them."""
    if limit is not None and limit < 1:
        raise InvalidOption(f"--limit must be at least 1, not {limit}.")
    path = chosen_input(store, path, query)
    settings = _given(
        method=method and method.lower(),
        skip_gram=skip_gram or None,
        dimensions=dimensions,
        window=window,
        epochs=epochs,
        min_count=min_count,
        case=case or ("keep" if train and format == "tokens" else None),
        seed=seed,
    )
    if not train and (unused := _given(format=format, text_column=text_column) | settings):
        option = next(iter(unused)).replace("_", "-")
        raise InvalidOption(f"--{option} is for training. Add --train, or leave it out.")
    training = Training(**settings) if train else None
    options = _given(limit=limit, format=format, **(asdict(training) if training else {}))
    parents = [store.catalog.find(wordnet, "wordnet")] if wordnet else []
    with store.catalog.new_model(
        name, "vectors", replace=replace, parents=parents, options=options
    ) as draft:
        draft.language = lang or (parents[0].language if parents else None)
        if training:
            reader = CorpusReader(format, encoding, text_column)
            draft.sources = describe_corpus(path)
            words, vectors, frequencies = training.run(reader, path, format == "tokens")
            write_vectors(draft, words[:limit], vectors[:limit], frequencies=frequencies[:limit])
        else:
            draft.sources = describe_sources(path)
            _write_distinct(draft, _batches(path, encoding), limit)
            if not draft.details:
                raise BadFile(", ".join(map(str, as_paths(path))), "holds no vectors")
    return draft.model


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _batches(paths: Paths, encoding: str) -> Iterator[Batch]:
    first: tuple[str, int] | None = None
    for source in open_tables(paths, encoding):
        for batch in read_vectors(source):
            dimensions = batch.vectors.shape[1]
            first = first or (source.name, dimensions)
            if dimensions != first[1]:
                raise source.error(
                    f"has {dimensions} dimensions, and {first[0]} has {first[1]}. "
                    "Load each as a model of its own."
                )
            yield batch


def _write_distinct(draft: Draft, batches: Iterator[Batch], limit: int | None) -> None:
    """Published files repeat words and hold a few huge tokens, so neither refuses a file."""
    seen: set[str] = set()
    left_out = []
    for words, vectors in batches:
        kept = []
        for row, word in enumerate(words):
            if len(seen) == limit:
                break
            if word in seen or len(word) > MAX_WORD_LENGTH:
                left_out.append(word)
            else:
                seen.add(word)
                kept.append(row)
        if kept:
            write_vectors(draft, [words[row] for row in kept], vectors[kept])
        if len(seen) == limit:
            break
    if left_out:
        draft.details["left_out"] = len(left_out)
        say(
            f"Left out {len(left_out):,} of the vectors, first that of {left_out[0][:40]!r}: their "
            f"words came earlier, or are over {MAX_WORD_LENGTH} characters long."
        )
