import json
from collections.abc import Iterator
from dataclasses import fields
from typing import Annotated

from lexstore import Model, Store
from lexstore.files.records import readable
from lexstore.parameters import Use

from ..output import Table

_LISTED = ("name", "kind", "version", "is_default", "language", "owner", "parents")
_INTERNAL = ("id", "uuid", "wordnet_id", "has_pos")


def models(
    store: Store, name: Annotated[str | None, "Describe this model in full.", Use.ARGUMENT] = None
) -> Table:
    """List the store's models, or give all that it takes to cite and rebuild one."""
    if name is None:
        return Table(
            _LISTED, [[getattr(each, column) for column in _LISTED] for each in store.models()]
        )
    model = store.model(name)
    columns = [field.name for field in fields(Model) if field.name not in _INTERNAL]
    row = [getattr(model, column) for column in columns]
    return Table(columns, [row], lambda: print("\n".join(_description(store, model))))


def _description(store: Store, model: Model) -> Iterator[str]:
    details = {
        key: value for key, value in model.details.items() if not isinstance(value, dict | list)
    }
    options = {key: value for key, value in model.options.items() if value is not None}
    facts = [
        ("model", f"{model} ({model.kind}{', the default' * model.is_default})"),
        ("language", model.language),
        ("owner", model.owner),
        ("private to", model.is_private and (model.readers or "its owner, or as its parents are")),
        ("created", f"{model.created:%Y-%m-%d %H:%M %Z} by lexstore {model.release}"),
        ("size", f"{model.size / 1e6:,.1f} MB"),
        ("contents", details),
        ("options", options and json.dumps(options, ensure_ascii=False)),
        *(
            ("source", f"{s['file']}, {s['bytes']:,} bytes, SHA-256 {s['sha256']}")
            for s in model.sources
        ),
        *(("made from", line) for line in _lineage(store, model, 0)),
        ("licence", " ".join((model.licence or "").split())),
    ]
    return (f"{label:<11}{readable(value)}" for label, value in facts if value)


def _lineage(store: Store, model: Model, depth: int) -> Iterator[str]:
    for parent in map(store.model, model.parents):
        yield f"{'  ' * depth}{parent} ({parent.kind})"
        yield from _lineage(store, parent, depth + 1)
