"""Counts a wordnet's concepts in a corpus."""

from collections import Counter
from typing import Annotated, NamedTuple

import numpy as np

from lexstore.base.arrays import Ragged
from lexstore.base.words import normalize
from lexstore.corpus.files import describe_corpus
from lexstore.corpus.options import Corpus, Format, TextColumn
from lexstore.corpus.reader import CorpusReader, whole_sentences
from lexstore.corpus.stop_words import ENGLISH, stop_list
from lexstore.corpus.tokens import Token
from lexstore.errors import BadFile, check_choice
from lexstore.parameters import Encoding, Lang, NewName, Replace, WordnetName
from lexstore.scoring.request import Options, find_request
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.wordnet.counts.concepts import CREDITS, Concepts
from lexstore.wordnet.lexicon import Lexicon

_RUN_TOKENS = 1_000_000


class _Tally(NamedTuple):
    tokens: list[tuple[Token, int]]  # each distinct token outside a multiword lemma
    phrases: Counter[tuple[str, str]]  # each multiword lemma, with its words' parts of speech


def load_counts(
    store: Session,
    name: NewName,
    corpus: Corpus,
    *,
    wordnet: WordnetName = None,
    lang: Lang = None,
    smoothing: Annotated[float, "Added to each synset's own count."] = 1.0,
    credit: Annotated[
        str,
        "How a word's count reaches its senses: split evenly, to each in full, or once to every "
        "concept that covers any of them.",
    ] = "split",
    stop_words: Annotated[
        str | None, "Words to leave out of untagged text: a file, a language, or none."
    ] = None,
    multiword: Annotated[bool, "Count lemmas such as `ice cream` as one word."] = True,
    format: Format = None,
    text_column: TextColumn = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Count concepts in a plain, POS-tagged or sense-tagged corpus, for res, lin and jcn."""
    check_choice("credit", credit, CREDITS)
    catalog = store.catalog
    request = find_request(catalog, Options("path", wordnet, lang=lang))
    lexicon = catalog.load(Lexicon, request.wordnet, request.lexicon_a)
    stops = ENGLISH if lexicon.model.language == "en" else frozenset()
    if stop_words:
        stops = frozenset() if stop_words == "none" else stop_list(stop_words, encoding)
    options = {
        "lang": lang,
        "smoothing": smoothing,
        "credit": credit,
        "stop_words": stop_words,
        "multiword": multiword,
        "format": format,
        "text_column": text_column,
        "encoding": encoding,
    }
    parents = [lexicon.wordnet, lexicon.model]
    with catalog.new_model(
        name, "counts", replace=replace, parents=parents, options=options
    ) as draft:
        draft.sources = describe_corpus(corpus)
        tally = _tally(CorpusReader(format, encoding, text_column), corpus, lexicon, multiword)
        found = _by_senses(tally, lexicon, stops)
        if not found:
            files = ", ".join(source["file"] for source in draft.sources)
            raise BadFile(
                files, f"holds no word of {lexicon.model.name}. Check --lang and --format."
            )
        senses, frequencies = Ragged.of(list(found), np.int64), np.array(list(found.values()))
        draft.details["tokens_counted"] = int(frequencies.sum())
        concepts = Concepts.of(catalog, lexicon.wordnet)
        concepts.write_frequencies(draft, senses, frequencies, credit, smoothing)
    return draft.model


def _tally(reader: CorpusReader, corpus: Corpus, lexicon: Lexicon, multiword: bool) -> _Tally:
    tokens: list[Token] = []
    words: list[str] = []
    may_begin: list[bool] = []
    counts = np.zeros(0, np.int64)
    phrases: Counter[tuple[str, str]] = Counter()
    for run in whole_sentences(reader.read(corpus), _RUN_TOKENS):
        new = [Token.parse(entry) for entry in reader.entries.texts[len(tokens) :]]
        tokens += new
        single = np.ones(len(run.entries), bool)
        if multiword and not any(token.sense_key for token in new):
            words += [normalize(token.form) for token in tokens[len(words) :]]
            may_begin += map(lexicon.phrases.may_begin, words[len(may_begin) :])
            # An empty word in front of each sentence keeps matches inside sentences.
            breaks = np.flatnonzero(run.begins)
            places = np.insert(np.arange(len(run.entries)), breaks, -1)
            entries = np.insert(run.entries, breaks, -1)
            text = np.array([*words, ""], object)[entries].tolist()
            starts = np.flatnonzero(np.array([*may_begin, False])[entries]).tolist()
            for start, stop, term in lexicon.phrases.find(text, starts):
                parts = [tokens[entry] for entry in entries[start:stop].tolist()]
                if pos := _phrase_pos(parts, term, lexicon):
                    phrases[term, pos] += 1
                    single[places[start:stop]] = False
        counts = np.pad(counts, (0, len(tokens) - len(counts)))
        counts += np.bincount(run.entries[single], minlength=len(tokens))
    return _Tally([each for each in zip(tokens, counts.tolist(), strict=True) if each[1]], phrases)


def _phrase_pos(parts: list[Token], term: str, lexicon: Lexicon) -> str:
    """The parts of speech that a match may have: those of its tagged words, or adverb."""
    kinds = {pos for _, pos in lexicon.base_forms(term)}
    if parts[0].tag or parts[0].fine_tag:
        kinds &= {"r", *(part.pos for part in parts)}
    return "".join(sorted(kinds))


def _by_senses(tally: _Tally, lexicon: Lexicon, stops: frozenset[str]) -> Counter[tuple[int, ...]]:
    """How often each set of synsets was met."""
    found: Counter[tuple[int, ...]] = Counter()

    def credit(synsets: list[int], count: int) -> None:
        if linked := sorted({synset for synset in synsets if synset < lexicon.size}):
            found[tuple(linked)] += count

    def synsets_of(word: str, pos: str | None, exact: bool = False) -> list[int]:
        return [lexicon.sense_synsets[sense] for sense in lexicon.index.senses(word, pos, exact)]

    if any(token.sense_key for token, _ in tally.tokens):
        for token, count in tally.tokens:
            tagged = map(lexicon.find_synset, token.sense_key.split())
            credit([synset for synset in tagged if synset is not None], count)
        return found
    for token, count in tally.tokens:
        word = normalize(token.form)
        if not (token.tag or token.fine_tag):
            credit([] if word in stops else synsets_of(word, None), count)
        elif token.pos:
            by_lemma = synsets_of(normalize(token.lemma), token.pos, exact=True)
            credit(by_lemma or synsets_of(word, token.pos), count)
    for (term, kinds), count in tally.phrases.items():
        if not stops.issuperset(term.split()):
            credit([each for pos in kinds for each in synsets_of(term, pos, exact=True)], count)
    return found
