"""Stores a wordnet's contents, or those of a lexicon that is laid over another wordnet."""

import re
from collections.abc import Callable, Sequence
from itertools import chain, groupby, pairwise
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Array, Ragged
from lexstore.base.words import MAX_WORD_LENGTH, normalize
from lexstore.errors import BadFile
from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.catalog.draft import Draft, language_codes

from .contents import Contents, SenseEntry
from .counts import intrinsic
from .counts.concepts import Concepts
from .glosses import Glosses, write_glosses
from .hierarchy import build_hierarchy
from .morphology import WordIndex
from .steps import edges_by_kind, step_columns
from .vocabulary import HIERARCHY, POS_ORDER, RELATIONS, alias_key

_DIGIT = re.compile("[0-9]")
_PROBLEMS_SHOWN = 10
_PROBLEMS_KEPT = 1000


class _Senses(NamedTuple):
    """The senses in stored order, one for each word and synset."""

    entries: list[SenseEntry]
    words: list[str]
    pos: list[str]
    numbers: list[int]
    synset_ids: Array


class Skeleton(NamedTuple):
    """What the models that are laid over a wordnet need of it."""

    name: str
    synset_names: Sequence[str]
    depths: Array

    @classmethod
    def of(cls, catalog: Catalog, wordnet: Model) -> "Skeleton":
        return cls(wordnet.name, *catalog.read(wordnet, "lex_wordnet.synset", "name", "depth"))


def write_wordnet(
    draft: Draft, contents: Contents, write_counts: Callable[[Concepts], None] | None = None
) -> tuple[Skeleton, Concepts]:
    """`write_counts` gives the wordnet information content of its own, as a taxonomy always has."""
    ids = np.arange(len(contents.synsets))
    _write_relations(draft, contents, ids)
    senses = _order_senses(contents, ids)
    names, pos = _synset_names(contents, senses), _synset_pos(contents)
    edges = [relation[:2] for relation in contents.relations if relation[2] in HIERARCHY]
    children, parents = np.array(edges, np.int64).reshape(-1, 2).T
    hierarchy, depths, cycles = build_hierarchy(
        np.array(pos), children, parents, contents.is_taxonomy
    )
    for cycle in cycles:
        members = [contents.synsets[synset] for synset in cycle[:_PROBLEMS_SHOWN]]
        lines = [member.line or contents.locate(member.source_id) for member in members]
        listed = ", ".join(member.source_id for member in members)
        others = f" (lines {', '.join(map(str, lines))})" * (len(lines) > 1 and all(lines))
        contents.report(f"a cycle of hypernyms runs through {listed}{others}", lines[0])

    index = _write_lexicon(draft, contents, senses, ids, names, depths)
    _write_aliases(draft, contents, index)
    concepts = Concepts(hierarchy, pos, names, contents.language)
    if write_counts:
        write_counts(concepts)
    elif contents.is_taxonomy:
        concepts.write_ic(draft, intrinsic.seco(concepts))
    else:
        hierarchy.write_ancestry(draft, names)
    if write_counts or contents.is_taxonomy:
        draft.details |= {"has_ic": True, "is_taxonomy": contents.is_taxonomy}
    hierarchy.write_descent(draft)
    glosses = Glosses.of(contents)
    write_glosses(draft, contents, glosses, index)
    columns = {
        "synset_id": senses.synset_ids,
        "tag_count": np.array([entry.tag_count for entry in senses.entries]),
        "sense_number": np.array(senses.numbers),
    }
    steps = step_columns(edges_by_kind(contents, glosses, index, columns), len(ids))
    draft.write("lex_wordnet.step", **steps)
    return Skeleton(draft.name, names, depths), concepts


def write_overlay(
    draft: Draft, contents: Contents, wordnet: Skeleton, links: Sequence[int | None]
) -> None:
    """Store a lexicon under the ids of the wordnet's synsets that `links` gives for its own.

    A synset with no link, or whose link is taken, is kept under a new id, outside the hierarchy.
    """
    base_names, base_depths = wordnet.synset_names, wordnet.depths
    ids, names, depths = np.empty(len(links), np.int64), [], np.full(len(links), np.nan)
    taken = set()
    for place, (synset, link) in enumerate(zip(contents.synsets, links, strict=True)):
        if link is None or link in taken:
            ids[place] = len(base_names) + 1 + place
            names.append(synset.source_id)
            problem = f"{synset.source_id} has no counterpart of its own in {wordnet.name}"
            contents.report(f"{problem}, so it gets no scores", synset.line)
        else:
            taken.add(link)
            ids[place] = link
            names.append(base_names[link])
            depths[place] = base_depths[link] if base_depths[link] >= 0 else np.nan
    _write_relations(draft, contents, ids)
    _write_lexicon(draft, contents, _order_senses(contents, ids), ids, names, depths)


def _synset_pos(contents: Contents) -> list[str]:
    return ["a" if synset.pos == "s" else synset.pos for synset in contents.synsets]


def _order_senses(contents: Contents, ids: Array) -> _Senses:
    synset_pos = _synset_pos(contents)
    pos_rank = [POS_ORDER.index(pos) for pos in synset_pos]
    unique: dict[tuple[str, int], tuple[str, int, int, int]] = {}
    for place, sense in enumerate(contents.senses):
        word = normalize(sense.lemma)
        if len(word) > MAX_WORD_LENGTH:
            cause = f"a lemma is over {MAX_WORD_LENGTH} characters long"
            raise BadFile(contents.label, cause, contents.synsets[sense.synset].line)
        unique.setdefault((word, sense.synset), (word, pos_rank[sense.synset], sense.rank, place))
    ordered = sorted(unique.values())
    entries = [contents.senses[key[3]] for key in ordered]
    numbers = [
        number for _, run in groupby(ordered, itemgetter(0, 1)) for number, _ in enumerate(run, 1)
    ]
    places = [entry.synset for entry in entries]
    words, pos = [key[0] for key in ordered], [synset_pos[place] for place in places]
    return _Senses(entries, words, pos, numbers, ids[np.array(places, np.int64)])


def _synset_names(contents: Contents, senses: _Senses) -> list[str]:
    """NLTK's names: the first lemma and its sense number, with satellites numbered apart."""
    synsets = contents.synsets
    names = [synset.source_id for synset in synsets]
    heads = [normalize(synset.lemmas[0]) if synset.lemmas else None for synset in synsets]
    satellites = 0
    for entry, word, number in zip(senses.entries, senses.words, senses.numbers, strict=True):
        pos = synsets[entry.synset].pos
        satellites = (satellites if number > 1 else 0) + (pos == "s")
        if word == heads[entry.synset]:
            shown = satellites if pos == "s" else number
            names[entry.synset] = f"{word.replace(' ', '_')}.{pos}.{shown:02}"
    return [synset.name or name for synset, name in zip(synsets, names, strict=True)]


def _write_lexicon(
    draft: Draft, contents: Contents, senses: _Senses, ids: Array, names: list[str], depths: Array
) -> WordIndex:
    if not senses.entries:
        raise BadFile(contents.label, "holds no words")
    language = language_codes(contents.language)[0] if contents.language else None
    draft.language, draft.licence, draft.has_pos = contents.language, contents.licence, True

    order = np.argsort(ids).tolist()
    synsets, synset_pos = [contents.synsets[place] for place in order], _synset_pos(contents)
    draft.write(
        "lex_wordnet.synset",
        id=ids[order],
        name=[names[place] for place in order],
        pos=[synset_pos[place] for place in order],
        depth=depths[order],
        **_fields(synsets, "source_id", "offset_id", "ili", "lexname", "definition"),
        **_fields(synsets, "lemmas", "examples"),
    )
    draft.write(
        "lex_wordnet.sense",
        synset_id=senses.synset_ids,
        sense_number=senses.numbers,
        is_satellite=[contents.synsets[entry.synset].pos == "s" for entry in senses.entries],
        word=senses.words,
        pos=senses.pos,
        sense_key=[entry.key for entry in senses.entries],
        **_fields(senses.entries, "lemma", "tag_count", "adjective_position"),
        **_fields(senses.entries, "frames", "examples", "pronunciations"),
    )

    irregular = list(
        dict.fromkeys(
            (normalize(form), pos, normalize(base))
            for form, pos, base in contents.irregular_forms
            if len(form) <= MAX_WORD_LENGTH
        )
    )
    if irregular:
        forms, pos, bases = zip(*irregular, strict=True)
        draft.write("lex_wordnet.irregular_form", form=forms, pos=pos, base=bases)
    index = WordIndex(senses.words, senses.pos, irregular, language)
    _write_words(draft, senses, index)

    draft.details.update(
        synsets=len(synsets),
        words=len(index.first_sense),
        senses=len(senses.entries),
    )
    _report_problems(draft, contents)
    return index


def _write_relations(draft: Draft, contents: Contents, ids: Array) -> None:
    """These need no preparing, so they go first, and the server has work from the start."""
    relations = list(dict.fromkeys(contents.relations))
    sources, targets = (ids[list(map(itemgetter(end), relations))] for end in (0, 1))
    order = np.argsort(sources, kind="stable")
    relations = list(map(relations.__getitem__, order.tolist()))
    draft.write(
        "lex_wordnet.relation",
        source_id=sources[order],
        target_id=targets[order],
        relation=list(map(itemgetter(2), relations)),
        source_lemma=list(map(itemgetter(3), relations)),
        target_lemma=list(map(itemgetter(4), relations)),
    )
    draft.details["relations"] = len(relations)
    if own_kinds := set(map(itemgetter(2), relations)) - set(RELATIONS):
        draft.details["own_relations"] = sorted(own_kinds)


def _write_aliases(draft: Draft, contents: Contents, index: WordIndex) -> None:
    """A concept's own id wins over another's alias, and a label over an id with no digit."""
    aliases: dict[str, tuple[int, str]] = {}
    numbered = list(enumerate(contents.synsets))
    own = ((place, synset.source_id) for place, synset in numbered if contents.is_taxonomy)
    others = ((place, alias) for place, synset in numbered for alias in synset.aliases)
    for place, alias in chain(own, others):
        if len(alias) <= MAX_WORD_LENGTH:
            aliases.setdefault(alias_key(alias), (place, alias))
    if aliases:
        places, spellings = zip(*aliases.values(), strict=True)
        # An id with no key is listed, but a term that is spelled so means the label.
        keys = [
            key if _DIGIT.search(alias) or normalize(alias) not in index.first_sense else None
            for key, alias in zip(aliases, spellings, strict=True)
        ]
        draft.write("lex_wordnet.alias", key=keys, synset_id=places, alias=spellings)
        draft.details["ids"] = len(aliases)


def _fields(entries: Sequence[Any], *names: str) -> dict[str, list[Any]]:
    return {name: list(map(attrgetter(name), entries)) for name in names}


def _write_words(draft: Draft, senses: _Senses, index: WordIndex) -> None:
    words = list(reversed(index.first_sense))
    found = Ragged.of([index.senses(word) for word in words], np.int64)
    letters = "".join([senses.pos[sense] for sense in found.values.tolist()])
    draft.write(
        "lex_wordnet.word",
        word=words,
        pos=[letters[start:stop] for start, stop in pairwise(found.starts.tolist())],
        synset_ids=Ragged(found.starts, senses.synset_ids[found.values]),
    )


def _report_problems(draft: Draft, contents: Contents) -> None:
    if problems := contents.problems:
        draft.details.update(faults=len(problems), problems=problems[:_PROBLEMS_KEPT])
        faults = progress.counted(len(problems), "faults")
        lines = [f"{contents.label} has {faults}:", *problems[:_PROBLEMS_SHOWN]]
        if len(problems) > _PROBLEMS_SHOWN:
            lines.append(f"`lexstore models {draft.name} --json` lists more.")
        progress.say("\n  ".join(lines))
