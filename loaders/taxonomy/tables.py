"""Reads a taxonomy from a table, whose headings or contents show which layout it has."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from lexstore.base.progress import counted, say
from lexstore.base.words import normalize
from lexstore.errors import BadFile, InvalidOption
from lexstore.files.delimited import SAMPLE_ROWS, Row, open_rows
from lexstore.files.headings import roles_in
from lexstore.files.layout import MAX_TITLE_ROWS, heading_key
from lexstore.files.numbers import is_number
from lexstore.files.sources import Source
from lexstore.files.tables import Role, Table

from .concepts import SYNONYM, Concept, Link, Taxonomy, Text

Columns = dict[str, str]  # for each role, a heading or a number

_THING = "(category|cat|concept|term|node|class|item|subject|topic|product|tag|taxon)?"
# Headings in lower case, with only their letters and digits.
_HEADINGS = {
    "parent": f"(parents?|broader|hypernym|superclass|supercategory|isa){_THING}"
    "(id|ids|code|key|name|label|term)?|pid",
    "child": f"(child|narrower|hyponym|subclass){_THING}(id|code|name|label)?",
    "id": f"{_THING}(id|code|key|identifier|uri|notation)",
    "path": f"(full)?{_THING}(path|breadcrumbs?|hierarchy)",
    "label": f"{_THING}(label|name|title)|preflabel|{_THING[:-1]}",
    "definition": "definitions?|descriptions?|gloss|def|scopenote",
    "synonyms": "synonyms?|alias(es)?|altlabels?",
}
_LEVEL = re.compile(
    r"(category|cat|product)?(level|lvl|l|tier|category|cat|depth)\d+(name|label)?"
    r"|(top|main|super|(sub)*)(category|class|group|family|department|division|section|sector|type|topic)"
    r"|domain|kingdom|phylum|order|genus|species|segment|industry|aisle|chapter|block|product|item"
)
_NO_PARENT = {"", "0", "-1", "null", "none", "na", "n/a", "nan", "-", "root", "\\n"}
_SEVERAL = re.compile(r"\s*[|;]\s*")
_NUMBERED_PATH = re.compile(r"(\S*\d\S*) - (.+)")


def read_table(source: Source, columns: list[str], levels: list[str], separator: str) -> Taxonomy:
    if len(columns) > 3 or not separator:
        raise InvalidOption(
            "Give --columns as parent,child or id,parent,label or path, and a --separator that is "
            "not empty. For a column for each level, give --levels."
        )
    reopen, reader = source.rereadable(), _Reader(Taxonomy(source.label), separator)
    if not (columns or levels) and _is_list_of_paths(reopen(), separator):
        return reader.from_lines(reopen())
    chosen = _find_columns(reopen, columns, levels, separator)
    roles = [
        Role(name, (name,), "--levels" if levels else "--columns", at)
        for name, at in chosen.items()
    ]
    table = Table(reopen(), roles)
    rows = ((line, {name: cells[at] for name, at in table.places.items()}) for line, cells in table)
    if "parent" in chosen:
        return reader.from_links(rows)
    return reader.from_paths(rows)


def _is_list_of_paths(source: Source, separator: str) -> bool:
    """Whether each line is one path, though its labels may hold commas."""
    lines = [text.strip() for _, text in islice(source.lines(), SAMPLE_ROWS)]
    lines = [text for text in lines if text and not text.startswith("#")]
    paths = [text for text in lines if separator in text]
    if source.is_sheet or 3 * len(paths) < len(lines) or not paths:
        return False
    return not any("\t" in text or text[0] == '"' for text in paths) and not all(
        re.search(r"[,;|](?! )", text.replace(separator, " ")) for text in paths
    )


def _levels_in(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if _LEVEL.fullmatch(heading_key(cell))]


def _header_in(rows: list[Row]) -> Row | None:
    for row in rows[: MAX_TITLE_ROWS + 1]:
        roles = roles_in(row.cells, _HEADINGS)
        if ("parent" in roles and len(roles) > 1) or "path" in roles or _levels_in(row.cells)[1:]:
            return row
    return None


def _find_columns(
    reopen: Callable[[], Source], columns: list[str], levels: list[str], separator: str
) -> Columns:
    def named_header(rows: list[Row]) -> Row | None:
        wanted = {heading_key(name) for name in (*columns, *levels) if not name.isdecimal()}
        holding = (row for row in rows if wanted and wanted <= set(map(heading_key, row.cells)))
        return next(holding, None) or _header_in(rows)

    source = reopen()
    _, rows = open_rows(source, lambda rows: (row := named_header(rows)) and row.line, 1)
    if not (sample := list(islice(rows, SAMPLE_ROWS))):
        raise source.error("is empty")
    header = sample[0] if source.has_header else named_header(sample)
    body = [row.cells for row in sample if not header or row.line > header.line]
    headings = header.cells if header else []
    found = roles_in([cell for cell in headings if cell not in (*columns, *levels)], _HEADINGS)
    extras = {role: found[role] for role in ("definition", "synonyms") if role in found}
    with_id = extras | ({"id": found["id"]} if "id" in found else {})

    if columns:
        roles = [["path"], ["parent", "child"], ["id", "parent", "label"]][len(columns) - 1]
        return (with_id if roles == ["path"] else extras) | dict(zip(roles, columns, strict=True))
    if not levels and "parent" in found and found.keys() & {"child", "id", "label"}:
        return {role: heading for role, heading in found.items() if role != "path"}
    if not levels and "path" in found:
        return {"path": found["path"]} | with_id
    if not levels and len(named := _levels_in(headings)) > 1:
        between = headings[headings.index(named[0]) : headings.index(named[-1]) + 1]
        last = [found["label"]] if found.get("label") not in (None, *named) else []
        levels = named + last if between == named else []
    if levels:
        return {f"level {number}": name for number, name in enumerate(levels, 1)} | with_id

    values = list(zip(*(cells for cells in body if len(cells) == len(body[-1])), strict=True))
    with_paths = [
        at
        for at, cells in enumerate(values)
        if 3 * sum(separator in c for c in cells) >= len(cells)
    ]
    is_headless = header is None and all(is_number(cells[0]) for cells in body[:2])
    if len(with_paths) == 1 and (header or len(values) == 1):
        return {"path": str(with_paths[0] + 1)} | with_id
    if with_paths == [1] and len(values) == 2 and is_headless:
        return {"id": "1", "path": "2"}
    shown = header or sample[0]
    listed = ", ".join(f'{number} "{cell[:30]}"' for number, cell in enumerate(shown.cells[:20], 1))
    raise source.error(
        f"its layout is not clear. Its columns are {listed}. Name them by heading or by number, "
        "with --columns PARENT,CHILD or --columns ID,PARENT,LABEL or --columns PATH or --levels.",
        shown.line,
    )


class _Reader:
    def __init__(self, taxonomy: Taxonomy, separator: str) -> None:
        self._taxonomy, self._separator = taxonomy, separator
        self._concepts = taxonomy.concepts

    def from_lines(self, source: Source) -> Taxonomy:
        lines = [(number, text.strip()) for number, text in source.lines()]
        lines = [(number, text) for number, text in lines if text and text[0] not in "#`"]
        first = next(at for at, (_, text) in enumerate(lines) if self._separator in text)
        is_numbered = all(_NUMBERED_PATH.fullmatch(text) for _, text in lines[first:])
        tops = {normalize(text.partition(self._separator)[0]) for _, text in lines[first:]}

        def is_path(text: str) -> bool:
            """Above the first path of several steps, a line may be a title or a heading."""
            return bool(_NUMBERED_PATH.fullmatch(text)) if is_numbered else normalize(text) in tops

        titles = [number for number, text in lines[:1] * (first > 0) if not is_path(text)]
        rows = [
            (number, {"id": found[1], "path": found[2]})
            if is_numbered and (found := _NUMBERED_PATH.fullmatch(text))
            else (number, {"path": text})
            for number, text in lines
            if number not in titles
        ]
        passed = f", and took line {titles[0]} for a title" if titles else ""
        say(f"{source.name}: read {counted(len(rows), 'paths')}{passed}.")
        return self.from_paths(rows)

    def from_paths(self, rows: Iterable[tuple[int, Columns]]) -> Taxonomy:
        """A label under two parents is two concepts, unless both rows give it one id."""
        by_path: dict[str, Concept] = {}
        parents: list[tuple[Concept, Concept]] = []
        ids: dict[str, str] = {}  # by path
        steps: list[str] = []
        for line, row in rows:
            steps, above, key = self._steps(row, steps), None, ""
            for step in steps:
                key += f"\0{normalize(step)}"
                if (concept := by_path.get(key)) is None:
                    path = f"{above.id} > {step}" if above else step
                    concept = by_path[key] = Concept(path, line, [Text(step)])
                    parents += [(concept, above)] if above else []
                above = concept
            if above:
                _describe(above, row)
                if row.get("id") and ids.setdefault(above.id, row["id"]) != row["id"]:
                    above.aliases += (row["id"],)
        for concept, above in parents:
            concept.links.append(Link("hypernym", ids.get(above.id, above.id), concept.line))
        for concept in by_path.values():
            if concept.id in ids:
                concept.id, concept.aliases = ids[concept.id], (concept.id, *concept.aliases)
            if (first := self._concepts.setdefault(concept.id, concept)) is not concept:
                first.labels += concept.labels
                first.links += concept.links
                first.aliases += concept.aliases
        return self._taxonomy

    def _steps(self, row: Columns, previous: list[str]) -> list[str]:
        """In an outline, an empty cell before a filled one repeats the row above."""
        if "path" in row:
            return [step.strip() for step in row["path"].split(self._separator) if step.strip()]
        cells = [cell for role, cell in row.items() if role.startswith("level")]
        first = next((at for at, cell in enumerate(cells) if cell), 0)
        return previous[:first] + [cell for cell in cells if cell]

    def from_links(self, rows: Iterable[tuple[int, Columns]]) -> Taxonomy:
        """With no ids, a label is its concept, and a parent needs no row of its own."""
        parents: list[tuple[Concept, str, int]] = []
        by_label: dict[str, list[Concept]] = {}
        has_ids = False
        for line, row in rows:
            has_ids = "id" in row or row.keys() >= {"child", "label"}
            label = row.get("label", row.get("child", ""))
            own = (row.get("id") or row.get("child", "")) if has_ids else label or row["parent"]
            if not own:
                raise BadFile(self._taxonomy.label, "a row has no id", line)
            concept = (
                self._concepts.get(own)
                if has_ids
                else next(iter(by_label.get(normalize(own), ())), None)
            )
            if concept is None:
                concept = self._concepts[own] = Concept(own, line, [Text(label or own)])
                by_label.setdefault(normalize(label or own), []).append(concept)
            elif label and has_ids and normalize(label) != normalize(concept.labels[0].text):
                earlier = concept.labels[0].text
                cause = f'{own} is "{label}" here, and "{earlier}" on line {concept.line}'
                raise BadFile(self._taxonomy.label, f"{cause}. Give each concept its own id.", line)
            _describe(concept, row)
            parents.append((concept, row["parent"], line))
        for concept, cell, line in parents:
            is_one = cell in self._concepts or normalize(cell) in by_label
            for parent in [cell] if is_one else _SEVERAL.split(cell):
                if parent not in self._concepts and is_number(parent):
                    parent = parent.removesuffix(".0")  # as pandas saves a column with gaps
                if parent not in self._concepts:
                    named = by_label.get(normalize(parent), [])
                    if len(named) == 1:
                        parent = named[0].id
                    elif parent.lower() in _NO_PARENT and (has_ids or parent.lower() != "root"):
                        continue
                    elif not has_ids:
                        self._concepts[parent] = Concept(parent, line, [Text(parent)])
                        by_label[normalize(parent)] = [self._concepts[parent]]
                if parent != concept.id:  # some tables make a root its own parent
                    concept.links.append(Link("hypernym", parent, line))
        labelled = () if has_ids else self._concepts.values()
        if shared := [x.id for x in labelled if len({link.target for link in x.links}) > 1]:
            say(
                f"A label under several parents is one concept here: {', '.join(shared[:5])}. "
                "To keep such labels apart, give ids or paths."
            )
        return self._taxonomy


def _describe(concept: Concept, row: Columns) -> None:
    if row.get("definition") and not concept.definitions:
        concept.definitions = (Text(row["definition"]),)
    if row.get("synonyms"):
        cell = row["synonyms"]
        names = _SEVERAL.split(cell) if _SEVERAL.search(cell) else cell.split(",")
        concept.labels += [Text(name.strip(), rank=SYNONYM) for name in names]
