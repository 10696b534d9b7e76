"""Loads a hierarchy of the user's own as a wordnet."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Annotated

from lexstore.base.progress import say
from lexstore.errors import check_choice
from lexstore.files.sources import Source, describe_sources, open_source
from lexstore.parameters import Encoding, NewName, Replace, Use
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.storage.catalog.draft import Part
from lexstore.wordnet.writing import write_overlay, write_wordnet

from ..inputs import Query, Rows, chosen_input
from .tables import read_table

_FORMATS = ("table", "obo", "turtle", "rdfxml")
_SIGNS = {
    "obo": r"^(format-version:|\[Term\])",
    "turtle": r"^(?i:@?prefix\s+[\w.-]*:\s*<|@base\b)|^<\w+:[^>\s]+>\s+(a\b|<)",
    "rdfxml": r"\A\W*<[?!\w]",
}


def load_taxonomy(
    store: Session,
    name: NewName,
    path: Annotated[
        Rows | None, "A table, a list of paths, SKOS in Turtle or RDF/XML, or OBO.", Use.ARGUMENT
    ] = None,
    *,
    query: Query = None,
    columns: Annotated[
        str | Sequence[str] | None,
        "A table's columns of parents and children; of ids, parents and labels; or of paths.",
    ] = None,
    levels: Annotated[
        str | Sequence[str] | None, "A table's column for each level, from the top."
    ] = None,
    separator: Annotated[str, "What stands between the steps of a path."] = ">",
    lang: Annotated[str | None, "The labels' main language. Else the file's own, or en."] = None,
    format: Annotated[str | None, f"One of {', '.join(_FORMATS)}. Else the file's own."] = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Load a hierarchy of products, diseases or subjects, as a wordnet."""
    path = chosen_input(store, path, query)
    check_choice("format", format or "table", _FORMATS)
    options = {"lang": lang, "encoding": encoding}
    with store.catalog.new_model(name, "wordnet", replace=replace, options=options) as draft:
        draft.sources = describe_sources(path)
        with open_source(path, encoding) as source:
            format = format or _format_of(source)
            if format == "table":
                taxonomy = read_table(source, _names(columns), _names(levels), separator)
            elif format == "obo":
                from .obo import read_obo

                taxonomy = read_obo(source)
            else:
                from .skos import read_skos

                taxonomy = read_skos(source, format)
        contents, translations = taxonomy.as_wordnet(lang)
        skeleton, _ = write_wordnet(draft, contents)
        draft.parts = [
            Part(
                f"{name}-{words.language}",
                "lemmas",
                partial(write_overlay, contents=words, wordnet=skeleton, links=links),
            )
            for words, links in translations
        ]
    if draft.parts:
        say(f"Its other languages are in {', '.join(part.name for part in draft.parts)}.")
    return draft.model


def _format_of(source: Source) -> str:
    head = source.peek()[:100_000].replace(b"\0", b"").decode("ascii", "ignore")
    found = (name for name, sign in _SIGNS.items() if re.search(sign, head, re.MULTILINE))
    return "table" if source.is_sheet else next(found, "table")


def _names(given: str | Sequence[str] | None) -> list[str]:
    """The shell gives a list of strings, each of which may hold several."""
    names = [given] if isinstance(given, str) else given or ()
    return [name.strip() for each in names for name in str(each).split(",")]
