"""Reads SemCor, in the XML form that NLTK distributes."""

from collections.abc import Iterator
from xml.etree import ElementTree

import numpy as np

from lexstore.base.numbering import Numbering
from lexstore.files.sources import Source

from .plain import Blocks
from .tokens import DOCUMENT, PARAGRAPH, SENTENCE, Run

_BEGINS = {"s": SENTENCE, "p": PARAGRAPH}
_TAG_OF_SYNSET_TYPE = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}


def semcor_runs(source: Source, blocks: Blocks, entries: Numbering) -> Iterator[Run]:
    """A file is a document. A word tagged with several senses keeps the first."""
    try:
        root = ElementTree.fromstring("".join(text for _, text in blocks))
    except ElementTree.ParseError as error:
        raise source.error(f"is not well-formed XML: {error}", error.position[0]) from None
    tokens, begins, level = [], [], DOCUMENT
    for element in root.iter():
        if element.tag in _BEGINS:
            level = max(level, _BEGINS[element.tag])
        elif element.tag in ("wf", "punc") and (form := (element.text or "").strip()):
            lemma, tag = element.get("lemma", ""), element.get("pos", "")
            sense = element.get("lexsn", "").partition(";")[0]
            word_class = _TAG_OF_SYNSET_TYPE.get(sense[:1], "")
            key = f"{lemma}%{sense}" if lemma and sense else ""
            fields = (form, lemma, word_class, tag, key)
            tokens.append("\t".join(field.replace("\t", " ") for field in fields))
            begins.append(level)
            level = 0
    yield Run(entries.of_texts(tokens), np.array(begins, np.uint8))
