"""Lists of words that carry grammar rather than meaning."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from lexstore.base.languages import family
from lexstore.base.words import normalize
from lexstore.errors import InvalidOption
from lexstore.files.sources import open_source
from lexstore.storage.database.pool import Database

_ENGLISH = """
    a an the this that these those each every either neither some any no all both few many much
    more most less least several such other another own same enough

    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves oneself
    someone somebody something anyone anybody anything everyone everybody everything nobody nothing
    none who whom whose which what whoever whichever whatever

    about above across after against along among amongst around as at before behind below beneath
    beside besides between beyond by despite down during except for from in inside into of off on
    onto out outside over per since than through throughout till to toward towards under until unto
    up upon via with within without

    and or but nor so yet if unless because although though while whereas whether when whenever
    where wherever why how

    be am is are was were been being have has had having do does did doing done can cannot could
    may might must shall should will would ought

    not also too very just only even ever quite rather then there here now again thus hence however
    therefore else etc e.g. i.e.

    's 're 've 'll 'd 'm n't ca wo ’s ’re ’ve ’ll ’d ’m n’t
"""

ENGLISH = frozenset(_ENGLISH.split())
_LEAST_SHARE_OF_FUNCTION_WORDS = 0.15
SNOWBALL_NAMES = {
    "da": "danish",
    "de": "german",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "ne": "nepali",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ru": "russian",
    "sv": "swedish",
    "tr": "turkish",
}


def stop_list(name: str | Path, encoding: str = "utf-8") -> frozenset[str]:
    """The normalized words of a file, of `english`, or of one of NLTK's lists by its language."""
    if Path(name).expanduser().is_file():
        with open_source(name, encoding) as source:
            return frozenset(normalize(word) for _, line in source.lines() for word in line.split())
    if str(name).lower() in ("english", "en"):
        return ENGLISH
    from nltk.corpus import stopwords

    try:
        return frozenset(map(normalize, stopwords.words(str(name).lower())))
    except LookupError, OSError, ValueError:
        raise InvalidOption(
            f'No stop list "{name}". Give english, a file of words, or the language of an NLTK '
            "list after `python -m nltk.downloader stopwords`."
        ) from None


def stop_words_among(database: Database, words: Sequence[str], language: str | None) -> set[str]:
    """By the Snowball lists that come with PostgreSQL, so that a store's clients all agree."""
    if (name := SNOWBALL_NAMES.get(family(language or ""))) is None:
        return set()
    rows = database.query(
        """SELECT word FROM unnest(%s::text[]) AS word
           WHERE ts_lexize(%s::regdictionary, word) = '{}'""",
        [[word for word in words if word.replace("'", "").isalpha()], f"pg_catalog.{name}_stem"],
    )
    return {word for (word,) in rows}


def likeliest_language(database: Database, shares: Mapping[str, float]) -> str | None:
    """The one whose function words make up most of a text, given its commonest words' shares."""
    words = list(shares)
    found = {code: stop_words_among(database, words, code) for code in SNOWBALL_NAMES}
    found["en"] = set(ENGLISH.intersection(words))
    share, code = max((sum(map(shares.__getitem__, each)), code) for code, each in found.items())
    return code if share >= _LEAST_SHARE_OF_FUNCTION_WORDS else None
