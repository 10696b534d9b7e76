"""Finds the paths between two nouns, spells them as patterns, and counts what fills their slots."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from lexstore.base import progress
from lexstore.base.arrays import Array
from lexstore.base.numbering import GrowingArray
from lexstore.corpus.reader import CorpusReader, whole_sentences
from lexstore.corpus.tokens import Run
from lexstore.errors import InvalidOption
from lexstore.spaces.counts import Matrix

from .links import (
    BE,
    BLANK,
    COPULA_SUBJECT,
    INFINITIVE,
    OBJECT,
    POSSESSOR,
    PREPOSITION,
    SUBJECT,
    Clauses,
    Lemmas,
    matches,
)

_RUN_SIZE = 200_000


class Path(NamedTuple):
    """The numbers of words and roles. In "X find solution to Y", `solution` is in the middle."""

    x_role: int
    head: int
    particle: int
    middle_role: int
    middle: int
    middle_particle: int
    y_role: int


class Instances(NamedTuple):
    """Each time that a stored corpus has a pattern, with the positions of its slots' words."""

    patterns: Array
    x: Array
    y: Array


class OneSlot(NamedTuple):
    """Patterns with a subject alone, as "X die", "X is buried" and "X is wife"."""

    patterns: list[str]
    slots: Matrix
    instances: Instances


class PatternCounts(NamedTuple):
    patterns: list[str]  # the most frequent first
    frequencies: Array
    fillers: list[str]
    slots: Matrix  # row 2i counts the fillers of X in pattern i, and row 2i + 1 those of Y
    forms: list[tuple[str, str]]  # the inflections of the patterns' words, with their lemmas
    verbs: set[str]  # the words that head a clause with a subject
    instances: Instances
    one_slot: OneSlot


class _Found(NamedTuple):
    """A column for each path."""

    fields: Array
    fillers: Array  # the lemmas in X and Y
    positions: Array  # of those two words; 0 outside a stored corpus

    @classmethod
    def of(cls, table: Array, clauses: Clauses, run: Run) -> "_Found":
        """The table's last two rows are places in the run."""
        fields, places = np.split(table, [-2])
        positions = (
            np.zeros_like(places, np.int8) if run.positions is None else run.positions[places]
        )
        return cls(fields.copy(), clauses.lemmas[places], positions)

    @classmethod
    def joined(cls, parts: list["_Found"]) -> "_Found":
        return cls(*map(np.hstack, zip(*parts, strict=True)))


def count_patterns(reader: CorpusReader, runs: Iterable[Run], min_count: int) -> PatternCounts:
    """Count the runs that `reader` gives, keeping the paths that occur `min_count` times."""
    lemmas, paths, subjects = Lemmas(reader), [], []
    as_verb = GrowingArray(np.int64)
    for run in whole_sentences(runs, _RUN_SIZE):
        clauses = Clauses(run, lemmas)
        as_verb.count(clauses.words[clauses.links.heads[clauses.links.roles == SUBJECT]])
        paths.append(_Found.of(_paths(clauses), clauses, run))
        subjects.append(_Found.of(_lone_subjects(clauses), clauses, run))
    if not paths:
        raise InvalidOption("The corpus holds no words. Check its path.")
    with progress.task("Counting paths"):
        found, words = _Found.joined(paths), lemmas.words.texts
        del paths
        if not found.fields.size:
            raise InvalidOption(
                "The corpus has no path between two nouns. Paraphrases need parses: check that "
                "its UPOS, HEAD and DEPREL columns are filled."
            )
        texts, patterns = _numbered(
            found.fields, min_count, lambda path: _spell(Path(*path), words)
        )
        if not texts:
            raise InvalidOption(f"No path occurs {min_count} times. Lower --min-count.")
        kept = patterns >= 0
        rows = (2 * patterns[kept] + np.array([[0], [1]])).ravel()
        fillers, columns = np.unique(found.fillers[:, kept].ravel(), return_inverse=True)
        return PatternCounts(
            texts,
            np.bincount(patterns[kept]),
            [words[filler] for filler in fillers.tolist()],
            _tally(rows, columns, (2 * len(texts), len(fillers))),
            _forms(lemmas, texts),
            {words[each] for each in np.flatnonzero(as_verb.values > 0).tolist()} - {"be"},
            Instances(patterns[kept], *found.positions[:, kept]),
            _one_slot(_Found.joined(subjects), min_count, words, fillers),
        )


def _numbered(
    fields: Array, min_count: int, spell: Callable[[list[int]], str]
) -> tuple[list[str], Array]:
    """The frequent patterns, the commonest first, and each path's number among them or else -1."""
    _, examples, path_of, counts = np.unique(_keys(fields), True, True, True)
    frequent = np.flatnonzero(counts >= min_count)
    spelled = list(map(spell, fields[:, examples[frequent]].T.tolist()))
    # Paths that read alike are one pattern.
    texts, text_of = np.unique(np.array(spelled, object), return_inverse=True)
    order = np.argsort(-np.bincount(text_of, counts[frequent]), kind="stable")
    pattern_of = np.full(len(counts), -1, np.int32)
    pattern_of[frequent] = np.argsort(order)[text_of]
    return texts[order].tolist(), pattern_of[path_of]


def _tally(rows: Array, columns: Array, shape: tuple[int, int]) -> Matrix:
    cells = rows.astype(np.int32), columns.astype(np.int32)
    return coo_array((np.ones(len(rows), np.int32), cells), shape).tocsr()


def _one_slot(found: _Found, min_count: int, words: Sequence[str], fillers: Array) -> OneSlot:
    """A word that fills no slot of a longer pattern can show no likeness, so is not counted."""

    def spell(fields: list[int]) -> str:
        has_copula, head, particle = fields
        return f"X {'is ' * has_copula}{words[head]} {words[particle]}".strip()

    texts, patterns = _numbered(found.fields, min_count, spell)
    kept, subjects = patterns >= 0, found.fillers[0]
    shared = kept & np.isin(subjects, fillers)
    columns = np.searchsorted(fillers, subjects[shared])
    slots = _tally(patterns[shared], columns, (len(texts), len(fillers)))
    return OneSlot(texts, slots, Instances(patterns[kept], *found.positions[:, kept]))


def _lone_subjects(clauses: Clauses) -> Array:
    """A column for each clause with no object: whether it reads with "is", its head and particle,
    and the places of its subject and head."""
    links = clauses.links
    has_object = np.zeros(len(clauses.words), bool)
    has_object[links.heads[(links.roles == OBJECT) | (links.roles == INFINITIVE)]] = True
    heads, roles, subjects = links.where(
        (links.roles <= COPULA_SUBJECT)
        & clauses.is_filler[links.dependents]
        & ~has_object[links.heads]
        & (clauses.lemmas[links.heads] > BE)
    )
    has_copula = (roles == COPULA_SUBJECT) | clauses.is_passive[heads]
    rows = has_copula, clauses.words[heads], clauses.particles[heads], subjects, heads
    return np.array(rows, np.int32)


def _paths(clauses: Clauses) -> Array:
    """A column for each path: the fields of `Path`, then the places of X and Y."""
    links, lemmas = clauses.links, clauses.lemmas
    words, particles = clauses.words, clauses.particles
    arms = links.where(clauses.is_filler[links.dependents] & (links.roles != INFINITIVE))

    def table(*fields: Array | int, x: Array, y: Array) -> Array:
        rows = np.broadcast_arrays(*fields, x, y)
        return np.array(rows, np.int32)[:, (x != y) & (lemmas[x] != lemmas[y])]

    # One link: "X is Y", "X's Y", "X of Y".
    heads, roles, others = arms.where(clauses.is_noun[arms.heads])
    precedes = roles <= POSSESSOR
    direct = table(
        *(np.where(precedes, roles, SUBJECT), BLANK, BLANK, OBJECT, BLANK, BLANK),
        np.where(precedes, OBJECT, roles),
        x=np.where(precedes, others, heads),
        y=np.where(precedes, heads, others),
    )

    # Two links from one head: "X write Y", "X is author of Y", "move from X to Y".
    left, right = (arms.where(each) for each in matches(arms.heads, arms.heads))
    in_order = np.where(
        np.minimum(left.roles, right.roles) >= PREPOSITION,
        (left.roles != right.roles) & (left.dependents < right.dependents),
        left.roles < right.roles,
    )
    left, right = left.where(in_order), right.where(in_order)
    head = left.roles, words[left.heads], particles[left.heads]
    short = table(*head, OBJECT, BLANK, BLANK, right.roles, x=left.dependents, y=right.dependents)

    # From a subject, through a word in the middle: "X find solution to Y", "X try to kill Y".
    left, bridge = arms.where(arms.roles <= COPULA_SUBJECT), links.where(links.roles >= OBJECT)
    right = arms.where(arms.roles >= OBJECT)
    in_left, in_bridge = matches(left.heads, bridge.heads)
    in_both, in_right = matches(bridge.dependents[in_bridge], right.heads)
    left, bridge = left.where(in_left[in_both]), bridge.where(in_bridge[in_both])
    right = right.where(in_right)
    head = left.roles, words[left.heads], particles[left.heads]
    middle = bridge.roles, words[right.heads], particles[right.heads]
    long = table(*head, *middle, right.roles, x=left.dependents, y=right.dependents)
    return np.hstack((direct, short, long))


def _keys(table: Array) -> Array:
    """One number for each column, the same only for equal columns."""
    keys = np.zeros(table.shape[1], np.int64)
    for line in table:
        is_used = np.bincount(line) > 0
        radix = int(is_used.sum())
        if (int(keys.max(initial=0)) + 1) * radix >= 2**63:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * radix + (np.cumsum(is_used) - 1)[line]
    return keys


def _spell(path: Path, words: Sequence[str]) -> str:
    def marker(role: int) -> str:
        return words[role - PREPOSITION] if role >= PREPOSITION else "to" * (role == INFINITIVE)

    head = f"{'is' if path.head == BE else words[path.head]} {words[path.particle]}"
    middle = f"{marker(path.middle_role)} {words[path.middle]} {words[path.middle_particle]}"
    x = {SUBJECT: "X", COPULA_SUBJECT: "X is", POSSESSOR: "X's"}.get(path.x_role)
    if path.y_role == POSSESSOR:
        text = f"{x} Y's {head}"
    elif x:
        text = f"{x} {head} {middle} {marker(path.y_role)} Y"
    else:
        text = f"{head} {marker(path.x_role)} X {marker(path.y_role)} Y"
    return " ".join(text.split())


def _forms(lemmas: Lemmas, patterns: list[str]) -> list[tuple[str, str]]:
    words, used = lemmas.words.texts, set(" ".join(patterns).split())
    pairs = zip(lemmas.forms.values.tolist(), lemmas.lemmas.values.tolist(), strict=True)
    inflected = {(words[form], words[lemma]) for form, lemma in pairs if form != lemma > BE}
    return sorted(pair for pair in inflected if pair[1] in used)
