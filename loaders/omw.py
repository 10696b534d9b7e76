"""Loads the Open Multilingual Wordnet's tab files: other languages' words for synsets."""

import csv
import re
from collections.abc import Sequence
from typing import Annotated

from lexstore.base.languages import unmarked
from lexstore.base.words import normalize
from lexstore.corpus.documents import read_sentences
from lexstore.corpus.files import describe_corpus
from lexstore.errors import InvalidOption
from lexstore.files.sources import Source, describe_sources, open_source
from lexstore.parameters import Encoding, File, NewName, Replace, Use, WordnetName
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.storage.catalog.draft import language_codes
from lexstore.wordnet.contents import Contents, IrregularForm, SenseEntry, SynsetEntry
from lexstore.wordnet.writing import Skeleton, write_overlay

from .inputs import Query, Rows, chosen_input
from .offsets import check_fit, offset_id

# An offset, a separator, then `ita:lemma`, `ita:def` or the like, and the values.
_ROW = re.compile(
    r'\s*"?(\d{1,8})-([nvars])"?\s*?([\t,; |])\s*"?(?:([\w-]+):)??'
    r"(lemma|def|exe)\b([^\t,; |]*) *\3(.*)",
    re.I,
)
_EXPECTED = "expected a row such as `02084071-n  ita:lemma  cane`"
_LOOKS_LIKE_ROW = re.compile(r'\s*"?\d{4}')


def load_lemmas(
    store: Session,
    name: NewName,
    path: Annotated[Rows | None, "A tab file, such as wn-data-ita.tab.", Use.ARGUMENT] = None,
    *,
    query: Query = None,
    wordnet: WordnetName = None,
    lang: Annotated[str | None, "Its language, if the file has none, or several."] = None,
    forms: Annotated[
        Sequence[File] | File, "A treebank in CoNLL-U, whose inflected forms it is to know too."
    ] = (),
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Add another language's words to a wordnet, from an Open Multilingual Wordnet tab file."""
    path = chosen_input(store, path, query)
    base = store.catalog.find(wordnet, "wordnet")
    options = {"lang": lang, "encoding": encoding}
    with (
        store.catalog.new_model(
            name, "lemmas", replace=replace, parents=[base], options=options
        ) as draft,
    ):
        draft.sources = describe_sources(path)
        with open_source(path, encoding) as source:
            contents = _read(source, lang)
        if forms:
            draft.sources += describe_corpus(forms)
            contents.irregular_forms += _treebank_forms(forms, encoding, contents)
        offsets, indexes, lexnames = store.catalog.read(
            base, "lex_wordnet.synset", "offset_id", "ili", "lexname"
        )
        ids = {offset: synset for synset, offset in enumerate(offsets)}
        lines = {synset.source_id: synset.line or 0 for synset in contents.synsets}
        check_fit(contents.label, lines, ids, base.name)
        links = [ids.get(synset.source_id) for synset in contents.synsets]
        for synset, link in zip(contents.synsets, links, strict=True):
            if link is not None:
                synset.ili, synset.lexname = indexes[link], lexnames[link]
        write_overlay(draft, contents, Skeleton.of(store.catalog, base), links)
    return draft.model


def _treebank_forms(
    treebank: Sequence[File] | File, encoding: str, contents: Contents
) -> list[IrregularForm]:
    words = {normalize(sense.lemma) for sense in contents.senses}
    seen = {
        IrregularForm(normalize(form), pos, normalize(lemma))
        for sentence in read_sentences(treebank, "conllu", encoding)
        for form, pos, lemma in zip(sentence.forms, sentence.pos, sentence.lemmas, strict=True)
        if pos and lemma
    }
    return sorted(each for each in seen if each.form != each.base and each.base in words)


def _read(source: Source, lang: str | None) -> Contents:
    contents = Contents(source.label, language=lang)
    wanted = language_codes(lang) if lang else None
    places: dict[str, int] = {}
    languages: dict[str, None] = {}
    strays: list[int] = []
    for number, line in source.lines():
        row = _ROW.match(line)
        if row is None:
            header = [cell.strip('"') for cell in line.split("\t")]
            if header[0].startswith("#") and len(header) >= 4 and not contents.licence:
                contents.language, contents.licence = lang or header[1].strip(), header[3].strip()
            elif _LOOKS_LIKE_ROW.match(line) or (places and line.strip('\t,;" ')[:1] not in "#"):
                strays.append(number)
                contents.report(f"{_EXPECTED}, so this one was left out", number)
            continue
        offset, pos, separator, language, field, subfield, rest = row.groups()
        if language:
            languages[language.lower()] = None
            if wanted and language.lower() not in wanted:
                continue
        label = offset_id(offset, pos)
        if (place := places.setdefault(label, len(places))) == len(contents.synsets):
            contents.synsets.append(SynsetEntry(label, label[-1], label, line=number))
        synset, field = contents.synsets[place], field.lower()
        if separator == "\t" and not line.startswith('"'):  # a quote is then part of the text
            values = rest.split("\t")
        else:
            values = next(csv.reader([rest], delimiter=separator))
        if field == "lemma":
            values = [value for value in values if value.strip()][:1]  # the rest are remarks
        elif len(values) > 1:
            values = values[1:]  # a definition or example has its number in front
        text = separator.join(values).strip(f"{separator} ")
        if field == "def":
            synset.definition = f"{synset.definition}; {text}" if synset.definition else text
        elif field == "exe":
            synset.examples = [*synset.examples, text]
        elif ":" not in subfield and text and text not in ("GAP!", "PSEUDOGAP!"):
            lemma, *longer = unmarked(text.replace("_", " "))
            contents.irregular_forms += [IrregularForm(each, synset.pos, lemma) for each in longer]
            if lemma not in synset.lemmas:
                synset.lemmas.append(lemma)
                contents.senses.append(SenseEntry(lemma, place))
    if strays and not languages and not places:
        raise source.error(_EXPECTED, strays[0])
    if not lang and len(languages) > 1:
        raise InvalidOption(f"{source.label} holds {', '.join(languages)}. Pick one with --lang.")
    contents.language = lang or next(iter(languages), contents.language)
    if contents.senses and not contents.language:
        raise InvalidOption(f"{source.label} does not name its language. Give it with --lang.")
    return contents
