"""Tags and parses text with spaCy, a batch of paragraphs for each worker."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lexstore.base.arrays import Array
from lexstore.errors import InvalidOption, require_extra

from .reader import CorpusReader, whole_sentences
from .tokens import PARAGRAPH, SENTENCE, Run

_TOKENS_A_BATCH = 10_000
_LONGEST_TEXT = 1000  # tokens. A longer paragraph is cut between sentences, and at last anywhere
_UNUSED = ("ner", "entity_ruler", "entity_linker", "textcat", "textcat_multilabel", "spancat")


class Batch(NamedTuple):
    texts: list[str]
    levels: Array  # what each text begins


class Parsed(NamedTuple):
    """A batch's tokens. The run's numbers refer to these lists, which travel in place of tables."""

    run: Run
    is_joined: Array
    entries: list[str]
    relations: list[str]


class Parser:
    """A spaCy pipeline, from `spacy:NAME` or `spacy:FOLDER`."""

    def __init__(self, spelling: str) -> None:
        library, _, self._model = spelling.partition(":")
        if library.lower() != "spacy" or not self._model:
            raise InvalidOption(f'Give --parser as spacy:en_core_web_sm, not "{spelling}".')
        require_extra("parse", "spacy", "Parsing")
        if (folder := Path(self._model).expanduser()).is_dir():
            self._model = str(folder.resolve())
        elif spec := self._model.isidentifier() and find_spec(self._model):
            folder = Path(spec.origin or "").parent
        if not (folder / "meta.json").is_file():
            raise InvalidOption(
                f'spaCy has no pipeline "{self._model}". Give its folder, or run: '
                f"python -m spacy download {self._model}"
            )

        meta = json.loads((folder / "meta.json").read_bytes())
        self.language: str | None = None if meta["lang"] == "xx" else meta["lang"]
        self.label = f"spacy:{meta['lang']}_{meta['name']}-{meta['version']}"

    def parse(
        self,
        runs: Iterable[Run],
        target: CorpusReader,
        mapper: Callable[[Callable[[Batch], Parsed], Iterable[Batch]], Iterable[Parsed]],
    ) -> Iterator[Run]:
        """The text of runs that say how it is written, as runs in the tables of `target`."""
        assert target.spellings is not None
        batches = map(_batch, whole_sentences(runs, _TOKENS_A_BATCH))
        for run, is_joined, entries, relations in mapper(partial(_parse, self._model), batches):
            numbers = target.entries.of_texts(entries)[run.entries]
            yield run._replace(
                entries=numbers,
                relations=target.relations.of_texts(relations)[run.relations],
                written=target.spellings.written(numbers, is_joined),
            )


def _batch(run: Run) -> Batch:
    assert run.written is not None
    cuts = [0]
    for start in [*np.flatnonzero(run.begins)[1:].tolist(), len(run.entries)]:
        while start - cuts[-1] > 2 * _LONGEST_TEXT:
            cuts.append(cuts[-1] + _LONGEST_TEXT)
        is_last = start == len(run.entries)
        if is_last or run.begins[start] >= PARAGRAPH or start - cuts[-1] > _LONGEST_TEXT:
            cuts.append(start)
    texts = [" ".join("".join(run.written[a:b]).split()) or "_" for a, b in pairwise(cuts)]
    return Batch(texts, np.maximum(run.begins[cuts[:-1]], SENTENCE))


@cache
def _pipeline(model: str) -> Any:
    import spacy

    pipeline = spacy.load(model, exclude=list(_UNUSED))
    if not {"parser", "senter", "sentencizer"} & set(pipeline.pipe_names):
        pipeline.add_pipe("sentencizer")
    return pipeline


def _parse(model: str, batch: Batch) -> Parsed:
    pipeline = _pipeline(model)
    names = ["ORTH", "LEMMA", "POS", "TAG", "DEP", "HEAD", "SENT_START", "SPACY"]
    tables = [document.to_array(names) for document in pipeline.pipe(batch.texts)]
    table, strings = np.concatenate(tables), pipeline.vocab.strings
    column = dict(zip(names, table.T, strict=True))
    entries, entry_ids = np.unique(table[:, : names.index("DEP")], axis=0, return_inverse=True)
    relations, relation_ids = np.unique(column["DEP"], return_inverse=True)
    begins = (column["SENT_START"] == 1) * np.uint8(SENTENCE)
    firsts = np.cumsum([0, *map(len, tables[:-1])])
    begins[firsts] = batch.levels
    return Parsed(
        Run(entry_ids.ravel(), begins, column["HEAD"].astype(np.int32), relation_ids),
        np.roll(column["SPACY"] == 0, 1) & (begins == 0),
        ["\t".join(strings[field] or "_" for field in entry) for entry in entries.tolist()],
        [strings[relation].lower() or "_" for relation in relations.tolist()],
    )
