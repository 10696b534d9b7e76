import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from lexstore import InvalidOption, Store
from lexstore.base import progress
from lexstore.files import workbooks
from lexstore.files.pairs import PairFile
from lexstore.files.records import distinct_names, replacing, write_csv
from lexstore.files.sources import open_source
from lexstore.parameters import Encoding, Exact, File, Lang, LangB, ModelName
from lexstore.scoring.pairs import batches
from lexstore.scoring.request import Options

from ..output import Table

_EXPLAIN = """
    SELECT said.sense_a, said.sense_b, said.status
    FROM unnest(%s::text[], %s::text[]) WITH ORDINALITY AS pair (a, b, i),
        lex.explain(a, b, %s, %s, %s, %s, %s, %s, %s) AS said
    ORDER BY i"""


def score(
    store: Store,
    pairs: Annotated[File, "A table with two columns of words, and any others."],
    *,
    measure: Annotated[Sequence[str], "A measure; repeat for more. Else the usual one."] = (),
    model: ModelName = None,
    pos: Annotated[
        str | None, "The part of speech, for rows that have none in a pos column."
    ] = None,
    lang: Lang = None,
    lang_b: LangB = None,
    exact: Exact = False,
    explain: Annotated[bool, "Add the senses behind each score."] = False,
    columns: Annotated[str | None, "The two columns of words, as word1,word2 or 2,3."] = None,
    output: Annotated[File | None, "Write here, not to standard output."] = None,
    encoding: Encoding = "utf-8",
) -> Table | None:
    """Add a column of scores for each measure to a file of word pairs."""
    if output and Path(output).suffix.lower() in workbooks.SUFFIXES:
        raise InvalidOption(
            "Scores are written as CSV, which spreadsheets open. End --output in .csv."
        )
    with open_source(pairs, encoding) as source:
        file = PairFile(source, columns)
    header, rows = list(file.header), [list[Any](row.cells) for row in file.rows]
    for name in measure or [store.request(None, model).measure.name]:
        options = Options(name, model, pos, lang, None, lang_b, exact)
        label = store.model_label(**options._asdict())
        header += [
            name,
            *([f"{name}_{part}" for part in ("sense_a", "sense_b", "status")] * explain),
        ]
        unscored = 0
        for indices, arguments in batches(store, file.pairs, options):
            scores = store.similarities(*arguments).tolist()
            unscored += sum(value != value for value in scores)
            reasons = store.sql(_EXPLAIN, arguments) if explain else [()] * len(indices)
            for index, value, reason in zip(indices, scores, reasons, strict=True):
                rows[index] += [value, *reason]
        progress.say(f"{name} ({label}): scored {len(rows) - unscored:,} of {len(rows):,} pairs")

    header[len(file.header) :] = distinct_names(header)[len(file.header) :]
    delimiter = file.table.delimiter.replace(" ", "\t")
    if source.is_sheet or (str(output).lower().endswith(".csv") and delimiter != ";"):
        delimiter = "\t" if str(output).lower().endswith(".tsv") else ","

    def write() -> None:
        with ExitStack() as stack:
            stream = sys.stdout
            if output:  # the byte order mark tells Excel that it is UTF-8
                staged = stack.enter_context(replacing(output))
                stream = stack.enter_context(staged.open("w", encoding="utf-8-sig", newline=""))
            write_csv(stream, header if file.table.header else [], rows, delimiter)

    if output:
        write()
    return None if output else Table(header, rows, write)
