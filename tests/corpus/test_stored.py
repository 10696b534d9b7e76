"""Stored corpora, held against plain scans of their files."""

import gzip
import json
import math
import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from fastapi.testclient import TestClient
from scipy.stats import chi2_contingency

from lexstore import DamagedModel, InvalidOption, UnknownModel
from lexstore.files.records import json_ready
from lexstore.interfaces.web.app import create_app
from lexstore.spaces.exchange import to_scipy
from support import DATA, ROOT, needs_data

REVIEWS = ROOT / "tests/docs/examples/reviews.csv"
NOUNS = ["dog", "cat", "river", "degree", "café", "tool", "wind", "king"]
VERBS, ADJECTIVES = ["see", "earn", "kill", "follow"], ["strong", "powerful", "old", "high"]


def drawn_sentence(draw):
    """Rows of form, lemma, tag, head and relation, as in: The old dogs earn a cat of kings ."""

    def noun(head, relation):
        lemma = draw.choice(NOUNS)
        return [lemma + draw.choice(["", "s"]), lemma, "NOUN", head, relation]

    adjective, verb = draw.choice(ADJECTIVES), draw.choice(VERBS)
    rows = [["The", "the", "DET", 3, "det"], [adjective, adjective, "ADJ", 3, "amod"]]
    rows.append(noun(4, "nsubj"))
    if draw.random() < 0.2:
        return [*rows, ["died", "die", "VERB", 0, "root"], [".", ".", "PUNCT", 4, "punct"]]
    rows += [[f"{verb}s", verb, "VERB", 0, "root"], noun(4, "obj")]
    if draw.random() < 0.5:
        rows += [[",", ",", "PUNCT", 5, "punct"], ["of", "of", "ADP", 8, "case"], noun(5, "nmod")]
    return [*rows, [".", ".", "PUNCT", 4, "punct"]]


def conllu(documents):
    lines = []
    for number, sentences in enumerate(documents):
        lines += [f"# newdoc id = d{number}", f"# meta::year = {1995 + number}"]
        lines.append(f"# genre = {['News', 'fiction', 'blog'][number % 3]}")
        for place, rows in enumerate(sentences):
            lines += ["# newpar"] * (place % 7 == 0)
            lines += [
                f"{i}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_"
                for i, (form, lemma, tag, head, relation) in enumerate(rows, 1)
            ]
            lines.append("")
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def documents():
    draw = random.Random(0)
    return [[drawn_sentence(draw) for _ in range(draw.randint(20, 150))] for _ in range(12)]


@pytest.fixture(scope="module")
def file(documents, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "drawn.conllu"
    path.write_text(conllu(documents))
    return path


@pytest.fixture(scope="module")
def filled(module_starter, file):
    module_starter.load.corpus("drawn", file)
    module_starter.build.space("deps", source="drawn", context="dependency")
    module_starter.load.corpus("reviews", REVIEWS)
    return module_starter


def scan(documents, phrase):
    words = phrase.split()
    for number, sentences in enumerate(documents):
        for place, rows in enumerate(sentences, 1):
            for start in range(len(rows) - len(words) + 1):
                span = rows[start : start + len(words)]
                if all(w in (row[0].lower(), row[1]) for w, row in zip(words, span, strict=True)):
                    yield f"d{number}", place, " ".join(row[0] for row in span)


@pytest.mark.parametrize(
    "phrase",
    ["dog", "dogs", "the", ".", "old dog", "the strong", "died .", ". the", "earn cat , of"],
)
def test_hits_equal_a_plain_scan_on_every_page(filled, documents, phrase):
    expected, lines = list(scan(documents, phrase)), filled.concordance(phrase, k=0)
    assert [(each.document, each.sentence, each.hit) for each in lines] == expected
    assert {each.total for each in lines} <= {len(expected)}
    for skip in (0, 7, 475, 900):
        assert filled.concordance(phrase, k=9, skip=skip) == lines[skip : skip + 9]
    for line in lines[:30]:
        rows = documents[int(line.document[1:])][line.sentence - 1]
        assert line.before + line.hit + line.after == " ".join(row[0] for row in rows)


def test_samples_sorts_and_spellings(filled):
    lines, sample = filled.concordance("dog", k=0), filled.concordance("dog", sample=30, k=0)
    assert len(sample) == 30 and set(sample) < set(lines) and sample != lines[:30]
    assert sample == filled.concordance("dog", sample=30, k=0)
    assert sample != filled.concordance("dog", sample=30, k=0, seed=1)
    left = [each.before.split()[-1] for each in filled.concordance("dog", sort="left", k=0)]
    right = [each.after.split()[0] for each in filled.concordance("dog", sort="right", k=0)]
    assert left == sorted(left) and right == sorted(right, key=lambda w: (not w.isalpha(), w))
    assert {each.hit for each in filled.concordance("DOG", exact=True, k=0)} == {"dog"}
    assert filled.concordance("cafe") == filled.concordance("café") != []
    assert filled.concordance("dog", pos="v") == []
    with pytest.raises(InvalidOption, match="no parts of speech"):
        filled.concordance("battery", "reviews", "n")


def test_the_best_example_is_a_plain_whole_sentence(filled):
    plain = "A heron stood in the shallow water and waited for fish."
    texts = ["heron (see 3)", "Heron, J. (1997), pp. 4-9; Heron & Smith (2001).", plain]
    filled.load.corpus("herons", iter(texts))
    best = filled.concordance("heron", "herons", sort="best")[0]
    assert best.before + best.hit + best.after == plain


@pytest.mark.parametrize(
    ("filter", "picked"),
    [
        ("genre=news", {0, 3, 6, 9}),
        ("Genre = 'NEWS'|blog; year >= 2003", {8, 9, 11}),
        ("genre!=news and year<1998", {1, 2}),
        ("document~d1", {1, 10, 11}),
        ("year>999", set(range(12))),
    ],
)
def test_a_filter_picks_documents(filled, documents, filter, picked):
    lines = filled.concordance("the", filter=filter, k=0)
    assert {int(each.document[1:]) for each in lines} == picked
    assert lines[0].total == sum(len(documents[number]) for number in picked)


def test_a_bad_filter_is_explained(filled):
    for filter, cause in [("genus=news", "Choose from: .*genre"), ("news", "no condition")]:
        with pytest.raises(InvalidOption, match=cause):
            filled.concordance("the", filter=filter)
    with pytest.raises(InvalidOption, match="No document"):
        filled.build.space("none", source="drawn", filter="genre=poem")
    with pytest.raises(InvalidOption, match="Write dates"):
        filled.concordance("the", filter="year<01/02/2003")
    assert ("genre", "blog", 4) in [each[:3] for each in filled.metadata()]


@pytest.mark.parametrize(
    "options",
    [
        {"context": "dependency"},
        {"context": "window:2"},
        {"context": "window:3", "pos": "n,v", "lemmas": True},
        {"context": "window:2", "positions": True, "stop_words": "english"},
        {"context": "sentence", "case": "keep"},
        {"context": "paragraph"},
        {"context": "document"},
    ],
    ids=str,
)
def test_a_space_equals_that_of_the_files_and_each_count_has_its_lines(filled, file, options):
    filled.build.space("built", source="drawn", replace=True, memory=1, **options)
    filled.load.space("loaded", file, replace=True, **options)
    built, loaded = (to_scipy(filled, name, "count") for name in ("built", "loaded"))
    assert built[1:] == loaded[1:] and (built.matrix != loaded.matrix).nnz == 0
    cells = filled.sql("SELECT word, pos, feature, count FROM lex.features WHERE model = 'built'")
    for word, pos, feature, count in random.Random(1).sample(cells, 25):
        lines = filled.concordance(word, "built", pos, feature, k=0, exact=True)
        assert len(lines) == lines[0].total == count
        assert all(each.hit.lower().startswith(word.lower()[:3]) for each in lines)


def test_a_feature_leads_to_its_own_sentences(filled, documents):
    filled.build.space("news", source="drawn", context="dependency", filter="genre=news")
    filled.build.space("news-ttest", source="news", weight="ttest")
    assert filled.concordance("dog", "news-ttest") == filled.concordance("dog", filter="genre=news")
    expected = [
        (f"d{number}", place)
        for number in (0, 3, 6, 9)
        for place, rows in enumerate(documents[number], 1)
        if rows[3][1] == "earn" and rows[4][1] == "degree"
    ]
    for word, model, feature in [
        ("degrees", "news", "-obj:earn"),
        ("earn", "news-ttest", "OBJ:degree"),
    ]:
        assert [each[:2] for each in filled.concordance(word, model, None, feature, 0)] == expected


def log_dices(cells):
    """By word, relation and collocate, from rows of word, feature and count."""
    in_relation, of_collocate = Counter(), Counter()
    split = [(word, *feature.split(":", 1), count) for word, feature, count in cells]
    for word, relation, collocate, count in split:
        in_relation[word, relation] += count
        of_collocate[collocate] += count
    return {
        (w, r, c): (n, 14 + math.log2(2 * n / (in_relation[w, r] + of_collocate[c])))
        for w, r, c, n in split
    }


def test_sketches_contrasts_and_weights_follow_their_formulas(filled):
    cells = "SELECT word, feature, {} FROM lex.features WHERE model = %s"
    counts = filled.sql(cells.format("count"), ["deps"])
    expected = log_dices(counts)
    rows = filled.sketch("degrees", k=0, min_count=1, function_words=True)
    assert {("degree", each.relation, each.collocate) for each in rows} == {
        key for key in expected if key[0] == "degree"
    }
    for each in rows:
        assert (each.count, each.score) == pytest.approx(expected["degree", *each[:2]])
    usual = filled.sketch("degree", "drawn", k=3)
    assert "det" not in {each.relation for each in usual} and usual[0].relation in (
        "amod",
        "-nsubj",
    )
    objects = filled.sketch("degree", relation="-obj")
    assert objects[0].title == "verbs with degree as object"
    assert [each.score for each in objects] == sorted(
        (each.score for each in objects), reverse=True
    )
    contrast = filled.contrast("strong", "powerful")
    assert len(contrast) == len(NOUNS)
    for each in contrast:
        assert (each.count_a, each.score_a) == pytest.approx(expected["strong", *each[:2]])
        assert (each.count_b, each.score_b) == pytest.approx(expected["powerful", *each[:2]])

    for weight in ("logdice", "log_likelihood"):
        filled.build.space(weight, source="deps", weight=weight)
    for word, feature, weight in filled.sql(cells.format("weight"), ["logdice"]):
        assert weight == pytest.approx(expected[word, *feature.split(":")][1], abs=1e-5)
    table = {(word, feature): count for word, feature, count in counts}
    for word, feature, weight in filled.sql(cells.format("weight"), ["log_likelihood"])[::9]:
        own, total = table[word, feature], sum(table.values())
        row = sum(n for (w, _), n in table.items() if w == word)
        column = sum(n for (_, f), n in table.items() if f == feature)
        square = [[own, row - own], [column - own, total - row - column + own]]
        statistic = chi2_contingency(square, False, "log-likelihood").statistic
        assert weight == pytest.approx(math.copysign(statistic, own * total - row * column), 1e-4)


def test_a_stored_sketch_equals_one_that_is_computed(filled, tmp_path):
    draw = random.Random(2)
    sentences = [
        [
            [f"w{n}", f"w{n}", "ADJ", 2, draw.choice(["amod", "conj", "det"])],
            ["hub", "hub", "NOUN", 0, "root"],
        ]
        for n in [*range(2500), *draw.choices(range(200), k=3000)]
    ]
    (tmp_path / "hub.conllu").write_text(conllu([sentences]))
    space = filled.load.space("hub", tmp_path / "hub.conllu", context="dependency", min_count=1)
    assert filled.sql("SELECT id FROM lex_index.sketch WHERE model_id = %s", [space.id]) == [(0,)]
    assert filled.sketch("hub", space) == filled.sketch("hub", space, min_count=3) != []


def test_keywords_compare_like_with_like(filled, documents):
    filled.load.corpus("first", iter(conllu(documents[:2]).splitlines()), format="conllu")
    ours, theirs = (
        Counter(row[1] for each in part for rows in each for row in rows if row[2] != "PUNCT")
        for part in (documents[:2], documents)
    )
    rows = filled.keywords("first", "drawn", k=0)
    assert {each.word: (each.count, each.count_against) for each in rows} == {
        word: (count, theirs[word]) for word, count in ours.items()
    }
    p, q = (1e6 * side[rows[0].word] / side.total() for side in (ours, theirs))
    assert rows[0].score == pytest.approx((p + 1) / (q + 1)) == max(each.score for each in rows)
    assert filled.keywords("drawn", "drawn", k=0, filter="year<1997") == rows
    assert "the" not in [each.word for each in filled.keywords("drawn", "deps", k=0)]
    filled.build.space("forms", source="drawn")
    for against in ("drawn", "deps"):
        assert {round(each.score, 6) for each in filled.keywords("forms", against, k=0)} == {1}
    across = filled.contrast("dog", model="deps", model_b="drawn")
    assert "neighbors" in {each.relation for each in across}
    assert all(each.score_a == each.score_b for each in across)


def test_patterns_lead_to_their_sentences(filled, file):
    filled.build.paraphrases("rules", source="drawn")
    filled.load.paraphrases("from-files", file)
    rules = filled.paraphrases("X kill Y", "rules")
    assert rules == filled.paraphrases("X kill Y", "from-files")
    assert "Y die" in [each.paraphrase for each in filled.paraphrases("X kill Y", "rules", 50)]
    assert all("X" in each.paraphrase for each in filled.paraphrases("X kill Y", "rules", slots=2))
    patterns = "SELECT pattern, frequency FROM lex.paraphrase_patterns WHERE model = 'rules'"
    for pattern, frequency in filled.sql(patterns):
        assert filled.concordance(pattern, "rules")[0].total == frequency
    fillers = """SELECT slot || ':' || filler, count FROM lex.slot_fillers
                 WHERE model = 'rules' AND pattern = 'X kill Y'"""
    for filler, count in filled.sql(fillers):
        assert filled.concordance("X kills Y", "rules", feature=filler)[0].total == count
    assert filled.concordance("Y die", "rules")[0].total == filled.concordance("die")[0].total
    filled.build.patterns("hearst", source="reviews")
    (line,) = filled.concordance("poker", "hearst", feature="Y such as X:game")
    assert (line.document, line.hit) == ("r4", "games such as chess and poker")


def test_senses_agree_however_they_are_counted(filled):
    texts = ["She put her money in the bank and took a loan.", "They fished from the river bank."]
    filled.load.corpus("banks", iter([*texts * 3, "He drew on his bank account."]))
    fresh = filled.senses("bank", "banks")
    assert filled.sql("SELECT sum(count) FROM lex.senses('bank', 'banks')") == [(7,)]
    filled.build.senses("bank-senses", source="banks")
    stored = filled.senses("bank", "banks")
    assert stored == filled.senses("bank", "bank-senses") and stored.model == "bank-senses"
    money = stored[[each.synset for each in stored].index("depository_financial_institution.n.01")]
    assert (money.count, money.examples) == (3, texts[:1])
    assert fresh == stored
    lines = filled.concordance("bank", "bank-senses", feature=money.synset)
    assert [each.document[-1] for each in lines] == ["1", "3", "5"]
    filled.build.counts("by-senses", source="bank-senses", smoothing=0)
    filled.build.counts("at-once", source="banks", method="senses", smoothing=0)
    own = "SELECT synset, own_count FROM lex.concept_counts WHERE model = %s AND own_count > 0"
    counted = dict(filled.sql(own, ["by-senses"]))
    assert counted == dict(filled.sql(own, ["at-once"])) and counted[money.synset] == 3
    filled.build.counts("by-words", source="reviews")
    filled.load.counts("of-files", REVIEWS, text_column="text")
    assert sorted(filled.sql(own, ["by-words"])) == sorted(filled.sql(own, ["of-files"]))


def sentences_of(store, name):
    return [t for (t,) in store.sql("SELECT text FROM lex.sentences WHERE model = %s", [name])]


def test_text_and_metadata_are_kept_as_written(filled, tmp_path):
    texts = [
        "“Don't,” she said (twice)—U.S. prices rose 3.5%.",
        "Он шёл, шел.",
        "I don`t.",
        "狗在家。",
    ]
    records = [{"id": n, "text": text, "by": {"tags": ["a", "b"]}} for n, text in enumerate(texts)]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    filled.load.corpus("raw", tmp_path / "a.jsonl")
    assert sentences_of(filled, "raw") == texts
    (line,) = filled.concordance("don’t", "raw", filter="by.tags=b")
    assert line[:5] == ("0", 1, "“", "Don't", ",” she said (twice)—U.S. prices rose 3.5%.")
    assert len(filled.concordance("шёл", "raw")) == 2
    assert filled.concordance("batteries", "reviews")[0].total == 1
    assert filled.concordance("battery", "reviews")[0].total == 5

    (tmp_path / "letters").mkdir()
    for name in ("one", "two"):
        (tmp_path / f"letters/{name}.txt").write_text(f"This is letter {name}.")
    (tmp_path / "about.csv").write_text("\ufeffFile;Author\r\none.txt;Austen\r\ntwo;Joyce\r\n")
    filled.load.corpus("letters", tmp_path / "letters", metadata=tmp_path / "about.csv")
    assert filled.concordance("letter", "letters", filter="author=joyce")[0].after == " two."


def test_contractions_and_spaces_of_a_treebank(filled, tmp_path):
    def word(number, form, misc="_"):
        return f"{number}\t{form}\t{form}\tX\t_\t_\t0\tdep\t_\t{misc}\n"

    (tmp_path / "a.conllu").write_text(
        word(1, "Fine") + word("2-3", "della") + word(2, "di") + word(3, "la")
        + word(4, "via", "SpaceAfter=No") + word(5, ".")
    )  # fmt: skip
    (tmp_path / "b.conllu").write_text("# text = Ecco!\n" + word(1, "Ecco") + word(2, "!"))
    filled.load.corpus("italian", [tmp_path / "a.conllu", tmp_path / "b.conllu"], lang="it")
    assert sentences_of(filled, "italian") == ["Fine della via.", "Ecco!"]
    hits = [filled.concordance(each, "italian")[0].hit for each in ("della via", "la", "di")]
    assert hits == ["della via", "della", "della"]


def test_a_pipeline_splits_and_tags_the_text(filled, tmp_path):
    import spacy

    pipeline = spacy.blank("en")
    ruler = pipeline.add_pipe("attribute_ruler")
    ruler.add([[{"LOWER": "leaks"}]], {"POS": "VERB", "LEMMA": "leak", "DEP": "ROOT"})
    pipeline.to_disk(tmp_path / "tiny")
    model = filled.load.corpus("spacy", REVIEWS, parser=f"spacy:{tmp_path / 'tiny'}")
    assert sentences_of(filled, "spacy") == sentences_of(filled, "reviews")
    assert (model.language, model.details["documents"]) == ("en", 6)
    assert [each[:2] for each in filled.concordance("leak", model, "v")] == [("r6", 1)]
    with pytest.raises(InvalidOption, match="spacy download"):
        filled.load.corpus("none", REVIEWS, parser="spacy:no_such_pipeline")


def test_an_archive_carries_a_space_with_its_corpus(filled, store, tmp_path):
    filled.export("deps", tmp_path / "deps.lexstore")
    store.import_archive(tmp_path / "deps.lexstore")
    assert store.check() == []
    assert store.sketch("degree", "deps") == filled.sketch("degree", "deps")
    asked = "degree", "deps", "n", "amod:high"
    assert store.concordance(*asked) == filled.concordance(*asked) != []
    store.sql("UPDATE lex_text.sentence_rows SET tokens = set_byte(tokens, 2, 99) WHERE id = 0")
    assert store.check("drawn")
    with pytest.raises(DamagedModel):
        store.build.space("other", source="drawn")
    store.drop("deps")
    with pytest.raises(UnknownModel, match="build space drawn-space --from drawn"):
        store.sketch("degree")


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("concordance", {"word": "dog", "skip": 3}, ["dog", "--skip", 3]),
        ("sketch", {"word": "dog"}, ["dog"]),
        ("contrast", {"a": "dog", "b": "cat"}, ["dog", "cat"]),
        ("keywords", {"model": "reviews", "against": "drawn"}, ["reviews", "drawn"]),
        ("metadata", {}, []),
        ("cluster", {"words": ["dog", "cat", "car"]}, ["dog", "cat", "car"]),
        ("cite", {"model": "deps", "measure": "sketch"}, ["deps", "-m", "sketch"]),
    ],
)
def test_every_interface_gives_the_same_rows(filled, cli, name, arguments, words):
    rows = getattr(filled, name)(**arguments)
    records = json_ready(rows)
    named = ", ".join(f"{key} => %s" for key in arguments)
    in_sql = filled.sql(f"SELECT * FROM lex.{name}({named})", list(arguments.values()))
    assert in_sql == rows != []
    client = TestClient(create_app(filled), base_url="http://localhost")
    assert client.get(f"/api/{name}", params=arguments).json() == records
    printed = json.loads(cli(filled, name, *words, "--json")[1])
    assert [{key: row[key] for key in rows.fields} for row in printed] == records
    assert cli(filled, name, *words)[0] == 0


@needs_data
@pytest.mark.parametrize(("folder", "lang"), [("UD_Italian-ISDT", "it"), ("UD_Russian-GSD", "ru")])
def test_treebanks_keep_their_text(filled, folder, lang):
    (path,) = (DATA / "treebanks" / folder).glob("*dev*.gz")
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    assert filled.load.corpus(lang, path).language == lang
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    assert sentences_of(filled, lang) == texts
    found = defaultdict(int)
    for cells in (line.lower().split("\t") for line in lines if line.split("\t")[0].isdigit()):
        for key in (
            {each.replace("ё", "е") for each in cells[1:3]} if cells[3] in ("noun", "propn") else ()
        ):
            found[key] += 1
    for word in np.random.default_rng(0).choice(sorted(filter(str.isalpha, found)), 40).tolist():
        assert filled.concordance(word, lang, "n")[0].total == found[word]
