"""Scores lexical patterns and suggested hypernyms against a wordnet."""

import random
from typing import Annotated, NamedTuple

import numpy as np

from lexstore.applications.relations.placement import source_of_neighbors, vote, voters
from lexstore.base import progress
from lexstore.errors import InvalidOption
from lexstore.parameters import (
    ModelRef,
    NeighborSource,
    Use,
)
from lexstore.scoring.query import Rows
from lexstore.scoring.session import Session
from lexstore.spaces.matching import Words
from lexstore.spaces.thesaurus import space_of
from lexstore.wordnet.navigation import open_wordnet

_PATTERNS = """
    SELECT pattern, relation, max(pairs), count(*), avg((
        found = relation OR relation = 'contrast' AND found IN ('antonym', 'coordinate')
    ) IS TRUE::integer)::float8
    FROM (
        SELECT *, count(*) OVER same AS pairs,
            row_number() OVER (same ORDER BY md5(x || ' ' || y)) AS draw
        FROM lex.pattern_pairs WHERE model = %(model)s AND count >= %(least)s
        WINDOW same AS (PARTITION BY pattern)) AS pair,
        lex.relation_between(x, y, %(wordnet)s) AS found
    WHERE draw <= %(sample)s
        AND EXISTS (SELECT FROM lex.lookup(x, model => %(wordnet)s))
        AND EXISTS (SELECT FROM lex.lookup(y, model => %(wordnet)s))
    GROUP BY 1, 2 ORDER BY 2, 3 DESC"""


class PatternScore(NamedTuple):
    pattern: str
    relation: str
    pairs: int
    judged: int  # of a sample, those whose words the wordnet has
    precision: float  # the share of these that it relates in the same way


class Placement(NamedTuple):
    method: str
    words: int
    exact: float  # the share whose first suggestion is a direct hypernym
    within_three: float  # or an ancestor up to three levels above
    in_first_five: float  # with a direct hypernym among five suggestions


def evaluate_patterns(
    store: Session,
    model: Annotated[ModelRef | None, "A patterns model. Else the default.", Use.ARGUMENT] = None,
    wordnet: Annotated[ModelRef | None, "The wordnet to judge by. Else the default."] = None,
    *,
    min_count: Annotated[int, "Judge only pairs that were seen so often."] = 1,
    sample: Annotated[int, "How many pairs of each pattern to judge."] = 1000,
) -> Rows[PatternScore]:
    """Give each lexical pattern's precision against a wordnet.

    A contrast is right for antonyms and coordinates. A wordnet has gaps, so these are floors.
    """
    name = store.catalog.find(model, "patterns").name
    given = {"model": name, "wordnet": wordnet, "least": min_count, "sample": sample}
    return Rows(PatternScore, map(PatternScore._make, store.sql(_PATTERNS, given)))


def evaluate_placement(
    store: Session,
    model: Annotated[NeighborSource, Use.ARGUMENT] = None,
    wordnet: Annotated[ModelRef | None, "The wordnet to hide words from. Else the default."] = None,
    *,
    words: Annotated[int, "How many to hide."] = 500,
) -> list[Placement]:
    """Hide known nouns, with their synsets, and count how often `place` finds their hypernyms."""
    chosen, lexicon = source_of_neighbors(store, model), open_wordnet(store, wordnet)
    # An encoder has no frequencies, so it is tried on the default space's words.
    counted = source_of_neighbors(store, None) if chosen.kind == "encoder" else chosen
    vocabulary, nouns = (
        store.catalog.load(Words, space_of(store.catalog, counted)),
        set(lexicon.words("n")),
    )
    entries = zip(vocabulary.normalized, vocabulary.pos, strict=True)
    # The most frequent words are never the missing ones, and the rarest have few features.
    usable = [word for word, pos in entries if word in nouns and pos in (None, "n")][:10_000]
    usable = usable[len(usable) // 10 :]
    if not usable or words < 1:
        raise InvalidOption(f"{chosen.name} has no nouns of {lexicon.model.name} to hide.")
    hidden_words = random.Random(0).sample(usable, min(words, len(usable)))
    marks: dict[str, list[tuple[bool, ...]]] = {
        "the neighbours' vote": [],
        "the nearest neighbour alone": [],
    }
    with progress.task("Placing words", len(hidden_words)) as advance:
        for word in hidden_words:
            own, neighbors = (
                lexicon.synsets(word, "n", exact=True),
                voters(store, word, chosen.name, "n"),
            )
            above = sorted(
                (-distance, each.name)
                for sense in own
                for each, distance in sense.ancestors().items()
                if distance
            )
            levels = {name: -negated for negated, name in above}
            known = [each for each in neighbors if set(lexicon.synsets(each.word, "n")) - set(own)]
            for found, some in zip(marks.values(), (neighbors, known[:1]), strict=True):
                five = [
                    levels.get(each.synset, 99) for each in vote(lexicon, some, "n", own)[:5]
                ] or [99]
                found.append((five[0] == 1, five[0] <= 3, 1 in five))
            advance(1)
    return [
        Placement(name, len(found), *np.mean(found, axis=0).tolist())
        for name, found in marks.items()
    ]
