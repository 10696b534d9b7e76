"""Decides which word each token of a corpus counts as, and which words a space keeps."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Floats
from lexstore.base.numbering import GrowingArray, Numbering
from lexstore.base.words import MAX_WORD_LENGTH, lower_case, normalize
from lexstore.corpus.phrases import Phrases
from lexstore.corpus.terms import TermJoiner
from lexstore.corpus.tokenizer import is_word
from lexstore.corpus.tokens import NO_WORD, BaseForm, Run, Token
from lexstore.errors import InvalidOption


@dataclass(frozen=True)
class WordRules:
    lower_case: bool = True
    as_written: bool = False  # punctuation counts as words, and spellings are not composed
    use_lemmas: bool = False
    base_form: BaseForm | None = None  # for tokens that have no lemma
    pos: Collection[str] = ()  # the parts of speech that words may have, if they are told apart
    any_pos_as_feature: bool = False
    stop_words: Collection[str] = ()
    terms: Phrases | None = None
    min_count: int = 1

    @property
    def keep_tokens(self) -> bool:
        """Whether each token is its own word."""
        return self.as_written and not (
            self.lower_case or self.use_lemmas or self.pos or self.terms
        )


class Selection(NamedTuple):
    """The words that a space keeps, most frequent first."""

    ids: Array  # for each of the vocabulary's numbers, and for NO_WORD, its place here or NO_WORD
    texts: list[str]
    pos: list[str | None] | None
    frequencies: Floats


class Vocabulary:
    """Numbers and counts the words of a corpus. A word is its text, or "text TAB pos"."""

    def __init__(self, entries: Numbering, rules: WordRules) -> None:
        self._entries, self._rules = entries, rules
        self.words = entries if rules.keep_tokens else Numbering()
        self._word_of = GrowingArray(np.int32)
        self._terms = rules.terms and TermJoiner(rules.terms, self.words, rules.use_lemmas)
        self._has_lemmas = rules.base_form is not None
        self._entry_counts, self._counts = GrowingArray(np.int64), GrowingArray(np.int64)

    def words_of(self, run: Run) -> Run:
        """Count whole sentences. Returns them with words for entries; NO_WORD takes no place."""
        if not self._rules.keep_tokens:
            self._learn(self._entries.texts[len(self._word_of.values) :])
            if self._rules.use_lemmas:
                self._entry_counts.count(run.entries)
            run = run._replace(entries=self._word_of.values.take(run.entries))
        if self._terms:
            run = self._terms.join(run)
        self._counts.count(run.entries + 1)
        return run

    @property
    def tokens(self) -> int:
        return int(self._counts.values[1:].sum())

    def select(self) -> tuple[Selection, Selection]:
        """The words that get a row, and the ones that features are made of."""
        rules, counts = self._rules, self._counts.values[1:]
        if rules.use_lemmas and self.tokens and not (self._has_lemmas or rules.any_pos_as_feature):
            raise InvalidOption(
                "The corpus has no lemmas. To find them, give --lang or, for English, --wordnet."
            )
        if not rules.pos:
            frequent = np.flatnonzero(counts >= rules.min_count).tolist()
            words = self._selection({self.words.texts[n]: [n] for n in frequent}, False)
            return words, words
        rows: dict[str, list[int]] = {}
        columns: dict[str, list[int]] = {}
        for number in np.flatnonzero(counts).tolist():
            word = self.words.texts[number]
            text, _, pos = word.partition("\t")
            if pos in rules.pos:
                rows[word] = [number]
            if pos in rules.pos or rules.any_pos_as_feature:
                columns.setdefault(text, []).append(number)
        if self.tokens and not rows:
            raise InvalidOption(
                f"The corpus has no words tagged as {', '.join(rules.pos)}. Parts of speech need "
                "a tagged corpus, such as CoNLL-U or word/TAG."
            )
        return self._selection(rows, True), self._selection(columns, False)

    def spelling_ids(self) -> Array:
        """For each word, the first with its text: the same preposition may have several tags."""
        firsts: dict[str, int] = {}
        tagged = enumerate(self.words.texts if self._rules.pos else ())
        return np.array([firsts.setdefault(word.partition("\t")[0], n) for n, word in tagged])

    def forms(self, words: Selection) -> list[tuple[str, int]]:
        """Each inflected form with the word that it most often stands for in a part of speech."""
        counts = self._entry_counts.values
        ids = words.ids[self._word_of.values[: len(counts)]]
        tallies: dict[tuple[str, int], int] = {}
        for entry in np.flatnonzero((ids != NO_WORD) & (counts > 0)).tolist():
            key = normalize(self._entries.texts[entry].partition("\t")[0]), int(ids[entry])
            tallies[key] = tallies.get(key, 0) + int(counts[entry])
        commonest: dict[tuple[str, str | None], tuple[str, int]] = {}
        for form, word in sorted(tallies, key=lambda key: (-tallies[key], key)):
            if form != normalize(words.texts[word]) and len(form) <= MAX_WORD_LENGTH:
                commonest.setdefault((form, words.pos[word] if words.pos else None), (form, word))
        return sorted(commonest.values())

    def _learn(self, entries: list[str]) -> None:
        spelled = list(map(self._spell, entries))
        numbers = self.words.of_texts(spelled)
        numbers[[index for index, word in enumerate(spelled) if not word]] = NO_WORD
        self._word_of.extend(numbers)

    def _spell(self, entry: str) -> str:
        """The word that a token counts as, or "" for punctuation."""
        rules, text, lemma, pos = self._rules, entry, "", None
        if "\t" in entry:
            token = Token.parse(entry)
            text, lemma, pos = token.form, token.lemma, token.pos
            self._has_lemmas |= bool(lemma)
        if not rules.as_written:
            if not is_word(text):
                return ""
            text = text.replace("’", "'")
        if rules.use_lemmas:
            text = lemma or (rules.base_form(text, pos) if rules.base_form else text)
        if not rules.as_written:
            text = unicodedata.normalize("NFC", text)
        if rules.lower_case:
            text = lower_case(text)
        return f"{text}\t{pos or ''}" if rules.pos else text

    def _selection(self, candidates: dict[str, list[int]], has_pos: bool) -> Selection:
        """Keep the frequent candidates. Each stands for one or more of the vocabulary's numbers."""
        rules, counts = self._rules, self._counts.values[1:].tolist()
        ranked = sorted(
            (-frequency, word)
            for word, numbers in candidates.items()
            if (frequency := sum(map(counts.__getitem__, numbers))) >= rules.min_count
            and len(word) <= MAX_WORD_LENGTH
            and not (rules.stop_words and normalize(word.partition("\t")[0]) in rules.stop_words)
        )
        words = [word for _, word in ranked]
        ids = np.full(len(self.words.texts) + 1, NO_WORD, np.int32)
        members = [candidates[word] for word in words]
        ids[[number for numbers in members for number in numbers]] = np.repeat(
            np.arange(len(words)), np.array(list(map(len, members)), np.int64)
        )
        frequencies = -np.array([negated for negated, _ in ranked], np.float64)
        if not has_pos:
            return Selection(ids, words, None, frequencies)
        return Selection(ids, [w[:-2] for w in words], [w[-1] for w in words], frequencies)
