"""Counts a wordnet's concepts in a corpus."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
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
from lexstore.files.sources import open_source
from lexstore.files.streams import Input, Stream
from lexstore.parameters import Encoding, File, Lang, NewName, Replace, Use, WordnetName
from lexstore.scoring.request import Options, find_request
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.wordnet.counts.concepts import CREDITS, Concepts
from lexstore.wordnet.lexicon import Lexicon

from .count_tables import Counted, find_columns, read_counts
from .inputs import Query, Rows, chosen_input

_RUN_TOKENS = 1_000_000
_HEAD_BYTES = 1 << 16
_NO_TABLE = re.compile(r"^nltk:|\.(zip|tar|tgz|conllu|jsonl?|html?|xml)\b", re.IGNORECASE)


class _Tally(NamedTuple):
    tokens: list[tuple[Token, int]]  # each distinct token outside a multiword lemma
    phrases: Counter[tuple[str, str]]  # each multiword lemma, with its words' parts of speech


def load_counts(
    store: Session,
    name: NewName,
    corpus: Annotated[
        Sequence[File] | Rows | None,
        "A corpus; or a table of words or concepts with counts, or of items with their concepts.",
        Use.ARGUMENT,
    ] = None,
    *,
    query: Query = None,
    wordnet: WordnetName = None,
    lang: Lang = None,
    count_column: Annotated[str | None, "A table's column of counts."] = None,
    concept_column: Annotated[str | None, "A table's column of words or concepts."] = None,
    item_column: Annotated[str | None, "A table's column of items, which count once each."] = None,
    smoothing: Annotated[
        float | None, "Added to each synset's own count. Else 1, or 0 for a table of items."
    ] = None,
    credit: Annotated[
        str | None,
        "How a word's count reaches its senses: split evenly, to each in full, or once to every "
        "concept that covers any of them. Else split, or once for a table of items.",
    ] = None,
    stop_words: Annotated[
        str | None, "Words to leave out of untagged text: a file, a language, or none."
    ] = None,
    multiword: Annotated[bool, "Count lemmas such as `ice cream` as one word."] = True,
    format: Format = None,
    text_column: TextColumn = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Count concepts in a corpus, or take their counts from a table, for res, lin and jcn."""
    check_choice("credit", credit or "split", CREDITS)
    inputs = chosen_input(store, corpus, query)
    given = {"count": count_column, "concept": concept_column, "item": item_column}
    named = {role: heading for role, heading in given.items() if heading}
    catalog = store.catalog
    request = find_request(catalog, Options("path", wordnet, lang=lang))
    lexicon = catalog.load(Lexicon, request.wordnet, request.lexicon_a)
    stops = ENGLISH if lexicon.model.language == "en" else frozenset()
    if stop_words:
        stops = frozenset() if stop_words == "none" else stop_list(stop_words, encoding)
    options = {
        "lang": lang,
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
        draft.sources = describe_corpus(inputs)
        table = None
        if named or not (text_column or format not in (None, "csv")):
            table = _read_table(inputs, lexicon, named, encoding)
        if table is None:
            tally = _tally(CorpusReader(format, encoding, text_column), inputs, lexicon, multiword)
            table = Counted(dict(_by_senses(tally, lexicon, stops)), is_of_items=False)
        found = table.by_senses
        credit = credit or ("once" if table.is_of_items else "split")
        smoothing = float(not table.is_of_items) if smoothing is None else smoothing
        draft.options = options | named | {"smoothing": smoothing, "credit": credit}
        if not found:
            files = ", ".join(source["file"] for source in draft.sources)
            raise BadFile(
                files,
                f"holds no word of {lexicon.model.name}. Check --wordnet, --lang and --format.",
            )
        senses, frequencies = Ragged.of(list(found), np.int64), np.array(list(found.values()))
        draft.details["items" if table.is_of_items else "tokens_counted"] = int(frequencies.sum())
        concepts = Concepts.of(catalog, lexicon.wordnet)
        concepts.write_frequencies(draft, senses, frequencies, credit, smoothing)
    return draft.model


def _read_table(
    inputs: list[Input], lexicon: Lexicon, named: dict[str, str], encoding: str
) -> Counted | None:
    """None where no column is named, and the start of the one file is not of a table of counts."""
    start = [each.preview() if isinstance(each, Stream) else each for each in inputs]
    if not named and (
        inputs[1:] or _NO_TABLE.search(str(inputs[0])) or Path(str(inputs[0])).is_dir()
    ):
        return None
    columns = None
    with nullcontext() if named else suppress(BadFile), open_source(start, encoding) as source:
        head = source.peek()
        if len(head) > _HEAD_BYTES and b"\0" not in head:
            head = head[: head.rfind(b"\n") + 1]
        columns = find_columns(partial(source.holding, head), lexicon, named)
    if columns:
        with open_source(inputs, encoding) as source:
            return read_counts(source, lexicon, columns)
    if named:
        raise BadFile(
            str(inputs[0]),
            f"its columns are not clear, or hold nothing of {lexicon.model.name}. Check --wordnet, "
            "and give --concept-column with --count-column or --item-column.",
        )
    return None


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
