"""From raw text or bare tokens to lemmas, parts of speech and the senses that they allow."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from lexstore.base.languages import is_english
from lexstore.base.words import PARTS_OF_SPEECH, normalize
from lexstore.corpus.documents import Sentence, sentences_in
from lexstore.corpus.phrases import Phrases
from lexstore.corpus.stop_words import ENGLISH, stop_words_among
from lexstore.corpus.tags import POS_OF_TAG, TAG_OF_POS, universal_tag
from lexstore.corpus.tokenizer import UNSPACED, is_word
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.lexicon import ALWAYS, Lexicon, Reading
from lexstore.wordnet.vocabulary import HYPHENATED_PATTERN

from . import tagger
from .multiwords import Multiword, TaggedWords, english_multiwords
from .names import Names
from .tagger import CLASSES, OPEN_CLASSES, WordFeatures, open_class, word_features
from .text import Target, Text

Chances = Sequence[float]  # of each of the tagger's classes

_REMEMBERED_WORDS = 200_000
_SENTENCES_AT_ONCE = 1000
_POS_OF_SYNSET_TYPE = dict(zip("12345", "nvara", strict=True))
_COLUMN = {name: column for column, name in enumerate(CLASSES)}
_CERTAINLY = {name: [float(name == other) for other in CLASSES] for name in CLASSES}
_TAG_OF_CLASS = {name: TAG_OF_POS.get(name[0], name) for name in CLASSES}
_TAG_OF_CLASS |= {"NAME": "NOUN", "AUX": "VERB"}
_NAME_TAGS = ("PROPN", "NNP", "NP")
_LEAST_CONTENT_CHANCE = 0.3
_LEAST_WORDS_TO_JUDGE = 3  # whether a sentence is English
_ELIDED_LENGTH = 3  # with its apostrophe, as in c' and po'
_UNSPACED = re.compile(f"([{UNSPACED}])")
_HYPHENATED = re.compile(HYPHENATED_PATTERN)


class Lemmatized(NamedTuple):
    """One or more tokens of a sentence that are one lemma."""

    first: int
    stop: int
    lemma: str
    tag: str
    senses: Sequence[int] = ()  # that it may have; none unless it is a content word
    chance: float = 1.0  # that the lemma and the tag are right


class _Word(NamedTuple):
    normalized: str
    readings: dict[str, Reading]  # by open class, the likeliest first


class Annotator:
    """Get one with `catalog.load(Annotator, wordnet, lexicon)`."""

    def __init__(self, catalog: Catalog, wordnet: Model, lexicon: Model) -> None:
        self._lexicon = catalog.load(Lexicon, wordnet, lexicon)
        self._is_english = is_english(lexicon.language)
        self._word = lru_cache(_REMEMBERED_WORDS)(self._find_word)
        self._features = lru_cache(_REMEMBERED_WORDS)(self._find_features)

    def read(self, raw: str) -> Text:
        """A string as one document, with every content word as a target."""
        text = Text()
        for sentence, chances in self.classified(map(self.with_parts, sentences_in(raw)), text):
            self.add(text, sentence, chances, raw=raw)
        return text

    def classified(
        self, sentences: Iterable[Sentence], text: Text | None = None
    ) -> Iterator[tuple[Sentence, list[Chances]]]:
        """Each sentence with its tokens' classes: by the corpus's own tags, or else the tagger's.

        `text` notes the tagger's name, if that is used.
        """
        stream = iter(sentences)
        while batch := list(islice(stream, _SENTENCES_AT_ONCE)):
            bare = [each.forms for each in batch if not any(each.tags)]
            if bare and text and self._is_english:
                text.tagger = tagger.NAME
            guessed = self._guessed(bare)
            for each in batch:
                yield each, self._given(each) if any(each.tags) else next(guessed)

    def tags(self, forms: Sequence[str]) -> list[str]:
        return tags_of(next(self._guessed([forms])))

    def lemma(self, form: str, tag: str) -> str:
        word, pos = self._word(form), POS_OF_TAG.get(tag)
        fitting = (each.lemma for each in word.readings.values() if each.pos == pos)
        return next(fitting, word.normalized)

    def add(
        self,
        text: Text,
        sentence: Sentence,
        chances: list[Chances],
        prefix: str = "",
        raw: str | None = None,
    ) -> None:
        """Append a sentence, with the lemmas that it lacks.

        A target's id is the prefix and then its span or, where the corpus is already split, the
        numbers of its sentence and word, from 1.
        """
        forms, keys = sentence.forms, sentence.sense_keys
        tokens = self._sense_tagged(sentence) if any(keys) else self._tokens(sentence, chances)
        is_foreign = not any(sentence.tags) and self._is_foreign(forms)
        text.foreign_sentences += is_foreign
        text.begin_sentence()
        for token in tokens:
            span, key = sentence.span(token.first, token.stop), keys[token.first]
            if span and raw:
                form = raw[slice(*span)]
            else:
                form = " ".join(forms[token.first : token.stop]).replace("_", " ")
            place = text.add(form, token.lemma, token.tag)
            if (token.senses and not is_foreign) or (key and token.tag in POS_OF_TAG):
                name = (
                    f"{span[0]}-{span[1]}"
                    if span
                    else f"{len(text.sentence_starts)}.{token.first + 1}"
                )
                text.targets.append(
                    Target(
                        token=place,
                        id=prefix + name,
                        word=token.lemma,
                        pos=POS_OF_TAG[token.tag],
                        span=span or (None, None),
                        answers=[key] if key else (),
                        senses=token.senses,
                        chance=token.chance,
                        places=range(token.first, token.stop),
                    )
                )

    def with_parts(self, sentence: Sentence) -> Sentence:
        """Raw text with each hyphenated word that the wordnet lacks cut into its parts."""

        def is_compound(form: str) -> bool:
            return (
                "-" in form and bool(_HYPHENATED.fullmatch(form)) and not self._word(form).readings
            )

        if sentence.offsets[0] is None or not any(map(is_compound, sentence.forms)):
            return sentence
        forms: list[str] = []
        offsets: list[int | None] = []
        for form, offset in zip(sentence.forms, sentence.offsets, strict=True):
            for part in re.finditer("[^-]+|-" if is_compound(form) else "(?s).+", form):
                forms.append(part[0])
                offsets.append((offset or 0) + part.start())
        blanks = dict.fromkeys(("lemmas", "pos", "tags", "sense_keys"), [None] * len(forms))
        return sentence._replace(forms=forms, offsets=offsets, **blanks)  # type: ignore[arg-type]

    def _guessed(self, sentences: Sequence[Sequence[str]]) -> Iterator[list[Chances]]:
        numbers: dict[str, int] = {}
        as_written = [form for forms in sentences for form in forms]
        sentences = list(
            map(self._in_usual_case if self._is_english else _with_elisions, sentences)
        )
        tokens = [numbers.setdefault(form, len(numbers)) for forms in sentences for form in forms]
        if self._is_english:
            words, lengths = list(map(self._features, numbers)), list(map(len, sentences))
            chances = tagger.english_tagger().chances(words, np.array(tokens), np.array(lengths))
            spellings = np.array(list(numbers), object)[tokens]
            lowered = np.flatnonzero(spellings != np.array(as_written, object))
            chances[lowered, _COLUMN["n"]] += chances[lowered, _COLUMN["NAME"]]
            chances[lowered, _COLUMN["NAME"]] = 0
            rows = (row.tolist() for row in chances)
        else:
            words_alone = self._without_context(list(numbers))
            rows = (words_alone[token] for token in tokens)
        for forms in sentences:
            yield list(islice(rows, len(forms)))

    def _in_usual_case(self, forms: Sequence[str]) -> Sequence[str]:
        """In a headline or a list, capitals do not show that a common word is a name."""
        words = [form for form in forms if form.isalpha() and form not in ENGLISH]
        if len(words) < _LEAST_WORDS_TO_JUDGE or not all(word[0].isupper() for word in words):
            return forms
        capitals = self._lexicon.capitals

        def is_common(form: str) -> bool:
            word = self._word(form)
            first = [self._senses(each)[0] for each in word.readings.values()][:1]
            return word.normalized in ENGLISH or any(capitals[each] != ALWAYS for each in first)

        common = set(filter(is_common, words))
        is_plain = 3 * len(common) > 2 * len(set(words))  # else it is mostly names
        return [form.lower() if is_plain and form in common else form for form in forms]

    def _without_context(self, forms: list[str]) -> list[Chances]:
        """Other languages have no tagger, so each word has the classes of its readings."""
        words = list(map(self._word, forms))
        stop_words = stop_words_among(
            self._lexicon.catalog.database,
            [word.normalized for word in words],
            self._lexicon.model.language,
        )

        def chances(word: _Word) -> Chances:
            is_elided = word.normalized.endswith("'") and len(word.normalized) <= _ELIDED_LENGTH
            if word.normalized in stop_words or is_elided or not word.readings:
                return _CERTAINLY["X" if is_word(word.normalized) else "."]
            shares = {name: reading.frequency for name, reading in word.readings.items()}
            return [shares.get(name, 0) / sum(shares.values()) for name in CLASSES]

        return list(map(chances, words))

    def _given(self, sentence: Sentence) -> list[Chances]:
        def class_of(form: str, lemma: str | None, pos: str | None, tag: str | None) -> str:
            if tag and tag.upper().startswith(_NAME_TAGS):
                return "NAME"
            if pos is None:
                universal = universal_tag(tag)
                return universal if universal in CLASSES else "AUX" if universal == "VERB" else "X"
            lemma = normalize(lemma) if lemma else self.lemma(form, TAG_OF_POS[pos])
            return open_class(normalize(form), lemma, pos)

        classes = map(
            class_of, sentence.forms, sentence.lemmas, sentence.pos, sentence.tags, strict=True
        )
        return [_CERTAINLY[name] for name in classes]

    def _sense_tagged(self, sentence: Sentence) -> Iterator[Lemmatized]:
        """The corpus has joined its own multiword lemmas, and only its tagged words count."""
        tags = map(universal_tag, sentence.tags)
        for place, (form, tag) in enumerate(zip(sentence.forms, tags, strict=True)):
            lemma, _, code = (sentence.sense_keys[place] or "").partition("%")
            if pos := _POS_OF_SYNSET_TYPE.get(code[:1]):
                yield Lemmatized(place, place + 1, normalize(lemma), TAG_OF_POS[pos])
            else:
                kind = tag if form[-1].isalnum() else "."
                yield Lemmatized(place, place + 1, self.lemma(form, tag), kind)

    def _tokens(self, sentence: Sentence, chances: list[Chances]) -> Iterator[Lemmatized]:
        """The tokens once multiword lemmas are joined."""
        words, classes = list(map(self._word, sentence.forms)), classes_of(chances)
        tagged = TaggedWords(sentence.forms, [word.normalized for word in words], classes)
        if self._is_english:
            found = english_multiwords(tagged, self._lexicon)
        else:
            found = list(self._longest_multiwords(sentence, tagged))
        multiwords = {each.first: each for each in found}
        particles = {each.stop - 1 for each in found if each.is_split}
        first = 0
        while first < len(words):
            word, stop = words[first], first + 1
            if (given := sentence.lemmas[first]) and self._word(given).readings:
                word = self._word(given)
            if joined := multiwords.get(first):
                stop = stop if joined.is_split else joined.stop
                senses = self._lexicon.index.own_senses(joined.lemma, joined.pos)
                tag = TAG_OF_POS[joined.pos]
                yield Lemmatized(first, stop, joined.lemma, tag, senses, joined.chance)
            elif first in particles:
                yield Lemmatized(first, stop, word.normalized, "PRT")
            elif word.readings and sum(chances[first][: _COLUMN["AUX"]]) >= _LEAST_CONTENT_CHANCE:
                yield self._content_word(first, word, chances[first], tagged, bool(given))
            else:
                lemma = self.lemma(given or word.normalized, tag := _TAG_OF_CLASS[classes[first]])
                yield Lemmatized(first, stop, lemma, tag)
            first = stop

    def _content_word(
        self, place: int, word: _Word, chances: Chances, sentence: TaggedWords, is_lemma: bool
    ) -> Lemmatized:
        by_pos = {
            pos: chances[_COLUMN[pos]] + chances[_COLUMN[f"{pos}+"]] for pos in PARTS_OF_SPEECH
        }
        as_name, form, own_senses = chances[_COLUMN["NAME"]], sentence.forms[place], self._senses
        nouns = [own_senses(each) for each in word.readings.values() if each.pos == "n"]
        is_common = form.islower() and (
            not self._is_english or any(map(self._names.of_common_word, nouns))
        )
        if sentence.classes[place] == "NAME" and not is_common:
            is_whole = sentence.classes[max(place - 1, 0) : place + 2].count("NAME") == 1
            for reading in filter(None, map(word.readings.get, ("n", "n+"))):
                own = own_senses(reading)
                if reading is word.readings.get("n+"):  # Americans are many, and Adams is not
                    own = self._names.of_common_word(own)
                if own and (named := self._names.of_name(form, own, is_whole)):
                    return Lemmatized(place, place + 1, reading.lemma, "NOUN", named, as_name)
            if not form.islower():
                return Lemmatized(place, place + 1, word.normalized, "NOUN")
        by_pos["n"] += as_name

        def chance_of(name: str) -> float:
            """A reading with no rival in its part of speech gets all of that."""
            has_rival = name[0] in word.readings and f"{name[0]}+" in word.readings
            if has_rival and is_lemma:
                return by_pos[name[0]] * (name == name[0])
            return chances[_COLUMN[name]] if has_rival else by_pos[name[0]]

        best = max(word.readings, key=chance_of)
        reading, senses = word.readings[best], own_senses(word.readings[best])
        if self._is_english and reading.pos == "n":
            is_spelled = best == "n"
            senses = self._names.of_common_word(senses) or (senses if is_spelled else ())
        tag = TAG_OF_POS[reading.pos]
        return Lemmatized(place, place + 1, reading.lemma, tag, senses, chance_of(best))

    def _senses(self, reading: Reading) -> Sequence[int]:
        return self._lexicon.index.own_senses(reading.lemma, reading.pos)

    def _longest_multiwords(self, sentence: Sentence, tagged: TaggedWords) -> Iterator[Multiword]:
        """In a script with no spaces each character is a token, so most words are multiword."""
        lemmas, phrases = self._spaced_out
        free = 0
        for first in range(len(tagged.words)):
            for stop, term in reversed(phrases.matches_at(tagged.words, first) * (first >= free)):
                lemma, span = lemmas.get(term, term), sentence.span(first, stop)
                is_broken = term in lemmas and span and span[1] - span[0] > len(lemma)
                is_grammar = term not in lemmas and set(tagged.classes[first:stop]) == {"X"}
                if (readings := self._word(lemma).readings) and not (is_broken or is_grammar):
                    yield Multiword(first, stop, lemma, next(iter(readings.values())).pos)
                    free = stop
                    break

    @cached_property
    def _spaced_out(self) -> tuple[dict[str, str], Phrases]:
        unspaced = filter(_UNSPACED.search, self._lexicon.words)
        lemmas = {" ".join(_UNSPACED.sub(r" \1 ", word).split()): word for word in unspaced}
        spellings = lru_cache(_REMEMBERED_WORDS)(self._lexicon.index.spellings)
        return lemmas, Phrases([*self._lexicon.words, *lemmas], spellings)

    @cached_property
    def _names(self) -> Names:
        return Names(self._lexicon)

    def _is_foreign(self, forms: Sequence[str]) -> bool:
        """Whether most of a sentence's words are not English. `Il` would else be Illinois."""
        if not self._is_english:
            return False
        inner = (form for form in forms[1:] if form.islower())  # no names
        words = [self._word(form) for form in (forms[0], *inner) if form.isalpha()]
        is_common = tagger.english_tagger().knows  # for a wordnet of one field's terms
        known = sum(
            word in ENGLISH or (len(word) > 2 and (bool(readings) or is_common(word)))
            for word, readings in words
        )
        return len(words) >= _LEAST_WORDS_TO_JUDGE and 2 * known < len(words)

    def _find_word(self, form: str) -> _Word:
        word, readings = normalize(form), dict[str, Reading]()
        for reading in self._lexicon.readings(word):
            if (name := open_class(word, reading.lemma, reading.pos)) in OPEN_CLASSES:
                readings.setdefault(name, reading)
        return _Word(word, readings)

    def _find_features(self, form: str) -> WordFeatures:
        return word_features(form, self._lexicon, self._lexicon.tag_counts)


def _with_elisions(forms: Sequence[str]) -> Sequence[str]:
    """Italian `po'` is no river. The tokenizer cuts off an apostrophe that ends a word."""
    following = [*forms[1:], ""]
    return [
        f"{form}'" if mark in ("'", "’") and len(form) < _ELIDED_LENGTH else form
        for form, mark in zip(forms, following, strict=False)
    ]


def classes_of(chances: Iterable[Chances]) -> list[str]:
    return [CLASSES[row.index(max(row))] for row in chances]


def tags_of(chances: Iterable[Chances]) -> list[str]:
    return [_TAG_OF_CLASS[name] for name in classes_of(chances)]
