"""Stores definitions as numbered words, for measuring their overlap."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from lexstore.arrays import Ragged, starts_of
from lexstore.catalog.draft import Draft
from lexstore.corpus.stop_words import ENGLISH

from .contents import Contents
from .morphology import WordIndex
from .vocabulary import GLOSS_RELATIONS

_WORD = re.compile(r"[^\W_]{1,80}(?:['’-][^\W_]{1,80}){0,5}")  # short enough for an index


def gloss_words(text: str | None) -> list[str]:
    """The lower-cased words of a definition, without its punctuation."""
    return _WORD.findall(text.lower()) if text else []


class Glosses(NamedTuple):
    """Each synset's texts as numbers into `words`, from 1 so that each has a sign."""

    definitions: Ragged
    examples: Ragged
    words: list[str]

    @classmethod
    def of(cls, contents: Contents) -> "Glosses":
        numbers: dict[str, int] = defaultdict(count(1).__next__)

        def numbered(texts: Iterable[str | None]) -> Ragged:
            split = list(map(gloss_words, texts))
            starts = starts_of(np.fromiter(map(len, split), np.int64, len(split)))
            return Ragged(starts, np.fromiter(map(numbers.__getitem__, chain(*split)), np.int32))

        definitions = numbered(synset.definition for synset in contents.synsets)
        examples = numbered(" ".join(synset.examples) for synset in contents.synsets)
        return cls(definitions, examples, ["", *numbers])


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
