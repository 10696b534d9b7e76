"""Draws a word's senses as a tree, with their relations and their place in the hierarchy."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from lexstore.base.words import normalize
from lexstore.files.records import readable
from lexstore.wordnet.vocabulary import FAR_LIKELIER, HIERARCHY

from ..output import Table, console
from .plain import Answer

if TYPE_CHECKING:
    from rich.tree import Tree

_TARGETS_SHOWN = 8
_TAG_COUNTS = """
    SELECT pos, sum(tag_count) + 1 FROM lex.senses
    WHERE model = %s AND word = ANY (%s) GROUP BY 1"""
_RELATIONS = """
    SELECT source, relation, target FROM lex.relations
    WHERE model = ANY (%(models)s) AND source = ANY (%(senses)s)
    UNION
    SELECT source, relation, target FROM lex.relations
    WHERE model = ANY (%(models)s) AND relation = ANY (%(hierarchy)s) AND source = ANY (ARRAY(
        SELECT above.synset
        FROM unnest(%(senses)s::text[]) AS sense, lex.ancestors(sense, %(model)s) AS above))
    ORDER BY 2, 3"""


def lookup(answer: Answer) -> Table:
    if not (senses := answer.result):
        senses.if_empty()
    return Table(senses.fields, senses, lambda: console().print(_tree(answer)))


def _tree(answer: Answer) -> "Tree":
    from rich.text import Text
    from rich.tree import Tree

    store, arguments, senses = answer
    request = store.request("path", arguments.get("model"), lang=arguments.get("lang"))
    wanted = {
        "models": [model.name for model in request.named_models],
        "model": arguments.get("model"),
        "senses": [sense.synset for sense in senses],
        "hierarchy": list(HIERARCHY),
    }
    relations: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for source, relation, target in store.sql(_RELATIONS, wanted):
        relations[source]["hypernym" if relation in HIERARCHY else relation].append(target)

    tree = Tree(Text.assemble((readable(arguments["word"]), "bold"), f" in {senses.model}"))
    for sense in _commonest_first(answer):
        title = Text.assemble(
            (readable(sense.synset), "bold cyan"), f" ({readable(sense.lemmas)}) "
        )
        branch = tree.add(title.append(readable(sense.definition)))
        for example in sense.examples:
            branch.add(Text(f'"{readable(example)}"', "italic"))
        for relation, targets in relations[sense.synset].items():
            if relation != "hypernym":
                more = len(targets) - _TARGETS_SHOWN
                listed = readable(targets[:_TARGETS_SHOWN]) + (f" and {more} more" * (more > 0))
                branch.add(Text.assemble((f"{readable(relation)}: ", "dim"), listed))
        _add_hypernyms(branch, sense.synset, relations, set())
    return tree


def _commonest_first(answer: Answer) -> list[Any]:
    """A part of speech that is far the commoner goes first: people think of `say` as a verb."""
    store, _, senses = answer
    words = list({normalize(sense.lemma) for sense in senses})
    counts = dict(store.sql(_TAG_COUNTS, [senses.model, words]))
    if len(words) > 1 or max(counts.values()) <= FAR_LIKELIER * counts[senses[0].pos]:
        return list(senses)
    return sorted(senses, key=lambda sense: -counts[sense.pos])


def _add_hypernyms(branch: "Tree", name: str, relations: dict[str, Any], seen: set[str]) -> None:
    """An ancestor that several routes reach is drawn in full only once."""
    for parent in relations[name].get("hypernym", ()):
        if parent in seen:
            branch.add(f"→ {readable(parent)} (as above)")
        else:
            seen.add(parent)
            _add_hypernyms(branch.add(f"→ {readable(parent)}"), parent, relations, seen)
