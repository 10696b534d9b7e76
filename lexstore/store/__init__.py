"""`Store`: everything that a program can ask of a lexstore."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from lexstore.base.forks import delays_forks
from lexstore.encoders.files import fetch
from lexstore.parameters import File, ModelRef
from lexstore.queries import (
    clusters,
    concordances,
    corpora,
    expansions,
    listings,
    meanings,
    sketches,
    text_scores,
    texts,
    words,
)
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Catalog, Model, private_readers
from lexstore.storage.database.pool import Database

from .namespaces import Builders, Evaluations, Loaders

if TYPE_CHECKING:
    from lexstore.wordnet.navigation import Wordnet

    from .sharing.integrity import Problem


class Store(Session):
    """A connection to a store, from `lexstore.connect`. Threads and forked processes may share it.

    The scoring methods share their options. `model` names one model, or several with commas, or is
    a `Model`. Else the store chooses. `pos` (n, v, a or r) and `lang` apply to both words, unless
    `pos_b` or `lang_b` is given for the second. `exact` turns off the matching of inflected forms.
    """

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.catalog.on_publish = _index

    explain_all = words.explain_all
    lookup = words.lookup
    suggest = words.suggest
    analogy = corpora.analogy
    features = corpora.features
    paraphrases = corpora.paraphrases
    typed_neighbors = corpora.typed_neighbors
    suggest_hypernyms = corpora.suggest_hypernyms
    concordance = concordances.concordance
    metadata = concordances.metadata
    senses = concordances.senses
    sketch = sketches.sketch
    contrast = sketches.contrast
    keywords = sketches.keywords
    cluster = clusters.cluster
    cite = listings.cite
    disambiguate = texts.disambiguate
    text_similarity = text_scores.text_similarity
    text_similarities = text_scores.text_similarities
    text_matrix = text_scores.text_matrix
    classify = text_scores.classify
    similar_pairs = text_scores.similar_pairs
    search = meanings.search
    synonyms = meanings.synonyms
    tokens = expansions.tokens
    forms = expansions.forms
    expand = expansions.expand
    expansions = expansions.expansions
    overlaps = texts.overlaps
    proofread = texts.proofread
    catalogue = listings.catalogue
    measures = listings.measures
    evaluations = listings.evaluations

    @property
    def load(self) -> Loaders:
        """Makes a model from files, as in `store.load.space("wiki", "articles.txt")`."""
        return Loaders(self)

    @property
    def build(self) -> Builders:
        """Makes a model from another, as in `store.build.thesaurus("similar", source="wiki")`."""
        return Builders(self)

    @property
    def evaluate(self) -> Evaluations:
        """Tests a measure or model, as in `store.evaluate.ratings("simlex.txt", ["lin"])`."""
        return Evaluations(self)

    @delays_forks
    def wordnet(self, model: ModelRef | None = None, lang: str | None = None) -> "Wordnet":
        """A wordnet to walk through, with its words in one language."""
        from lexstore.wordnet.navigation import open_wordnet

        return open_wordnet(self, model, lang)

    def set_default(self, name: ModelRef) -> None:
        """Make a model the default of its kind, or of its language."""
        self.catalog.administer("set_default", name)

    def drop(self, name: ModelRef, dependents: bool = False) -> list[str]:
        """Drop a model and, if `dependents` is true, those made from it. Returns their names."""
        return self.catalog.drop(name, dependents)

    @delays_forks
    def export(self, name: ModelRef, path: File, format: str | None = None) -> None:
        """Write a model to a file: an archive, unless `format` or the suffix says otherwise."""
        from lexstore.store.sharing.formats import export

        export(self.catalog, name, path, format)

    @delays_forks
    def import_archive(self, path: File, name: str | None = None, replace: bool = False) -> Model:
        """Add an exported model, with those that it was made from."""
        from lexstore.store.sharing.archive import import_archive

        return import_archive(self.catalog, path, name, replace)

    @delays_forks
    def check(self, name: ModelRef | None = None) -> list["Problem"]:
        """Verify one model or all against their checksums. Returns what is wrong."""
        from lexstore.store.sharing.integrity import check

        return check(self.catalog, name)

    def fetch(self, name: ModelRef, folder: str | Path | None = None) -> Path:
        """Download a stored encoder's files, or check a folder of them, for queries on new text."""
        return fetch(self.catalog.find(name, "encoder"), folder)

    def grant(self, role: str, write: bool = False) -> None:
        """Let a role query the store and, if `write` is true, add models."""
        self.catalog.administer("set_access", role, "write" if write else "read")

    def revoke(self, role: str) -> None:
        """Take away a role's access. Its models stay."""
        self.catalog.administer("set_access", role, None)

    def set_readers(self, name: ModelRef, roles: Sequence[str] | None) -> None:
        """Make a model private to its owner and these roles, or public with None."""
        self.catalog.administer("set_readers", name, None if roles is None else _roles(roles))

    def transfer(self, name: ModelRef, role: str) -> None:
        """Hand a model to another role."""
        self.catalog.administer("set_owner", name, role)

    @contextmanager
    def private_to(self, roles: Sequence[str] = ()) -> Iterator[None]:
        """Models made in this block are private from the start, to their owner and these roles."""
        token = private_readers.set(_roles(roles))
        try:
            yield
        finally:
            private_readers.reset(token)


def _index(catalog: Catalog, model: Model) -> None:
    from lexstore.build.indexes import index_model

    index_model(catalog, model)


def _roles(roles: Sequence[str]) -> list[str]:
    return [roles] if isinstance(roles, str) else list(roles)
