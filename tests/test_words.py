import random

from lexstore import normalize
from lexstore.base.words import letter_folds


def test_case_form_and_separators_do_not_matter():
    assert normalize(" Ice_Cream ") == "ice cream"
    assert normalize("CAFE\u0301") == "café"
    assert normalize("СОБАКА") == "собака"
    assert normalize("ΟΔΟΣ") == normalize("οδος")


def test_sql_equals_python(store):
    draw = random.Random(0)
    letters = [*letter_folds(), *"abc ßςı\u0301\u0308\u030a日-'.9" * 100]
    words = ["".join(draw.choices(letters, k=draw.randrange(8))) for _ in range(3000)]
    words += [*letter_folds(), *map(chr, range(1, 128))]
    in_sql = store.sql("SELECT lex.normalize(word) FROM unnest(%s::text[]) AS word", [words])
    assert [word for (word,) in in_sql] == list(map(normalize, words))
