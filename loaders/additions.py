"""Makes a wordnet from another, with more words and concepts."""

from collections.abc import Sequence
from dataclasses import replace as changed
from functools import partial
from typing import Annotated

import numpy as np

from lexstore.base.progress import counted, say
from lexstore.base.words import normalize
from lexstore.errors import BadFile, InvalidOption, UnknownModel
from lexstore.files.sources import describe_sources, open_source
from lexstore.parameters import Encoding, NewName, Replace, Use, WordnetName
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.catalog.draft import Draft, Part
from lexstore.wordnet.contents import Contents
from lexstore.wordnet.counts import intrinsic
from lexstore.wordnet.counts.concepts import Concepts
from lexstore.wordnet.lexicon import Lexicon
from lexstore.wordnet.reading import read_contents
from lexstore.wordnet.writing import write_overlay, write_wordnet

from .addition_tables import read_additions
from .inputs import Query, Rows, chosen_input
from .lmf import read_lmf

_AFTER_THE_OLD_SENSES = 1 << 30


def load_additions(
    store: Session,
    name: NewName,
    path: Annotated[
        Rows | None,
        "A table of word, pos, hypernym or synonym, and definition; or a WN-LMF lexicon extension.",
        Use.ARGUMENT,
    ] = None,
    *,
    query: Query = None,
    wordnet: WordnetName = None,
    carry: Annotated[
        str | Sequence[str], "A counts or lemmas model of the old wordnet, to copy as NAME-MODEL."
    ] = (),
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Make a new wordnet from another, with your own words, synonyms and concepts added."""
    path, catalog = chosen_input(store, path, query), store.catalog
    parent = catalog.find(wordnet, "wordnet")
    names = (carry if isinstance(carry, str) else ",".join(carry)).replace(",", " ").split()
    carried = [catalog.find(each, "counts", "lemmas") for each in dict.fromkeys(names)]
    if strangers := [each.name for each in carried if each.wordnet_id != parent.id]:
        raise InvalidOption(
            f"{', '.join(strangers)} was made for another wordnet than {parent.name}."
        )
    lexicon, counts = catalog.load(Lexicon, parent, parent), _usual_counts(store, parent)
    parents = list(dict.fromkeys([parent, counts or parent]))
    with catalog.new_model(
        name, "wordnet", replace=replace, parents=parents, options={"encoding": encoding}
    ) as draft:
        draft.sources = describe_sources(path)
        with open_source(path, encoding) as source:
            is_xml = not source.is_sheet and b"<Lexic" in source.peek().replace(b"\0", b"")
            additions = read_lmf(source, None, True) if is_xml else read_additions(source, lexicon)
        contents, _ = read_contents(catalog, parent)
        _merge(additions, contents, lexicon, name)
        skeleton, concepts = write_wordnet(draft, contents, partial(_carry, catalog, counts, draft))
        for model in carried:
            write = partial(_carry, catalog, model, concepts=concepts)
            if model.kind == "lemmas":
                words, ids = read_contents(catalog, model)
                links = [each if each < lexicon.size else None for each in ids]
                write = partial(write_overlay, contents=words, wordnet=skeleton, links=links)
            draft.parts.append(Part(f"{name}-{model.name}", model.kind, write))
    if draft.parts:
        say(f"Carried over as {', '.join(part.name for part in draft.parts)}.")
    return draft.model


def _usual_counts(store: Session, wordnet: Model) -> Model | None:
    try:
        return store.request("lin", wordnet.name).model
    except UnknownModel, InvalidOption:
        return None


def _merge(additions: Contents, contents: Contents, lexicon: Lexicon, name: str) -> None:
    """A synset of the additions that has a `name` is the old wordnet's synset of that name."""
    contents.label, contents.problems = additions.label, additions.problems
    places, senses = [], len(contents.senses)
    for synset in additions.synsets:
        if synset.name is None:
            places.append(len(contents.synsets))
            source_id = synset.source_id or f"{name}-{len(contents.synsets) - lexicon.size + 1}"
            contents.synsets.append(changed(synset, source_id=source_id, offset_id=None, lemmas=[]))
        elif (place := lexicon.find_synset(synset.name)) is None:
            cause = (
                f"{lexicon.wordnet.name} has no {synset.name}. Name the wordnet that it extends."
            )
            raise BadFile(additions.label, cause, synset.line)
        else:
            places.append(place)
            old = contents.synsets[place]
            old.definition = "; ".join(filter(None, [old.definition, synset.definition])) or None
            old.examples = [*old.examples, *synset.examples]
    for synset, place in zip(additions.synsets, places, strict=True):
        lemmas = contents.synsets[place].lemmas
        lemmas += [x for x in synset.lemmas if normalize(x) not in map(normalize, lemmas)]
    known = {(normalize(sense.lemma), sense.synset) for sense in contents.senses}
    for sense in additions.senses:
        if (normalize(sense.lemma), places[sense.synset]) not in known:
            sense.synset, sense.rank = places[sense.synset], _AFTER_THE_OLD_SENSES
            contents.senses.append(sense)
    for source, target, kind, ours, theirs in additions.relations:
        contents.relations.append((places[source], places[target], kind, ours, theirs))
        new, above = contents.synsets[places[source]], contents.synsets[places[target]]
        if kind == "hypernym":
            new.lexname = new.lexname or above.lexname
    contents.irregular_forms += additions.irregular_forms
    concepts = counted(len(contents.synsets) - lexicon.size, "concepts")
    say(f"Adding {concepts} and {counted(len(contents.senses) - senses, 'senses')}.")


def _carry(catalog: Catalog, counts: Model | None, draft: Draft, concepts: Concepts) -> None:
    """A new concept gets what smoothing gave each old one. Intrinsic counts are worked out anew."""
    if counts is None or "totals" not in counts.details:
        method = counts.options.get("method", "seco") if counts else "seco"
        return concepts.write_ic(draft, intrinsic.METHODS[method](concepts))
    (old,) = catalog.read(counts, "lex_corpus.concept", "count")
    added = np.zeros(concepts.size)
    added[len(old) :] = counts.options.get("smoothing", 1)
    count = np.pad(old, (0, concepts.size - len(old))) + concepts.hierarchy.sum_upwards(added)
    totals = np.array([counts.details["totals"].get(chr(pos), 0) for pos in concepts.pos])
    return concepts.write_counts(draft, count, totals + concepts.totals(added))
