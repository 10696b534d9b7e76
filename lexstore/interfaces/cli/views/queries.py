"""The queries that people read better in another form than a plain table."""

import sys
from dataclasses import replace
from typing import Annotated

from lexstore.base.progress import counted
from lexstore.errors import InvalidOption, UnknownWord
from lexstore.files.records import readable

from ..output import Table, show
from .plain import Answer, plain

_NEIGHBORS_SHOWN = 5


def similarity(
    answer: Answer,
    *,
    explain: Annotated[bool, "Show the senses and values behind each score."] = False,
) -> Table:
    found = answer.result
    if all(each.status == "unknown_word" for each in found):
        raise UnknownWord(found[0].details["reason"])
    columns = ["measure", "score", "model", *(["sense_a", "sense_b", "details"] * explain)]
    rows = [[getattr(each, column) for column in columns] for each in found]
    if not explain and any(each.score is None for each in found):
        columns.append("reason")
        for row, each in zip(rows, found, strict=True):
            row.append(each.details.get("reason"))
    return Table(columns, rows)


def compare(answer: Answer) -> Table:
    if answer.result is None:
        raise InvalidOption("One of the texts has no content word to match.")
    measure, model, lang = map(answer.arguments.get, ("measure", "model", "lang"))
    label = answer.store.model_label(str(measure), model, lang=lang)
    return Table(["measure", "score", "model"], [(measure, answer.result, label)])


def overlap(answer: Answer) -> Table:
    def for_people() -> None:
        for match in answer.result:
            pair = f"{readable(match.a)} and {readable(match.b)}"
            print(f"{match.score:.2f}  {pair}, {counted(match.passages, 'passages')}")
            print(f"  > {readable(match.passage_a)}\n  > {readable(match.passage_b)}")
        if not answer.result:
            print("No two documents share a word that is not common to many.")

    return replace(plain(answer), for_people=for_people)


def place(answer: Answer) -> Table:
    table = plain(answer)
    at = table.columns.index("neighbors")
    shortened = [(*row[:at], row[at][:_NEIGHBORS_SHOWN], *row[at + 1 :]) for row in table.rows]
    return replace(table, for_people=lambda: show(replace(table, rows=shortened)))


def proofread(answer: Answer) -> Table:
    return replace(plain(answer, 1), for_people=None if answer.result else "Nothing to flag.")


def wsd(answer: Answer) -> Table:
    """A file that marks its own instances gets a key file, as scorers take it."""
    senses = answer.result

    def for_people() -> None:
        if senses.has_instances:
            sys.stdout.writelines(
                f"{readable(s.id)} {readable(s.sense_key or s.synset)}\n" for s in senses
            )
        else:
            rows = [
                (s.id, s.word, s.synset or s.sense_key, s.confidence, s.definition) for s in senses
            ]
            show(Table(["place", "word", "sense", "confidence", "definition"], rows, digits=2))

    return replace(plain(answer), for_people=for_people)
