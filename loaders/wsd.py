"""Trains a sense classifier, on sense-tagged text or from seeds."""

from collections.abc import Mapping, Sequence
from typing import Annotated

import numpy as np

from lexstore.base.numbering import GrowingArray
from lexstore.base.words import normalize
from lexstore.corpus.files import describe_corpus
from lexstore.corpus.options import Corpus, Format
from lexstore.corpus.reader import CorpusReader, whole_sentences
from lexstore.corpus.tokens import DOCUMENT
from lexstore.encoders.stored import StoredEncoder
from lexstore.errors import BadFile, InvalidOption
from lexstore.parameters import Encoding, Lang, ModelRef, NewName, Replace, WordnetName
from lexstore.scoring.request import Options, find_request
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.storage.catalog.draft import Draft
from lexstore.wordnet.lexicon import Lexicon
from lexstore.wsd import yarowsky
from lexstore.wsd.classifier import Labels
from lexstore.wsd.confidence import TRAINED_SHARPNESS
from lexstore.wsd.encoded import EncodedSenses
from lexstore.wsd.features import FEATURES_VERSION
from lexstore.wsd.inventory import Inventory
from lexstore.wsd.learning import ENOUGH_TO_GENERALISE, train, train_with_an_encoder
from lexstore.wsd.overlap import Signatures
from lexstore.wsd.reading import read_text
from lexstore.wsd.tagging import Annotator
from lexstore.wsd.text import Target, Text
from lexstore.wsd.weights import with_an_encoder, write_weights

from .inputs import Query, chosen_input

_RUN_SIZE = 200_000


def load_wsd(
    store: Session,
    name: NewName,
    corpus: Corpus = (),
    *,
    query: Query = None,
    word: Annotated[str | None, "Learn this word's senses from untagged text, by seeds."] = None,
    seed: Annotated[
        Sequence[str] | Mapping[str, Sequence[str]],
        "A sense and the words that mark it, as factory=manufacturing,workers. Repeat for each.",
    ] = (),
    wordnet: WordnetName = None,
    encoder: Annotated[ModelRef | None, "An encoder to learn with, and then to use."] = None,
    lang: Lang = None,
    format: Format = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Train on SemCor, all-words XML or a lexical sample; or grow rules from seeds."""
    if bool(word) != bool(seed) or (format and not word):
        raise InvalidOption("--word and --seed go together, and --format only with them.")
    corpus = chosen_input(store, corpus, query)
    catalog, seeds = store.catalog, yarowsky.parse_seeds(seed) if seed else None
    if encoder and seed:
        raise InvalidOption("--encoder needs sense-tagged text, and cannot go with --seed.")
    chosen = catalog.find(encoder, "encoder") if encoder else None
    named = ",".join(str(each) for each in (wordnet, chosen) if each)
    request = find_request(catalog, Options("path", named or None, lang=lang))
    lexicon = catalog.load(Lexicon, request.wordnet, request.lexicon_a)
    options = (
        {"training": "yarowsky", "word": word, "seeds": seeds} if seeds else {"training": "tagged"}
    )
    parents = [lexicon.wordnet, lexicon.model, *filter(None, [chosen])]
    with catalog.new_model(name, "wsd", replace=replace, parents=parents, options=options) as draft:
        draft.sources, draft.language = describe_corpus(corpus), lexicon.model.language
        if word and seeds:
            text = _occurrences(CorpusReader(format, encoding), corpus, normalize(word), lexicon)
            rules, counts = yarowsky.grow(text, seeds)
            labels = Labels.untrained([(normalize(word), None, *each) for each in counts.items()])
            draft.write("lex_wsd.rule", **rules._asdict())
            draft.details["rules"], draft.may_be_default = len(rules.word), False
        else:
            annotator = catalog.load(Annotator, lexicon.wordnet, lexicon.model)
            text = read_text(corpus, annotator, encoding, answers=True)
            text = text.with_targets(target for target in text.targets if target.answers)
            labels = _train(store, draft, text, lexicon, chosen)
        draft.write("lex_wsd.label", **labels._asdict())
        draft.details |= {"instances": len(text.targets), "senses": len(labels.word)}
    return draft.model


def _train(
    store: Session, draft: Draft, text: Text, lexicon: Lexicon, encoder: Model | None
) -> Labels:
    if not text.targets:
        raise BadFile(
            ", ".join(source["file"] for source in draft.sources),
            "holds no sense-tagged word. For untagged text, give --word and --seed.",
        )
    catalog = store.catalog
    labels = Labels.learnt(text, catalog.load(Signatures, lexicon.wordnet))
    inventory = catalog.load(Inventory, lexicon.wordnet, lexicon.model)
    senses = map(inventory.find, labels.word, labels.pos, labels.label, strict=True)
    draft.details["feature_version"] = FEATURES_VERSION
    has_senses = any(sense is not None for sense in senses)
    # Other programs must not get a corpus's own labels by default, nor the need for an encoder.
    draft.may_be_default = has_senses and not encoder
    if encoder and not has_senses:
        raise InvalidOption(
            f"--encoder needs text that is tagged with senses of {lexicon.model.name}."
        )
    if has_senses:
        draft.details["sharpness"] = TRAINED_SHARPNESS | ({"combined": 1} if encoder else {})
    if encoder:
        encoded = EncodedSenses(catalog.load(StoredEncoder, encoder), inventory, None)
        table, uses = train_with_an_encoder(text, inventory, encoded)
        write_weights(draft, with_an_encoder(table, len(text.targets) < ENOUGH_TO_GENERALISE))
        uses.write(draft)
    elif has_senses:
        write_weights(draft, train(text, inventory))
    return labels


def _occurrences(reader: CorpusReader, corpus: Corpus, word: str, lexicon: Lexicon) -> Text:
    """The sentences that have a form of the word, each occurrence with its own stretch."""
    text, is_wanted, documents, last = Text(), GrowingArray(np.bool_), 0, -1
    forms: list[str] = []
    pos = "n" if lexicon.index.own_senses(word, "n") else None  # so that `plant` is not `planted`

    def is_form(form: str) -> bool:
        return normalize(form) == word or any(
            base == word for base, _ in lexicon.base_forms(form, pos)
        )

    for run in whole_sentences(reader.read(corpus), _RUN_SIZE):
        new = [entry.partition("\t")[0] for entry in reader.entries.texts[len(forms) :]]
        forms += new
        is_wanted.extend(list(map(is_form, new)))
        bounds = np.append(np.flatnonzero(run.begins), len(run.entries))
        numbers = documents + np.cumsum(run.begins == DOCUMENT)
        for place in np.flatnonzero(is_wanted.values[run.entries]).tolist():
            after = np.searchsorted(bounds, place, "right")
            start = max(bounds[after - 1], place - yarowsky.REACH)
            text.begin_sentence(begins_document=numbers[place] != last)
            text.targets.append(Target(len(text.forms) + place - start, "", word, None))
            for entry in run.entries[
                start : min(bounds[after], place + yarowsky.REACH + 1)
            ].tolist():
                text.add(forms[entry], "", "")
            last = numbers[place]
        documents = numbers[-1]
    if not text.targets:
        raise InvalidOption(
            f'The corpus does not have the word "{word}". Give one word, as it is spelled there.'
        )
    return text
