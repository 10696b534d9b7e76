"""Queries about whole texts."""

import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from lexstore.applications.texts.options import (
    PROOFREADING_MEASURE,
    PROOFREADING_THRESHOLD,
)
from lexstore.base.progress import counted
from lexstore.corpus.options import Format, TextColumn
from lexstore.errors import CoverageWarning, InvalidOption, UnknownWord
from lexstore.parameters import (
    Encoding,
    K,
    Lang,
    MeasureName,
    ModelName,
    ModelRef,
    Use,
    UsualMeasure,
)
from lexstore.scoring.query import Rows, query
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.wsd.options import METHOD_NAMES

if TYPE_CHECKING:
    from lexstore.applications.texts.overlap import Match
    from lexstore.applications.texts.proofreading import Flag
    from lexstore.wsd.disambiguator import Senses
    from lexstore.wsd.text import Text


@query(command="wsd")
def disambiguate(
    store: Session,
    text: Annotated[str | Path, "Any corpus, all-words XML or a lexical sample.", Use.PASSAGE],
    method: Annotated[str, f"One of {', '.join(METHOD_NAMES)}."] = "combined",
    model: Annotated[ModelRef | None, "A wsd model, an encoder, or a wordnet for neither."] = None,
    lang: Lang = None,
    encoding: Encoding = "utf-8",
    format: Format = None,
    text_column: TextColumn = None,
) -> "Senses":
    """The sense of each content word in raw text, or in a file given as a `Path`."""
    from lexstore.wsd.disambiguator import Disambiguator, Senses, WordSense

    disambiguator = Disambiguator(store.catalog, method, model, lang)
    read = disambiguator.read(text, encoding, format, text_column)
    senses = Senses(WordSense, disambiguator.senses(read), model=disambiguator.label_for(read))
    senses.has_instances = read.has_instances
    if lack := _lack_of_coverage(read, len(senses), disambiguator.inventory.lexicon.model):
        senses.if_empty = partial(_raise, UnknownWord(lack))
        if read.foreign_sentences:
            warnings.warn(lack, CoverageWarning, stacklevel=3)
    return senses


def _lack_of_coverage(text: "Text", senses: int, lexicon: Model) -> str | None:
    advice = "For another language, give lang, after `lexstore load lemmas` if need be."
    if text.foreign_sentences:
        sentences = counted(text.foreign_sentences, "sentences")
        return f"Passed over {sentences} with few words that {lexicon.name} has. {advice}"
    if not senses and any(map(str.isalpha, text.forms)):
        return f"{lexicon.name} ({lexicon.language}) has no content word of this text. {advice}"
    return None


def _raise(error: Exception) -> None:
    raise error


@query(command="overlap", is_posted=True)
def overlaps(
    store: Session,
    texts: Annotated[
        Iterable[str] | Iterable[Path] | Mapping[str, str] | Path,
        "The documents. In the shell, files, folders or archives, or nltk:NAME.",
        Use.PASSAGE,
    ],
    measure: UsualMeasure = None,
    model: ModelName = None,
    k: K = 20,
    lang: Lang = None,
    format: Format = None,
    text_column: TextColumn = None,
    encoding: Encoding = "utf-8",
) -> "Rows[Match]":
    """The pairs of documents with the most alike passages, which finds reworded copies.

    Give strings, a mapping from names to strings, or a corpus as one `Path` or several.
    """
    from lexstore.applications.texts.alignment import WordScorer
    from lexstore.applications.texts.overlap import Match, overlaps_in
    from lexstore.corpus.reader import CorpusReader

    if isinstance(texts, str):
        raise InvalidOption("Expected several texts, or a Path, and got one string.")
    reader = CorpusReader(format, encoding, text_column)
    items = (
        [texts]
        if isinstance(texts, Path)
        else list(texts.values() if isinstance(texts, Mapping) else texts)
    )
    if items and all(isinstance(each, Path) for each in items):
        runs = reader.read(items)
    elif all(isinstance(each, str) for each in items):
        runs = reader.read_texts(texts if isinstance(texts, Mapping) else cast(list[str], items))
    else:
        raise InvalidOption("Give every document as a string, or every one as a Path.")
    return Rows(Match, overlaps_in(WordScorer(store, measure, model, lang), reader, runs, k))


@query()
def proofread(
    store: Session,
    text: Annotated[str | Path, "A file of raw text.", Use.PASSAGE],
    measure: MeasureName = PROOFREADING_MEASURE,
    model: ModelName = None,
    threshold: Annotated[
        float, "Lower it to find more, with more false alarms."
    ] = PROOFREADING_THRESHOLD,
    encoding: Encoding = "utf-8",
) -> "Rows[Flag]":
    """Real words that seem typed for others, in a text or in a file given as a `Path`."""
    from lexstore.applications.texts import proofreading

    flags = proofreading.proofread(
        store, text, measure, model, threshold=threshold, encoding=encoding
    )
    return Rows(proofreading.Flag, flags)
