"""`Store`: everything that a program can ask of a lexstore."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any, Self, cast

from lexstore.applications.paraphrases.rules import Paraphrase, find_paraphrases
from lexstore.applications.relations.neighbors import TypedNeighbor, typed_neighbors
from lexstore.catalog import Catalog, Model, ModelReplaced, private_readers
from lexstore.database.pool import Database, Parameters
from lexstore.forks import delays_forks, this_thread
from lexstore.parameters import File
from lexstore.scoring.request import Options
from lexstore.scoring.results import Explanation, Neighbor
from lexstore.scoring.routes import Routes
from lexstore.scoring.terms import as_count, text_of

if TYPE_CHECKING:
    from lexstore.applications.relations.placement import Suggestion
    from lexstore.arrays import Floats
    from lexstore.sharing.integrity import Problem
    from lexstore.vectors.scorer import DenseScorer
    from lexstore.wordnet.navigation import Synset, Wordnet
    from lexstore.wsd.disambiguator import WordSense


class Store:
    """A connection to a store, from `lexstore.connect`. Threads and forked processes may share it.

    The scoring methods share their options. `model` names one model, or several with commas, and
    defaults to the store's own choice. `pos` (n, v, a or r) and `lang` apply to both words, unless
    `pos_b` or `lang_b` is given for the second. `exact` turns off the matching of inflected forms.
    """

    def __init__(self, database: Database) -> None:
        self.database = database
        self.catalog = Catalog(database)
        self.routes = Routes(self.catalog)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections. The embedded server stays up."""
        self.database.close()

    def similarity(
        self,
        a: "str | Synset",
        b: "str | Synset",
        measure: str,
        model: str | None = None,
        pos: str | None = None,
        lang: str | None = None,
        pos_b: str | None = None,
        lang_b: str | None = None,
        exact: bool = False,
    ) -> float | None:
        """How alike two words or synsets are; None for an unknown word or an undefined score."""
        options = (measure, model, pos, lang, pos_b, lang_b, exact)
        # Programs call this in tight loops, where each further Python call shows.
        with this_thread.in_call:
            route = self.routes.get(options)
            if route is None or route.fresh_until < monotonic():
                route = self.routes.fresh(*options)
            try:
                return (route.scorer or route).similarity(a, b)
            except (ModelReplaced, TypeError):
                return route.similarity(text_of(a), text_of(b))

    @delays_forks
    def similarities(
        self,
        a: Iterable[Any],
        b: Iterable[Any],
        measure: str,
        model: str | None = None,
        pos: str | None = None,
        lang: str | None = None,
        pos_b: str | None = None,
        lang_b: str | None = None,
        exact: bool = False,
    ) -> "Floats":
        """The score of `a[i]` and `b[i]` for each `i`, with NaN where there is none."""
        route = self.routes.fresh(measure, model, pos, lang, pos_b, lang_b, exact)
        return route.similarities(a, b)

    @delays_forks
    def matrix(
        self,
        rows: Iterable[Any],
        columns: Iterable[Any] | None,
        measure: str,
        model: str | None = None,
        pos: str | None = None,
        lang: str | None = None,
        pos_b: str | None = None,
        lang_b: str | None = None,
        exact: bool = False,
    ) -> "Floats":
        """The score of every row's word with every column's. With no columns, the rows serve."""
        route = self.routes.fresh(measure, model, pos, lang, pos_b, lang_b, exact)
        return route.matrix(rows, columns)

    @delays_forks
    def nearest(
        self,
        word: "str | Synset",
        measure: str,
        model: str | None = None,
        pos: str | None = None,
        lang: str | None = None,
        k: int = 10,
        lang_b: str | None = None,
        exact: bool = False,
        pos_b: str | None = None,
    ) -> list[Neighbor]:
        """The `k` words closest to a word, or synsets to a synset, closest first."""
        return self.routes.fresh(measure, model, pos, lang, pos_b, lang_b, exact).nearest(word, k)

    @delays_forks
    def explain(
        self,
        a: "str | Synset",
        b: "str | Synset",
        measure: str,
        model: str | None = None,
        pos: str | None = None,
        lang: str | None = None,
        pos_b: str | None = None,
        lang_b: str | None = None,
        exact: bool = False,
    ) -> Explanation:
        """A score with the senses and values behind it, or the reason why there is none."""
        (row,) = self.database.query(
            "SELECT * FROM lex.explain(%s, %s, %s, %s, %s, %s, %s, %s, %s)",
            [text_of(a), text_of(b), measure, model, pos, lang, pos_b, lang_b, bool(exact)],
        )
        return Explanation(*row)

    @delays_forks
    def analogy(
        self, a: str, b: str, c: str, model: str | None = None, k: int = 10
    ) -> list[Neighbor]:
        """`a` is to `b` as `c` is to what? From a vectors model; none if a word is unknown."""
        name = self.catalog.find(model, "vectors").name
        scorer = self.routes.fresh(*Options("cosine", name)).in_memory()
        return cast("DenseScorer", scorer).analogy(text_of(a), text_of(b), text_of(c), as_count(k))

    @delays_forks
    def preload(self, measure: str, model: str | None = None, **options: Any) -> None:
        """Read a measure's models into memory now, rather than when queries have made it pay."""
        self.routes.fresh(*Options(measure, model, **options)).in_memory()

    @delays_forks
    def model_label(self, measure: str, model: str | None = None, **options: Any) -> str:
        """The names of the models that a query with these options would use."""
        return self.routes.fresh(*Options(measure, model, **options)).request.label

    @delays_forks
    def wordnet(self, model: str | None = None, lang: str | None = None) -> "Wordnet":
        """A wordnet to walk through, with its words in one language."""
        from lexstore.wordnet.navigation import Wordnet

        request = self.routes.fresh("path", model, None, lang, None, None, False).request
        return self.catalog.load(Wordnet, request.wordnet, request.lexicon_a)

    @delays_forks
    def disambiguate(
        self,
        text: str | Path,
        method: str = "combined",
        model: str | None = None,
        lang: str | None = None,
        encoding: str = "utf-8",
    ) -> list["WordSense"]:
        """The sense of each content word in raw text, or in a file given as a `Path`.

        `model` names a wsd model, or a wordnet to use no trained one.
        """
        from lexstore.wsd.disambiguator import Disambiguator

        disambiguator = Disambiguator(self.catalog, method, model, lang)
        return disambiguator.senses(disambiguator.read(text, encoding))

    @delays_forks
    def paraphrases(self, pattern: str, model: str | None = None, k: int = 20) -> list[Paraphrase]:
        """Other ways to say a pattern such as "X write Y", best first; none for an unknown one."""
        return find_paraphrases(self.database, pattern, model, k)

    @delays_forks
    def typed_neighbors(
        self,
        word: str,
        model: str | None = None,
        measure: str | None = None,
        patterns: str | None = None,
        wordnet: str | None = None,
        pos: str | None = None,
        k: int = 10,
    ) -> list[TypedNeighbor]:
        """A word's neighbours in a thesaurus, space or vectors, with what each is to the word."""
        return typed_neighbors(
            self.database, word, model, measure, patterns, wordnet, pos, as_count(k)
        )

    @delays_forks
    def suggest_hypernyms(
        self,
        word: str,
        model: str | None = None,
        wordnet: str | None = None,
        pos: str = "n",
        k: int = 5,
    ) -> list["Suggestion"]:
        """Where in a wordnet a word may belong, going by its neighbours in a model."""
        from lexstore.applications.relations.placement import suggest_hypernyms

        return suggest_hypernyms(self, word, model, wordnet, pos, k)

    @delays_forks
    def text_similarity(
        self,
        a: str,
        b: str,
        measure: str = "blend",
        model: str | None = None,
        lang: str | None = None,
    ) -> float | None:
        """How well the words of two texts match, from 0 to 1; None if one has no content word."""
        from lexstore.applications.texts.alignment import text_similarity

        return text_similarity(self, a, b, measure, model, lang)

    def models(self) -> list[Model]:
        """Every model that this role can see."""
        return self.catalog.models()

    def model(self, name: str) -> Model:
        """One model's entry in the catalogue."""
        return self.catalog.find(name)

    def set_default(self, name: str) -> None:
        """Make a model the default of its kind."""
        self.catalog.administer("set_default", name)

    def drop(self, name: str, dependents: bool = False) -> list[str]:
        """Drop a model and, if `dependents` is true, those made from it. Returns their names."""
        return self.catalog.drop(name, dependents)

    @delays_forks
    def export(self, name: str, path: File, format: str | None = None) -> None:
        """Write a model to a file: an archive, unless `format` or the suffix says otherwise."""
        from lexstore.sharing.formats import export

        export(self.catalog, name, path, format)

    @delays_forks
    def import_archive(self, path: File, name: str | None = None, replace: bool = False) -> Model:
        """Add an exported model, with those that it was made from."""
        from lexstore.sharing.archive import import_archive

        return import_archive(self.catalog, path, name, replace)

    @delays_forks
    def check(self, name: str | None = None) -> list["Problem"]:
        """Verify one model or all against their checksums. Returns what is wrong."""
        from lexstore.sharing.integrity import check

        return check(self.catalog, name)

    def grant(self, role: str, write: bool = False) -> None:
        """Let a role query the store and, if `write` is true, add models."""
        self.catalog.administer("set_access", role, "write" if write else "read")

    def revoke(self, role: str) -> None:
        """Take away a role's access. Its models stay."""
        self.catalog.administer("set_access", role, None)

    def set_readers(self, name: str, roles: Sequence[str] | None) -> None:
        """Make a model private to its owner and these roles, or public with None."""
        self.catalog.administer("set_readers", name, None if roles is None else _roles(roles))

    def transfer(self, name: str, role: str) -> None:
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

    def sql(self, statement: str, parameters: Parameters = None) -> list[tuple[Any, ...]]:
        """Run SQL in a transaction of its own, with `%s` for parameters, and return any rows."""
        with self.database.transaction() as connection:
            cursor = connection.execute(statement, parameters)
            return [] if cursor.description is None else cursor.fetchall()


def _roles(roles: Sequence[str]) -> list[str]:
    return [roles] if isinstance(roles, str) else list(roles)
