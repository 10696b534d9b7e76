import sys
from typing import Annotated

from lexstore import InvalidOption, Store
from lexstore.corpus.files import Format, TextColumn
from lexstore.files.records import readable
from lexstore.parameters import Encoding, File, Lang
from lexstore.wsd.disambiguator import METHODS, Disambiguator, WordSense
from lexstore.wsd.reading import read_text

from ..output import Table, show


def wsd(
    store: Store,
    file: Annotated[
        File | None, "Any corpus, such as nltk:brown; all-words XML; or a lexical sample."
    ] = None,
    *,
    text: Annotated[str | None, "Raw text, in place of a file."] = None,
    method: Annotated[str, f"One of {', '.join(METHODS)}."] = "combined",
    model: Annotated[str | None, "A wsd model, or a wordnet to use no trained one."] = None,
    lang: Lang = None,
    format: Format = None,
    text_column: TextColumn = None,
    encoding: Encoding = "utf-8",
) -> Table:
    """Say which sense each word has. For XML, print each instance's id and sense key."""
    if (file is None) == (text is None):
        raise InvalidOption("Give either a file or --text.")
    disambiguator = Disambiguator(store.catalog, method, model, lang)
    if file is None:
        read = disambiguator.read(text or "")
    else:
        read = read_text(
            file, disambiguator.annotator, encoding, format=format, text_column=text_column
        )
    senses = disambiguator.senses(read)

    def for_people() -> None:
        if read.has_instances:
            sys.stdout.writelines(
                f"{readable(s.id)} {readable(s.sense_key or s.synset)}\n" for s in senses
            )
        else:
            rows = [
                (s.id, s.word, s.synset or s.sense_key, s.confidence, s.definition) for s in senses
            ]
            show(Table(["place", "word", "sense", "confidence", "definition"], rows, digits=2))

    return Table(
        [*WordSense._fields, "model"], [(*s, disambiguator.label) for s in senses], for_people
    )
