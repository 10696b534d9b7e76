"""Counts the pairs of words that lexical patterns join in files."""

from lexstore.build.patterns import count_pairs
from lexstore.corpus.opened import OpenCorpus
from lexstore.corpus.options import Corpus, Format, TextColumn
from lexstore.parameters import Encoding, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model

from .inputs import Query, chosen_input


def load_patterns(
    store: Session,
    name: NewName,
    corpus: Corpus = (),
    *,
    query: Query = None,
    format: Format = None,
    text_column: TextColumn = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Model:
    """Find English patterns such as "Y such as X" and "either X or Y", to type neighbours by."""
    text = OpenCorpus.of_files(chosen_input(store, corpus, query), format, encoding, text_column)
    return count_pairs(store.catalog, name, text, replace)
