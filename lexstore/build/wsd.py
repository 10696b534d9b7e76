"""Finds each word's predominant sense from its neighbours (McCarthy et al. 2004)."""

from typing import Annotated

import numpy as np

from lexstore.base import progress
from lexstore.base.arrays import Ragged
from lexstore.base.words import PARTS_OF_SPEECH
from lexstore.errors import InvalidOption
from lexstore.measures import find_measure
from lexstore.parameters import Lang, MeasureName, ModelRef, NewName, Replace, WordnetName
from lexstore.scoring.request import Options, find_request
from lexstore.scoring.session import Session
from lexstore.spaces.matching import Words
from lexstore.spaces.thesaurus import space_of
from lexstore.storage.catalog import Model
from lexstore.wsd.classifier import Labels
from lexstore.wsd.inventory import Inventory


def build_wsd(
    store: Session,
    name: NewName,
    *,
    source: Annotated[ModelRef | None, "A thesaurus. Else the default."] = None,
    measure: MeasureName = "extended_lesk",
    wordnet: WordnetName = None,
    lang: Lang = None,
    replace: Replace = False,
) -> Model:
    """Rank each word's senses by how well they fit its neighbours in a thesaurus."""
    catalog, thesaurus = store.catalog, store.catalog.find(source, "thesaurus")
    request = find_request(catalog, Options(measure, wordnet, lang=lang))
    if request.measure.is_distance or find_measure(thesaurus.options["measure"]).is_distance:
        raise InvalidOption("Prevalence needs similarities, and cannot use a distance.")
    if request.wordnet is None or request.lexicon_a is None:
        raise InvalidOption(f"{measure} does not compare synsets. Use extended_lesk, lin or walk.")
    inventory = catalog.load(Inventory, request.wordnet, request.lexicon_a)
    options = {"training": "predominant", "measure": request.measure.name}
    parents = [thesaurus, request.wordnet, request.lexicon_a, request.model]
    with catalog.new_model(name, "wsd", replace=replace, parents=parents, options=options) as draft:
        words = catalog.load(Words, space_of(catalog, thesaurus))
        neighbors, closeness = catalog.read(
            thesaurus, "lex_space.neighbor_list", "word_ids", "scores"
        )
        names, texts = (
            np.array(inventory.lexicon.synset_column("name"), object),
            np.array(words.texts, object),
        )
        found = []
        with progress.task("Weighing senses", len(PARTS_OF_SPEECH)) as advance:
            for pos in PARTS_OF_SPEECH:
                rows = {
                    words.normalized[row]: row
                    for row in reversed(range(len(texts)))
                    if words.pos[row] in (None, pos)
                    and inventory.lexicon.index.own_senses(words.normalized[row], pos)[1:]
                }
                senses = Ragged.of([inventory.senses(word, pos) for word in rows], np.int64)
                # Each sense of each word, with each of the word's neighbours.
                cells = neighbors.positions(
                    np.array(list(rows.values()), np.int64)[senses.owners()]
                )
                a, b = (
                    names[inventory.synsets[senses.values[cells.owners()]]],
                    texts[neighbors.values[cells.values]],
                )
                fits = np.nan_to_num(
                    store.similarities(a, b, measure, wordnet, pos, lang), posinf=1e9
                ).clip(0)
                shares = fits / np.bincount(cells.values, fits).clip(1e-300)[cells.values]
                scores = np.bincount(
                    cells.owners(),
                    shares * closeness.values[cells.values].clip(0),
                    len(senses.values),
                )
                scores = scores / np.bincount(senses.owners(), scores).clip(1e-300)[senses.owners()]
                for sense, score in zip(senses.values.tolist(), scores.tolist(), strict=True):
                    if score > 0:
                        found.append(
                            (
                                inventory.lexicon.index.words[sense],
                                pos,
                                inventory.label(sense),
                                score,
                            )
                        )
                advance(1)
        if not found:
            raise InvalidOption(
                f"{thesaurus.name} has no ambiguous word of {request.label}. Check --lang."
            )
        draft.write("lex_wsd.label", **Labels.untrained(found)._asdict())
        draft.language, draft.may_be_default = request.lexicon_a.language, False
        draft.details["senses"] = len(found)
    return draft.model
