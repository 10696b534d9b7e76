"""Splits text in any script into tokens and sentences, by rules alone.

Every rule looks at one chunk: a run of characters between white space. So a corpus reader can apply
them once to each distinct chunk, and get the result that these functions give.
"""

import re
from collections.abc import Iterator

import regex

Span = tuple[int, int]

# Chinese characters and hiragana, which no spaces divide, and their punctuation: a chunk each.
UNSPACED = "\u3001-\u3004\u3008-\u3011\u3041-\u3096\u3400-\u9fff！，：；？\U00020000-\U000323af"

_ABBREVIATIONS = """
    adm al approx apr aug ave avv ca capt cf ch co col corp dec dept dott dr feb fig figs gen gov hr
    inc jan jr jul jun lt ltd messrs mlle mme mr mrs ms mt nov nr oct pag pp prof rep rev sen sept
    sgt sig sr sra st viz vol vols vs bzw гг им проф см стр ул
"""
_CHUNK = re.compile(f"[{UNSPACED}]|[^\\s{UNSPACED}]+")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_LETTER = r"[\p{L}\p{N}\p{M}]"
_CLITIC = rf"(?:n['’]t|['’](?:s|re|ve|ll|d|m))(?!{_LETTER})"
_TOKEN = regex.compile(
    rf"""
      (?:https?://|www\.)\S*[\w/]
    | (?:\p{{L}}\.){{2,}}(?!{_LETTER})                            # U.S., e.g.
    | (?:{"|".join(_ABBREVIATIONS.split())}|(?-i:(?!I)\p{{Lu}}))\.(?!{_LETTER}|\.)
    | {_CLITIC}
    | (?:[cdjlmnst]|un|quest|(?:a|da|de|ne|su|que)ll|(?:jus|lors|puis)?qu)
      ['’](?=[aeiouhyàâèéêîòô])                                   # l'acqua, qu'il
    | (?:(?!{_CLITIC}){_LETTER})++
      (?:(?:[-‐_&·\u00ad\u200c\u200d]|(?!{_CLITIC})['’]|(?<=\d)[.,:](?=\d))
         (?:(?!{_CLITIC}){_LETTER})++)*
    | (\S)\1*
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}…]+")
_CLOSER = regex.compile(r"""[\p{Pe}\p{Pf}\p{Pi}"'_*]+""")
_CONTINUATION = regex.compile(r"\P{Alnum}*\p{Ll}|[,;:\p{Pe}\p{Sentence_Terminal}]")
_WORD = regex.compile(r"[\p{L}\p{N}]")


def tokenize(text: str) -> list[str]:
    """The words and punctuation marks of a text, as written."""
    return [token for chunk in _CHUNK.findall(text) for token in split_chunk(chunk)]


def words(text: str) -> list[str]:
    """The tokens of a text that are not punctuation, in lower case."""
    return [token.lower() for token in tokenize(text) if is_word(token)]


def split_sentences(text: str) -> list[list[str]]:
    """The tokens of each sentence. A line break is a space, and an empty line ends a sentence."""
    return [[text[start:end] for start, end in sentence] for sentence in sentence_spans(text)]


def sentence_spans(text: str) -> Iterator[list[Span]]:
    """For each sentence, where each of its tokens starts and ends."""
    sentence: list[Span] = []
    may_end, position = False, 0
    for chunk in _CHUNK.finditer(text):
        new_paragraph = _PARAGRAPH_BREAK.search(text, position, chunk.start())
        if sentence and (new_paragraph or (may_end and may_begin_sentence(chunk[0]))):
            yield sentence
            sentence = []
        tokens, position = split_chunk(chunk[0]), chunk.start()
        for token in tokens:
            sentence.append((position, position := position + len(token)))
        may_end = may_end_sentence(tokens)
    if sentence:
        yield sentence


def is_word(token: str) -> bool:
    """Whether a token holds a letter or digit."""
    return token.isalnum() or _WORD.search(token) is not None


def split_chunk(chunk: str) -> list[str]:
    """Tokens that together spell the chunk."""
    if chunk.isalnum():
        return [chunk]
    if chunk[-1] in ",;)" and chunk[:-1].isalnum():  # common enough to spare the pattern
        return [chunk[:-1], chunk[-1]]
    return [match[0] for match in _TOKEN.finditer(chunk)]


def may_end_sentence(tokens: list[str]) -> bool:
    """Whether a chunk's tokens end in a full stop or the like, before any quotes and brackets."""
    for token in reversed(tokens):
        if token.isalnum() or not _CLOSER.fullmatch(token):
            return not token.isalnum() and _SENTENCE_END.fullmatch(token) is not None
    return False


def may_begin_sentence(chunk: str) -> bool:
    return chunk[0].isupper() or _CONTINUATION.match(chunk) is None
