"""Language codes, and the inflections that a lemmatiser knows in each language."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache

from .words import MAX_WORD_LENGTH, LooseIndex, normalize

_LEMMATISER_NAMES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "fil": "tl"}
_WRITTEN_WITHOUT_VOWELS = ("ar", "fa", "he")


class Inflections:
    """The words that each form stands for. The SQL function `lex_catalog.inflected` agrees."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._words: dict[str, list[str]] = {}
        for form, word in pairs:
            self._words.setdefault(form, []).append(word)
        self._loose = LooseIndex(self._words)

    def words(self, form: str) -> Sequence[str]:
        return self._words.get(form, ())

    def words_loosely(self, form: str) -> list[str]:
        return sorted({word for each in self._loose.alike(form) for word in self._words[each]})


def is_english(language: str | None) -> bool:
    return (language or "").partition("-")[0] == "en"


@cache
def macrolanguages() -> dict[str, str]:
    """The code that people use for a language, by its main variety or other codes: zh for cmn."""
    import langcodes
    from langcodes.data_dicts import NORMALIZED_MACROLANGUAGES

    varieties = {**NORMALIZED_MACROLANGUAGES, "nb": "no", "nob": "no", "nn": "no", "nno": "no"}
    return varieties | {
        langcodes.get(code, normalize=False).to_alpha3(variant): code
        for code in varieties.values()
        for variant in "TB"
    }


def family(language: str) -> str:
    """A language's code without region, script or variety. `lex_measure.language_family` agrees."""
    base = language.lower().replace("_", "-").partition("-")[0]
    return macrolanguages().get(base, base)


def lemma_dictionary(language: str) -> Mapping[str, str]:
    """Simplemma's lemma for each form, or nothing for a language that it lacks."""
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    code = language if language == "nn" else family(language)
    try:
        return DefaultDictionaryFactory(0).get_dictionary(_LEMMATISER_NAMES.get(code, code))
    except ValueError:
        return {}


def unmarked(lemma: str) -> list[str]:
    """The spellings that the Open Multilingual Wordnet's markup stands for, the plainest first.

    A leading `!` flags a lemma, and in Chinese what follows a `+` may be left out.
    """
    word = lemma.removeprefix("!").strip() or lemma
    stem, _, ending = word.partition("+")
    if stem and ending.replace("+", "").isalpha() and not ending.isascii():
        return [stem, word.replace("+", "")]
    return [word]


def other_forms(words: Collection[str], language: str) -> list[tuple[str, str]]:
    """Each form of these normalised words that is spelled otherwise, with its word."""
    marked = (word for word in words if word[:1] == "!" or "+" in word)
    pairs = {(form, word) for word in marked for form in unmarked(word) if form != word}
    return sorted(pairs.union(_listed_forms(words, language)))


def _listed_forms(words: Collection[str], language: str) -> Iterator[tuple[str, str]]:
    loose = LooseIndex(words)
    # There, a word without its vowel marks is first of all itself, and not a form of another.
    omits_vowels = family(language) in _WRITTEN_WITHOUT_VOWELS

    @cache
    def spelled(lemma: str) -> list[str]:
        """The dictionary may spell a lemma with other accents than the model does."""
        word = normalize(lemma)
        return [word] if word in words else loose.alike(word)

    for written, lemma in lemma_dictionary(language).items():
        for word in spelled(lemma):
            form = normalize(written)
            is_itself = form == word or (omits_vowels and loose.alike(form))
            if not is_itself and len(form) <= MAX_WORD_LENGTH:
                yield form, word
