"""A model's entry in the catalogue."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any
from uuid import UUID

import psycopg
from psycopg.types.string import StrDumperUnknown


@dataclass(frozen=True, eq=False)
class Model:
    """Something loaded or built. Its contents never change, so `uuid` can key a cache."""

    name: str
    kind: str
    version: str
    is_default: bool
    language: str | None
    owner: str = field(repr=False)
    created: datetime = field(repr=False)
    options: dict[str, Any] = field(repr=False)
    sources: list[dict[str, Any]] = field(repr=False)
    parents: list[str] = field(repr=False)
    details: dict[str, Any] = field(repr=False)
    size: int = field(repr=False)
    licence: str | None = field(repr=False)
    readers: list[str] | None = field(repr=False)
    is_private: bool = field(repr=False)
    release: str = field(repr=False)
    id: int = field(repr=False)
    uuid: UUID = field(repr=False)
    wordnet_id: int | None = field(repr=False)
    has_pos: bool = field(repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and other.uuid == self.uuid

    def __hash__(self) -> int:
        return hash(self.uuid)

    def __str__(self) -> str:
        """The reference that pins this version."""
        return f"{self.name}@{self.version}"


class _ModelDumper(StrDumperUnknown):
    """Sends a `Model` to SQL as the reference that pins it, so it serves wherever a name does."""

    def dump(self, model: Any) -> Any:
        return super().dump(str(model))


psycopg.adapters.register_dumper(Model, _ModelDumper)


def content_hash(kind: str, checksums: Mapping[str, str], parent_versions: Iterable[str]) -> str:
    """The hash whose start is a model's version."""
    content = [kind, checksums, sorted(parent_versions)]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


SELECT_MODELS = f"""
    SELECT {", ".join(column.name for column in fields(Model))}
    FROM lex.models
    JOIN (SELECT name, id, uuid, wordnet_id, has_pos FROM lex_catalog.model) AS ids USING (name)
"""
