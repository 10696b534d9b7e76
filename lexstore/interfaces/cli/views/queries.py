"""The queries that people read better in another form than a plain table."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from lexstore.base.progress import counted, say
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
    if any(kinds := [_parts_of_speech(each.details) for each in found]):
        columns.append("pos")
        for row, pos in zip(rows, kinds, strict=True):
            row.append(pos)
    if not explain and any(each.score is None for each in found):
        columns.append("reason")
        for row, each in zip(rows, found, strict=True):
            row.append(each.details.get("reason"))
    return Table(columns, rows)


def _parts_of_speech(details: Mapping[str, Any]) -> str | None:
    """Those of the two senses that a measure scored."""
    found = dict.fromkeys(filter(None, map(details.get, ("pos_a", "pos_b"))))
    return ", ".join(found) or None


def set_similarity(answer: Answer) -> Table:
    if answer.result is None:
        raise UnknownWord("No member of one set has a score with a member of the other.")
    given = answer.arguments
    request = answer.store.request(given.get("measure"), given.get("model"), lang=given.get("lang"))
    return Table(
        ["measure", "score", "model"], [[request.measure.name, answer.result, request.label]]
    )


def compare(answer: Answer) -> Table:
    if answer.result is None:
        raise InvalidOption("One of the texts has no content word to match.")
    from lexstore.applications.texts.alignment import WordScorer

    scorer = WordScorer(answer.store, *map(answer.arguments.get, ("measure", "model", "lang")))
    row = scorer.request().measure.name, answer.result, scorer.label()
    return Table(["measure", "score", "model"], [row])


def expand(answer: Answer) -> Table:
    return Table(["query"], [[answer.result]], lambda: print(readable(answer.result)))


def forms(answer: Answer) -> Table:
    if not answer.result:
        raise UnknownWord(f'The wordnet lacks "{answer.arguments["word"]}". Check its spelling.')
    return Table(["form"], [[form] for form in answer.result])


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
    if "neighbors" not in table.columns:
        return table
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
                (s.id, s.word, s.synset or s.sense_key, s.confidence, _rival(s), s.definition)
                for s in senses
            ]
            columns = ["place", "word", "sense", "confidence", "runner-up", "definition"]
            show(Table(columns, rows, digits=2))
            say(f"By {senses.model}.")

    return replace(plain(answer), for_people=for_people)


def _rival(sense: Any) -> str | None:
    for other in sense.runners_up:
        return f"{other.synset or other.sense_key} {other.confidence:.2f}"
    return None
