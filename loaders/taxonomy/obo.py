"""Reads an ontology in OBO format. Its imports are not followed."""

import re
from typing import Any

import fastobo

from lexstore.files.sources import Source

from .concepts import LOOSE_SYNONYM, SYNONYM, Concept, Link, Taxonomy, Text

_RELATIONS = {
    **dict.fromkeys(("part_of", "BFO:0000050"), "holo_part"),
    **dict.fromkeys(("has_part", "BFO:0000051"), "mero_part"),
}
# The parser is strict, and many published files are not, so it gets only the lines that are used.
_USED = re.compile(
    r"^(?:\[\w+\]|(?:id|name|def|synonym|is_a|relationship|alt_id|is_obsolete|replaced_by|consider):).*"
)
_REFERENCES = re.compile(
    r'((?:def|synonym):\s*"(?:[^"\\]|\\.)*"\s*(?:EXACT|BROAD|NARROW|RELATED)?).*'
)
_LICENCE = re.compile(r'^property_value: \S*license "?([^"\s]+)', re.MULTILINE)


def read_obo(source: Source) -> Taxonomy:
    whole = "".join(block for _, block in source.blocks())
    header = whole.partition("\n[")[0]
    licence = _LICENCE.search(header)
    taxonomy = Taxonomy(source.label, licence=licence[1] if licence else None)
    lines, numbers, is_term = [], [], False
    for number, line in enumerate(map(str.strip, whole.split("\n")), 1):
        if line[:1] == "[":
            is_term = line.startswith("[Term]")
        if is_term and _USED.match(line):
            if quoted := _REFERENCES.match(line):
                is_unscoped = line[0] == "s" and quoted[1].rstrip().endswith('"')
                line = f"{quoted[1]}{' RELATED' * is_unscoped} []"
            lines.append(line)
            numbers.append(number)
    try:
        frames = fastobo.loads("\n".join(lines) + "\n")
    except SyntaxError as error:
        at = min(error.lineno or 1, len(numbers)) - 1
        raise source.error(f"is not valid OBO: {error.msg}", numbers[at]) from None
    line_numbers = iter(numbers)
    for frame in frames:
        _, id_line = next(line_numbers), next(line_numbers)  # of [Term], and of its id
        concept = taxonomy.concepts.setdefault(str(frame.id), Concept(str(frame.id), id_line))
        for clause in frame:
            _add(concept, clause, next(line_numbers))
    return taxonomy


def _add(concept: Concept, clause: Any, line: int) -> None:
    match clause.raw_tag():
        case "name":
            concept.labels.append(Text(clause.name))
        case "def":
            concept.definitions += (Text(clause.definition),)
        case "synonym":
            rank = SYNONYM if clause.synonym.scope == "EXACT" else LOOSE_SYNONYM
            concept.labels.append(Text(clause.synonym.desc, rank=rank))
        case "is_a":
            concept.links.append(Link("hypernym", str(clause.term), line))
        case "relationship":
            relation = str(clause.typedef)
            concept.links.append(Link(_RELATIONS.get(relation, relation), str(clause.term), line))
        case "consider":
            concept.links.append(Link("also", clause.raw_value(), line))
        case "alt_id":
            concept.aliases += (clause.raw_value(),)
        case "is_obsolete":
            concept.is_obsolete = clause.obsolete
        case "replaced_by":
            concept.successor = concept.successor or clause.raw_value()
