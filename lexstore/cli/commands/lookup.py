from collections import defaultdict
from typing import TYPE_CHECKING, Annotated, Any

from lexstore import Store, UnknownWord
from lexstore.files.records import readable
from lexstore.parameters import Exact, Lang, ModelName, Pos
from lexstore.wordnet.vocabulary import HIERARCHY

from ..output import Table

if TYPE_CHECKING:
    from rich.tree import Tree

_TARGETS_SHOWN = 8
_SYNSETS = """
    SELECT found.*, synset.lemmas, synset.examples
    FROM lex.lookup(%(word)s, %(pos)s, %(model)s, %(lang)s, %(exact)s) WITH ORDINALITY AS found
    JOIN lex.synsets AS synset ON (synset.model, synset.synset) = (%(lexicon)s, found.synset)
    ORDER BY ordinality"""
_RELATIONS = """
    SELECT source, relation, target FROM lex.relations
    WHERE model = ANY (%(models)s) AND source = ANY (%(senses)s)
    UNION
    SELECT source, relation, target FROM lex.relations
    WHERE model = ANY (%(models)s) AND relation = ANY (%(hierarchy)s) AND source = ANY (ARRAY(
        SELECT above.synset
        FROM unnest(%(senses)s::text[]) AS sense, lex.ancestors(sense, %(model)s) AS above))
    ORDER BY 2, 3"""


def lookup(
    store: Store,
    word: Annotated[str, "A word, or a synset such as dog.n.01."],
    *,
    pos: Pos = None,
    model: ModelName = None,
    lang: Lang = None,
    exact: Exact = False,
) -> Table:
    """Show a word's senses, with their relations and their place in the hierarchy."""
    from rich.text import Text
    from rich.tree import Tree

    models = store.model_label("path", model, lang=lang).split(",")
    given = {"word": word, "pos": pos, "model": model, "lang": lang, "exact": exact}
    senses = store.sql(_SYNSETS, {**given, "lexicon": models[-1]})
    if not senses:
        raise UnknownWord(
            f'"{word}" is not in {models[-1]}. Check its spelling, or name another model.'
        )
    relations: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    wanted = {"models": models, "senses": [row[0] for row in senses], "hierarchy": list(HIERARCHY)}
    for source, relation, target in store.sql(_RELATIONS, {**wanted, "model": model}):
        relations[source]["hypernym" if relation in HIERARCHY else relation].append(target)

    tree = Tree(Text.assemble((readable(word), "bold"), f" in {models[-1]}"))
    for name, _, _, _, _, definition, _, lemmas, examples in senses:
        title = Text.assemble((readable(name), "bold cyan"), f" ({readable(lemmas)}) ")
        branch = tree.add(title.append(readable(definition)))
        for example in examples:
            branch.add(Text(f'"{readable(example)}"', "italic"))
        for relation, targets in relations[name].items():
            if relation != "hypernym":
                more = len(targets) - _TARGETS_SHOWN
                listed = readable(targets[:_TARGETS_SHOWN]) + (f" and {more} more" * (more > 0))
                branch.add(Text.assemble((f"{readable(relation)}: ", "dim"), listed))
        _add_hypernyms(branch, name, relations, set())
    columns = ["synset", "pos", "sense_number", "lemma", "sense_key", "definition"]
    rows = [(*row[:6], *row[7:]) for row in senses]
    return Table([*columns, "lemmas", "examples"], rows, tree)


def _add_hypernyms(branch: "Tree", name: str, relations: dict[str, Any], seen: set[str]) -> None:
    """An ancestor that several routes reach is drawn in full only once."""
    for parent in relations[name].get("hypernym", ()):
        if parent in seen:
            branch.add(f"→ {readable(parent)} (as above)")
        else:
            seen.add(parent)
            _add_hypernyms(branch.add(f"→ {readable(parent)}"), parent, relations, seen)
