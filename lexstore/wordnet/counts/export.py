"""Writes concept counts in Pedersen's format, for NLTK and WordNet::Similarity."""

import math
from pathlib import Path

import numpy as np

from lexstore.errors import InvalidOption
from lexstore.storage.catalog import Catalog, Model


def export_pedersen(catalog: Catalog, model: Model, file: Path) -> None:
    """Nouns and verbs only. An intrinsic model is written as probabilities."""
    wordnet = catalog.by_id(model.wordnet_id)
    offsets, pos, depths = catalog.read(wordnet, "lex_wordnet.synset", "offset_id", "pos", "depth")
    counts, ic = catalog.read(model, "lex_corpus.concept", "count", "ic")
    counts = np.nan_to_num(np.where(np.isnan(counts), np.exp(-ic), counts)).tolist()
    lines = [f"wnver::{wordnet}"]
    for kind in "nv":
        synsets = [synset for synset, each in enumerate(pos) if each == kind]
        if not all(offsets[synset] for synset in synsets):
            raise InvalidOption(f"The format needs offsets, and {wordnet.name} has none.")
        for synset in sorted(synsets, key=offsets.__getitem__):
            root = " ROOT" if depths[synset] == 0 else ""
            lines.append(f"{int(offsets[synset][:8])}{kind} {_number(counts[synset])}{root}")
        # A synset under two tops counts twice in the sum of the ROOT lines, and once in our total.
        # Readers keep their total at offset 0, so a line for that offset corrects it.
        total = model.details.get("totals", {}).get(kind, 1.0)
        tops = sum(counts[synset] for synset in synsets if depths[synset] == 0)
        if tops and not math.isclose(tops, total, rel_tol=1e-12):
            lines.append(f"0{kind} {_number(total)}")
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _number(count: float) -> str:
    return repr(count).removesuffix(".0")
