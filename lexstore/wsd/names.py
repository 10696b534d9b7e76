"""Which of a noun's senses a name can have, and which a common word can."""

from collections import Counter
from collections.abc import Sequence

from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.lexicon import ALWAYS, NEVER, Lexicon

_PERSON = "noun.person"
_NOT_PEOPLE = ("noun.location", "noun.time")  # Virginia and April are given names too
_BEARERS_OF_A_GIVEN_NAME = 2


class Names:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._given_names = lexicon.catalog.cached(_given_names, lexicon.wordnet)

    def of_common_word(self, senses: Sequence[int]) -> list[int]:
        """`prices` is no soprano."""
        capitals = self._lexicon.capitals
        return [each for each in senses if capitals[each] != ALWAYS or not self._is_one(each)]

    def of_name(self, form: str, senses: Sequence[int], is_whole: bool) -> list[int]:
        """`Apple` is no fruit, and `Cook` no explorer. `is_whole` is false inside a longer name."""
        lexicon, word = self._lexicon, self._lexicon.index.words[senses[0]]
        lemmas, capitals = lexicon.sense_column("lemma"), lexicon.capitals
        is_also_common = any(capitals[each] == NEVER for each in senses)

        def fits(sense: int) -> bool:
            is_attested, lexname = lexicon.tag_counts[sense] > 0, self._lexname(sense)
            is_acronym = len(word) > 1 and lemmas[sense].isupper() and not form.isupper()
            if capitals[sense] == NEVER or (is_acronym and not form.islower()):
                return False
            if word in self._given_names:
                is_kind = is_attested and not self._is_one(sense)
                return is_kind or (is_whole and lexname in _NOT_PEOPLE)
            if lexname == _PERSON and self._is_one(sense) and " " not in word:
                return is_whole and (is_attested or not is_also_common)
            return is_whole or is_attested or " " in word

        fitting = list(filter(fits, senses))
        # Einstein is the physicist before he is a kind of genius.
        attested = [each for each in fitting if self._is_one(each) or lexicon.tag_counts[each]]
        return attested if any(map(self._is_one, fitting)) else fitting

    def _is_one(self, sense: int) -> bool:
        synset = self._lexicon.sense_synsets[sense]
        return synset < self._lexicon.size and bool(self._lexicon.is_individual[synset])

    def _lexname(self, sense: int) -> str | None:
        synset = self._lexicon.sense_synsets[sense]
        return (
            self._lexicon.synset_column("lexname")[synset] if synset < self._lexicon.size else None
        )


def _given_names(catalog: Catalog, wordnet: Model) -> set[str]:
    """The words that start the names of several of the wordnet's people."""
    lexicon = catalog.load(Lexicon, wordnet, wordnet)
    lemmas, lexnames = map(lexicon.synset_column, ("lemmas", "lexname"))
    bearers = Counter(
        first
        for synset in lexicon.is_individual.nonzero()[0].tolist()
        if lexnames[synset] == _PERSON
        for first in {lemma.split()[0].lower() for lemma in lemmas[synset] if " " in lemma}
    )
    return {word for word, count in bearers.items() if count >= _BEARERS_OF_A_GIVEN_NAME}
