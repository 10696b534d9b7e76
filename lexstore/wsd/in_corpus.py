"""Disambiguates the sentences of a stored corpus."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from lexstore.corpus.documents import SentenceMaker
from lexstore.corpus.reader import CorpusReader, whole_sentences
from lexstore.corpus.tokens import Run

from .disambiguator import Disambiguator
from .text import Text

_TOKENS_AT_ONCE = 30_000


class Occurrence(NamedTuple):
    position: int  # of its first token
    last_position: int
    word: str  # the lemma, which may have several words
    pos: str | None
    synset: str
    definition: str | None
    confidence: float


def sense_tagged(
    disambiguator: Disambiguator,
    reader: CorpusReader,
    runs: Iterable[Run],
    wanted: Container[int] | None = None,
) -> Iterator[Occurrence]:
    """Every content word of these runs, or those that take in a `wanted` position.

    A word that the corpus itself tags with a sense keeps that.
    """
    annotator, maker = disambiguator.annotator, SentenceMaker(reader)
    for run in whole_sentences(runs, _TOKENS_AT_ONCE):
        text, document, extents = Text(), -1, {}
        for sentence, chances in annotator.classified(maker.sentences([run])):
            text.begin_sentence(begins_document=sentence.document != document)
            document, known = sentence.document, len(text.targets)
            annotator.add(text, sentence, chances)
            for target in text.targets[known:]:
                extent = [(sentence.position or 0) + place for place in target.places]
                if wanted is None or any(each in wanted for each in extent):
                    extents[target.id] = extent
        targets = [each for each in text.targets if each.id in extents]
        for target in (each for each in targets if each.answers):
            sense = disambiguator.inventory.find(target.word, target.pos, target.answers[0])
            if sense is not None:
                pos, _, synset, definition = disambiguator.inventory.description(sense)
                first, last = extents[target.id][0], extents[target.id][-1]
                yield Occurrence(first, last, target.word, pos, str(synset), definition, 1.0)
        for each in disambiguator.senses(text.with_targets(t for t in targets if not t.answers)):
            if each.synset:
                first, last = extents[each.id][0], extents[each.id][-1]
                yield Occurrence(
                    first, last, each.lemma, each.pos, each.synset, each.definition, each.confidence
                )
