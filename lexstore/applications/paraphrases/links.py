"""Reduces a parse to who does what to whom, whichever scheme it is labelled in.

"Austen, who wrote Emma and Persuasion" gives `write` the subject `austen` and two objects.
"""

import unicodedata
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, Ragged
from lexstore.base.numbering import GrowingArray, Numbering
from lexstore.corpus.reader import CorpusReader
from lexstore.corpus.tokenizer import is_word
from lexstore.corpus.tokens import NO_WORD, Run, Token
from lexstore.errors import InvalidOption
from lexstore.spaces.dependencies import FIRST_PREPOSITION, folded_arcs, relation_name

MAX_SENTENCE_LENGTH = 250  # paths grow with the cube of it
MAX_LEMMA_LENGTH = 100

# What a word is to its head, in the order of an English clause. Then come the prepositions.
SUBJECT, COPULA_SUBJECT, POSSESSOR, RECIPIENT, OBJECT, INFINITIVE, PREPOSITION = range(7)

# `Lemmas` numbers these first.
BLANK, BE = range(2)

_RELATIVE_PRONOUNS = {"that", "which", "who", "whom"}
_MAX_CONJUNCTS = 12

_Arc = IntEnum(
    "_Arc",
    "other preposition nsubj nsubj_pass obj iobj attr nmod_poss appos conj acl acl_relcl xcomp "
    "aux_pass mark cop case compound_prt",
)
_SAME_ARCS = {"acomp": "attr", "aux": "mark", "dative": "iobj", "oprd": "xcomp"}
_Class = IntEnum("_Class", "other noun pronoun relative verb gerund")


class Lemmas:
    """What each distinct token of a corpus is, in lower case."""

    def __init__(self, reader: CorpusReader) -> None:
        self.reader = reader
        self.words = Numbering()
        self.words.of_texts(["", "be"])
        self.lemmas, self.forms = GrowingArray(np.int32), GrowingArray(np.int32)
        self.classes = GrowingArray(np.int8)

    def catch_up(self) -> None:
        """Learn the tokens that the reader has met since the last call."""
        tokens = list(map(Token.parse, self.reader.entries.texts[len(self.lemmas.values) :]))
        lemmas = [_spelling(token.lemma or token.form) for token in tokens]
        numbers = self.words.of_texts(lemmas)
        self.lemmas.extend(np.where(numbers == BLANK, NO_WORD, numbers))
        self.forms.extend(self.words.of_texts([_spelling(token.form) for token in tokens]))
        self.classes.extend(np.array(list(map(_class_of, tokens, lemmas, strict=True)), np.int8))


class Links(NamedTuple):
    """A head, a role and a dependent for each link. Both ends are places in a run."""

    heads: Array
    roles: Array
    dependents: Array

    def where(self, which: Array) -> "Links":
        return Links(*(column[which] for column in self))


class Clauses:
    """The links of some whole sentences, and for each token the words that a pattern shows."""

    def __init__(self, run: Run, lemmas: Lemmas) -> None:
        if run.heads is None:
            raise InvalidOption(
                "Paraphrases need a parsed corpus. Give CoNLL-U, or store the text with "
                "`lexstore load corpus --parser spacy:MODEL`."
            )
        lemmas.catch_up()
        self.lemmas = lemmas.lemmas.values[run.entries]
        self._classes = lemmas.classes.values[run.entries]
        self._is_verb = self._classes >= _Class.verb
        self.is_filler = (self._classes == _Class.noun) | (self._classes == _Class.pronoun)
        self.is_noun = self._classes == _Class.noun
        self._read_arcs(run, lemmas)
        self._lift_copulas()
        self._first_conjuncts = self._find_first_conjuncts()
        self.is_passive = self._find_passives()
        self.links = self._find_links()

        self.words = np.where(self.is_passive, lemmas.forms.values[run.entries], self.lemmas)
        self.particles = np.zeros(len(self.words), np.int32)
        particles = self._with(_Arc.compound_prt)
        self.particles[self._heads[particles]] = self.lemmas[particles]

    def _read_arcs(self, run: Run, lemmas: Lemmas) -> None:
        labels, size = lemmas.reader.relations.texts, len(run.entries)
        dependents, heads, relations = folded_arcs(
            run._replace(entries=self.lemmas), labels, np.arange(len(lemmas.words.texts))
        )
        lengths = np.diff(np.flatnonzero(run.begins), append=size)
        usable = np.repeat(lengths <= MAX_SENTENCE_LENGTH, lengths) & (self.lemmas != NO_WORD)
        kept = usable[dependents] & usable[heads]
        dependents, heads, relations = dependents[kept], heads[kept], relations[kept]

        arcs = np.array([*map(_arc_of, labels), _Arc.preposition], np.int8)
        self._heads, self._arcs = np.arange(size), np.full(size, _Arc.other, np.int8)
        self._prepositions = np.zeros(size, np.int32)
        self._heads[dependents] = heads
        self._arcs[dependents] = arcs[np.minimum(relations, len(labels))]
        self._prepositions[dependents] = np.maximum(relations - FIRST_PREPOSITION, 0)

    def _with(self, *arcs: _Arc) -> Array:
        """The tokens that hang by one of these arcs."""
        wanted = np.zeros(len(_Arc) + 1, bool)
        wanted[list(arcs)] = True
        return np.flatnonzero(wanted.take(self._arcs))

    def _child(self, *arcs: _Arc) -> Array:
        """For each token, one that hangs from it by one of these arcs, or -1."""
        found, children = np.full(len(self._heads), -1), self._with(*arcs)
        found[self._heads[children]] = children
        return found

    def _lift_copulas(self) -> None:
        """Make "is" the head of its clause where, as in Universal Dependencies, it is not."""
        heads, arcs = self._heads, self._arcs
        copula_of, case_of = self._child(_Arc.cop), self._child(_Arc.case)
        subjects = self._with(_Arc.nsubj)
        subjects = subjects[copula_of[heads[subjects]] >= 0]
        heads[subjects] = copula_of[heads[subjects]]
        predicates = np.flatnonzero(copula_of >= 0)
        copulas, cases = copula_of[predicates], case_of[predicates]
        heads[copulas], arcs[copulas] = heads[predicates], arcs[predicates]
        heads[predicates] = copulas
        arcs[predicates] = np.where(cases >= 0, _Arc.preposition, _Arc.attr)
        self._prepositions[predicates] = self.lemmas[cases]
        self.lemmas[copulas], self._is_verb[copulas] = BE, True

    def _find_first_conjuncts(self) -> Array:
        firsts, conjuncts = np.arange(len(self._heads)), self._with(_Arc.conj)
        conjuncts = conjuncts[self._is_verb[conjuncts] == self._is_verb[self._heads[conjuncts]]]
        firsts[conjuncts] = self._heads[conjuncts]
        for _ in range(_MAX_CONJUNCTS):
            firsts[conjuncts] = firsts[firsts[conjuncts]]
        return firsts

    def _find_passives(self) -> Array:
        is_passive = self._child(_Arc.nsubj_pass, _Arc.aux_pass) >= 0
        is_bare = self._child(_Arc.nsubj, _Arc.obj, _Arc.mark) < 0
        # A participle after a noun, or the second verb of "was built and named".
        is_implied = (self._arcs == _Arc.acl) | is_passive[self._first_conjuncts]
        passives: Array = is_passive | (is_implied & is_bare & (self._classes == _Class.verb))
        return passives

    def _find_links(self) -> Links:
        firsts, is_verb = self._first_conjuncts, self._is_verb
        is_infinitive = is_verb & (self._child(_Arc.mark) >= 0)
        has_subject = self._child(_Arc.nsubj, _Arc.nsubj_pass) >= 0
        # A conjunct stands where the first one does, and "who" for the noun before it.
        heads, arcs, referents = self._heads[firsts], self._arcs[firsts], np.arange(len(firsts))
        relatives = (self._classes == _Class.relative) & (arcs[heads] == _Arc.acl_relcl)
        referents[relatives] = heads[heads[relatives]]

        is_predicate = (arcs == _Arc.attr) & (self.lemmas[heads] == BE)
        is_complement = (arcs == _Arc.xcomp) | (arcs == _Arc.attr)
        roles = np.full(len(firsts), -1, np.int32)
        roles[(arcs == _Arc.nsubj) | (arcs == _Arc.nsubj_pass)] = SUBJECT
        roles[arcs == _Arc.nmod_poss] = POSSESSOR
        roles[arcs == _Arc.iobj] = RECIPIENT
        roles[(arcs == _Arc.obj) | (is_complement & ~is_predicate & ~is_verb)] = OBJECT
        roles[((arcs == _Arc.xcomp) | (arcs == _Arc.acl)) & is_infinitive] = INFINITIVE
        is_oblique = arcs == _Arc.preposition
        roles[is_oblique] = PREPOSITION + self._prepositions[firsts[is_oblique]]
        linked = np.flatnonzero(roles >= 0)
        links = Links(heads[linked], roles[linked], referents[linked])

        # "A book written by Austen" and "Austen, the author" have subjects in all but name.
        participles = np.flatnonzero((arcs == _Arc.acl) & is_verb & ~is_infinitive & ~has_subject)
        appositions = np.flatnonzero(arcs == _Arc.appos)
        links = _joined(
            links,
            _in_role(participles, SUBJECT, heads[participles]),
            _in_role(appositions, COPULA_SUBJECT, heads[appositions]),
        )
        seconds = self._with(_Arc.conj)
        seconds = seconds[is_verb[seconds] & ~has_subject[seconds] & (firsts[seconds] != seconds)]
        links = _joined(links, _borrowed_subjects(links, seconds, firsts[seconds], SUBJECT))

        predicates = np.flatnonzero(is_predicate)
        described = _borrowed_subjects(links, predicates, heads[predicates], COPULA_SUBJECT)
        is_spent = np.zeros(len(firsts), bool)
        is_spent[heads[predicates]] = True
        return _joined(links.where(~is_spent[links.heads]), described)


def matches(wanted: Array, keys: Array) -> tuple[Array, Array]:
    """Every `i` and `j` for which `wanted[i] == keys[j]`."""
    size = max(wanted.max(initial=0), keys.max(initial=0)) + 1
    found = Ragged.grouped(keys, np.arange(len(keys)), size).take(wanted)
    return found.owners(), found.values


def _borrowed_subjects(links: Links, borrowers: Array, lenders: Array, role: int) -> Links:
    subjects = links.where(links.roles == SUBJECT)
    borrower, subject = matches(lenders, subjects.heads)
    return _in_role(borrowers[borrower], role, subjects.dependents[subject])


def _in_role(heads: Array, role: int, dependents: Array) -> Links:
    return Links(heads, np.full(len(heads), role, np.int32), dependents)


def _joined(*parts: Links) -> Links:
    return Links(*map(np.concatenate, zip(*parts, strict=True)))


def _spelling(text: str) -> str:
    usable = is_word(text) and len(text) <= MAX_LEMMA_LENGTH
    return unicodedata.normalize("NFC", text.lower()) if usable else ""


def _class_of(token: Token, lemma: str) -> _Class:
    if token.pos == "n":
        return _Class.noun
    if token.tag in ("PRON", "DET") and lemma in _RELATIVE_PRONOUNS:
        return _Class.relative
    if token.pos == "v" or token.tag == "AUX":
        return _Class.gerund if token.form.lower().endswith("ing") else _Class.verb
    return _Class.pronoun if token.tag == "PRON" else _Class.other


def _arc_of(label: str) -> _Arc:
    name = relation_name(label)
    known = _Arc.__members__
    return known.get(_SAME_ARCS.get(name, name)) or known.get(name.split("_")[0], _Arc.other)
