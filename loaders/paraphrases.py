"""Learns paraphrase rules from parsed files."""

from lexstore.build.paraphrases import Kept, MinCount, learn_paraphrases
from lexstore.corpus.opened import OpenCorpus
from lexstore.corpus.options import Corpus
from lexstore.files.streams import Stream
from lexstore.parameters import Encoding, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.spaces.weighting import WeightName
from lexstore.storage.catalog import Model

from .inputs import Query, chosen_input


def load_paraphrases(
    store: Session,
    name: NewName,
    corpus: Corpus = (),
    *,
    query: Query = None,
    min_count: MinCount = 5,
    weight: WeightName = "pmi",
    k: Kept = 40,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Find the dependency paths in CoNLL-U that take the same words, such as "X write Y"."""
    files = chosen_input(store, corpus, query)
    text = OpenCorpus.of_files(files, "conllu" if isinstance(files[0], Stream) else None, encoding)
    return learn_paraphrases(store.catalog, name, text, min_count, weight, k, replace)
