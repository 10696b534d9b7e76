"""How many of another language's words are found, as spelled and by default."""

import numpy as np

from lexstore.corpus.documents import read_sentences
from lexstore.files.ratings import read_ratings
from lexstore.files.sources import open_tables

LANGUAGES = {"it": ("Italian", "wn-data-ita.tab"), "ru": ("Russian", "wn-wikt-rus.tab")}


def run(bench):
    for lang, (language, file) in LANGUAGES.items():
        bench.store.load.lemmas(lang, bench.data / "wordnet/omw-tab" / file)
        for source in open_tables(bench.data / "ratings" / lang, "utf-8"):
            pairs = read_ratings(source, None, None).pairs
            _report(bench, source.name, lang, [p.a for p in pairs], [p.b for p in pairs])
        for treebank in sorted(bench.data.glob(f"treebanks/UD_{language}*")):
            sentences = read_sentences(list(treebank.glob("*test*")))
            words = [
                form
                for each in sentences
                for form, tag in zip(each.forms, each.tags, strict=True)
                if tag in ("NOUN", "VERB", "ADJ", "ADV")
            ]
            _report(bench, f"{treebank.name}, content words", lang, words, words)
        bench.store.drop(lang)


def _report(bench, work, lang, a, b):
    found, spelled = (
        np.isfinite(bench.store.similarities(a, b, "walk", lang=lang, exact=exact)).mean()
        for exact in (False, True)
    )
    bench.report(work, f"{found:.1%}", f"as spelled: {spelled:.1%}")
