"""What an encoder adds to each query, and how its files are found."""

import json
import shutil
import sys

import numpy as np
import pytest

import lexstore
from lexstore import BadFile, EncoderMissing, Error, InvalidOption
from lexstore.encoders import files
from lexstore.encoders.readings import Spans
from support import ROOT, memory_scores, sql_scores

EXAMPLES = ROOT / "tests/docs/examples"


@pytest.fixture
def own_folder(encoder_folder, store, tmp_path, monkeypatch):
    """A copy of the files, from which `store` has loaded the encoder `own` for a taxonomy."""
    monkeypatch.setenv("LEXSTORE_CACHE", str(tmp_path / "cache"))
    folder = shutil.copytree(encoder_folder, tmp_path / "encoder")
    store.load.taxonomy("shop", EXAMPLES / "shop.csv")
    store.load.encoder("own", folder)
    return folder


def test_vectors_are_those_of_the_library_itself(encoder_folder):
    import torch
    from transformers import AutoModel, AutoTokenizer

    from lexstore.encoders.network import Network

    texts = ["A heron stood on the riverbank.", "Hi", "It costs 12,000 € " * 200]
    network = Network(encoder_folder)
    pooled, spans = network.read(texts, Spans.of([(0, 21, 30), (2, 3000, 3005)]))
    tokenizer, model = (kind.from_pretrained(encoder_folder) for kind in (AutoTokenizer, AutoModel))
    for text, ours in zip(texts, pooled, strict=True):
        pieces = tokenizer(text, return_tensors="pt", truncation=True, max_length=256)
        layers = model(**pieces, output_hidden_states=True).hidden_states
        assert torch.cosine_similarity(layers[-1][0].mean(0), torch.tensor(ours), 0) > 0.98
        if text == texts[0]:
            word = pieces.word_to_tokens(5)
            theirs = torch.stack(layers[-4:])[:, 0, word.start : word.end].mean((0, 1))
            assert torch.cosine_similarity(theirs, torch.tensor(spans[0]), 0) > 0.98
    assert not spans[1].any()  # it is past the end of what is read
    assert network.read(texts[:1]).pooled[0] @ pooled[0] > 0.999


@pytest.mark.parametrize("measure", ["blend", "walk"])
def test_sql_scores_the_wordnets_terms_as_python_does(encoded, measure):
    words = ["car", "Automobiles", "violin", "fiddle", "bank", "good", "bad", "bank.n.01", None]
    a, b = words * len(words), [word for word in words for _ in words]
    in_sql = np.array(sql_scores(encoded, a, b, measure, "mini"))
    assert in_sql == pytest.approx(
        memory_scores(encoded, a, b, measure, "mini"), abs=1e-6, nan_ok=True
    )
    assert in_sql.reshape(len(words), -1).diagonal()[:-1] == pytest.approx(1)
    assert np.nanmax(abs(in_sql - sql_scores(encoded, a, b, measure))) > 0.05
    nearest = encoded.sql("SELECT word FROM lex.nearest('violin', %s, 'mini')", [measure])
    assert nearest == [(each.word,) for each in encoded.nearest("violin", measure, "mini")]
    assert encoded.model_label(measure, "mini") == "part,mini"


def test_an_encoder_stands_for_its_wordnet(encoded):
    assert encoded.similarity("car", "bicycle", "wup", "mini") == encoded.similarity(
        "car", "bicycle", "wup"
    )
    assert encoded.lookup("goose", model="mini") == encoded.lookup("goose")


def test_similar_pairs_lose_none_with_an_encoder(encoded):
    words = sorted(
        {each.word for word in ("car", "violin") for each in encoded.nearest(word, k=15)}
    )
    scores = encoded.matrix(words, model="mini")
    for threshold in (0.5, 0.8):
        found = {row[:2] for row in encoded.similar_pairs(words, threshold, model="mini")}
        assert (
            found
            == {(words[x], words[y]) for x, y in np.argwhere(scores >= threshold) if x < y}
            != set()
        )


def test_terms_that_the_wordnet_lacks(encoded):
    with lexstore.connect(encoded.database.server.url) as store:
        alike, unlike = (
            store.similarity("iPhone", w, model="mini") for w in ("telephone", "banana")
        )
        assert alike > unlike + 0.2
        assert store.explain("iPhone", "telephone", model="mini").score == alike
        assert store.similarity("bank.n.99", "bank", model="mini") is None
        assert store.similarity("", "bank", model="mini") is None
        assert any("phone" in each.word for each in store.nearest("iPhone", model="mini", k=3))


def test_a_client_with_no_encoder_gives_what_sql_does(encoded, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    files.open_network.cache_clear()
    a, b = ["car", "iPhone"], ["bicycle", "telephone"]
    with lexstore.connect(encoded.database.server.url) as store:
        expected = sql_scores(store, a, b, "blend", "mini")
        assert memory_scores(store, a, b, "blend", "mini") == pytest.approx(expected, nan_ok=True)
        assert np.isnan(expected).tolist() == [False, True]
        with pytest.raises(Error, match=r"pip install '\.\[encoder\]'"):
            store.search("a tool")


@pytest.mark.parametrize(
    ("sentence", "word", "part_of_definition"),
    [
        ("Reeds grow on the muddy bank of the stream.", "bank", "sloping land"),
        ("The bank refused her a mortgage.", "bank", "financial"),
        ("Click the icon with the mouse.", "mouse", "electronic"),
        ("The cat caught a mouse in the barn.", "mouse", "rodents"),
    ],
)
def test_senses(encoded, sentence, word, part_of_definition):
    senses = encoded.disambiguate(sentence, model="mini")
    assert part_of_definition in next(each for each in senses if each.word == word).definition
    assert senses.model.startswith("part,mini")


def test_a_trained_model_learns_from_uses_and_is_no_default(encoded, tmp_path):
    odd = next(each for each in encoded.lookup("bank") if "flight" in each.definition).synset
    sentences = [
        f"The zorb {verb} the".split() for verb in ["saw", "met", "took", "left", "found", "liked"]
    ] * 5
    (tmp_path / "own.data.xml").write_text(
        "<corpus><text>"
        + "".join(
            f"<sentence>{''.join(f'<wf>{word}</wf>' for word in words)}"
            f'<instance id="t{n}" lemma="bank" pos="NOUN">bank</instance></sentence>'
            for n, words in enumerate(sentences)
        )
        + "</text></corpus>"
    )
    (tmp_path / "own.gold.key.txt").write_text(
        "".join(f"t{n} {odd}\n" for n in range(len(sentences)))
    )
    model = encoded.load.wsd("trained", tmp_path / "own.data.xml", encoder="mini")
    assert model.parents == ["mini", "part"] and not model.is_default
    chosen = [
        encoded.disambiguate("The zorb saw the bank", model=each)[-1].synset
        for each in ("mini", model)
    ]
    assert chosen[0] != odd == chosen[1]
    encoded.drop(model)


def test_an_encoder_named_as_the_wordnet_is_not_trained_with(encoded):
    seeds = ["living=life", "factory=manufacturing"]
    model = encoded.load.wsd(
        "seeded", EXAMPLES / "articles.txt", word="plant", seed=seeds, wordnet="mini"
    )
    assert model.parents == ["part"]
    encoded.drop(model)


def test_another_language_has_senses_and_scores(encoded, tmp_path):
    senses = encoded.lookup("mouse", "n")
    rodent, device = (
        next(x.synset for x in senses if part in x.definition) for part in ("rodents", "electronic")
    )
    ids = dict(encoded.sql("SELECT synset, right(source_id, 10) FROM lex.synsets"))
    words = [(rodent, "topo"), (device, "topo"), ("violin.n.01", "violino")]
    (tmp_path / "it.tab").write_text(
        "".join(f"{ids[synset]}\tita:lemma\t{word}\n" for synset, word in words)
    )
    encoded.load.lemmas("italian", tmp_path / "it.tab")
    (sense,) = encoded.disambiguate("Un topo USB per il computer", model="mini", lang="it")
    assert sense.synset == device
    pair = ["topo"], ["violino"], "blend", "mini"
    assert sql_scores(encoded, *pair, lang="it") == pytest.approx(
        memory_scores(encoded, *pair, lang="it")
    )
    encoded.drop("italian")


def test_search_and_synonyms(encoded, cli):
    assert encoded.search("someone who mends pipes and taps")[0].synset == "plumber.n.01"
    assert all(".v." in each.synset for each in encoded.search("to cut wood", pos="v"))
    assert "plumber.n.01" in cli(encoded, "search", "someone who mends pipes", "-k", 1)[1]
    found = encoded.synonyms("bright", "A bright student, she learns everything quickly.", k=2)
    assert "smart" in [each.word for each in found]
    # Two senses of "bank" are a kind of slope.
    found = encoded.synonyms("bank", "Reeds grow on the muddy bank of the stream.", k=3)
    assert "slope" in [each.word for each in found]
    assert encoded.synonyms("zorb", "The zorb is fast.") == []
    with pytest.raises(InvalidOption, match="empty"):
        encoded.search("  ")
    with pytest.raises(InvalidOption, match="no content word"):
        encoded.synonyms("bright", "The car is fast.")


def test_passages_are_found_by_meaning_whether_or_not_they_are_stored(encoded):
    encoded.load.corpus("reviews", EXAMPLES / "reviews.csv")
    found = encoded.search("water drips out", corpus="reviews", k=3)
    assert found[0].text == "The lid cracked, and the kettle leaks onto the floor."
    encoded.build.passages("stored", source="reviews")
    assert encoded.search("water drips out", corpus="reviews", k=3) == found
    picked = encoded.search("water drips out", corpus="reviews", filter="product=phone")
    assert sorted(each.document for each in picked) == ["r1", "r2"]
    encoded.drop("reviews", dependents=True)


def test_texts_are_read_whole(encoded):
    texts = ["My wifi keeps dropping", "Où est mon colis", "", None, "of the"]
    labels = ["internet connection", "billing"]
    assert encoded.classify(texts, labels, model="mini")[0].label == labels[0]
    scores = encoded.text_matrix(texts, model="mini")
    assert scores.diagonal() == pytest.approx([1, 1, np.nan, np.nan, 1], abs=1e-4, nan_ok=True)


def test_the_end_of_a_long_text_counts(encoded):
    start = "Thank you so much for your kind letter of last week. " * 40
    ends = ["", "My violin has a broken string, and the bow is cracked. " * 10]
    scores = encoded.text_matrix([start + end for end in ends], ["fiddle repairs"], model="mini")
    assert scores[1] > scores[0] + 0.1


def test_similar_pairs_of_texts_are_those_of_the_matrix(encoded):
    texts = ["My wifi drops", "The internet keeps disconnecting", "iPhone", "telephone", "Hot soup"]
    scores = encoded.text_matrix(texts, model="mini")
    found = {
        frozenset(row[:2]): row.score for row in encoded.similar_pairs(texts, 0.35, model="mini")
    }
    expected = {
        frozenset((texts[x], texts[y])): scores[x, y]
        for x, y in np.argwhere(scores >= 0.35)
        if x < y
    }
    assert found == pytest.approx(expected, abs=0.01) and len(found) >= 2


def test_a_taxonomys_label_is_read_with_its_synonyms(own_folder, store, cli):
    assert store.text_similarity("shovel", "Spades", model="own") > 0.9
    status, output, _ = cli(store, "models", "own")
    assert status == 0 and store.model("own").details["sha256"] in output


def test_placing_and_proofreading(encoded):
    assert any("instrument" in each.synset for each in encoded.suggest_hypernyms("viola", "mini"))
    assert encoded.suggest_hypernyms("", "mini") == []
    assert "oddness" in encoded.model("mini").details
    assert encoded.proofread("", model="mini") == []
    flags = encoded.proofread("They mate a cake, and we make tea.", model="mini", threshold=-99)
    assert flags and all(np.isfinite(each.strength) for each in flags)


def test_an_archive_carries_the_vectors(encoded, store, tmp_path):
    encoded.export("mini", tmp_path / "mini.lexstore")
    store.import_archive(tmp_path / "mini.lexstore")
    assert store.check() == []
    assert store.similarity("car", "bicycle", model="mini") == pytest.approx(
        encoded.similarity("car", "bicycle", model="mini")
    )
    assert store.search("a string instrument") == encoded.search("a string instrument")


def test_other_weights_are_refused(own_folder, store, encoder_folder):
    weights = own_folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-1] + b"x")
    with pytest.raises(BadFile, match="other weights"):
        store.search("something to dig with")
    store.fetch("own", encoder_folder)
    assert store.search("something to dig with")[0].synset == "spades.n.01"


def test_a_query_downloads_nothing(own_folder, store, monkeypatch):
    import huggingface_hub.constants

    shutil.rmtree(own_folder)
    with pytest.raises(EncoderMissing, match="lexstore fetch own FOLDER"):
        store.search("a spade")
    named = json.dumps({"hub_name": "sentence-transformers/all-MiniLM-L6-v2"})
    store.sql("UPDATE lex_catalog.model SET details = details || %s WHERE name = 'own'", [named])
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(empty := own_folder / "hub"))
    with (
        lexstore.connect(store.database.server.url) as other,
        pytest.raises(EncoderMissing, match="downloads"),
    ):
        other.search("a spade")
    assert not list(empty.rglob("*.json"))


def test_a_folders_code_and_pickles_are_never_used(own_folder, store, tmp_path):
    (own_folder / "evil.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((own_folder / "config.json").read_text())
    config |= {"model_type": "evil", "auto_map": {"AutoConfig": "evil.C", "AutoModel": "evil.M"}}
    (own_folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(BadFile, match="no text encoder"):
        store.load.encoder("evil", own_folder)
    (own_folder / "model.safetensors").rename(own_folder / "pytorch_model.bin")
    with pytest.raises(BadFile, match="safetensors"):
        store.load.encoder("evil", own_folder)
    assert not (tmp_path / "ran").exists() and [each.name for each in store.models()] == [
        "own",
        "shop",
    ]


def test_offline_the_message_names_the_fix(encoder_folder, monkeypatch):
    import huggingface_hub.constants

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(Error, match=r"Offline, copy .* their folder"):
        files.obtain("sentence-transformers/not-in-the-cache")
