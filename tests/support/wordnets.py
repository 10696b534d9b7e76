"""Small hand-made wordnets, written as WN-LMF."""

from xml.sax.saxutils import escape, quoteattr

from lexstore.loaders.wordnet import load_wordnet

# id: (lemmas, hypernyms, definition). An id ends in its part of speech.
LANDSCAPE = {
    "00000001-n": (["entity"], [], "whatever exists"),
    "00000002-n": (["geological formation"], ["00000001-n"], "a feature of the earth"),
    "00000003-n": (["hill", "mound"], ["00000002-n"], "a raised area of land"),
    "00000004-n": (["coast", "shore"], ["00000002-n"], "the land beside the sea"),
    "00000005-n": (["goose"], ["00000001-n"], "a large bird of the shore"),
    "00000006-n": (["mound"], ["00000001-n"], "where a pitcher stands"),
    "00000007-v": (["move"], [], "change place"),
    "00000008-v": (["coast"], ["00000007-v"], "move without effort"),
    "00000009-v": (["think"], [], "use the mind"),
    "00000010-a": (["steep"], [], "rising sharply, like a hill"),
}


def lmf(synsets, language="en", individuals=()):
    entries = [
        f'<LexicalEntry id="e{number}-{place}">'
        f'<Lemma writtenForm={quoteattr(lemma)} partOfSpeech="{name[-1]}"/>'
        + ('<Form writtenForm="geese"/>' if lemma == "goose" else "")
        + f'<Sense id="s{number}-{place}" synset="toy-{name}"/></LexicalEntry>'
        for number, (name, (lemmas, _, _)) in enumerate(synsets.items())
        for place, lemma in enumerate(lemmas)
    ]
    concepts = [
        f'<Synset id="toy-{name}" ili="i{int(name[:8])}" partOfSpeech="{name[-1]}">'
        f"<Definition>{escape(definition)}</Definition>"
        + "".join(
            f'<SynsetRelation relType="{"instance_" * (name in individuals)}hypernym" '
            f'target="toy-{up}"/>'
            for up in hypernyms
        )
        + "</Synset>"
        for name, (_, hypernyms, definition) in synsets.items()
    ]
    opening = f'<LexicalResource><Lexicon id="toy" language="{language}" license="CC0">'
    return "\n".join([opening, *entries, *concepts, "</Lexicon></LexicalResource>"])


def load_toy(
    store, folder, name="toy", synsets=LANDSCAPE, language="en", individuals=(), **options
):
    file = folder / f"{name}.xml"
    file.write_text(lmf(synsets, language, individuals), encoding="utf-8")
    return load_wordnet(store, name, file, **options)
