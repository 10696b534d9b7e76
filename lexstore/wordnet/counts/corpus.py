"""Counts how often a corpus has the words of each concept."""

from collections import Counter
from typing import Annotated, NamedTuple

import numpy as np

from lexstore.base.words import normalize
from lexstore.corpus.opened import OpenCorpus
from lexstore.corpus.reader import whole_sentences
from lexstore.corpus.stop_words import ENGLISH, stop_list
from lexstore.corpus.tokens import Token
from lexstore.wordnet.lexicon import Lexicon

StopWords = Annotated[
    str | None, "Words to leave out of untagged text: a file, a language, or none."
]
Multiword = Annotated[bool, "Count lemmas such as `ice cream` as one word."]

_RUN_TOKENS = 1_000_000


class _Tally(NamedTuple):
    tokens: list[tuple[Token, int]]  # each distinct token outside a multiword lemma
    phrases: Counter[tuple[str, str]]  # each multiword lemma, with its words' parts of speech


def left_out(stop_words: str | None, lexicon: Lexicon, encoding: str = "utf-8") -> frozenset[str]:
    """The words that the option `stop_words` names."""
    if stop_words:
        return frozenset() if stop_words == "none" else stop_list(stop_words, encoding)
    return ENGLISH if lexicon.model.language == "en" else frozenset()


def count_words(
    corpus: OpenCorpus, lexicon: Lexicon, multiword: bool, stops: frozenset[str]
) -> dict[tuple[int, ...], float]:
    """How often the corpus has a word with each set of synsets."""
    return dict(_by_senses(_tally(corpus, lexicon, multiword), lexicon, stops))


def _tally(corpus: OpenCorpus, lexicon: Lexicon, multiword: bool) -> _Tally:
    reader = corpus.reader
    tokens: list[Token] = []
    words: list[str] = []
    may_begin: list[bool] = []
    counts = np.zeros(0, np.int64)
    phrases: Counter[tuple[str, str]] = Counter()
    for run in whole_sentences(corpus.runs, _RUN_TOKENS):
        new = [Token.parse(entry) for entry in reader.entries.texts[len(tokens) :]]
        tokens += new
        single = np.ones(len(run.entries), bool)
        if multiword and not any(token.sense_key for token in new):
            words += [normalize(token.form) for token in tokens[len(words) :]]
            may_begin += map(lexicon.phrases.may_begin, words[len(may_begin) :])
            # An empty word in front of each sentence keeps matches inside sentences.
            breaks = np.flatnonzero(run.begins)
            places = np.insert(np.arange(len(run.entries)), breaks, -1)
            entries = np.insert(run.entries, breaks, -1)
            text = np.array([*words, ""], object)[entries].tolist()
            starts = np.flatnonzero(np.array([*may_begin, False])[entries]).tolist()
            for start, stop, term in lexicon.phrases.find(text, starts):
                parts = [tokens[entry] for entry in entries[start:stop].tolist()]
                if pos := _phrase_pos(parts, term, lexicon):
                    phrases[term, pos] += 1
                    single[places[start:stop]] = False
        counts = np.pad(counts, (0, len(tokens) - len(counts)))
        counts += np.bincount(run.entries[single], minlength=len(tokens))
    return _Tally([each for each in zip(tokens, counts.tolist(), strict=True) if each[1]], phrases)


def _phrase_pos(parts: list[Token], term: str, lexicon: Lexicon) -> str:
    """The parts of speech that a match may have: those of its tagged words, or adverb."""
    kinds = {pos for _, pos in lexicon.base_forms(term)}
    if parts[0].tag or parts[0].fine_tag:
        kinds &= {"r", *(part.pos for part in parts)}
    return "".join(sorted(kinds))


def _by_senses(tally: _Tally, lexicon: Lexicon, stops: frozenset[str]) -> Counter[tuple[int, ...]]:
    """How often each set of synsets was met."""
    found: Counter[tuple[int, ...]] = Counter()

    def credit(synsets: list[int], count: int) -> None:
        if linked := sorted({synset for synset in synsets if synset < lexicon.size}):
            found[tuple(linked)] += count

    def synsets_of(word: str, pos: str | None, exact: bool = False) -> list[int]:
        return [lexicon.sense_synsets[sense] for sense in lexicon.index.senses(word, pos, exact)]

    if any(token.sense_key for token, _ in tally.tokens):
        for token, count in tally.tokens:
            tagged = map(lexicon.find_synset, token.sense_key.split())
            credit([synset for synset in tagged if synset is not None], count)
        return found
    for token, count in tally.tokens:
        word = normalize(token.form)
        if not (token.tag or token.fine_tag):
            credit([] if word in stops else synsets_of(word, None), count)
        elif token.pos:
            by_lemma = synsets_of(normalize(token.lemma), token.pos, exact=True)
            credit(by_lemma or synsets_of(word, token.pos), count)
    for (term, kinds), count in tally.phrases.items():
        if not stops.issuperset(term.split()):
            credit([each for pos in kinds for each in synsets_of(term, pos, exact=True)], count)
    return found
