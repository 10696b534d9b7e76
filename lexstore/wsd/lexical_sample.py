"""Reads Senseval's lexical samples. The published ones are not well-formed XML."""

import html
import re
from dataclasses import dataclass, field

from lexstore.base.words import MAX_WORD_LENGTH, normalize
from lexstore.corpus.documents import tokenize
from lexstore.corpus.tags import universal_tag
from lexstore.files.sources import Source

from .tagging import Annotator
from .text import Target, Text

_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"'<>/]+)""")
_TAG = re.compile(
    rf"<(?P<name>/?[A-Za-z][\w:.-]*)(?P<attributes>(?:\s+{_ATTRIBUTE.pattern})*)\s*/?>"
)
_ANY_INSTANCE = re.compile(r"<instance\b")
_NO_TEXT = re.compile(r"<!--.*?-->|<!\[CDATA\[|\]\]>|</?[A-Za-z][^<>\n]{0,200}>", re.DOTALL)
_ITEM = re.compile(r"(?P<word>.*?)(?:[-.](?P<pos>[nvar]))?")


@dataclass
class _Instance:
    id: str = ""
    head: int | None = None
    answers: list[str] = field(default_factory=list)
    forms: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)


def read_sample(source: Source, annotator: Annotator, text: Text) -> None:
    """Each instance is a document of one sentence."""
    whole = "".join(block for _, block in source.blocks())
    tags = list(_TAG.finditer(whole))
    ends = [*(tag.start() for tag in tags[1:]), len(whole)]
    word, pos, instance = "", None, _Instance()

    def line_of(position: int) -> int:
        return whole.count("\n", 0, position) + 1

    for tag, end in zip(tags, ends, strict=True):
        if unread := _ANY_INSTANCE.search(whole, tag.end(), end):
            raise source.error("this <instance> tag is malformed", line_of(unread.start()))
        element, content = tag["name"], html.unescape(_NO_TEXT.sub(" ", whole[tag.end() : end]))
        attributes = {
            name: value.strip(value[0] if value[0] in "\"'" else "")
            for name, value in _ATTRIBUTE.findall(tag["attributes"])
        }
        if element == "lexelt" and (item := _ITEM.fullmatch(attributes.get("item", ""))):
            word, pos = normalize(item["word"]), item["pos"]
        elif element == "instance":
            instance = _Instance(attributes.get("id", ""))
        elif element == "answer" and attributes.get("senseid"):
            instance.answers.append(attributes["senseid"][:MAX_WORD_LENGTH])
        elif element == "head" and instance.head is None:
            instance.head = len(instance.forms)
        if element == "wf":
            instance.forms.append(content.strip())
            instance.tags.append(universal_tag(attributes.get("pos")))
        elif element == "/instance":
            head, forms = instance.head, instance.forms
            if head is None or head >= len(forms) or not 0 < len(word) <= MAX_WORD_LENGTH:
                cause = "an instance needs a <head>, inside a <lexelt item=...>"
                raise source.error(cause, line_of(tag.start()))
            text.begin_sentence(begins_document=True)
            place = len(text.forms) + head
            text.targets.append(Target(place, instance.id, word, pos, answers=instance.answers))
            kinds = instance.tags if len(instance.tags) == len(forms) else annotator.tags(forms)
            for form, kind in zip(forms, kinds, strict=True):
                text.add(form, annotator.lemma(form, kind), kind)
            instance = _Instance()
        elif content.strip():
            instance.forms += tokenize(content)
    if "</lexelt>" not in whole[-1000:]:
        raise source.error("has no closing </lexelt>, so it is truncated. Get a whole copy.")
