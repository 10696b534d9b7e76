"""Corpora, test sets and vectors in the forms that people have them in."""

import json
import zipfile

import numpy as np
import openpyxl
import pytest

from lexstore import BadFile
from lexstore.corpus.documents import read_sentences
from lexstore.evaluation.wsd import evaluate_wsd
from lexstore.loaders.vectors import load_vectors
from lexstore.loaders.wordnet import load_wordnet
from support.wordnets import LANDSCAPE, lmf, load_toy


@pytest.fixture(scope="module")
def store(module_store, tmp_path_factory):
    load_toy(module_store, tmp_path_factory.mktemp("toy"))
    return module_store


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def sentences(corpus):
    return [" ".join(each.forms) for each in read_sentences(corpus)]


@pytest.mark.parametrize("name", ["page.html", "saved.txt"])
def test_a_web_page_gives_its_text(file, name):
    page = """<!DOCTYPE html><head><style>p {color: red}</style></head>
        <h1>Hills</h1><p>A st<b>eep</b> hill &amp;<br>coast</p><script>var x</script>"""
    assert sentences(file(name, page)) == ["Hills", "A steep hill & coast"]


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.pdf", b"%PDF-1.4\nplain", "PDF"),
        ("a.rtf", rb"{\rtf1{\fonttbl}}", "RTF"),
        ("a.docx", b"PK\x03\x04\x14\0", "DOCX"),
        ("a.txt", b"\x1f\x8b\x08", r"\.gz"),
    ],
)
def test_another_type_of_file_is_named(file, name, content, kind):
    with pytest.raises(BadFile, match=kind):
        sentences(file(name, content))


def test_linked_folders_are_read_once(file, tmp_path):
    file("corpus/a.txt", "One"), file("elsewhere/b.txt", "Two")
    (tmp_path / "corpus/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "corpus")
    assert sentences(tmp_path / "corpus") == ["One", "Two"]


def test_conllu_plus_is_read_by_its_own_columns(file):
    plus = "# global.columns = ID FORM UPOS HEAD DEPREL MISC PARSEME:MWE\n"
    plus += "1\tGeese\tNOUN\t2\tnsubj\t_\t*\n2\tmove\tVERB\t0\troot\t_\t*\n\n"
    (sentence,) = read_sentences(file("a.cupt", plus))
    assert (sentence.forms, sentence.pos, sentence.heads) == (
        ["Geese", "move"],
        ["n", "v"],
        [1, None],
    )


def test_disambiguation_takes_any_corpus(store, file, tmp_path):
    book = openpyxl.Workbook()
    for row in (["hill", "text"], [1, "A goose"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    corpora = [
        file("a.csv", "hill,text\n1,A goose\n"),
        file("a.txt", "hill\ttext\n1\tA goose\n"),
        file("a.json", json.dumps([{"hill": 1, "text": "A goose"}], indent=1)),
        tmp_path / "a.xlsx",
    ]
    for corpus in corpora:
        (sense,) = store.disambiguate(corpus, "first")
        assert (sense.id, sense.synset) == (f"{corpus.name}#1:2-7", "goose.n.01")
    brown = file("ca01", "The/at geese/nns did/dod coast/vb ./.\n")
    assert [each.synset for each in store.disambiguate(brown, "first")] == [
        "goose.n.01",
        "coast.v.01",
    ]


def all_words(lemma):
    instance = f'<instance id="d0" lemma="{lemma}" pos="NOUN">{lemma}</instance>'
    return f'<?xml version="1.0"?>\n<corpus><text><sentence>{instance}</sentence></text></corpus>\n'


def test_each_zipped_set_has_its_own_keys(store, tmp_path):
    with zipfile.ZipFile(tmp_path / "sets.zip", "w") as archive:
        for word in ("hill", "goose"):
            archive.writestr(f"{word}/{word}.data.xml", all_words(word))
            archive.writestr(f"{word}/{word}.gold.key.txt", f"d0 {word}.n.01\n")
    score = evaluate_wsd(store, tmp_path / "sets.zip", ["first"])[0]
    assert (score.instances, score.f1) == (2, 100)


def test_several_corpora_in_one_file_and_attributes_with_prefixes(store, file):
    joined = file("both.xml", all_words("hill") + all_words("goose"))
    assert [each.lemma for each in store.disambiguate(joined, "first")] == ["hill", "goose"]
    instances = "".join(
        f"<instance id={name}><context>1 < 2 <!-- x --> <head>hill</head></context></instance>"
        for name in ('"b.1"', '"b.2" xml:lang = "en"')
    )
    sample = file("sample.xml", f'<corpus><lexelt item="hill.n">{instances}</lexelt></corpus>')
    assert [each.id for each in store.disambiguate(sample, "first")] == ["b.1", "b.2"]


ONE, TWO = (np.array(each, "<f4").tobytes() for each in ([1, 0.5], [0.25, 2]))
BINARY = b"2 2\ncat " + ONE + b"\ndog " + TWO + b"\n"


@pytest.mark.parametrize(
    "content",
    [
        b"3 2\ncaf\xc3 " + ONE + BINARY[3:],
        b"3 2\ncaf\xc3 3 4\ncat 1 0.5\ndog 0.25 2\n",
        "word,0,1\ncat,1,0.5\ndog,0.25,2\n",
        ",0,1\ncat,1,0.5\ndog,0.25,2\n",
        '"word";"V1";"V2"\n"cat";1;0,5\n"dog";0,25;2\n',
        {"model.bin": BINARY, "meta.json": '{"dimensions": 2}'},
    ],
)
def test_vectors_as_tools_write_them(store, file, tmp_path, content):
    if isinstance(content, dict):
        with zipfile.ZipFile(path := tmp_path / "vectors.zip", "w") as archive:
            for name, data in content.items():
                archive.writestr(name, data)
    else:
        path = file("vectors", content)
    clean = load_vectors(store, "clean", file("clean.bin", BINARY), replace=True)
    assert load_vectors(store, "saved", path, replace=True).version == clean.version


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("0.1 0.2 0.3\n-0.4 0.5 0.6\n", "numbers but no words"),
        ("0 cat 0.2 0.3\n1 dog 0.5 0.6\n", "row numbers"),
        ("caf\xe9s 1 2\n".encode("latin-1"), "--encoding"),
    ],
)
def test_vectors_whose_words_would_be_misread(store, file, content, cause):
    with pytest.raises(BadFile, match=cause):
        load_vectors(store, "misread", file("vectors.txt", content))


def test_a_lexicon_over_anothers_synsets_is_found_in_a_folder(store, file, tmp_path):
    entries = "".join(
        f'<LexicalEntry id="{word}"><Lemma writtenForm="{word}" partOfSpeech="n"/>'
        f'<Sense id="{word}-1" synset="toy-0000000{number}-n"/></LexicalEntry>'
        for word, number in (("kulle", 3), ("kust", 4))
    )
    swedish = f'<Lexicon id="sv" language="sv">{entries}</Lexicon></LexicalResource>'
    file("lexicons/both.xml", lmf(LANDSCAPE).replace("</LexicalResource>", swedish))
    file("lexicons/other.xml", lmf(LANDSCAPE))
    model = load_wordnet(store, "swedish", tmp_path / "lexicons", lexicon="sv")
    assert (model.language, store.similarity("kulle", "kust", "path", "swedish")) == ("sv", 1 / 3)
