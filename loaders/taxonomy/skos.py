"""Reads SKOS, or the classes of RDFS and OWL, from Turtle or RDF/XML. Nothing is fetched."""

import re
from collections import defaultdict
from functools import cache
from typing import Any

import pyoxigraph as rdf

from lexstore.errors import InvalidOption
from lexstore.files.sources import Source
from lexstore.storage.catalog.draft import language_codes

from .concepts import LOOSE_SYNONYM, PREFERRED, SYNONYM, Concept, Link, Taxonomy, Text

_PREFIXES = {
    "http://www.w3.org/2004/02/skos/core#": "",
    "http://www.w3.org/2008/05/skos-xl#": "",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf:",
    "http://www.w3.org/2000/01/rdf-schema#": "rdfs:",
    "http://www.w3.org/2002/07/owl#": "owl:",
    "http://purl.org/dc/terms/": "dct:",
}
_LABELS = {"prefLabel": PREFERRED, "altLabel": SYNONYM, "hiddenLabel": LOOSE_SYNONYM}
_UPWARDS, _DOWNWARDS = ("broader", "rdfs:subClassOf"), ("narrower",)
_DEFINITIONS = ("definition", "scopeNote", "dct:description", "rdfs:comment")
_IMPLIED = (*_DOWNWARDS, "broaderTransitive", "narrowerTransitive", "dct:isReplacedBy")
_NESTED_ENTITY = re.compile(r"<!ENTITY[^>]*(&|SYSTEM|PUBLIC)|<!ENTITY[^>]{500}")
_BASE = "urn:base/"  # for a file that gives relative ids and no base

Statements = dict[str, list[Any]]  # the objects of each predicate


def read_skos(source: Source, format: str) -> Taxonomy:
    whole = "".join(block for _, block in source.blocks())
    subjects, prefixes = _parse(source, whole, format)

    def locate(identifier: str) -> int | None:
        """Where its last part first stands, since the parser gives no lines."""
        found = re.search(rf"[\W_]{re.escape(_local_name(identifier))}(?![\w-])", whole)
        return found and whole.count("\n", 0, found.end()) + 1

    taxonomy = Taxonomy(source.label, locate=cache(locate))
    for subject, statements in subjects.items():
        if _is_concept(statements):
            taxonomy.concepts[subject] = _concept(subject, statements, subjects, prefixes)
        for licence in statements.get("dct:license", ()):
            taxonomy.licence = licence.value
    if not taxonomy.concepts:
        raise source.error("has no skos:Concept and no class. For WN-LMF, use `load wordnet`.")
    for subject, concept in taxonomy.concepts.items():
        for predicate, objects in subjects[subject].items():
            for target in (_id(each) for each in objects if isinstance(each, rdf.NamedNode)):
                if predicate in _UPWARDS and _short(target) != "owl:Thing":
                    concept.links.append(Link("hypernym", target))
                elif predicate in _DOWNWARDS and target in taxonomy.concepts:
                    taxonomy.concepts[target].links.append(Link("hypernym", subject))
                elif predicate in _DOWNWARDS:
                    concept.links.append(Link("hyponym", target))  # to be reported
                elif target in taxonomy.concepts and predicate not in _IMPLIED:
                    name = "also" if predicate == "related" else _local_name(predicate)
                    concept.links.append(Link(name, target))
    return taxonomy


def _parse(source: Source, whole: str, format: str) -> tuple[dict[str, Statements], dict[str, str]]:
    if format == "rdfxml":
        if entity := _NESTED_ENTITY.search(whole):
            line = whole.count("\n", 0, entity.start()) + 1
            raise source.error("declares an entity that is not a short text. Write it out.", line)
        whole = re.sub(r"\A<\?xml[^>]*>", "", whole)  # it has been decoded already
    kind = rdf.RdfFormat.RDF_XML if format == "rdfxml" else rdf.RdfFormat.TURTLE
    parser = rdf.parse(whole.encode(), kind, base_iri=_BASE, lenient=True)
    subjects: dict[str, Statements] = defaultdict(lambda: defaultdict(list))
    try:
        for each in parser:
            subjects[_id(each.subject)][_short(each.predicate.value)].append(each.object)
    except SyntaxError as error:
        name = "RDF/XML" if format == "rdfxml" else "Turtle"
        advice = " For WN-LMF, use `load wordnet`." * ("<LexicalResource" in whole[:5000])
        raise source.error(f"is not valid {name}: {error.msg}.{advice}", error.lineno) from None
    return dict(subjects), parser.prefixes


def _is_concept(statements: Statements) -> bool:
    kinds = {_short(each.value) for each in statements.get("rdf:type", ())}
    has_links = any(name in statements for name in (*_UPWARDS, *_DOWNWARDS, "topConceptOf"))
    is_named_class = bool(kinds & {"owl:Class", "rdfs:Class"}) and "rdfs:label" in statements
    is_untyped = not kinds and "prefLabel" in statements
    return "ConceptScheme" not in kinds and (
        "Concept" in kinds or has_links or is_named_class or is_untyped
    )


def _concept(
    subject: str, statements: Statements, subjects: dict[str, Statements], prefixes: dict[str, str]
) -> Concept:
    def texts(predicate: str, rank: int = PREFERRED) -> list[Text]:
        literals = (
            literal
            for each in statements.get(predicate, ())
            # SKOS-XL keeps a label's text in a resource of its own.
            for literal in subjects.get(_id(each), {}).get("literalForm", [each])
            if isinstance(literal, rdf.Literal)
        )
        return [Text(" ".join(x.value.split()), _language(x.language), rank) for x in literals]

    labels = [text for predicate, rank in _LABELS.items() for text in texts(predicate, rank)]
    shortened = (
        f"{prefix}:{subject.removeprefix(start)}"
        for prefix, start in prefixes.items()
        if subject.startswith(start)
    )
    notations = (text.text for text in texts("notation"))
    successors = list(map(_id, statements.get("dct:isReplacedBy", ())))
    return Concept(
        subject,
        labels=labels if "prefLabel" in statements else texts("rdfs:label") + labels,
        definitions=tuple(next(filter(None, map(texts, _DEFINITIONS)), [])),
        examples=tuple(texts("example")),
        aliases=tuple(dict.fromkeys([*notations, *shortened, _local_name(subject)])),
        is_obsolete=any(text.text in ("true", "1") for text in texts("owl:deprecated")),
        successor=successors[0] if successors else None,
    )


def _id(term: Any) -> str:
    return str(term.value).removeprefix(_BASE) if isinstance(term, rdf.NamedNode) else str(term)


def _local_name(iri: str) -> str:
    return re.split("[/#]", iri.rstrip("/#"))[-1]


@cache
def _short(iri: str) -> str:
    start = next((start for start in _PREFIXES if iri.startswith(start)), None)
    return iri if start is None else _PREFIXES[start] + iri.removeprefix(start)


@cache
def _language(tag: str | None) -> str:
    """Regions go together, and a tag that names no language counts as the main one."""
    try:
        return language_codes(tag.partition("-")[0])[0] if tag else ""
    except InvalidOption:
        return ""
