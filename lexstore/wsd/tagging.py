"""From raw text or bare tokens to lemmas and parts of speech."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lexstore.base.words import normalize
from lexstore.corpus.documents import Sentence, sentences_in
from lexstore.corpus.stop_words import ENGLISH
from lexstore.corpus.tags import POS_OF_TAG, TAG_OF_POS, universal_tag
from lexstore.corpus.tokenizer import is_word
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.lexicon import Lexicon

from .perceptron import installed_perceptron
from .text import Target, Text

_CLOSED_CLASSES = {
    "DET": "a an the this that these those each every some any no all both another which my your "
    "his its our their",
    "PRON": "i you he she it we they me him her us them who what someone something nothing",
    "ADP": "of in on at by for from with about into over after before under between through as "
    "during without against among than if because while since until upon within",
    "CONJ": "and or but nor",
    "PRT": "to 's ’s up out off down",
    "VERB": "be am is are was were been being have has had do does did can could may might must "
    "shall should will would 'll 'd 've 're 'm ca wo",
    "ADV": "not n't n’t very too also just only so then there here when where how why",
}
_CLOSED = {word: tag for tag, words in _CLOSED_CLASSES.items() for word in words.split()}
_BEFORE_VERBS = {"i", "you", "he", "she", "we", "they", "who", "to", "not", "n't", "n’t"}
_BEFORE_VERBS |= {"can", "could", "may", "might", "must", "shall", "should", "will", "would"}
# How much likelier a part of speech is after a tag, and before one.
_AFTER = {"DET": {"v": 0.02, "r": 0.2}, "ADJ": {"v": 0.05, "r": 0.2}, "ADP": {"v": 0.1}}
_BEFORE = {"DET": {"v": 6.0, "a": 0.2}, "PRON": {"v": 4.0}, "ADP": {"a": 0.3}, ".": {"a": 0.4}}
_REMEMBERED_WORDS = 200_000
_POS_OF_SYNSET_TYPE = dict(zip("12345", "nvara", strict=True))


class Lemmatized(NamedTuple):
    """One or more tokens of a sentence that are one lemma."""

    first: int
    stop: int
    lemma: str
    tag: str
    is_content: bool  # and the wordnet has it


class _Reading(NamedTuple):
    frequency: float
    lemma: str


class Annotator:
    """Get one with `catalog.load(Annotator, wordnet, lexicon)`."""

    def __init__(self, catalog: Catalog, wordnet: Model, lexicon: Model) -> None:
        self._lexicon = catalog.load(Lexicon, wordnet, lexicon)
        self._is_english = (lexicon.language or "").partition("-")[0] == "en"
        self._tag_counts = self._lexicon.sense_column("tag_count").tolist()
        self._readings = lru_cache(_REMEMBERED_WORDS)(self._find_readings)

    def read(self, raw: str) -> Text:
        """A string as one document, with every content word as a target."""
        text = Text()
        for sentence in sentences_in(raw):
            self.add(text, sentence, raw=raw)
        return text

    def add(self, text: Text, sentence: Sentence, prefix: str = "", raw: str | None = None) -> None:
        """Append a sentence, with the tags and lemmas that it lacks.

        A target's id is the prefix and then its span or, where the corpus is already split, the
        numbers of its sentence and word, from 1.
        """
        forms, given_tags, keys = sentence.forms, sentence.tags, sentence.sense_keys
        tags = list(map(universal_tag, given_tags)) if any(given_tags) else self.tags(forms)
        if any(keys):
            tokens = self._sense_tagged(forms, tags, keys)
        else:
            tokens = self.tokens(forms, tags, sentence.lemmas)
        text.begin_sentence()
        for token in tokens:
            span, key = sentence.span(token.first, token.stop), keys[token.first]
            if span and raw:
                form = raw[slice(*span)]
            else:
                form = " ".join(forms[token.first : token.stop]).replace("_", " ")
            place = text.add(form, token.lemma, token.tag)
            is_auxiliary = given_tags[token.first] == "AUX"
            if token.is_content and not is_auxiliary:
                name = (
                    "{}-{}".format(*span)
                    if span
                    else f"{len(text.sentence_starts)}.{token.first + 1}"
                )
                text.targets.append(
                    Target(
                        place,
                        prefix + name,
                        token.lemma,
                        POS_OF_TAG[token.tag],
                        span or (None, None),
                        answers=[key] if key else (),
                    )
                )

    def _sense_tagged(
        self, forms: list[str], tags: list[str], keys: list[str | None]
    ) -> Iterator[Lemmatized]:
        """The corpus has joined its own multiword lemmas, and only its tagged words count."""
        for place, (form, tag, key) in enumerate(zip(forms, tags, keys, strict=True)):
            lemma, _, code = (key or "").partition("%")
            if pos := _POS_OF_SYNSET_TYPE.get(code[:1]):
                yield Lemmatized(place, place + 1, normalize(lemma), TAG_OF_POS[pos], True)
            else:
                kind = tag if form[-1].isalnum() else "."
                yield Lemmatized(place, place + 1, self.lemma(form, tag), kind, False)

    def tags(self, forms: Sequence[str]) -> list[str]:
        """By NLTK's model where it is installed, and else by the wordnet and a few rules."""
        tagger = installed_perceptron() if self._is_english else None
        # It takes the words of a fragment or heading for names.
        if tagger is None or len(forms) < 3:
            return self.guess_tags(forms)
        return list(map(universal_tag, tagger.tags([form.replace("’", "'") for form in forms])))

    def tokens(
        self, forms: Sequence[str], tags: Sequence[str], lemmas: Sequence[str | None] = ()
    ) -> Iterator[Lemmatized]:
        """The tokens once multiword lemmas are joined."""
        words = list(map(normalize, forms))
        phrases = {}
        for start, stop, term in self._lexicon.phrases.find(words):
            if pos := self._phrase_pos(term, words[start:stop], tags[start:stop]):
                phrases[start] = Lemmatized(start, stop, term, TAG_OF_POS[pos], True)
        start = 0
        while start < len(words):
            if start in phrases:
                yield phrases[start]
                start = phrases[start].stop
                continue
            word, tag = words[start], tags[start]
            given = normalize(lemmas[start] or "") if lemmas else ""
            readings = self._readings(given) or self._readings(word)
            is_content = tag in POS_OF_TAG and bool(readings) and not self._is_stop(word)
            if is_content and POS_OF_TAG[tag] not in readings:
                tag = TAG_OF_POS[max(readings, key=lambda pos: readings[pos].frequency)]
            lemma = (
                readings[POS_OF_TAG[tag]].lemma
                if POS_OF_TAG.get(tag) in readings
                else given or word
            )
            yield Lemmatized(start, start + 1, lemma, tag, is_content)
            start += 1

    def lemma(self, form: str, tag: str) -> str:
        word = normalize(form)
        return self._readings(word).get(POS_OF_TAG.get(tag, ""), _Reading(0, word)).lemma

    def _is_stop(self, word: str) -> bool:
        return word in ENGLISH if self._is_english else len(word) < 3

    def _phrase_pos(self, term: str, words: list[str], tags: Sequence[str]) -> str | None:
        if all(map(self._is_stop, words)) or tags[0] in ("DET", "PRON"):
            return None
        readings, own = self._readings(term), [POS_OF_TAG.get(tags[0]), POS_OF_TAG.get(tags[-1])]
        # "Sat on" or "in the air" is seldom the idiom, unless tagged texts have shown it.
        is_plain = self._is_english and not {tags[0], tags[-1]}.isdisjoint(("ADP", "DET"))
        fitting = (pos for pos in (*own, "r", "a") if pos in readings)
        return next((pos for pos in fitting if not is_plain or readings[pos].frequency >= 3), None)

    def _find_readings(self, word: str) -> dict[str, _Reading]:
        """For each part of speech, the frequency and spelling of the word's likeliest lemma."""
        readings: dict[str, _Reading] = {}
        for lemma, pos in self._lexicon.index.base_forms(word):
            senses = self._lexicon.index.own_senses(lemma, pos)
            frequency = sum(self._tag_counts[sense] + 0.3 for sense in senses)
            frequency *= 1 if lemma == word else 0.3 if pos != "v" or word[-1] == "s" else 1
            if pos in TAG_OF_POS and frequency > readings.get(pos, _Reading(0, "")).frequency:
                readings[pos] = _Reading(frequency, lemma)
        return readings

    def guess_tags(self, forms: Sequence[str]) -> list[str]:
        words = list(map(normalize, forms))
        closed = _CLOSED if self._is_english else {}
        tags = [closed.get(word, "") if is_word(word) else "." for word in words]
        for place, word in enumerate(words):
            if tags[place]:
                continue
            odds = {pos: frequency for pos, (frequency, _) in self._readings(word).items()}
            before, after = tags[place - 1] if place else "", tags[place + 1 : place + 2] or ["."]
            for pos in odds:
                odds[pos] *= _AFTER.get(before, {}).get(pos, 1) * _BEFORE.get(after[0], {}).get(
                    pos, 1
                )
                odds[pos] *= 15 if pos == "v" and place and words[place - 1] in _BEFORE_VERBS else 1
            likeliest = TAG_OF_POS[max(odds, key=odds.__getitem__, default="n")]
            tags[place] = "NUM" if word[0].isdigit() else likeliest
        return tags
