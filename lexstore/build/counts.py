"""Concept counts from a wordnet alone, or from a stored corpus."""

from collections import Counter
from typing import Annotated

import numpy as np

from lexstore.base.arrays import Ragged
from lexstore.corpus.opened import OpenCorpus
from lexstore.corpus.options import Filter
from lexstore.errors import InvalidOption, check_choice
from lexstore.parameters import Lang, ModelRef, NewName, Replace, WordnetName
from lexstore.scoring.request import Options, find_request
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Catalog, Model
from lexstore.wordnet.counts import intrinsic
from lexstore.wordnet.counts.concepts import CREDITS, Concepts
from lexstore.wordnet.counts.corpus import Multiword, StopWords, count_words, left_out
from lexstore.wordnet.lexicon import Lexicon

_CORPUS_METHODS = ("words", "senses")
_COUNTED = "SELECT synset, sum(count) FROM lex_text.sense WHERE model_id = %s GROUP BY 1 ORDER BY 1"


def build_counts(
    store: Session,
    name: NewName,
    *,
    source: Annotated[
        ModelRef | None, "A wordnet, a corpus or a senses model. Else the default wordnet."
    ] = None,
    method: Annotated[
        str | None,
        "From a wordnet: tags, its own sense frequencies, or else seco or sanchez, the shape of "
        "its hierarchy. From a corpus: words, or senses to disambiguate it first.",
    ] = None,
    smoothing: Annotated[float, "Added to each synset's own count."] = 1.0,
    filter: Filter = None,
    wordnet: WordnetName = None,
    lang: Lang = None,
    credit: Annotated[str, "How a word's count reaches its senses: split, full or once."] = "split",
    stop_words: StopWords = None,
    multiword: Multiword = True,
    replace: Replace = False,
) -> Model:
    """Make information content from a wordnet alone, or from a stored corpus."""
    catalog = store.catalog
    origin = (
        catalog.find(source, "wordnet", "corpus", "senses")
        if source
        else catalog.find(wordnet, "wordnet")
    )
    if filter and origin.kind != "corpus":
        raise InvalidOption(f"--filter picks documents, and {origin.name} is no corpus.")
    if origin.kind == "wordnet":
        return _from_wordnet(catalog, name, origin, method, smoothing, replace)
    method = (method or ("words" if origin.kind == "corpus" else "senses")).lower()
    check_choice("method", method, _CORPUS_METHODS if origin.kind == "corpus" else ["senses"])
    check_choice("credit", credit, CREDITS)
    if origin.kind == "senses":
        wordnet = catalog.by_id(origin.wordnet_id)
    request = find_request(catalog, Options("path", wordnet, lang=lang or origin.language))
    lexicon = catalog.load(Lexicon, request.wordnet, request.lexicon_a)
    options = {"method": method, "smoothing": smoothing, "credit": credit}
    options |= {"stop_words": stop_words, "multiword": multiword}
    parents = [origin, lexicon.wordnet, lexicon.model]
    with catalog.new_model(
        name, "counts", replace=replace, parents=parents, options=options
    ) as draft:
        if origin.kind == "senses":
            found = _of_synsets(
                lexicon, Counter(dict(catalog.database.query(_COUNTED, [origin.id])))
            )
        else:
            corpus = OpenCorpus.of_model(catalog, origin, filter)
            corpus.describe_in(draft)
            if method == "senses":
                found = _of_synsets(lexicon, _disambiguated(catalog, corpus, lexicon))
            else:
                found = count_words(corpus, lexicon, multiword, left_out(stop_words, lexicon))
        if not found:
            raise InvalidOption(
                f"{origin.name} has no word of {lexicon.model.name}. Check --wordnet and --lang."
            )
        draft.details["tokens_counted"] = int(sum(found.values()))
        Concepts.of(catalog, lexicon.wordnet).write_found(draft, found, credit, smoothing)
    return draft.model


def _disambiguated(catalog: Catalog, corpus: OpenCorpus, lexicon: Lexicon) -> Counter[str]:
    from lexstore.wsd.disambiguator import Disambiguator
    from lexstore.wsd.in_corpus import sense_tagged

    disambiguator = Disambiguator(catalog, model=lexicon.model)
    return Counter(each.synset for each in sense_tagged(disambiguator, corpus.reader, corpus.runs))


def _of_synsets(lexicon: Lexicon, counts: Counter[str]) -> dict[tuple[int, ...], float]:
    """A language's own synsets have no place in the hierarchy."""
    found = ((lexicon.find_synset(name), count) for name, count in counts.items())
    return {(synset,): n for synset, n in found if synset is not None and synset < lexicon.size}


def _from_wordnet(
    catalog: Catalog, name: str, wordnet: Model, method: str | None, smoothing: float, replace: bool
) -> Model:
    synsets, tag_counts = catalog.read(wordnet, "lex_wordnet.sense", "synset_id", "tag_count")
    method = (method or ("tags" if tag_counts.any() else "seco")).lower()
    check_choice("method", method, ["tags", *intrinsic.METHODS])
    if method == "tags" and not tag_counts.any():
        raise InvalidOption(f"{wordnet.name} has no sense frequencies. Use --method seco.")
    options = {"method": method, "smoothing": smoothing if method == "tags" else None}
    with catalog.new_model(
        name, "counts", replace=replace, parents=[wordnet], options=options
    ) as draft:
        concepts = Concepts.of(catalog, wordnet)
        if method == "tags":
            senses = Ragged(np.arange(len(synsets) + 1), synsets)
            concepts.write_frequencies(draft, senses, tag_counts, "full", smoothing)
        else:
            concepts.write_ic(draft, intrinsic.METHODS[method](concepts))
    return draft.model
