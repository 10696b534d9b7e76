"""Reads raw text, CoNLL-U, SemCor, all-words XML and lexical samples, with any answers."""

import html
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from xml.parsers import expat

from lexstore.corpus import formats
from lexstore.corpus.documents import source_documents
from lexstore.corpus.plain import Blocks
from lexstore.corpus.reader import Corpus, corpus_sources
from lexstore.corpus.tokenizer import tokenize
from lexstore.files.sources import Source, open_source
from lexstore.words import MAX_WORD_LENGTH, normalize

from .tagging import Annotator
from .text import POS_OF_TAG, TAG_OF_POS, Target, Text, universal_tag

Keys = dict[str, list[str]]

_KEY_FILE = re.compile(r".*\.key(\.txt)?", re.IGNORECASE)
_DATA_SUFFIX = re.compile(r"(\.data)?\.xml(\.\w+)?$", re.IGNORECASE)
# Published lexical samples are not well-formed XML, so they are read tag by tag.
_SAMPLE_PART = re.compile(r"""<(/?\w+)((?:\s+\w+=(?:"[^"]*"|'[^']*'))*)\s*/?>([^<]*)""")
_ATTRIBUTE = re.compile(r"""(\w+)=(["'])(.*?)\2""")


def read_text(
    corpus: Corpus, annotator: Annotator, encoding: str = "utf-8", answers: bool = False
) -> Text:
    """With `answers`, all-words XML takes them from the key files among or beside its files."""
    text, keys, needing_keys = Text(), Keys(), []
    for source, _ in corpus_sources(corpus, encoding):
        if _KEY_FILE.fullmatch(source.name):
            keys |= _read_keys(source)
            continue
        rest = source.blocks()
        blocks = chain([head := next(rest, (1, ""))], rest)
        format = formats.BY_SUFFIX.get(source.suffix) or formats.guess_format(head[1])
        if re.search(r"<lexelt\b", head[1][:2000]):
            text.has_instances = True
            _read_sample(source, blocks, annotator, text)
        elif format != "semcor" and re.match(r"\s*<(\?xml|corpus\b)", head[1]):
            first, text.has_instances = len(text.targets), True
            _read_all_words(source, blocks, annotator, text)
            needing_keys.append((source, range(first, len(text.targets))))
        elif format in ("conllu", "semcor", "tagged"):
            _read_tagged(source, blocks, format, annotator, text)
        else:
            annotator.read("".join(block for _, block in blocks), text)
    for source, places in needing_keys if answers else ():
        own = _keys_beside(source, encoding) or keys
        if not any(text.targets[place].id in own for place in places):
            raise source.error(
                "has no answers. Name its key file too, or put NAME.gold.key.txt beside it."
            )
        for place in places:
            target = text.targets[place]
            text.targets[place] = target._replace(answers=own.get(target.id, ()))
    return text


def _keys_beside(source: Source, encoding: str) -> Keys:
    path = Path(source.label)
    start = _DATA_SUFFIX.sub("", path.name)
    for file in sorted(path.parent.iterdir()) if path.is_file() else ():
        if re.fullmatch(rf"{re.escape(start)}(\.gold)?\.key\b.*", file.name):
            with open_source(file, encoding) as keys:
                return _read_keys(keys)
    return {}


def _read_keys(source: Source) -> Keys:
    keys = {}
    for line, row in source.lines():
        if len(fields := row.split()) == 1:
            raise source.error("expected an instance's id and then its sense keys", line)
        if fields:
            keys[fields[0]] = fields[1:]
    return keys


def _read_all_words(source: Source, blocks: Blocks, annotator: Annotator, text: Text) -> None:
    parser, content, token = expat.ParserCreate("utf-8"), list[str](), dict[str, str]()
    size = len(text.forms)

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal token
        token = attributes
        content.clear()
        if name in ("corpus", "text", "sentence"):
            text.begin_sentence(name != "sentence")

    def end(name: str) -> None:
        if name in ("wf", "instance"):
            form, tag = "".join(content).strip(), universal_tag(token.get("pos"))
            lemma = normalize(token.get("lemma", "")) or annotator.lemma(form, tag)
            place = text.add(form, lemma, tag)
            if name == "instance":
                if "id" not in token:
                    raise source.error("an instance has no id", parser.CurrentLineNumber)
                text.targets.append(Target(place, token["id"], lemma, POS_OF_TAG.get(tag)))

    def refuse_entity(*_: object) -> None:
        raise source.error("declares an entity, which is not allowed", parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = content.append, refuse_entity
    text.begin_sentence(begins_document=True)
    try:
        for line, block in blocks:
            parser.Parse((block.lstrip() if line == 1 else block).encode())
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = f"is not well-formed XML: {expat.ErrorString(error.code)}"
        raise source.error(cause, error.lineno) from None
    if len(text.forms) == size:
        raise source.error("is XML, but has no <wf> or <instance> of the all-words format")


def _read_sample(source: Source, blocks: Blocks, annotator: Annotator, text: Text) -> None:
    """Each instance is a document of one sentence."""
    whole = "".join(block for _, block in blocks)
    word, pos, name, head = "", None, "", None
    answers: list[str] = []
    tokens: list[tuple[str, str | None]] = []
    for part in _SAMPLE_PART.finditer(whole):
        element, content = part[1], html.unescape(part[3])
        attributes = {key: value for key, _, value in _ATTRIBUTE.findall(part[2])}
        if element == "lexelt":
            item = re.fullmatch(r"(.*?)(?:[-.]([nvar]))?", attributes.get("item", ""))
            word, pos = (normalize(item[1]), item[2]) if item else ("", None)
        elif element == "instance":
            name, head, answers, tokens = attributes.get("id", ""), None, [], []
        elif element == "answer" and attributes.get("senseid"):
            answers.append(attributes["senseid"][:MAX_WORD_LENGTH])
        elif element == "head" and head is None:
            head = len(tokens)
        if element == "wf":
            tokens.append((content.strip(), universal_tag(attributes.get("pos"))))
        elif element == "/instance":
            if head is None or head >= len(tokens) or not 0 < len(word) <= MAX_WORD_LENGTH:
                line = whole.count("\n", 0, part.start()) + 1
                raise source.error("an instance needs a <head>, inside a <lexelt item=...>", line)
            forms, tags = [form for form, _ in tokens], [tag for _, tag in tokens if tag]
            text.begin_sentence(begins_document=True)
            text.targets.append(Target(len(text.forms) + head, name, word, pos, answers=answers))
            for form, tag in zip(
                forms, tags if len(tags) == len(forms) else annotator.tags(forms), strict=True
            ):
                text.add(form, annotator.lemma(form, tag), tag)
        elif not content.isspace():
            tokens += [(form, None) for form in tokenize(content)]
    if "</lexelt>" not in whole[-1000:]:
        raise source.error("has no closing </lexelt>, so it is truncated. Get a whole copy.")


def _read_tagged(
    source: Source, blocks: Blocks, format: str, annotator: Annotator, text: Text
) -> None:
    """A target's id is the number of its sentence and then of its word, from 1."""
    for document in source_documents(source, blocks, format):
        text.begin_sentence(begins_document=True)
        for sentence in document.sentences:
            text.begin_sentence()
            forms, keys, tags = (
                sentence.forms,
                sentence.sense_keys,
                list(map(universal_tag, sentence.tags)),
            )
            if format == "semcor":
                tokens = _as_tagged(forms, tags, keys, annotator)
            else:
                tokens = annotator.tokens(forms, tags, sentence.lemmas)
            for first, stop, lemma, tag, is_content in tokens:
                place = text.add(" ".join(forms[first:stop]).replace("_", " "), lemma, tag)
                if is_content and sentence.tags[first] != "AUX":
                    name, key = f"{len(text.sentence_starts)}.{first + 1}", keys[first]
                    answers = [key] if key else []
                    text.targets.append(
                        Target(place, name, lemma, POS_OF_TAG[tag], answers=answers)
                    )


def _as_tagged(
    forms: list[str], tags: list[str], keys: list[str | None], annotator: Annotator
) -> Iterator[tuple[int, int, str, str, bool]]:
    for place, (form, tag, key) in enumerate(zip(forms, tags, keys, strict=True)):
        lemma, _, code = (key or "").partition("%")
        if pos := dict(zip("12345", "nvara", strict=True)).get(code[:1]):
            yield place, place + 1, normalize(lemma), TAG_OF_POS[pos], True
        else:
            yield (
                place,
                place + 1,
                annotator.lemma(form, tag),
                tag if form[-1].isalnum() else ".",
                False,
            )
