"""Loads a wordnet in either format."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from lexstore.errors import BadFile, InvalidOption
from lexstore.files.sources import describe_sources, open_sources
from lexstore.parameters import Encoding, File, ModelRef, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.wordnet.contents import Contents
from lexstore.wordnet.vocabulary import HIERARCHY
from lexstore.wordnet.writing import Skeleton, write_overlay, write_wordnet

from .ili import assign_ili, link_by_ili
from .lmf import OtherLexicons, read_lmf
from .wndb import is_wndb_file, read_wndb

_ARCHIVES = {".zip", ".tar", ".tgz"}


def load_wordnet(
    store: Session,
    name: NewName,
    path: Annotated[File, "A WNDB folder or archive, or a WN-LMF file."],
    *,
    lexicon: Annotated[str | None, "The id of the lexicon, in a WN-LMF file with several."] = None,
    wordnet: Annotated[
        ModelRef | None,
        "Take relations from this wordnet, through the interlingual index. A lexicon with no "
        "hierarchy of its own uses the default wordnet.",
    ] = None,
    ili: Annotated[File | None, "A table that maps the interlingual index to offsets."] = None,
    lang: Annotated[str | None, "Its language, if the file does not say, or is wrong."] = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Load a wordnet in WNDB or WN-LMF form."""
    sources = describe_sources([path, ili] if ili else path)
    contents = read_wordnet(Path(path), lexicon, encoding)
    contents.language = lang or contents.language
    if ili:
        assign_ili(contents, ili, encoding)
    base = _base_wordnet(store, contents, wordnet, name)
    options = {"lexicon": lexicon, "lang": lang, "encoding": encoding}
    kind, parents = ("lemmas", [base]) if base else ("wordnet", [])
    with store.catalog.new_model(
        name, kind, replace=replace, parents=parents, options=options
    ) as draft:
        draft.sources = sources
        if base:
            links = link_by_ili(store.catalog, contents, base)
            write_overlay(draft, contents, Skeleton.of(store.catalog, base), links)
        else:
            write_wordnet(draft, contents)
    return draft.model


def read_wordnet(
    path: Path,
    lexicon: str | None = None,
    encoding: str = "utf-8",
    wanted: Callable[[str], bool] = lambda _: True,
) -> Contents:
    is_collection = path.expanduser().is_dir() or bool(_ARCHIVES & {*path.suffixes[-2:]})
    if not is_collection and is_wndb_file(path.name):
        raise BadFile(path, "is one file of a wordnet. Name the folder that holds it.")
    if is_collection and (contents := read_wndb(path, encoding, wanted)):
        return contents
    sources = open_sources(
        path, wanted=lambda label: ".xml" in Path(label).name.lower() or not is_collection
    )
    found, others, faults = [], [], []
    for source in sources:
        try:
            found.append(read_lmf(source, lexicon))
        except OtherLexicons as refusal:
            others += refusal.lexicons
        except BadFile as fault:  # perhaps of a file that is not the one wanted
            faults.append(fault)
    if len(found) == 1 and (lexicon or not (others or faults)):
        return found[0]
    if faults:
        raise faults[0]
    if others and not found:
        raise OtherLexicons(str(path), others)
    cause = "several WN-LMF files. Name one, or give --lexicon."
    raise BadFile(path, f"holds {cause if found else 'no data.noun and no WN-LMF file'}")


def _base_wordnet(
    store: Session, contents: Contents, named: ModelRef | None, name: str
) -> Model | None:
    """The wordnet that a lexicon takes its relations from, if it needs one."""
    has_ili = any(synset.ili for synset in contents.synsets)
    if named and not has_ili:
        raise InvalidOption(f"{contents.label} has no interlingual index to link to {named} by.")
    is_flat = not contents.is_taxonomy and not any(
        relation[2] in HIERARCHY for relation in contents.relations
    )
    has_base = any(model.name != name for model in store.catalog.unnamed("wordnet"))
    needs_base = named or (has_ili and is_flat and has_base)
    return store.catalog.find(named, "wordnet") if needs_base else None
