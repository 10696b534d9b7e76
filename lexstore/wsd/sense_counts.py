"""Counts a word's senses in a stored corpus."""

from collections import Counter
from typing import NamedTuple

from lexstore.base.progress import counted, say
from lexstore.base.words import normalize
from lexstore.corpus.stored.layout import SUREST_USES
from lexstore.corpus.stored.reading import StoredCorpus
from lexstore.errors import UnknownWord
from lexstore.parameters import ModelRef
from lexstore.scoring.query import Rows
from lexstore.storage.catalog import Catalog, Model

from .disambiguator import Disambiguator
from .in_corpus import Occurrence, sense_tagged

_MODELS = "SELECT (senses).name, (corpus).name, filter FROM lex_measure.senses_model(%s, %s)"
_HITS = """
    SELECT first, sentence.id, total
    FROM lex_catalog.find_model(%s) AS corpus,
        lex_measure.picked_hits(corpus, corpus.id, %s, %s, NULL, false, %s, %s, 0),
        lex_measure.sentence_at(corpus.id, first) AS sentence"""


class SenseCount(NamedTuple):
    """A row of `lex.senses`."""

    word: str  # its lemma
    pos: str | None
    synset: str
    count: int  # type: ignore[assignment]
    share: float
    definition: str | None
    examples: list[str]
    method: str


def count_senses(
    catalog: Catalog,
    word: str | None,
    model: ModelRef | None,
    pos: str | None,
    k: int,
    filter: str | None,
    sample: int,
) -> Rows[SenseCount]:
    """From a senses model if there is one. Else the word's own sentences are disambiguated now."""
    ((stored, name, filter),) = catalog.database.query(_MODELS, [model, filter])

    def explain() -> None:
        raise UnknownWord(f'{stored or name} has no use of "{word}" in a sense of the wordnet.')

    if stored:
        rows = catalog.database.query(
            "SELECT * FROM lex.senses(%s, %s, %s, %s)", [word, stored, pos, k]
        )
        return Rows(SenseCount, map(SenseCount._make, rows), model=stored, if_empty=explain)
    corpus = catalog.find(name)
    ((letter,),) = catalog.database.query("SELECT lex_measure.checked_pos(%s)", [pos])
    hits = catalog.database.query(
        _HITS, [corpus, word, letter if corpus.has_pos else None, filter, sample]
    )
    by_sense: dict[tuple[str, str], list[Occurrence]] = {}
    longer: Counter[str] = Counter()
    if hits:
        positions, sentences, totals = zip(*hits, strict=True)
        if totals[0] > len(hits):
            say(f"The counts are of {len(hits):,} uses, drawn from {totals[0]:,}.")
        text = catalog.load(StoredCorpus, corpus)
        disambiguator = Disambiguator(catalog, lang=corpus.language)
        runs = [text.sentences(sentences)]
        for each in sense_tagged(disambiguator, text.reader, runs, set(positions)):
            if _length(each.word) > _length(word or ""):
                longer[each.word] += 1
            elif letter in (None, each.pos):
                by_sense.setdefault((each.synset, each.word), []).append(each)
    if longer:
        listed = ", ".join(f"{lemma} {count:,}" for lemma, count in longer.most_common(8))
        say(f"Left out {counted(longer.total(), 'uses')} in longer lemmas: {listed}.")
    total = sum(map(len, by_sense.values()))
    rows_of_senses = (
        _counted(catalog, corpus, uses, total, k)
        for _, uses in sorted(by_sense.items(), key=lambda item: (-len(item[1]), item[0]))
    )
    return Rows(SenseCount, rows_of_senses, model=name, if_empty=explain)


def _length(lemma: str) -> int:
    return len(normalize(lemma).replace("-", " ").split())


def _counted(
    catalog: Catalog, corpus: Model, uses: list[Occurrence], total: int, k: int
) -> SenseCount:
    surest = sorted(uses, key=lambda each: -each.confidence)[:SUREST_USES]
    ((examples,),) = catalog.database.query(
        "SELECT lex_measure.best_sentences(%s, %s::integer[], %s)",
        [corpus.id, [each.position for each in surest], k],
    )
    first = uses[0]
    return SenseCount(
        word=first.word,
        pos=first.pos,
        synset=first.synset,
        count=len(uses),
        share=len(uses) / total,
        definition=first.definition,
        examples=examples,
        method="combined",
    )
