"""What a wordnet alone says for each sense of a target: priors, walks, glosses and grammar."""

import re
from functools import cached_property

import numpy as np

from lexstore.base.arrays import Array, Floats, Ragged
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.walks.profiles import Origins, Walker

from .features import Surroundings, hashes, mixed
from .inventory import Inventory
from .meetings import meetings
from .overlap import Signatures, as_rows, overlaps
from .text import Text

KINDS = (
    *("prior", "untagged", "rank", "synset_prior", "capital", "frame"),
    *("walk_near", "walk_sentence", "walk_passage", "visit_passage"),
    *("definition", "examples", "relatives", "passage_glosses", "word_before", "word_after"),
)
_PASSAGE_TOKENS = 1500  # a longer document is taken in passages of about this length
# What follows a verb, and the frames that allow it.
_COMPLEMENTS = {
    "object": r"----s? (some(body|thing)|\w+'s)",
    "clause": r"CLAUSE|whether",
    "infinitive": r"----s? (to )?INFINITIVE",
    "preposition": r"----(s|ing)?( (PP|to|on|with|of|from)\b.*)?$",
    "nothing": r"----(s|ing)?$",
    "adjective": r"----s? Adjective",
    "gerund": r"----s? VERB-ing",
}
_COMPLEMENT_OF_TAG = {
    "DET": 0,
    "NOUN": 0,
    "PRON": 0,
    "NUM": 0,
    "ADP": 3,
    ".": 4,
    "CONJ": 4,
    "ADJ": 5,
}


class Evidence:
    """Get one with `catalog.load(Evidence, wordnet, lexicon)`."""

    def __init__(self, catalog: Catalog, wordnet: Model, lexicon: Model) -> None:
        self._inventory = catalog.load(Inventory, wordnet, lexicon)
        self._signatures = catalog.load(Signatures, wordnet)
        self._walker = catalog.load(Walker, wordnet)
        self._origins = catalog.load(Origins, wordnet, lexicon)
        own = catalog.load(Inventory, wordnet, wordnet)
        self._synset_counts = np.bincount(own.synsets, own.tag_counts, self._walker.size)
        self._own_glosses = list(
            map(as_rows, (self._signatures.definitions, self._signatures.examples))
        )

    def of(self, text: Text, choices: Ragged, held_out: Array | None = None) -> Floats:
        """A row for each choice, a column for each of `KINDS`.

        The wordnet's frequencies may have been counted in the very text that a ranker learns
        from, so `held_out` is taken off each choice's.
        """
        inventory, signatures = self._inventory, self._signatures
        senses, owners = choices.values, choices.owners()
        synsets = Ragged(choices.starts, inventory.synsets[senses].astype(np.int64))
        counts = (inventory.tag_counts[senses] - (0 if held_out is None else held_out)).clip(0)
        others = self._synset_counts[synsets.values] - inventory.tag_counts[senses]
        ranks = np.arange(len(senses)) - choices.starts[owners]
        stems, passages = signatures.of_tokens(text), _passages(text)

        def shared(rows: Ragged, spans: Array | None = None) -> Floats:
            return overlaps(text, stems, synsets, rows, signatures.rarities, spans)

        def relative(values: Floats, floor: float) -> Floats:
            """Against the mean of the target's choices."""
            means = (np.bincount(owners, values)[owners] / np.diff(choices.starts)[owners]) + 1e-12
            return np.log(values / means + floor)

        near, sentence, passage, visits = meetings(
            self._walker, self._origins, text, synsets, passages
        )
        sizes = np.diff(signatures.extended.starts)[synsets.values] + 5
        around = Surroundings(text)
        columns = (
            *(np.log(counts + 1.0), counts == 0, np.log(ranks + 1), np.log(others.clip(0) + 1)),
            *self._grammar(text, choices),
            *(relative(each, 0.3) for each in (near, sentence, passage)),
            relative(visits, 1.0),
            *(np.log1p(shared(rows) / 5) for rows in (*self._own_glosses, signatures.extended)),
            relative(shared(signatures.extended, passages) / sizes, 0.5),
            *(self._in_examples(around, synsets, offset) for offset in (-1, 1)),
        )
        return np.column_stack(columns)

    def _grammar(self, text: Text, choices: Ragged) -> tuple[Array, Array]:
        """Whether a sense's capital letter matches, and a verb's frames allow what follows."""
        capitals, follows = [], []
        for place, (start, stop) in zip(
            text.places.tolist(), text.sentences.T.tolist(), strict=True
        ):
            capitals.append(0 if place == start else 1 if text.forms[place][:1].isupper() else -1)
            follows.append(_complement(text, place, stop))
        owners, senses = choices.owners(), choices.values
        complements = np.array(follows, np.int64)[owners]
        allowed = self._frames[senses] >> complements.clip(0) & 1
        return np.array(capitals)[owners] * self._is_name[senses], allowed * (complements >= 0)

    @cached_property
    def _is_name(self) -> Array:
        return np.array(
            [lemma[0].isupper() for lemma in self._inventory.lexicon.sense_column("lemma")]
        )

    @cached_property
    def _frames(self) -> Array:
        """A bit for each of `_COMPLEMENTS` that a sense allows."""
        frames = self._inventory.lexicon.sense_column("frames")
        bits = {
            frame: sum(bool(re.search(p, frame)) << n for n, p in enumerate(_COMPLEMENTS.values()))
            for frame in {frame for each in frames for frame in each or ()}
        }
        allowed = np.zeros(len(frames), np.int64)
        for sense, each in enumerate(frames):
            for frame in each or ():
                allowed[sense] |= bits[frame]
        return allowed

    def _in_examples(self, around: Surroundings, synsets: Ragged, offset: int) -> Array:
        """Whether the target's neighbour also stands beside a lemma in the synset's examples."""
        neighbors = around.at(around.forms, offset)[synsets.owners()]
        known, wanted = self._example_neighbors[offset], mixed(0, synsets.values, neighbors)
        found: Array = known[np.searchsorted(known[:-1], wanted)] == wanted
        return found

    @cached_property
    def _example_neighbors(self) -> dict[int, Array]:
        signatures, lexicon = self._signatures, self._inventory.lexicon
        tokens, words = signatures.example_tokens, hashes(signatures.words)
        owners, stems = tokens.owners().astype(np.int64), signatures.stem_ids
        stem_of = signatures.stem_of
        lemmas = np.array([stem_of.get(word, -1) for word in lexicon.index.words], np.int64)
        pairs = self._inventory.synsets.astype(np.int64) << 32 | lemmas.clip(0)
        heads = np.flatnonzero(np.isin(owners << 32 | stems[tokens.values], pairs[lemmas > 0]))
        found = {}
        for offset in (-1, 1):
            beside = (heads + offset).clip(0, len(owners) - 1)
            inside = beside[owners[beside] == owners[heads]]
            found[offset] = np.append(
                np.sort(mixed(0, owners[inside], words[tokens.values[inside]])), 0
            )
        return found


def _passages(text: Text) -> Array:
    """For each target, where its passage starts and stops. No sentence is split."""
    (first, last), starts = text.documents, np.array([*text.sentence_starts, len(text.forms)])
    size = np.ceil((last - first) / np.ceil((last - first) / _PASSAGE_TOKENS)).astype(np.int64)
    begun = first + (text.sentences[0] - first) // size * size
    return np.array(
        [starts[np.searchsorted(starts, np.minimum(at, last))] for at in (begun, begun + size)]
    )


def _complement(text: Text, place: int, stop: int) -> int:
    """The place in `_COMPLEMENTS` of what follows a verb, or -1."""
    is_passive = "be" in text.lemmas[max(place - 2, 0) : place] and not text.forms[place].endswith(
        "ing"
    )
    if text.tags[place] != "VERB" or is_passive:
        return 0 if text.tags[place] == "VERB" else -1
    place += 1 + (text.tags[place + 1 : place + 2] == ["ADV"])
    if place >= stop:
        return 4
    word, tag, next_tag = (
        text.forms[place].lower(),
        text.tags[place],
        text.tags[place + 1 : place + 2],
    )
    if word in ("whether", "if", "he", "she", "they", "we", "i") or (word, tag) == ("that", "ADP"):
        return 1
    if word == "to":
        return 2 if next_tag == ["VERB"] else 3
    if tag == "VERB":
        return 6 if word.endswith("ing") else -1
    return 0 if tag == "ADJ" and next_tag == ["NOUN"] else _COMPLEMENT_OF_TAG.get(tag, -1)
