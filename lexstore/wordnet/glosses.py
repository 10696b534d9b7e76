"""Stores definitions as numbered words, for measuring their overlap."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Ragged, starts_of
from lexstore.base.words import MAX_WORD_LENGTH, normalize
from lexstore.corpus.reader import CorpusReader
from lexstore.corpus.stop_words import ENGLISH
from lexstore.corpus.tokenizer import is_word
from lexstore.corpus.tokens import DOCUMENT, Run
from lexstore.storage.catalog.draft import Draft

from .contents import Contents
from .morphology import WordIndex
from .vocabulary import GLOSS_RELATIONS


class Glosses(NamedTuple):
    """Each synset's texts as numbers into `words`, from 1 so that each has a sign."""

    definitions: Ragged
    examples: Ragged
    words: list[str]

    @classmethod
    def of(cls, contents: Contents) -> "Glosses":
        reader = CorpusReader()
        definitions = _tokens(reader, [synset.definition or "" for synset in contents.synsets])
        examples = _tokens(reader, [" ".join(synset.examples) for synset in contents.synsets])
        numbers = {"": 0}
        spelled = (
            normalize(token) if is_word(token) and len(token) <= MAX_WORD_LENGTH else ""
            for token in reader.entries.texts
        )
        word_of = np.array([numbers.setdefault(word, len(numbers)) for word in spelled], np.int32)

        def words_in(tokens: Ragged) -> Ragged:
            words = word_of[tokens.values]
            return Ragged(starts_of(words > 0)[tokens.starts], words[words > 0])

        return cls(words_in(definitions), words_in(examples), list(numbers))


def _tokens(reader: CorpusReader, texts: Sequence[str]) -> Ragged:
    """A row of the reader's entries for each text."""
    filled = [row for row, text in enumerate(texts) if text.strip()]
    lengths = np.zeros(len(texts), np.int64)
    if not filled:
        return Ragged(starts_of(lengths), np.zeros(0, np.int32))
    run = Run.join(list(reader.read_texts(texts[row] for row in filled)))
    lengths[filled] = np.diff(np.flatnonzero(run.begins == DOCUMENT), append=len(run.entries))
    return Ragged(starts_of(lengths), run.entries)


def write_glosses(draft: Draft, contents: Contents, glosses: Glosses, index: WordIndex) -> None:
    size, tokens, starts = len(contents.synsets), glosses.definitions, glosses.definitions.starts
    is_content = np.array([word != "" and word not in ENGLISH for word in glosses.words])
    content = is_content[tokens.values]

    pairs = [relation[:2] for relation in contents.relations if relation[2] in GLOSS_RELATIONS]
    sources, targets = np.array(pairs, np.int64).reshape(-1, 2).T
    sources, targets = np.append(sources, np.arange(size)), np.append(targets, np.arange(size))
    draft.write(
        "lex_wordnet.gloss",
        tokens=Ragged(starts, np.where(content, tokens.values, -tokens.values)),
        example_tokens=glosses.examples,
        related_ids=Ragged.of_sets(sources, targets, size, np.int32),
        extends_ids=Ragged.of_sets(targets, sources, size, np.int32),
    )
    uses = Ragged.of_sets(
        tokens.values[content], tokens.owners()[content], len(is_content), np.int32
    )
    stems = np.array(_stems(glosses.words, index)) * is_content
    draft.write("lex_wordnet.gloss_word", stem_id=stems, synset_ids=uses, word=glosses.words)


def _stems(words: list[str], index: WordIndex) -> list[int]:
    """For each word, the first of the others that it may be a form of, or else itself."""
    numbers = {word: number for number, word in enumerate(words) if len(word) > 2}
    stems = list(range(len(words)))
    for number, word in enumerate(words):
        if index.may_inflect(word):
            bases = [base for base, _ in index.base_forms(word) if base in numbers and base != word]
            stems[number] = numbers[bases[0]] if bases else number
    return stems
