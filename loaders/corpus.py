"""Stores a corpus, so that it can be searched, and other models built from it."""

from pathlib import PurePosixPath
from typing import Annotated

from lexstore.base.languages import family, is_english
from lexstore.base.progress import counted, say
from lexstore.corpus.files import describe_corpus
from lexstore.corpus.options import Corpus, Format, TextColumn
from lexstore.corpus.parsing import Parser
from lexstore.corpus.reader import CorpusReader
from lexstore.corpus.records import NAME_COLUMNS
from lexstore.corpus.stop_words import likeliest_language
from lexstore.corpus.stored.writing import CorpusWriter
from lexstore.errors import BadFile, InvalidOption
from lexstore.files.sources import describe_sources, open_source
from lexstore.files.tables import Role, Table
from lexstore.parameters import Encoding, File, NewName, Replace
from lexstore.scoring.session import Session
from lexstore.spaces.cluster import Scheduler, workers_at
from lexstore.spaces.shards import process_map
from lexstore.storage.catalog import Model
from lexstore.storage.catalog.draft import language_codes
from lexstore.wordnet.lemmatising import find_lemmatiser

from .inputs import Query, chosen_input

_WORDS_TO_JUDGE_BY = 400  # which language a corpus is in
_KEY_COLUMNS = ("document", "file", "filename", "file name", "name", *NAME_COLUMNS)


def load_corpus(
    store: Session,
    name: NewName,
    corpus: Corpus = (),
    *,
    query: Query = None,
    parser: Annotated[str | None, "Tag and parse the text, as with spacy:en_core_web_sm."] = None,
    metadata: Annotated[
        File | None, "A table with a row for each document or file, and a column for each field."
    ] = None,
    lang: Annotated[str | None, "Its language, as it or ita. Else its function words tell."] = None,
    format: Format = None,
    text_column: TextColumn = None,
    encoding: Encoding = "utf-8",
    metadata_encoding: Annotated[str, "The encoding of the table of metadata."] = "utf-8",
    scheduler: Scheduler = None,
    replace: Replace = False,
) -> Model:
    """Store a corpus's documents, sentences and tokens, for concordances and to build from."""
    files, pipeline = chosen_input(store, corpus, query), Parser(parser) if parser else None
    lang = language_codes(lang)[0] if lang else None
    if scheduler and not pipeline:
        raise InvalidOption("Only parsing runs on a cluster. Give --parser too.")
    try:
        table = _read_metadata(metadata, metadata_encoding) if metadata else {}
    except BadFile as error:
        cause = error.cause.replace("--encoding", "--metadata-encoding")
        raise BadFile(error.file, cause, error.line) from None
    given = {"format": None if pipeline else format, "parser": pipeline and pipeline.label}
    options = {key: value for key, value in given.items() if value}
    with (
        store.catalog.new_model(name, "corpus", replace=replace, options=options) as draft,
        workers_at(scheduler) as workers,
    ):
        draft.sources = describe_corpus(files) + (describe_sources(metadata) if metadata else [])
        source = reader = CorpusReader(format, encoding, text_column, as_written=True)
        runs = source.read(files)
        if pipeline:
            reader = CorpusReader(as_written=True)
            reader.document_names = source.document_names
            reader.document_metadata = source.document_metadata
            runs = pipeline.parse(runs, reader, workers.map if scheduler else process_map)
        writer = CorpusWriter(draft, reader)
        writer.write_sentences(runs)
        if metadata:
            _add_metadata(reader, table, str(metadata))
        lang = lang or _language(store, writer, pipeline)
        draft.language = lang
        writer.finish(find_lemmatiser(store.catalog, _wordnet_in(store, lang), lang))
    return draft.model


def _language(store: Session, writer: CorpusWriter, pipeline: Parser | None) -> str | None:
    found = likeliest_language(store.database, writer.frequent_forms(_WORDS_TO_JUDGE_BY))
    if not (pipeline and pipeline.language):
        say(
            f"The language seems to be {found}."
            if found
            else "The language is not clear: give --lang."
        )
        return found
    if is_english(found) != is_english(pipeline.language) and found:
        raise InvalidOption(
            f"The text seems to be in {found}, and {pipeline.label} parses {pipeline.language}. "
            f"Choose another --parser, or give --lang {pipeline.language}."
        )
    return pipeline.language


def _wordnet_in(store: Session, lang: str | None) -> Model | None:
    """The default one, if it is in this language. Being public, it need not be a parent."""
    defaults = (each for each in store.catalog.unnamed("wordnet") if each.is_default)
    return next((w for w in defaults if family(w.language or "") == family(lang or "en")), None)


def _read_metadata(path: File, encoding: str) -> dict[str, dict[str, str]]:
    """Each row's other cells, by the document or file that it names."""
    rows: dict[str, dict[str, str]] = {}
    with open_source(path, encoding) as source:
        table = Table(source, [Role("document", _KEY_COLUMNS, "a heading such as document")])
        if table.header is None:
            raise source.error("needs a header, such as: document, genre, year")
        place = table.places["document"]
        for line, cells in table:
            if cells[place] in rows:
                raise source.error(f'has a second row for "{cells[place]:.60}"', line)
            fields = enumerate(zip(table.header, cells, strict=True))
            rows[cells[place]] = {h: cell for at, (h, cell) in fields if h and cell and at != place}
    return rows


def _add_metadata(reader: CorpusReader, rows: dict[str, dict[str, str]], label: str) -> None:
    lacking = []
    for name, fields in zip(reader.document_names, reader.document_metadata, strict=True):
        file = PurePosixPath(fields["file"])
        keys = (name, str(file), str(file.with_suffix("")), file.name, file.stem)
        if (key := next((each for each in keys if each in rows), None)) is None:
            lacking.append(name)
        else:
            fields |= rows[key]
    if len(lacking) == len(reader.document_names):
        raise InvalidOption(f'{label} has a row for no document. The first is "{lacking[0]}".')
    if lacking:
        say(f'{label} has no row for {counted(len(lacking), "documents")}, such as "{lacking[0]}".')
