"""The rules that split text in any script into tokens and sentences.

Every rule looks at one chunk: a run of characters between white space. So the corpus reader applies
them once to each distinct chunk. `lex_measure.tokens` applies the same patterns in SQL.
"""

import sys
from typing import NamedTuple

import regex

# Chinese characters and hiragana, which no spaces divide, and their punctuation: a chunk each.
UNSPACED = "\u3001-\u3004\u3008-\u3011\u3041-\u3096\u3400-\u9fff！，：；？\U00020000-\U000323af"
WHITE_SPACE = "".join(filter(str.isspace, map(chr, range(0x3001))))

_ABBREVIATIONS = """
    adm al approx apr aug ave avv ca capt cf ch co col corp dec dept dott dr feb fig figs gen gov hr
    inc jan jr jul jun lt ltd messrs mlle mme mr mrs ms mt nov nr oct pag pp prof rep rev sen sept
    sgt sig sr sra st viz vol vols vs bzw гг им проф см стр ул
"""
_ELIDED = "c d j l m n s t un quest all dall dell nell sull quell qu jusqu lorsqu puisqu"


class CharacterClasses(NamedTuple):
    """Each as it stands between the brackets of a regular expression."""

    letter: str = r"\p{L}"
    capital: str = r"\p{Lu}"
    digit: str = r"\p{Nd}"
    in_word: str = r"\p{L}\p{N}\p{M}"

    def spelled_out(self, last: int = sys.maxunicode) -> "CharacterClasses":
        """As ranges of the characters up to this one, since PostgreSQL's depend on the locale."""
        characters = "".join(map(chr, range(last + 1)))
        runs = (regex.findall(f"[{members}]+", characters) for members in self)
        return CharacterClasses(*("".join(f"{run[0]}-{run[-1]}" for run in each) for each in runs))


def token_patterns(classes: CharacterClasses) -> list[str]:
    """What a token may be, in order of precedence. Else it is a run of one mark.

    Python and PostgreSQL must read each alike.
    """
    in_word = f"[{classes.in_word}]"
    clitic = _any_of("n't 's 're 've 'll 'd 'm").replace("'", "['’]") + f"(?!{in_word})"
    letters = f"(?:(?!{clitic}){in_word})+"
    joiner = f"[-‐_&·\u00ad\u200c\u200d]|(?!{clitic})['’]"
    in_number = f"(?<=[{classes.digit}])[.,:](?=[{classes.digit}])"
    vowels = "aeiouhyàâèéêîòô"
    return [
        f"{_any_of('http:// https:// www.')}.*[{classes.in_word}_/]",
        f"(?:[{classes.letter}][.]){{2,}}(?!{in_word})",  # U.S., e.g.
        f"(?:{_any_of(_ABBREVIATIONS)}|(?!I)[{classes.capital}])[.](?![{classes.in_word}.])",
        clitic,
        f"{_any_of(_ELIDED)}['’](?=[{vowels}{vowels.upper()}])",  # l'acqua, qu'il
        f"{letters}(?:(?:{joiner}|{in_number}){letters})*",
    ]


def _any_of(words: str) -> str:
    """A pattern for these words in any letter case."""
    spelled = (
        "".join(c if c == "'" else f"[{c}{c.upper()}]" for c in word) for word in words.split()
    )
    return f"(?:{'|'.join(spelled)})"


_TOKEN = regex.compile("|".join([*token_patterns(CharacterClasses()), r"(.)\1*"]))
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}…]+")
_CLOSER = regex.compile(r"""[\p{Pe}\p{Pf}\p{Pi}"'_*]+""")
_CONTINUATION = regex.compile(r"\P{Alnum}*\p{Ll}|[,;:\p{Pe}\p{Sentence_Terminal}]")
_WORD = regex.compile(r"[\p{L}\p{N}]")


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
