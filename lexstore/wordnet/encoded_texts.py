"""The texts through which an encoder learns what a wordnet's senses mean."""

import re
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Ragged
from lexstore.base.words import normalize
from lexstore.encoders.readings import Spans
from lexstore.storage.catalog import Catalog, Model

from .hierarchy import first_parents
from .lexicon import Lexicon

_WORD = re.compile(r"\w+(?:['’-]\w+)*")


class SenseTexts(NamedTuple):
    texts: list[str]
    spans: Spans
    senses: Array  # of each span


def glosses(lexicon: Lexicon) -> SenseTexts:
    """For each synset, "lemmas: definition (hypernym)", with a span for each lemma."""
    lemmas = [lemma.replace("_", " ") for lemma in lexicon.sense_column("lemma")]
    members = _members(lexicon)
    parents = first_parents(lexicon.catalog, lexicon.wordnet).tolist()
    texts, spans = [], []
    for synset, definition in enumerate(lexicon.synset_column("definition")):
        start = 0
        for sense in members[synset]:
            spans.append((synset, start, start + len(lemmas[sense])))
            start += len(lemmas[sense]) + len(", ")
        above = members[parents[synset]][:1] if parents[synset] != synset else []
        texts.append(
            ", ".join(lemmas[sense] for sense in members[synset])
            + (f": {definition}" if definition else "")
            + "".join(f" ({lemmas[sense]})" for sense in above)
        )
    return SenseTexts(texts, Spans.of(spans), np.array([s for row in members for s in row], int))


def glosses_of(catalog: Catalog, wordnet: Model) -> list[str]:
    return glosses(catalog.load(Lexicon, wordnet, wordnet)).texts


def examples(lexicon: Lexicon) -> SenseTexts:
    """The examples in which a form of one of the synset's lemmas is found."""
    words, members = lexicon.index.words, _members(lexicon)
    texts, spans, senses = list[str](), [], []
    for synset, own in enumerate(lexicon.synset_column("examples")):
        for example in own or ():
            by_word = {words[sense]: sense for sense in members[synset]}
            if found := _find_lemma(lexicon, example, by_word):
                sense, start, end = found
                spans.append((len(texts), start, end))
                senses.append(sense)
                texts.append(example)
    return SenseTexts(texts, Spans.of(spans), np.array(senses, int))


def spellings(lexicon: Lexicon) -> list[str]:
    """Each of its words, in their order, as its first sense writes it."""
    lemmas = lexicon.sense_column("lemma")
    return [lemmas[sense].replace("_", " ") for sense in lexicon.index.first_sense.values()]


def _members(lexicon: Lexicon) -> list[list[int]]:
    """Each synset's senses, in the order of its lemmas."""
    synsets, lemmas = lexicon.sense_column("synset_id"), lexicon.sense_column("lemma")
    grouped = Ragged.grouped(synsets, np.arange(len(synsets)), lexicon.size)
    members = []
    for synset, listed in enumerate(lexicon.synset_column("lemmas")):
        places = {lemma: place for place, lemma in enumerate(listed or ())}
        own = grouped.row(synset).tolist()
        members.append([s for _, s in sorted((places.get(lemmas[s], len(places)), s) for s in own)])
    return members


def _find_lemma(
    lexicon: Lexicon, example: str, senses: dict[str, int]
) -> tuple[int, int, int] | None:
    tokens = list(_WORD.finditer(example))
    for length in sorted({word.count(" ") + 1 for word in senses}, reverse=True):
        for first, last in zip(tokens, tokens[length - 1 :], strict=False):
            form = normalize(example[first.start() : last.end()])
            if form in senses:
                return senses[form], first.start(), last.end()
            # Few inflections change the first letter, and looking up every phrase is slow.
            if any(word[0] == form[:1] and word.count(" ") + 1 == length for word in senses):
                for lemma, _ in lexicon.index.base_forms(form):
                    if lemma in senses:
                        return senses[lemma], first.start(), last.end()
    return None
