"""What a wordnet alone says for each sense of a target: priors, grammar, walks and glosses.

Each provider gives a number for every candidate. Stored models hold weights by the providers' keys,
so a provider never changes: a better one is added below it, with the next `version`.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from lexstore.base.arrays import Array, Floats
from lexstore.storage.catalog import Catalog, Model

from .candidates import Candidates
from .features import hashes, mixed
from .frames import allowed_complements, complement_after
from .inventory import Inventory
from .overlap import Signatures

Provider = Callable[[Candidates], Array]

PROVIDERS: dict[str, Provider] = {}  # by name and, after the first version, `name@2`
NEWEST: dict[str, str] = {}  # the key of each name's last version
# The keys of those that rest on the wordnet's frequencies.
PRIORS = ("prior", "untagged", "rank", "synset_prior", "prior_if_brief", "rank_if_brief")


# What `EncodedSenses` gives, where a query names an encoder. The last three need tagged text.
ENCODED = tuple(
    f"encoder_{name}"
    for name in ("window", "document", "meaning", "sense", "uses", "same_use", "is_used")
)


def provider(name: str, version: int = 1) -> Callable[[Provider], Provider]:
    def register(provide: Provider) -> Provider:
        key = name if version == 1 else f"{name}@{version}"
        if key in PROVIDERS or (version > 1) != (name in NEWEST):
            raise ValueError(f"{key} must be new, and come after any earlier versions of itself.")
        PROVIDERS[key], NEWEST[name] = provide, key
        return provide

    return register


def gather(candidates: Candidates, keys: Iterable[str]) -> Floats:
    """A row for each candidate, and a column for each of these providers."""
    return np.column_stack(
        [candidates.encoded[key] if key in ENCODED else PROVIDERS[key](candidates) for key in keys]
    )


@provider("prior")
def _prior(candidates: Candidates) -> Array:
    return np.log(candidates.tag_counts + 1.0)


@provider("untagged")
def _untagged(candidates: Candidates) -> Array:
    return np.equal(candidates.tag_counts, 0)


@provider("rank")
def _rank(candidates: Candidates) -> Array:
    firsts = candidates.choices.starts[candidates.targets]
    return np.log(np.arange(len(firsts)) - firsts + 1)


@provider("synset_prior")
def _synset_prior(candidates: Candidates) -> Array:
    """How often the synset was tagged through its other words."""
    totals = candidates.table(_synset_counts, candidates.wordnet)[candidates.synsets.values]
    others: Array = (totals - candidates.inventory.tag_counts[candidates.senses]).clip(0)
    return np.log(others + 1.0)


@provider("capital")
def _capital(candidates: Candidates) -> Array:
    """For a name, 1 or -1 as the target has a capital or not. A sentence's first word gives 0."""
    text = candidates.text
    signs = np.array([1 if text.forms[place][:1].isupper() else -1 for place in text.places])
    signs[text.places == text.sentences[0]] = 0
    is_name = candidates.table(_names, candidates.lexicon)[candidates.senses]
    return np.where(is_name, signs[candidates.targets], 0)


@provider("frame")
def _frame(candidates: Candidates) -> Array:
    """Whether a verb's frames allow what follows it."""
    text = candidates.text
    follows = map(
        partial(complement_after, text),
        text.places.tolist(),
        text.sentences[1].tolist(),
        strict=True,
    )
    allowed = candidates.table(allowed_complements, candidates.lexicon)[candidates.senses]
    matching: Array = allowed & np.fromiter(follows, np.uint8)[candidates.targets]
    return matching > 0


@provider("walk_near")
def _walk_near(candidates: Candidates) -> Array:
    return candidates.against_rivals(candidates.walks.near, floor=0.3)


@provider("walk_sentence")
def _walk_sentence(candidates: Candidates) -> Array:
    return candidates.against_rivals(candidates.walks.sentence, floor=0.3)


@provider("walk_passage")
def _walk_passage(candidates: Candidates) -> Array:
    return candidates.against_rivals(candidates.walks.passage, floor=0.3)


@provider("visit_passage")
def _visit_passage(candidates: Candidates) -> Array:
    return candidates.against_rivals(candidates.walks.visits, floor=1.0)


@provider("definition")
def _definition(candidates: Candidates) -> Array:
    return np.log1p(candidates.shared_stems(candidates.signatures.glosses.definitions) / 5)


@provider("examples")
def _examples(candidates: Candidates) -> Array:
    return np.log1p(candidates.shared_stems(candidates.signatures.glosses.examples) / 5)


@provider("relatives")
def _relatives(candidates: Candidates) -> Array:
    return np.log1p(candidates.shared_stems(candidates.signatures.glosses.extended) / 5)


@provider("passage_glosses")
def _passage_glosses(candidates: Candidates) -> Array:
    extended = candidates.signatures.glosses.extended
    sizes = np.diff(extended.starts)[candidates.synsets.values] + 5
    shared = candidates.shared_stems(extended, candidates.passages)
    return candidates.against_rivals(shared / sizes, floor=0.5)


@provider("word_before")
def _word_before(candidates: Candidates) -> Array:
    return _is_neighbor_in_examples(candidates, offset=-1)


@provider("word_after")
def _word_after(candidates: Candidates) -> Array:
    return _is_neighbor_in_examples(candidates, offset=1)


# In a brief text, all the measures of the context come from the same two or three words, and a
# ratio among rivals may be that of nothing to nothing. These let the fitting allow for both.


@provider("near_strength")
def _near_strength(candidates: Candidates) -> Array:
    return np.log1p(candidates.walks.near / 0.03)


@provider("sentence_strength")
def _sentence_strength(candidates: Candidates) -> Array:
    return np.log1p(candidates.walks.sentence / 0.1)


def _if_brief(key: str, candidates: Candidates) -> Array:
    values: Array = PROVIDERS[key](candidates) * candidates.brevity
    return values


for _key in ("prior", "rank", "walk_near", "walk_passage", "visit_passage", "passage_glosses"):
    provider(f"{_key}_if_brief")(partial(_if_brief, _key))


def _is_neighbor_in_examples(candidates: Candidates, offset: int) -> Array:
    """Whether the target's neighbour also stands beside a lemma in the synset's examples."""
    around = candidates.surroundings
    neighbors = around.at(around.forms, offset)[candidates.targets]
    known = candidates.table(_example_neighbors, candidates.wordnet, candidates.lexicon)[offset]
    wanted = mixed(0, candidates.synsets.values, neighbors)
    return np.equal(known[np.searchsorted(known[:-1], wanted)], wanted)


def _synset_counts(catalog: Catalog, wordnet: Model) -> Array:
    own = catalog.load(Inventory, wordnet, wordnet)
    return np.bincount(own.synsets, own.tag_counts, own.lexicon.size)


def _names(catalog: Catalog, lexicon: Model) -> Array:
    lemmas = catalog.column(lexicon, "lex_wordnet.sense", "lemma")
    return np.array([lemma[0].isupper() for lemma in lemmas])


def _example_neighbors(catalog: Catalog, wordnet: Model, lexicon: Model) -> dict[int, Array]:
    """By offset, the sorted hashes of each synset with each such word, and then one spare."""
    signatures = catalog.load(Signatures, wordnet)
    inventory = catalog.load(Inventory, wordnet, lexicon)
    tokens, words = catalog.column(wordnet, "lex_wordnet.gloss", "example_tokens"), signatures.words
    synsets, word_hashes = tokens.owners().astype(np.int64), hashes(words)
    lemma_stems = np.array(
        [signatures.stem_of.get(word, 0) for word in inventory.lexicon.index.words], np.int64
    )
    lemmas = (inventory.synsets.astype(np.int64) << 32 | lemma_stems)[lemma_stems > 0]
    places = np.flatnonzero(np.isin(synsets << 32 | signatures.stem_ids[tokens.values], lemmas))
    found = {}
    for offset in (-1, 1):
        beside = (places + offset).clip(0, len(synsets) - 1)
        inside = beside[synsets[beside] == synsets[places]]
        pairs = mixed(0, synsets[inside], word_hashes[tokens.values[inside]])
        found[offset] = np.append(np.sort(pairs), 0)
    return found
