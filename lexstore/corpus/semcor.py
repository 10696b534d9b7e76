"""Reads SemCor, in the XML form that NLTK distributes."""

from collections.abc import Iterator

import numpy as np
from lxml import etree

from lexstore.files.sources import Source

from .numbering import Numbering
from .plain import Blocks
from .tokens import DOCUMENT, PARAGRAPH, SENTENCE, Run

_BEGINS = {"s": SENTENCE, "p": PARAGRAPH}
_TAG_OF_SYNSET_TYPE = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}


def semcor_runs(source: Source, blocks: Blocks, entries: Numbering) -> Iterator[Run]:
    """A file is a document. A word tagged with several senses keeps the first."""
    parser = etree.XMLParser(resolve_entities=False, encoding="utf-8")
    try:
        root = etree.fromstring("".join(text for _, text in blocks).encode(), parser)
    except etree.XMLSyntaxError as error:
        raise source.error(f"is not well-formed XML: {error.msg}", error.lineno) from None
    tokens, begins, level = [], [], DOCUMENT
    for element in root.iter("p", "s", "wf", "punc"):
        if element.tag in _BEGINS:
            level = max(level, _BEGINS[element.tag])
        elif form := (element.text or "").strip():
            lemma, tag = element.get("lemma", ""), element.get("pos", "")
            sense = element.get("lexsn", "").partition(";")[0]
            word_class = _TAG_OF_SYNSET_TYPE.get(sense[:1], "")
            key = f"{lemma}%{sense}" if lemma and sense else ""
            fields = (form, lemma, word_class, tag, key)
            tokens.append("\t".join(field.replace("\t", " ") for field in fields))
            begins.append(level)
            level = 0
    yield Run(entries.of_texts(tokens), np.array(begins, np.uint8))
