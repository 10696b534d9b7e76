import random

import pytest

from lexstore.corpus.documents import read_sentences
from lexstore.corpus.tokenizer import split_sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Who isn't here. He left!", "Dr. Who is n't here . | He left !"),
        ("It costs 3.50 in the U.S. today", "It costs 3.50 in the U.S. today"),
        ("L'acqua è fredda. Sì.", "L' acqua è fredda . | Sì ."),
        ("«Привет», — сказал он. Всё.", "« Привет » , — сказал он . | Всё ."),
        ("one\ntwo\n\nthree", "one two | three"),
    ],
)
def test_tokens_and_sentences(text, expected):
    assert " | ".join(map(" ".join, split_sentences(text))) == expected


def test_the_corpus_reader_splits_as_the_tokenizer_does(tmp_path):
    draw = random.Random(0)
    pieces = [
        "Mr.",
        "cat",
        "Éa",
        "can't",
        "(x)",
        "end.",
        '"Why?"',
        "e.g.",
        "猫が",
        "\n\n",
        "\u00a0",
    ]
    text = "Start\n\n" + " ".join(draw.choices(pieces, k=2000)).replace("\n\n", "\n\n\n")
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    assert [each.forms for each in read_sentences(tmp_path / "a.txt")] == split_sentences(text)
