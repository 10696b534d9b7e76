import json
import subprocess
import sys

import pytest

from support import run_lexstore

PAIRS = (
    'Word 1;Word 2;POS;note\r\ncar;bicycle;N;=1+1\r\n;;;\r\nnull;xyzzy;;\r\nrun;walk;verb;"a;b"\r\n'
)


def test_similarity_shows_each_score_with_its_model(starter, cli):
    _, output, _ = cli(starter, "similarity", "cars", "car", "-m", "path", "-m", "jc", "--json")
    assert json.loads(output) == [
        {"measure": "path", "score": 1.0, "model": "pwn30", "pos": "n"},
        {"measure": "jc", "score": "Infinity", "model": "pwn30-tags", "pos": "n"},
    ]
    _, output, _ = cli(starter, "similarity", "hill", "coast", "-m", "lin", "--explain")
    assert "geological_formation.n.01" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["similarity", "car", "xyzzy"], '"xyzzy" is not in pwn30. Check its spelling'),
        (["nearest", "xyzzy", "-m", "lin"], '"xyzzy" is not in'),
        (["lookup", "xyzzy"], '"xyzzy" is not in'),
        (["similarity", "a", "b", "-m", "linn"], 'Unknown measure "linn". Choose from: '),
        (["similarity", "a", "b", "--model", "x"], "Choose from: pwn30, pwn30-glosses, pwn30-tags"),
        (["similarity", "a", "b", "--pos", "q"], "Choose from: n, v, a, r"),
        (["similarity", "a", "b", "-m", "lin", "--model", "pwn30-glosses"], "needs a counts model"),
        (["load", "wordnet", "x", "nowhere.xml"], "nowhere.xml: no such file"),
        (["drop", "pwn30"], "--yes"),
        (["sql", "SELEKT"], "syntax error"),
    ],
)
def test_a_failure_is_one_message(starter, cli, arguments, message):
    status, output, errors = cli(starter, *arguments)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert message in errors


def test_lookup_draws_both_routes_to_the_top(starter, cli):
    _, output, _ = cli(starter, "lookup", "bass.n.03")
    assert "an adult male singer" in output
    assert output.count("physical_entity.n.01") == 2
    assert len(json.loads(cli(starter, "lookup", "bass", "--json")[1])) == 9


def test_score_keeps_the_rows_and_columns_of_a_spreadsheet(starter, cli, tmp_path):
    (tmp_path / "pairs.csv").write_bytes(PAIRS.encode("utf-8-sig"))
    _, output, errors = cli(starter, "score", tmp_path / "pairs.csv", "-m", "path")
    assert output.splitlines() == [
        "Word 1;Word 2;POS;note;path",
        f"car;bicycle;N;'=1+1;{1 / 3}",
        "null;xyzzy;;;",
        f'run;walk;verb;"a;b";{starter.similarity("run", "walk", "path", pos="v")}',
    ]
    assert errors.splitlines() == [
        'pairs.csv: read 3 rows (first word in "Word 1", second word in "Word 2", '
        'part of speech in "POS").',
        "path (pwn30): scored 2 of 3 pairs",
    ]


def test_sql_runs_a_query_or_opens_psql(starter, cli):
    assert cli(starter, "sql", "SELECT '100%' AS x, NULL AS y", "--csv")[1] == "x,y\n100%,\n"
    done = run_lexstore(
        "sql", url=starter.database.server.url, input="SELECT lex.normalize('Я_B');"
    )
    assert "я b" in done.stdout


def test_every_command_has_help(starter, cli):
    for group in ([], ["load"], ["build"], ["server"]):
        status, output, _ = cli(starter, *group, "--help")
        assert (status, "Commands:" in output) == (0, True)


def test_a_query_imports_nothing_heavy(starter):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "lexstore",
        "--url",
        starter.database.server.url,
    ]
    done = subprocess.run(
        [*command, "similarity", "car", "bicycle"], capture_output=True, text=True
    )
    imported = {line.rpartition(" ")[2] for line in done.stderr.splitlines()}
    assert "psycopg" in imported
    assert not imported & {"numpy", "numba", "sqlalchemy", "nltk"}
