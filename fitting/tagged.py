"""Reads SemCor, a treebank and WordNet's examples as sentences with the tagger's classes."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from lexstore.base.words import normalize
from lexstore.corpus.documents import read_sentences, tokenize
from lexstore.corpus.tags import POS_OF_TAG, universal_tag
from lexstore.files.sources import open_source
from lexstore.wordnet.lexicon import ALWAYS, SOMETIMES, Lexicon
from lexstore.wsd.tagger import open_class

_AUXILIARIES = ("be", "have", "do")
_PLACEHOLDERS = ("person%1:03", "group%1:03", "location%1:03")  # SemCor's senses for names


class Tagged(NamedTuple):
    forms: list[str]
    classes: list[str | None]  # None where the source does not say
    multiwords: set[tuple[int, str]]  # the first token and lemma of each


class Document(NamedTuple):
    sentences: list[Tagged]
    tag_counts: list[int]  # the wordnet's, without those that were counted in this document


def semcor(path: Path, lexicon: Lexicon) -> Iterator[Document]:
    senses = {key: sense for sense, key in enumerate(lexicon.sense_column("sense_key"))}
    for _, group in groupby(read_sentences(path), lambda sentence: sentence.document):
        document = Document([], list(lexicon.tag_counts))
        for sentence in group:
            tagged = Tagged([], [], set())
            for form, tag, key in zip(
                sentence.forms, sentence.tags, sentence.sense_keys, strict=True
            ):
                sense = senses.get(key)
                if sense is not None:
                    document.tag_counts[sense] = max(document.tag_counts[sense] - 1, 0)
                    if " " in lexicon.index.words[sense]:
                        tagged.multiwords.add((len(tagged.forms), lexicon.index.words[sense]))
                parts = tokenize(form.replace("_", " ")) if "_" in form else [form]
                if len(parts) > 1:
                    tagged.multiwords.add((len(tagged.forms), normalize(form)))
                own = _semcor_class(form, tag or ".", key or "", sense, lexicon)
                if len(parts) > 1:
                    tagged.classes.extend(
                        own if own == "NAME" and part[0].isupper() else None for part in parts
                    )
                else:
                    tagged.classes.extend([own] * len(parts))
                tagged.forms.extend(parts)
            document.sentences.append(tagged)
        if document.tag_counts != lexicon.tag_counts:  # the archive holds its manuals too
            yield document


def _semcor_class(form: str, tag: str, key: str, sense: int | None, lexicon: Lexicon) -> str | None:
    """Only the sense-tagged words' parts of speech were checked by hand."""
    word, universal = normalize(form), universal_tag(tag)
    if form[0].isupper() and key.startswith(_PLACEHOLDERS) and not key.startswith(word):
        return "NAME"
    if sense is not None:
        lemma, pos = lexicon.index.words[sense], lexicon.sense_column("pos")[sense]
        if pos == "n" and lexicon.capitals[sense] >= (SOMETIMES if form[0].isupper() else ALWAYS):
            return "NAME"
        return None if " " in lemma else open_class(word, lemma, pos)
    verbs = [lemma for lemma, _ in lexicon.index.base_forms(word, "v")]
    if tag == "MD" or (universal == "VERB" and not key and set(verbs) & set(_AUXILIARIES)):
        return "AUX"
    return None if universal in POS_OF_TAG or key else universal


def treebank(path: Path, lexicon: Lexicon) -> Document:
    with open_source(path) as source:
        rows = [line.split("\t") for _, line in source.lines()]
    sentences = []
    for is_sentence, group in groupby(rows, lambda row: len(row) == 10):
        if is_sentence and (words := [row for row in group if row[0].isdigit()]):
            classes = [_treebank_class(*row[1:5], relation=row[7]) for row in words]
            sentences.append(Tagged([row[1] for row in words], classes, set()))
    return Document(sentences, lexicon.tag_counts)


def _treebank_class(form: str, lemma: str, upos: str, xpos: str, relation: str) -> str | None:
    if form.lower() == "to":  # as in the all-words sets
        return "PRT"
    if upos == "PROPN":
        return "NAME"
    if upos == "AUX" and relation != "cop":
        return "AUX"
    if upos in ("PUNCT", "SYM", "INTJ", "X") or xpos == "WRB":
        return {"PUNCT": ".", "SYM": "."}.get(upos, "X")
    pos = POS_OF_TAG.get(universal_tag(xpos))
    return open_class(normalize(form), normalize(lemma), pos) if pos else universal_tag(xpos)


def examples(lexicon: Lexicon) -> Document:
    """In each, only the word that it is an example of has a class."""
    sentences = []
    for lemmas, pos, texts in zip(
        *map(lexicon.synset_column, ("lemmas", "pos", "examples")), strict=True
    ):
        for forms in map(tokenize, texts or ()):
            words = list(map(normalize, forms))
            found = [
                (place, open_class(word, lemma, pos))
                for place, word in enumerate(words)
                for lemma, _ in lexicon.index.base_forms(word, pos)
                if lemma in lemmas
            ]
            # WordNet lists far more participles as adjectives than texts use as such.
            is_participle = pos == "a" and any(
                lexicon.base_forms(words[at], "v") for at, _ in found
            )
            if len(found) == 1 and not (
                is_participle and words[found[0][0]].endswith(("ing", "ed"))
            ):
                classes = [dict(found).get(place) for place in range(len(forms))]
                sentences.append(Tagged(forms, classes, set()))
    return Document(sentences, lexicon.tag_counts)
