"""Tags English with the averaged perceptron that NLTK's data holds, and gives NLTK's own tags.

Importing NLTK for it would take longer than all the rest of a short command.
"""

import json
import zipfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from lexstore.base.arrays import Floats
from lexstore.files import nltk_data

_NAME = "averaged_perceptron_tagger_eng"
_BEFORE, _AFTER = ("-START-", "-START2-"), ("-END-", "-END2-")


class Perceptron:
    def __init__(self, path: Path) -> None:
        folder = path if path.is_dir() else zipfile.Path(path, f"{_NAME}/")
        self._weights, self._unambiguous, tags = (
            json.loads((folder / f"{_NAME}.{part}.json").read_bytes())
            for part in ("weights", "tagdict", "classes")
        )
        self._tags: list[str] = sorted(tags, reverse=True)  # a tie goes to the first
        self._rows: dict[str, Floats] = {}

    def tags(self, forms: Sequence[str]) -> list[str]:
        """The Penn Treebank tag of each token of a sentence."""
        words, tags = [*_BEFORE, *map(_generalized, forms), *_AFTER], list(reversed(_BEFORE))
        for place, form in enumerate(forms):
            tag = self._unambiguous.get(form)
            tags.append(tag or self._likeliest(_features(form, words[place : place + 5], tags)))
        return tags[len(_BEFORE) :]

    def _likeliest(self, features: list[str]) -> str:
        scores = np.zeros(len(self._tags))
        for feature in features:
            if weights := self._weights.get(feature):
                if feature not in self._rows:
                    self._rows[feature] = np.array([weights.get(tag, 0.0) for tag in self._tags])
                scores += self._rows[feature]
        return self._tags[scores.argmax()]


@cache
def installed_perceptron() -> Perceptron | None:
    return next(map(Perceptron, nltk_data.installed(f"taggers/{_NAME}")), None)


def _generalized(form: str) -> str:
    if form.find("-") > 0:
        return "!HYPHEN"
    if form[:1].isdigit():
        return "!YEAR" if len(form) == 4 and form.isdigit() else "!DIGITS"
    return form.lower()


def _features(form: str, window: list[str], tags_so_far: list[str]) -> list[str]:
    """As the model's file spells them."""
    second_last, last, word, following, second_following = window
    second_last_tag, last_tag = tags_so_far[-2:]
    return [
        "bias",
        f"i suffix {form[-3:]}",
        f"i pref1 {form[:1]}",
        f"i-1 tag {last_tag}",
        f"i-2 tag {second_last_tag}",
        f"i tag+i-2 tag {last_tag} {second_last_tag}",
        f"i word {word}",
        f"i-1 tag+i word {last_tag} {word}",
        f"i-1 word {last}",
        f"i-1 suffix {last[-3:]}",
        f"i-2 word {second_last}",
        f"i+1 word {following}",
        f"i+1 suffix {following[-3:]}",
        f"i+2 word {second_following}",
    ]
