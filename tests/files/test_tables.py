"""A table gives every row back, or a message that names the cause."""

import csv
import io
import os
import random

import openpyxl
import pandas as pd
import pytest

from lexstore import BadFile
from lexstore.corpus.records import table_records
from lexstore.files.analogies import read_questions
from lexstore.files.pairs import PairFile
from lexstore.files.ratings import read_ratings
from lexstore.files.records import write_csv
from lexstore.files.sources import open_source
from lexstore.files.tables import Table
from lexstore.loaders import links

ROUNDS = 20 * int(os.environ.get("LEXSTORE_FUZZ_ROUNDS", "25"))


def pairs(source, columns=None):
    return [(pair.a, pair.b) for pair in PairFile(source, columns).pairs]


def ratings(source, score_column=None):
    read = read_ratings(source, None, score_column)
    return [(pair.a, pair.b, value) for pair, value in zip(read.pairs, read.values, strict=True)]


def edges(source):
    table = Table(source, links._COLUMNS)
    return [tuple(cells[place] for place in table.places.values()) for _, cells in table]


def texts(source):
    return [record.text for record in table_records(source, None)]


@pytest.fixture
def read(tmp_path):
    """In `text`, a slash between spaces ends a line and an arrow is a tab."""

    def run(reader, text, *options, encoding="utf-8"):
        lines = text.replace(" / ", "\n").replace("⇥", "\t")
        (tmp_path / "table.txt").write_text(lines + "\n", encoding=encoding)
        with open_source(tmp_path / "table.txt", encoding) as source:
            return reader(source, *options)

    return run


CAR, CUP, DOCTOR = ("car", "bus"), ("cup", "mug"), ("doctor", "nurse")
RATED = [(*CAR, 9.5), (*CUP, 8)]


@pytest.mark.parametrize(
    ("reader", "text", "expected"),
    [
        (ratings, "prime⇥probe⇥mean rating⇥SD / car⇥bus⇥9.5⇥0.2 / cup⇥mug⇥8⇥0.9", RATED),
        (ratings, "one⇥other⇥SD of rating⇥mean rating / car⇥bus⇥0.2⇥9.5 / cup⇥mug⇥1⇥8", RATED),
        (ratings, '"word1" "word2" "score" / "1" "car" "bus" 9.5 / "2" "cup" "mug" 8', RATED),
        (ratings, ",0,1,2 / 0,car,bus,9.5 / 1,cup,mug,8", RATED),
        (ratings, "car,bus,9.5 / x,y,NA / cup,mug,8", RATED),
        (pairs, '"","V1","V2" / "1","car","bus"', [CAR]),
        (pairs, "car⇥⇥bus / doctor⇥nurse", [CAR, DOCTOR]),
        (pairs, "prime,target,pos / car,bus,1", [CAR]),
        (edges, ",0,1 / 0,5,7", [("5", "7")]),
        (edges, "0,1 / 1,2", [("0", "1"), ("1", "2")]),
        (texts, '"text" / "1","The dog barks."', ["The dog barks."]),
        (ratings, "car bus 9,5 / cup mug 8,0", RATED),
        (ratings, "car;bus;9,5 / cup;mug;8,0", RATED),
        (ratings, "car bus⇥9.5 / cup mug⇥8", RATED),
        (ratings, '"car" "bus" 9.5 / "cup"  mug 8', RATED),
        (ratings, "Study 2,, / ,, / x,y,how alike / car,bus,9.5 / cup,mug,8", RATED),
        (ratings, "My own ratings / car,bus,9.5 / # checked / cup,mug,8", RATED),
        (ratings, "| a | b | score | / |---|---|---| / | car | bus | 9.5 | / |cup|mug|8|", RATED),
        (ratings, "a,b,score / car,bus,9.5 / a,b,score / cup,mug,8", RATED),
        (ratings, "prime,target,1 / car,bus,9.5", [("prime", "target", 1), (*CAR, 9.5)]),
        (
            pairs,
            "first term⇥second term⇥note / car⇥bus⇥roads / ice cream⇥dessert⇥sweet",
            [CAR, ("ice cream", "dessert")],
        ),
        (pairs, "subject,prime,target,rt / s01,doctor,nurse,512", [DOCTOR]),
        (pairs, "condition,noun1,noun2 / control,doctor,nurse", [DOCTOR]),
        (
            pairs,
            "car,bus / cup,mug / left,right / doctor,nurse",
            [CAR, CUP, ("left", "right"), DOCTOR],
        ),
        (pairs, "car,bus,NA / cup,mug,8 / doctor,nurse,7", [CAR, CUP, DOCTOR]),
        (pairs, "#metoo,x / car,bus", [("#metoo", "x"), CAR]),
        (pairs, "sep=; / car;a,b", [("car", "a,b")]),
        (
            edges,
            "Web⇥HTML / Web⇥URL / Page⇥Link / URL⇥HTML",
            [("Web", "HTML"), ("Web", "URL"), ("Page", "Link"), ("URL", "HTML")],
        ),
        (edges, "# Nodes: 2 / # FromNodeId⇥ToNodeId / 1⇥2", [("1", "2")]),
        (edges, "1,2 / 2,3", [("1", "2"), ("2", "3")]),
        (edges, '"⇥x / a⇥b / "⇥y', [('"', "x"), ("a", "b"), ('"', "y")]),
        (
            texts,
            "text,label / #metoo is trending, / plain words,pos",
            ["#metoo is trending", "plain words"],
        ),
        (texts, "text / Well, no; never. / # Title", ["Well, no; never.", "# Title"]),
        (texts, 'id⇥text / 1⇥"Hi" she said / 2⇥"Open', ['"Hi" she said', '"Open']),
        (texts, 'id,text / 1,"a / ``` / b / ```"', ["a\n```\nb\n```"]),
    ],
)
def test_tables_as_people_save_them(read, reader, text, expected):
    assert read(reader, text) == expected


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (
            pairs,
            "s01,doctor,nurse / s02,cup,mug",
            "several columns could hold the words.*--columns",
        ),
        (pairs, "group,x,y / control,doctor,nurse", '1 "group", 2 "x", 3 "y"'),
        (pairs, "left,right / car,bus", "could be a header or a row of data"),
        (pairs, "car,bus / word1,word2 / cup,mug", "line 1: this could be a title or a row"),
        (pairs, "# by me, 2024 edition / car,bus", "could be a comment or a row"),
        (pairs, "car,bus;x / cup,mug;y", "by semicolons or by commas"),
        (ratings, "x,y,sd,value / car,bus,0.2,9.5", "could hold the rating.*--score-column"),
        (ratings, "word1,word2,score / x,car,bus,9.5", "line 2: has 4 cells"),
        (ratings, "word1,word2,score,rating / car,bus,1,2", "could hold the rating"),
        (ratings, "subject,word1,word2 / 101,car,bus", "no column of numbers holds"),
        (ratings, "ice cream dessert 5 / car bus 9 / cup mug 8", "line 1: has 4 cells"),
        (ratings, "car,bus,7.o / cup,mug,8 / x,y,7", 'line 1: expected a number, and found "7.o"'),
        (edges, 'a⇥"b / c⇥d"', "could enclose one cell, or be text"),
        (texts, "id,review / 1,Good", "has no column.*--text-column"),
        (texts, 'id,text / 1,"Open / 2,shut', "line 2: a quote does not close"),
    ],
)
def test_two_readings_get_a_question(read, reader, text, cause):
    with pytest.raises(BadFile, match=cause):
        read(reader, text)


def test_columns_are_named_by_heading_or_number(read):
    assert read(pairs, "s01,doctor,nurse", "2,3") == [DOCTOR]
    assert read(pairs, "id,prime,target / 1,car,bus", "2,3") == [CAR]
    assert read(pairs, "left,right / car,bus", "left,right") == [CAR]
    assert read(ratings, "x,y,sd,value / car,bus,0.2,9.5", "Value") == [(*CAR, 9.5)]


def test_a_table_says_what_it_used_and_passed_over(read, capsys):
    read(ratings, "Title / word1,word2,score / car,bus,9.5 / Total,,9.5")
    assert capsys.readouterr().err == (
        'table.txt: read 1 row (first word in "word1", second word in "word2", '
        'rating in "score"), and passed over 2 (lines 1, 4).\n'
    )


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "cp949", "utf-16", "utf-32", "cp437"])
def test_every_encoding_that_python_knows(read, encoding):
    word = "한글" if encoding == "cp949" else "café"
    assert read(pairs, f"{word},b", encoding=encoding) == [(word, "b")]


def test_a_late_line_break_in_a_tsv(read):
    lines = ["id⇥text", *(f"{n}⇥plain" for n in range(1500)), '0⇥"one / two"']
    assert read(texts, " / ".join(lines)) == ["plain"] * 1500 + ["one\ntwo"]


@pytest.mark.parametrize(
    "text",
    [
        ": family / man king woman queen",
        "answer,a,b,c,type / queen,man,king,woman,family",
        ": family,,, / man,king,woman,queen",
        'Questions / section,a,b,c,d / family,"man",king,woman,queen',
        "word1;word2;word3;word4;category / Man;king;woman;queen;family",
    ],
)
def test_analogy_questions(read, text):
    assert read(read_questions, text) == {"family": [["man", "king", "woman", "queen"]]}


def test_a_workbook_with_several_sheets_has_one_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the study"])
    book.create_sheet("Pairs").append(["car", "bus", 1.234])
    book.create_sheet("Blank")
    book.save(file := tmp_path / "book.xlsx")
    with (
        pytest.raises(BadFile, match=r'sheets \(Sheet, Pairs\).*book\.xlsx/Pairs"'),
        open_source(file) as source,
    ):
        ratings(source)
    with open_source(file / "Pairs") as source:
        assert ratings(source) == [(*CAR, 1.234)]


def test_a_cell_merged_down_belongs_to_each_row(tmp_path):
    frame = pd.DataFrame([(*CAR, 9.5), ("car", "van", 8)], columns=["word1", "word2", "score"])
    frame.set_index(["word1", "word2"]).to_excel(tmp_path / "merged.xlsx")
    with open_source(tmp_path / "merged.xlsx") as source:
        assert ratings(source) == [(*CAR, 9.5), ("car", "van", 8)]


WORDS = [
    *("car", "ice cream", "null", "NA", "true", "left", "right", "page", "text", "a", "I", "café"),
    *(
        "#metoo",
        "# note",
        "x,y",
        "x;y",
        "a|b",
        'say "hi"',
        '"',
        "it's",
        "two\nlines",
        "t\tab",
        "```",
    ),
    *("Apollo 11", "=1+1", "-ing", "猫"),
]
KINDS = {
    pairs: ["word1", "word2"],
    ratings: ["word1", "word2", "score"],
    edges: ["source", "target"],
    texts: ["text"],
}


def random_table(draw, reader):
    """Rows to save, and what the reader should make of them."""
    names, words = KINDS[reader], draw.sample(WORDS, draw.randint(2, len(WORDS)))
    expected = [
        tuple(draw.randint(0, 99) / 10 if name == "score" else draw.choice(words) for name in names)
        for _ in range(draw.choice([1, 2, 3, 8, 30]))
    ]
    rows = [list(row) for row in expected]
    if reader is texts or draw.random() < 0.6:
        extras = draw.sample(["id", "note"], draw.randint(0, 2))
        for number, row in enumerate(rows):
            row += [number if name == "id" else draw.choice([*words, ""]) for name in extras]
        order = draw.sample(range(len(rows[0])), len(rows[0]))
        rows = [[row[place] for place in order] for row in [names + extras, *rows]]
        rows[:0] = [["My table"], []] * (draw.random() < 0.3)
    rows.insert(draw.randint(0, len(rows)), [])
    return rows, [text for (text,) in expected] if reader is texts else expected


def save(draw, rows, folder):
    if draw.random() < 0.15:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cell in (cell for row in book.active for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
        book.save(folder / "table.xlsx")
        return folder / "table.xlsx"
    encoding = draw.choice(["utf-8", "utf-8-sig", "utf-16"])
    with (folder / "table.csv").open("w", encoding=encoding, newline="") as file:
        quoting = draw.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
        ending = draw.choice(["\n", "\r\n"])
        delimiter = draw.choice(",;\t|")
        csv.writer(file, delimiter=delimiter, quoting=quoting, lineterminator=ending).writerows(
            rows
        )
    return folder / "table.csv"


@pytest.mark.parametrize("reader", KINDS)
def test_random_tables_come_back_whole_or_get_a_question(tmp_path, reader):
    questions = 0
    for seed in range(ROUNDS):
        draw = random.Random(seed)
        rows, expected = random_table(draw, reader)
        try:
            with open_source(save(draw, rows, tmp_path)) as source:
                assert reader(source) == expected, (seed, rows)
        except BadFile as question:
            assert "could" in question.cause, (seed, rows)
            questions += 1
    assert questions < 0.15 * ROUNDS


@pytest.mark.parametrize("text", ["-2+3", "+A1&B1", "=1", "@x", "-ing", " =1", "\t1"])
def test_what_a_spreadsheet_would_run_is_written_as_text(text):
    write_csv(stream := io.StringIO(), [], [[text, "-2.5", "+1e3", "-", -1]], ";")
    assert stream.getvalue() == f"'{text};-2.5;+1e3;-;-1\n"
