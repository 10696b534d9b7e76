"""Fits the weights that set a multiword lemma against its parts, and writes multiwords.json.

python fitting/multiwords.py SEMCOR

Every twentieth text is held out, as it is from the tagger, and the precision and recall there are
printed. Run it again after training the tagger.
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score

import lexstore
import tagged
from lexstore.base.words import normalize
from lexstore.wordnet.lexicon import Lexicon
from lexstore.wsd import multiwords, tagger

LEAST_WEIGHT = 0.1


def examples(document: tagged.Document, lexicon: Lexicon):
    sentences, tag_counts = document
    forms = [form for sentence in sentences for form in sentence.forms]
    numbers = {form: number for number, form in enumerate(dict.fromkeys(forms))}
    chances = tagger.english_tagger().chances(
        [tagger.word_features(form, lexicon, tag_counts) for form in numbers],
        np.array([numbers[form] for form in forms]),
        np.array([len(sentence.forms) for sentence in sentences]),
    )
    classes = (tagger.CLASSES[best] for best in chances.argmax(axis=1))
    has_only_verbs = sum(sentence.classes.count("n") for sentence in sentences) < 20
    for forms, _, marked in sentences:
        words = list(map(normalize, forms))
        sentence = multiwords.TaggedWords(forms, words, [next(classes) for _ in forms])
        for found in multiwords.candidates(sentence, lexicon):
            if found.pos == "v" or not has_only_verbs:
                values = multiwords.features(found, sentence, lexicon, tag_counts)
                yield values, (found.first, found.lemma) in marked


def main(semcor: Path) -> None:
    store = lexstore.connect()
    lexicon = store.catalog.load(Lexicon, store.model("pwn30"), store.model("pwn30"))
    training, held_out = [], []
    for number, document in enumerate(tagged.semcor(semcor, lexicon)):
        (training if number % 20 else held_out).extend(examples(document, lexicon))
    columns, model = DictVectorizer(), LogisticRegression(C=1, fit_intercept=False, max_iter=2000)
    values, answers = zip(*training, strict=True)
    model.fit(columns.fit_transform(values), answers)
    values, answers = zip(*held_out, strict=True)
    guesses = model.predict(columns.transform(values))
    print(f"precision {precision_score(answers, guesses):.1%}")
    print(f"recall {recall_score(answers, guesses):.1%}")
    weights = zip(columns.feature_names_, model.coef_[0].round(2).tolist(), strict=True)
    kept = {name: weight for name, weight in weights if abs(weight) >= LEAST_WEIGHT}
    multiwords.WEIGHTS_FILE.write_text(json.dumps(kept, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
