import numpy as np
import pytest

import lexstore
from lexstore.build.counts import build_counts
from lexstore.loaders.omw import load_lemmas
from support import DATA, memory_scores, needs_data, sql_scores
from support.wordnets import load_toy

RUSSIAN = """# Toy\trus\tnowhere\tCC0
00000003-n\trus:lemma\tхолм
00000003-n\trus:def\t0\tнебольшая, пологая гора
00000004-n\trus:lemma\tморской_берег
"""


@pytest.fixture
def load(store, tmp_path):
    load_toy(store, tmp_path)

    def load_text(text, name="ru"):
        (tmp_path / "words.tab").write_text(text, encoding="utf-8")
        return load_lemmas(store, name, tmp_path / "words.tab")

    return load_text


def test_words_work_in_and_across_languages(store, load):
    assert (load(RUSSIAN).language, store.model("ru").licence) == ("ru", "CC0")
    build_counts(store, "shape")
    for measure in ("path", "lin", "extended_lesk"):
        expected = store.explain("hill", "shore", measure).score
        for b, options in [
            ("Морской берег", {"lang": "rus"}),
            ("морской берег", {"model": "ru"}),
            ("shore", {"lang": "ru", "lang_b": "en"}),
        ]:
            assert store.explain("ХОЛМ", b, measure, **options).score == expected
            assert memory_scores(store, ["ХОЛМ"], [b], measure, **options).tolist() == [expected]
    across = "SELECT word FROM lex.nearest('холм', 'path', lang => 'ru', lang_b => 'en', k => 2)"
    assert store.sql(across) == [("hill",), ("mound",)]
    store.preload("path", lang="ru")
    assert store.nearest("холм", "path", lang="ru") == [("морской берег", 1 / 3)]
    assert store.wordnet(lang="ru").synsets("холм")[0].definition == "небольшая, пологая гора"


def test_a_language_that_no_model_or_two_models_have(store, load):
    load(RUSSIAN)
    with pytest.raises(lexstore.InvalidOption, match="Choose from: en, ru"):
        store.similarity("a", "b", "path", lang="it")
    load(RUSSIAN, "ru2")
    assert store.model_label("path", lang="ru") == "toy,ru"
    store.set_default("ru2")
    assert store.model_label("path", lang="ru") == "toy,ru2"
    assert store.sql("SELECT DISTINCT model FROM lex_default.senses") == [("toy",)]
    assert store.similarity("холм", "холм", "path", "ru2", lang="ru") == 1


def test_a_stray_row_is_reported_and_the_rest_loads(load, capsys):
    clean = load(RUSSIAN)
    strays = "00000003-n\trus:count\tхолм\t7\nsee above\n"
    model = load(RUSSIAN + strays, "stray")
    assert (model.version, model.details["faults"]) == (clean.version, 2)
    assert "expected a row such as" in capsys.readouterr().err


def test_quotes_and_remarks_from_a_spreadsheet_are_no_part_of_a_lemma(load):
    rows = ["00000003-n", "rus:lemma", "холм"]
    versions = {
        load("\t".join(cells), f"saved{number}").version
        for number, cells in enumerate([rows, [*rows, "checked"], [f'"{cell}"' for cell in rows]])
    }
    assert len(versions) == 1


def test_a_file_for_another_edition_is_refused(load):
    with pytest.raises(lexstore.BadFile, match=r"line 2: .* another edition"):
        load(RUSSIAN.replace("00000003", "00000033"))


@needs_data
def test_italian(module_starter):
    load_lemmas(module_starter, "it", DATA / "wordnet/omw-tab/wn-data-ita.tab")
    arguments = (module_starter, ["cane", "CITTÀ", "mangiare"], ["gatto", "paese", "bere"], "lin")
    scores = memory_scores(*arguments, lang="it")
    assert (scores > 0.7).all()
    np.testing.assert_allclose(sql_scores(*arguments, lang="ita"), scores)
