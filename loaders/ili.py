"""The interlingual index, which names the same concept in different wordnets."""

import re

from lexstore.errors import BadFile, InvalidOption
from lexstore.files.sources import AnyPath, open_source
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.contents import Contents

from .offsets import check_fit, offset_id

_ROW = re.compile(r"\b(i\d+)\W+(\d{8})-([nvars])\b")


def assign_ili(contents: Contents, path: AnyPath, encoding: str) -> None:
    """Give synsets their index from a table of `i35545  00001740-n` rows."""
    by_offset, lines = {}, {}
    with open_source(path, encoding) as source:
        for number, line in source.lines():
            if row := _ROW.search(line.lower()):
                offset = offset_id(row[2], row[3])
                by_offset[offset], lines[offset] = row[1], number
    if not by_offset:
        raise BadFile(path, "has no rows of an index and an offset, such as `i35545 00001740-n`")
    known = {synset.offset_id for synset in contents.synsets if synset.offset_id}
    check_fit(path, lines, known, contents.label)
    for synset in contents.synsets:
        synset.ili = by_offset.get(synset.offset_id or "", synset.ili)


def link_by_ili(catalog: Catalog, contents: Contents, wordnet: Model) -> list[int | None]:
    """For each synset, the id of the wordnet's synset with the same index."""
    (indexes,) = catalog.read(wordnet, "lex_wordnet.synset", "ili")
    ids = {ili: synset for synset, ili in enumerate(indexes) if ili}
    links = [ids.get(synset.ili) for synset in contents.synsets]
    if all(link is None for link in links):
        raise InvalidOption(
            f"{contents.label} shares no interlingual index with {wordnet.name}. "
            "Name another with --wordnet, or load that one with --ili."
        )
    return links
