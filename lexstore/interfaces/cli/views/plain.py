"""Any rows as a table."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lexstore.scoring.query import Rows
from lexstore.store import Store

from ..output import Table


class Answer(NamedTuple):
    store: Store
    arguments: Mapping[str, Any]
    result: Any


def plain(answer: Answer, digits: int = 4) -> Table:
    """With their ranks, their remarks, and the model that answered. An empty answer says why."""
    found = answer.result
    if not isinstance(found, Rows):
        return Table(found[0]._fields, found, digits=digits)
    if not found:
        found.if_empty()
    columns, rows = found.table()
    after_first = found.is_ranked + 1
    columns[after_first:after_first] = found.remarks
    labels = {name: label for name in ("model", "measure") if (label := getattr(found, name))}
    shown = [list(row) for row in rows]
    for number, row in enumerate(shown):
        row[after_first:after_first] = [remark[number] for remark in found.remarks.values()]
        row += labels.values()
    return Table([*columns, *labels], shown, digits=digits)
