"""Reads any corpus for disambiguation, and the field's own test formats with their answers."""

import re

from lexstore.corpus.documents import SentenceMaker
from lexstore.corpus.files import corpus_sources
from lexstore.corpus.options import Corpus
from lexstore.corpus.reader import CorpusReader

from .all_words import AnswerKeys, read_all_words
from .lexical_sample import read_sample
from .tagging import Annotator
from .text import Text

_HEAD_BYTES = 20_000


def read_text(
    corpus: Corpus,
    annotator: Annotator,
    encoding: str = "utf-8",
    answers: bool = False,
    format: str | None = None,
    text_column: str | None = None,
) -> Text:
    """With `answers`, all-words XML takes them from the key files among or beside its files."""
    text, keys = Text(), AnswerKeys(encoding)
    reader = CorpusReader(format, encoding, text_column, with_offsets=True)
    maker, document = SentenceMaker(reader), -1
    for source, is_alone in corpus_sources(corpus, encoding, format):
        head = (
            b""
            if format or source.has_documents
            else source.peek()[:_HEAD_BYTES].replace(b"\0", b"")
        )  # as in UTF-16
        if keys.is_key_file(source):
            keys.read(source)
        elif re.search(rb"<lexelt\b", head):
            text.has_instances = True
            read_sample(source, annotator, text)
        elif re.match(rb"[^\w<]*<", head) and re.search(rb"<(corpus|instance)\b", head):
            first, text.has_instances = len(text.targets), True
            read_all_words(source, annotator, text)
            keys.need(source, range(first, len(text.targets)))
        else:
            # The lines of one file are one text here, so that they are each other's context.
            sentences = maker.sentences(reader.read_file(source, is_alone and bool(text_column)))
            for sentence, chances in annotator.classified(
                map(annotator.with_parts, sentences), text
            ):
                if sentence.document != document:
                    text.begin_sentence(begins_document=True)
                    document = sentence.document
                name = reader.document_names[document]
                is_only = sentence.offsets[0] is None or (is_alone and name == source.name)
                annotator.add(text, sentence, chances, prefix="" if is_only else f"{name}:")
    if answers:
        keys.answer(text)
    return text
