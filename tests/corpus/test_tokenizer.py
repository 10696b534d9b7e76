import json
import random

import pytest

from lexstore.corpus.documents import read_sentences, sentences_in, tokenize
from lexstore.files import sources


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
    assert " | ".join(" ".join(each.forms) for each in sentences_in(text)) == expected


PIECES = [
    *(
        "Mr.",
        "MR.",
        "cat",
        "Éa",
        "can't",
        "DON’T",
        "(x)",
        "end.",
        '"Why?"',
        "e.g.",
        "猫が",
        "I.",
        "J.",
    ),
    *(
        "l'acqua",
        "Qu’il",
        "http://a.b/c?d.",
        "www.x",
        "3.5",
        "1,000",
        "a:b",
        "co-op",
        "o'clock",
        "'s",
    ),
    *("ул.", "нё", "é", "नमस्ते", "٣.٤", "😀", "𠀀", "İ", "ſt.", "K", "²", "Ⅷ", "a_b", "\u00ad", "&"),
    *"..--''’\\^[]!/",
    *(" ", " ", " ", " ", " ", " ", "\n", "\n\n", "\u00a0", "\u3000", "\t", "\x1c"),
]


def random_text(seed, pieces):
    return "".join(random.Random(seed).choices(PIECES, k=pieces))


def test_sql_splits_as_python_does(store):
    for seed in range(40):
        text = random_text(seed, 200)
        in_sql = store.sql("SELECT lex_measure.tokens(%s)", [text])
        assert [token for (token,) in in_sql] == tokenize(text)


def test_files_rows_and_strings_give_the_same_tokens_at_the_same_places(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_BLOCK", 300)
    text = "Start\n\n" + random_text(0, 3000)
    expected = list(sentences_in(text))
    for sentence in expected:
        spans = (sentence.span(place, place + 1) for place in range(len(sentence.forms)))
        assert [text[start:end] for start, end in spans] == sentence.forms
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    assert list(read_sentences(tmp_path / "a.txt")) == expected
    (tmp_path / "a.jsonl").write_text(f"{json.dumps({'text': text})}\n" * 2)
    twice = [each._replace(document=number) for number in (0, 1) for each in expected]
    assert list(read_sentences(tmp_path / "a.jsonl")) == twice
