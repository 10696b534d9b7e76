"""Counts a wordnet's concepts in a corpus."""

import re
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from lexstore.corpus.files import describe_corpus
from lexstore.corpus.opened import OpenCorpus
from lexstore.corpus.options import Format, TextColumn
from lexstore.errors import BadFile, check_choice
from lexstore.files.sources import open_source
from lexstore.files.streams import Input, Stream
from lexstore.parameters import Encoding, File, Lang, NewName, Replace, Use, WordnetName
from lexstore.scoring.request import Options, find_request
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.wordnet.counts.concepts import CREDITS, Concepts
from lexstore.wordnet.counts.corpus import Multiword, StopWords, count_words, left_out
from lexstore.wordnet.lexicon import Lexicon

from .count_tables import Counted, find_columns, read_counts
from .inputs import Query, Rows, chosen_input

_HEAD_BYTES = 1 << 16
_NO_TABLE = re.compile(r"^nltk:|\.(zip|tar|tgz|conllu|jsonl?|html?|xml)\b", re.IGNORECASE)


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
    stop_words: StopWords = None,
    multiword: Multiword = True,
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
    stops = left_out(stop_words, lexicon, encoding)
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
            text = OpenCorpus.of_files(inputs, format, encoding, text_column)
            table = Counted(count_words(text, lexicon, multiword, stops), is_of_items=False)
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
        draft.details["items" if table.is_of_items else "tokens_counted"] = int(sum(found.values()))
        Concepts.of(catalog, lexicon.wordnet).write_found(draft, found, credit, smoothing)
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
