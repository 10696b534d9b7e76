"""Contexts from a parse: `find` has `obj:solution`, and `solution` has `-obj:find`."""

from dataclasses import dataclass

import numpy as np

from lexstore.base.arrays import Array
from lexstore.corpus.tokens import NO_WORD, Run
from lexstore.errors import InvalidOption

from .contexts import Features, Instances, Labels, ListedContext, Shard, related_words

# spaCy's English labels, where Universal Dependencies has another name for the same thing.
_UNIVERSAL_NAMES = {
    "auxpass": "aux_pass",
    "csubjpass": "csubj_pass",
    "dobj": "obj",
    "nsubjpass": "nsubj_pass",
    "poss": "nmod_poss",
    "prt": "compound_prt",
    "relcl": "acl_relcl",
}
# A key is a relation, a direction and a word. A preposition's number follows the labels'.
FIRST_PREPOSITION = 1 << 16
MAX_LABEL_LENGTH = 100


def relation_name(label: str) -> str:
    """A name without colons, so that the first colon of a feature always ends its relation."""
    name = label.lower().replace(":", "_")[:MAX_LABEL_LENGTH]
    return _UNIVERSAL_NAMES.get(name, name)


@dataclass(frozen=True)
class Dependencies(ListedContext):
    """Each arc counts in both directions. A preposition folds into the relation: `prep_of:tea`."""

    def cost(self, run: Run) -> int:
        if run.heads is None:
            raise InvalidOption(
                "The dependency context needs a parsed corpus. Give CoNLL-U, or store the text "
                "with `lexstore load corpus --parser spacy:MODEL`, or choose another context."
            )
        return super().cost(run)

    def instances(self, shard: Shard) -> Instances:
        dependents, heads, relations = folded_arcs(shard.run, shard.relations, shard.spelling_ids)
        entries, parts = shard.run.entries, []
        for direction, (word, other) in enumerate(((heads, dependents), (dependents, heads))):
            row, column = shard.word_ids[entries[word]], shard.feature_ids[entries[other]]
            kept = (row != NO_WORD) & (column != NO_WORD)
            keys = (2 * relations[kept] + direction) << 32 | column[kept]
            parts.append(Instances(row[kept], keys, word[kept].astype(np.int32)))
        return Instances.joined(parts)

    def features(self, keys: Array, labels: Labels) -> Features:
        kinds, kind_of = np.unique(keys >> 32, return_inverse=True)
        names = []
        for relation, direction in (divmod(kind, 2) for kind in kinds.tolist()):
            if relation < FIRST_PREPOSITION:
                name = relation_name(labels.relations[relation])
            else:
                word = labels.vocabulary[relation - FIRST_PREPOSITION]
                name = relation_name("prep_" + word.partition("\t")[0])
            names.append("-" * direction + name)
        relations = [names[kind] for kind in kind_of.tolist()]
        return related_words(relations, keys & 0xFFFFFFFF, labels.feature_words)


def folded_arcs(
    run: Run, label_texts: list[str], spelling_ids: Array
) -> tuple[Array, Array, Array]:
    """Each arc's dependent, head and relation, with prepositions folded."""
    assert run.heads is not None and run.relations is not None
    names = [relation_name(label) for label in label_texts]
    labels = run.relations

    def labelled(*wanted: str) -> Array:
        """A name that ends in `_` also stands for its subtypes."""
        return np.array([f"{name}_".startswith(wanted) for name in names])[labels]

    heads = np.arange(len(labels)) + run.heads
    first_with_name = {name: number for number, name in reversed(list(enumerate(names)))}
    relations = np.array([first_with_name[name] for name in names], np.int64)[labels]
    is_arc = (run.heads != 0) & ~labelled("punct_", "__")
    is_word = run.entries != NO_WORD

    # Universal Dependencies: the preposition depends on its noun.
    takes_case = labelled("obl_", "nmod_") & ~labelled("nmod_poss_")
    markers = np.flatnonzero(labelled("case_") & is_arc & is_word & takes_case[heads])
    nouns, firsts = np.unique(heads[markers], return_index=True)
    relations[nouns] = FIRST_PREPOSITION + spelling_ids[run.entries[markers[firsts]]]
    is_arc[markers] = False

    # spaCy: the noun depends on its preposition, which may depend on another, as in "out of".
    is_preposition = labelled("prep_", "agent_", "dative_") & is_arc & is_word
    nouns = np.flatnonzero(labelled("pobj_") & is_arc & is_preposition[heads])
    inner = heads[nouns]
    outer = np.where(is_preposition[heads[inner]], heads[inner], inner)
    relations[nouns] = FIRST_PREPOSITION + spelling_ids[run.entries[outer]]
    heads[nouns] = heads[outer]
    is_arc[inner] = is_arc[outer] = False

    dependents = np.flatnonzero(is_arc)
    return dependents, heads[dependents], relations[dependents]
