"""The catalogue of models: finding, adding and dropping them, and reading them into memory."""

import gc
import os
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, cast
from uuid import UUID

from lexstore.base.forks import this_thread
from lexstore.errors import Error, PermissionDenied, UnknownModel
from lexstore.kernels import WORKER_PREFIX
from lexstore.storage.database.pool import ONE_SNAPSHOT, Database
from lexstore.storage.database.servers import Connection

from .cache import ArrayCache
from .compaction import compact
from .model import SELECT_MODELS, Model

if TYPE_CHECKING:
    from .draft import Draft

__all__ = ["Catalog", "Model", "ModelReplaced"]


_WORTH_A_CONNECTION_A_COLUMN = 200_000_000  # bytes in the model
# The models that came with another, and are replaced with it.
_PARTS = "SELECT name FROM lex.models WHERE %s = ANY (parents) AND options ? 'is_part'"

# The roles that new models are private to, inside `Store.private_to`.
private_readers: ContextVar[Sequence[str] | None] = ContextVar("private_readers", default=None)


class ModelReplaced(UnknownModel):
    """A model was dropped or replaced between finding it and reading it."""


class Catalog:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._cache = ArrayCache(database.server.url)
        self.on_change: Callable[[], None] = lambda: None  # called after this process changes it
        self.on_drop: Callable[[set[UUID]], None] = lambda _: None  # with the models that remain
        self.on_publish: Callable[[Catalog, Model], None] = lambda *_: None
        self._loaded: dict[tuple[Hashable, ...], tuple[set[UUID], Any]] = {}
        self._locks: dict[tuple[Hashable, ...], threading.Lock] = {}

    def models(self) -> list[Model]:
        return self._select("ORDER BY name")

    def find(self, reference: str | Model | None, *kinds: str) -> Model:
        """The named model, of one of these kinds if any are given, or the default among them."""
        finder = "model_of_kind(%s, VARIADIC %s)" if kinds else "find_model(%s)"
        arguments = [reference, list(kinds)] if kinds else [reference]
        return self._select(f"WHERE id = (SELECT id FROM lex_catalog.{finder})", arguments)[0]

    def unnamed(self, kind: str) -> list[Model]:
        """The models of a kind that may answer without being named: defaults and the role's own."""
        own_or_default = "WHERE kind = %s AND (is_default OR lex_catalog.is_own(id)) ORDER BY name"
        return self._select(own_or_default, [kind])

    def by_id(self, model_id: int | None) -> Model:
        if found := self._select("WHERE id = %s", [model_id]):
            return found[0]
        raise ModelReplaced("A model that this one needs is gone, or is private. Try again.")

    def administer(self, function: str, *arguments: Any) -> None:
        """Call a function of `lex_catalog` that changes defaults, owners or access."""
        with self.changing() as connection:
            connection.execute(
                f"SELECT lex_catalog.{function}({', '.join(['%s'] * len(arguments))})", arguments
            )

    def drop(self, name: str | Model, dependents: bool = False) -> list[str]:
        with self.changing() as connection:
            ((dropped,),) = connection.execute(
                "SELECT lex_catalog.drop_model(%s, %s)", [name, dependents]
            )
        return list(dropped)

    @contextmanager
    def changing(self) -> Iterator[Connection]:
        """A transaction that adds, drops or alters models."""
        # Only the embedded store is compacted, after a change that took a model away.
        before = self._present() if self.database.server.embedded else set()
        with this_thread.in_call, self.database.long_transaction() as connection:
            connection.execute("SELECT lex_catalog.require_writer()")
            yield connection
        self.on_change()
        with suppress(Error):  # the change is committed, whatever befalls the tidying
            self.forget_dropped()
            if before and before - self._present():
                compact(self.database.server)

    @contextmanager
    def new_model(
        self,
        name: str,
        kind: str,
        *,
        replace: bool = False,
        parents: Sequence[Model] = (),
        options: Mapping[str, Any] | None = None,
    ) -> Iterator["Draft"]:
        """Claim a name at once, and publish the draft as `draft.model` if the block ends well."""
        from .draft import drafting

        with self.changing() as connection:
            for (part,) in connection.execute(_PARTS, [name]).fetchall() if replace else ():
                connection.execute("SELECT lex_catalog.drop_model(%s, false)", [part])
            with drafting(connection, name, kind, replace, parents, private_readers.get()) as draft:
                draft.options = options or {}
                yield draft
            for part in draft.parts:
                made_from = [draft.model, *part.parents]
                with drafting(connection, part.name, part.kind, False, made_from, None) as own:
                    own.options = {"is_part": True}
                    part.write(own)
        self.on_publish(self, draft.model)

    @contextmanager
    def snapshot(self, model: Model) -> Iterator[Connection]:
        """A transaction in which a model, and all that it was made from, stay whole."""
        with self.database.long_transaction(ONE_SNAPSHOT) as connection:
            present = "SELECT 1 FROM lex_catalog.model WHERE uuid = %s"
            if not connection.execute(present, [model.uuid]).fetchall():
                raise _replaced(model)
            connection.execute("SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0")
            yield connection

    def read(self, model: Model, table: str, *columns: str) -> list[Any]:
        """Whole columns of a model's table, as `read_columns` gives them."""
        return self.cached(Catalog._read_checked, model, table, *columns)

    def cached[Loaded](self, make: Callable[..., Loaded], *arguments: str | Model) -> Loaded:
        """`make(catalog, *arguments)`, kept on disk for later processes. It must pickle."""
        models, present = [each for each in arguments if isinstance(each, Model)], self._present()
        self._cache.keep_only(present)
        for model in models:
            if model.uuid not in present:
                raise _replaced(model)
        key = repr([make.__module__, make.__qualname__, *map(str, arguments)])
        return self._cache.get([each.uuid for each in models], key, lambda: make(self, *arguments))

    def _read_checked(self, model: Model, table: str, *columns: str) -> list[Any]:
        from lexstore.storage.database.columns import read_columns

        from .bounds import Sizes, check_columns, check_details

        def read_some(names: Sequence[str]) -> list[Any]:
            with self.snapshot(model) as connection:
                return read_columns(connection, table, model.id, names)

        if len(columns) > 1 and model.size > _WORTH_A_CONNECTION_A_COLUMN:
            with ThreadPoolExecutor(len(columns), WORKER_PREFIX) as pool:
                found = [column for (column,) in pool.map(read_some, [[name] for name in columns])]
        else:
            found = read_some(columns)
        with self.snapshot(model) as connection:
            sizes = Sizes(connection, model)
            check_details(sizes)
            check_columns(sizes, table, dict(zip(columns, found, strict=True)))
        return found

    def column(self, model: Model, table: str, name: str) -> Any:
        """One column, read once and shared: do not change it."""
        return self.load(Catalog.read, model, table, name)[0]

    def load[Loaded](self, loader: Callable[..., Loaded], *arguments: Hashable) -> Loaded:
        """`loader(catalog, *arguments)`, kept for as long as the models among them exist."""
        key = (loader, *(each.uuid if isinstance(each, Model) else each for each in arguments))
        if (loaded := self._loaded.get(key)) is None:
            # A lock from before a fork may be held by a thread that no longer exists.
            with this_thread.in_call, self._locks.setdefault((os.getpid(), *key), threading.Lock()):
                if (loaded := self._loaded.get(key)) is None:
                    models = {each.uuid for each in arguments if isinstance(each, Model)}
                    loaded = self._loaded[key] = (models, loader(self, *arguments))
        return cast(Loaded, loaded[1])

    def forget_dropped(self) -> None:
        """Free the memory and files of models that no longer exist, or that are now hidden."""
        present = self._present()
        self._cache.keep_only(present)
        dropped = [key for key, (models, _) in list(self._loaded.items()) if not models <= present]
        for key in dropped:
            self._loaded.pop(key, None)
            self._locks.pop((os.getpid(), *key), None)
        self.on_drop(present)
        if dropped:
            gc.collect()  # a few objects in cycles hold the arrays, and seldom set it off

    def _present(self) -> set[UUID]:
        """The models that this role can read: none, once its access is revoked."""
        try:
            return {uuid for (uuid,) in self.database.query("SELECT uuid FROM lex_catalog.model")}
        except PermissionDenied:
            return set()

    def _select(self, clause: str, arguments: Sequence[Any] = ()) -> list[Model]:
        return [Model(*row) for row in self.database.query(f"{SELECT_MODELS} {clause}", arguments)]


def _replaced(model: Model) -> ModelReplaced:
    return ModelReplaced(f"Model {model} has been replaced or dropped. Open it again.")
