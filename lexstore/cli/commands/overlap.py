from typing import Annotated

from lexstore import Store
from lexstore.applications.texts.overlap import DEFAULT_MEASURE, Match, find_overlaps
from lexstore.corpus.files import Corpus, Format, TextColumn
from lexstore.files.records import readable
from lexstore.parameters import Encoding, Lang, MeasureName, ModelName
from lexstore.progress import counted

from ..output import Table


def overlap(
    store: Store,
    corpus: Corpus,
    *,
    measure: MeasureName = DEFAULT_MEASURE,
    model: ModelName = None,
    k: Annotated[int, "How many pairs to show."] = 20,
    lang: Lang = None,
    format: Format = None,
    text_column: TextColumn = None,
    encoding: Encoding = "utf-8",
) -> Table:
    """Rank pairs of documents by their most alike passages, to find reworded copies."""
    matches = find_overlaps(
        store,
        corpus,
        measure,
        model,
        k=k,
        lang=lang,
        format=format,
        text_column=text_column,
        encoding=encoding,
    )

    def for_people() -> None:
        for a, b, score, passages, *texts in matches:
            print(f"{score:.2f}  {readable(a)} and {readable(b)}, {counted(passages, 'passages')}")
            print(*(f"  > {readable(text)}" for text in texts), sep="\n")
        if not matches:
            print("No two documents share a word that is not common to many.")

    return Table(Match._fields, matches, for_people)
