"""A small part of WordNet, encoded by the smallest model. These tests skip without PyTorch."""

import os
import random
from xml.sax.saxutils import escape, quoteattr

import pytest

from lexstore.encoders import files

SMALLEST = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = """bank bass mouse car automobile bicycle violin fiddle goose duck saw plumber smartphone
    telephone banana bright smart river money fish good bad broom groom bride wedding"""


@pytest.fixture(scope="session")
def encoder_folder():
    if not files.can_encode() and os.environ.get("LEXSTORE_TEST_ENCODER") != "required":
        pytest.skip("needs the encoder extra")
    return files.obtain(SMALLEST)


def part_of(wordnet):
    """As WN-LMF: some chosen words, and enough synsets with examples to learn from."""
    synsets = [each for word in WORDS.split() for each in wordnet.synsets(word)]
    with_examples = [each for each in wordnet.synsets(pos="v") if len(each.examples) > 1]
    synsets += random.Random(0).sample(with_examples, 900)
    synsets += [above for each in synsets for above in each.ancestors()]
    ids = {each: f"part-{n:08}-{each.pos}" for n, each in enumerate(dict.fromkeys(synsets))}
    entries = {}
    for each, name in ids.items():
        for lemma in each.lemmas:
            entries.setdefault((lemma.replace("_", " "), each.pos), []).append(name)
    lines = ['<LexicalResource><Lexicon id="part" language="en" license="WordNet">']
    for number, ((lemma, pos), names) in enumerate(entries.items()):
        lines += [
            f'<LexicalEntry id="e{number}">'
            f'<Lemma writtenForm={quoteattr(lemma)} partOfSpeech="{pos}"/>',
            *(f'<Sense id="s{number}-{name}" synset="{name}"/>' for name in names),
            "</LexicalEntry>",
        ]
    for each, name in ids.items():
        lines += [
            f'<Synset id="{name}" partOfSpeech="{each.pos}">',
            f"<Definition>{escape(each.definition)}</Definition>",
            *(f'<SynsetRelation relType="hypernym" target="{ids[x]}"/>' for x in each.hypernyms()),
            *(f"<Example>{escape(example)}</Example>" for example in each.examples),
            "</Synset>",
        ]
    return "\n".join([*lines, "</Lexicon></LexicalResource>"])


@pytest.fixture(scope="module")
def encoded(encoder_folder, starter, module_store, tmp_path_factory):
    """A store with the wordnet `part`, and its encoder `mini`."""
    file = tmp_path_factory.mktemp("part") / "part.xml"
    file.write_text(part_of(starter.wordnet()))
    module_store.load.wordnet("part", file)
    module_store.load.encoder("mini", SMALLEST)
    return module_store
