import gzip
import shutil

import pytest

import lexstore
from lexstore.loaders.wordnet import load_wordnet, read_wordnet
from support import DATA, needs_data

FILES = {
    "data.noun": """  1 A licence.
00000100 03 n 01 entity 0 001 ~ 00000200 n 0000 | whatever exists
00000200 05 n 02 Goose 0 wild_goose 1 001 @ 00000100 n 0000 | a bird; "geese fly"- Anon; "a goose"
""",
    "index.noun": """entity n 1 1 ~ 1 0 00000100
goose n 1 1 @ 1 1 00000200
wild_goose n 1 1 @ 1 0 00000200
""",
    "data.adj": """00000100 00 a 01 tame(a) 0 002 & 00000200 a 0000 + 00000200 n 0101 | not wild
00000200 00 s 01 docile 2 001 & 00000100 a 0000 | as in the phrase "a docile goose", easily led
""",
    "index.adj": "docile a 1 1 & 1 0 00000200\ntame a 1 1 & 1 0 00000100\n",
    "noun.exc": "geese goose\n",
    "cntlist.rev": "goose%1:05:00:: 1 4\ndocile%5:00:02:tame(a):00 1 3\n",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "dict").mkdir()
    for name, text in FILES.items():
        (tmp_path / "dict" / name).write_bytes(text.replace("\n", "\r\n").encode())
    return tmp_path / "dict"


def test_reads_everything_with_no_sense_index_or_lexnames(store, folder):
    assert load_wordnet(store, "tiny", folder).licence == "A licence."
    (goose,), (docile,) = store.wordnet().senses("geese"), store.wordnet().senses("docile")
    assert (goose.lemma, goose.key, goose.tag_count) == ("Goose", "goose%1:05:00::", 4)
    assert (goose.synset.definition, goose.synset.lexname) == ("a bird", "noun.animal")
    assert goose.synset.examples == ["geese fly", "a goose"]
    assert (docile.key, docile.tag_count) == ("docile%5:00:02:tame:00", 3)
    assert docile.synset.definition == 'as in the phrase "a docile goose", easily led'
    between_senses = "SELECT relation, source, source_lemma, target_lemma FROM lex.relations"
    assert ("derivation", "tame.a.01", "tame", "Goose") in store.sql(between_senses)


def test_folders_and_archives_give_the_same_model(store, folder):
    versions = {load_wordnet(store, "folder", folder).version}
    for kind in ("zip", "xztar"):
        archive = shutil.make_archive(folder.with_name(kind), kind, folder.parent, "dict")
        versions.add(load_wordnet(store, kind, archive).version)
    assert len(versions) == 1


@pytest.mark.parametrize(
    ("name", "keep", "message"),
    [
        ("data.noun", 110, r"data.noun, line 3: the line is not in WNDB form"),
        ("data.noun", 83, r"index.noun, line 2: data.noun has no goose"),
        ("index.adj", 29, r"index.adj, line \d: the file ends without listing 'tame'"),
        ("index.noun", None, r"has no index.noun"),
    ],
)
def test_a_truncated_wordnet_is_refused(store, folder, name, keep, message):
    data = (folder / name).read_bytes()
    (folder / name).unlink()
    if keep:
        (folder / name).write_bytes(data[:keep])
    with pytest.raises(lexstore.BadFile, match=message):
        load_wordnet(store, "tiny", folder)
    assert store.models() == []


@needs_data
def test_wordnet_30_gets_its_interlingual_index(starter):
    with gzip.open(DATA / "wordnet/ili/ili-map-pwn30.tab.gz", "rt") as table:
        expected = {(ili, offset.replace("s", "a")) for ili, offset in map(str.split, table)}
    assert set(starter.sql("SELECT ili, source_id FROM lex_default.synsets")) == expected


@needs_data
@pytest.mark.parametrize(("name", "size"), [("wordnet31", 117_791), ("wordnet2021", 120_039)])
def test_other_editions(name, size):
    contents = read_wordnet(DATA / f"nltk_data/corpora/{name}.zip")
    assert len(contents.synsets) == size
    assert not any(synset.ili for synset in contents.synsets)
