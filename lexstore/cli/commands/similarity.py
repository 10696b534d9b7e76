from collections.abc import Sequence
from typing import Annotated, Any

from lexstore import Explanation, InvalidOption, Store, UnknownModel, UnknownWord
from lexstore.measures import MEASURES
from lexstore.parameters import Exact, Lang, LangB, ModelName, Pos, PosB

from ..output import Table


def similarity(
    store: Store,
    a: Annotated[str, "A word, or a synset such as dog.n.01."],
    b: Annotated[str, "Another."],
    *,
    measure: Annotated[Sequence[str], "A measure; repeat for more. Else all that apply."] = (),
    model: ModelName = None,
    pos: Pos = None,
    lang: Lang = None,
    pos_b: PosB = None,
    lang_b: LangB = None,
    exact: Exact = False,
    explain: Annotated[bool, "Show the senses and values behind each score."] = False,
) -> Table:
    """Score how alike two words are."""
    answers: dict[str, Explanation] = {}
    refusals = []
    for name in measure or MEASURES:
        try:
            answers[name] = store.explain(a, b, name, model, pos, lang, pos_b, lang_b, exact)
        except (InvalidOption, UnknownModel) as refusal:
            if measure:
                raise
            refusals.append(refusal)
    if not answers:
        raise refusals[0]
    if all(answer.status == "unknown_word" for answer in answers.values()):
        raise UnknownWord(next(iter(answers.values())).details["reason"])

    columns = ["measure", "score", "model"]
    rows: list[list[Any]] = [[name, answer.score, answer.model] for name, answer in answers.items()]
    if explain:
        columns += ["sense_a", "sense_b", "details"]
        for row, answer in zip(rows, answers.values(), strict=True):
            row += [answer.sense_a, answer.sense_b, answer.details]
    elif any(answer.score is None for answer in answers.values()):
        columns.append("reason")
        for row, answer in zip(rows, answers.values(), strict=True):
            row.append(answer.details.get("reason"))
    return Table(columns, rows)
