"""Finds the likeliest lemma of a form out of context, for a corpus that gives none."""

from lexstore.base.languages import is_english, lemma_dictionary
from lexstore.base.words import normalize
from lexstore.corpus.stop_words import ENGLISH
from lexstore.corpus.tokens import BaseForm
from lexstore.storage.catalog import Catalog, Model
from lexstore.storage.catalog.draft import language_codes

from .lexicon import Lexicon


def find_lemmatiser(catalog: Catalog, wordnet: Model | None, lang: str | None) -> BaseForm | None:
    """The language's own, or else the wordnet's."""
    code = language_codes(lang)[0] if lang else "en"
    if not is_english(code) and (dictionary := lemma_dictionary(code)):
        return lambda form, _: dictionary.get(form.lower()) or dictionary.get(form, form)
    if wordnet is None:
        return None
    lexicon = catalog.load(Lexicon, wordnet, wordnet)

    def base_form(form: str, pos: str | None) -> str:
        word = normalize(form)
        # Among function words only verbs inflect: "its" and "his" are no plurals.
        pos = pos or ("v" if word in ENGLISH else None)
        if not lexicon.index.base_forms(word, pos, loosely=False):
            return form
        lemma = lexicon.readings(word, pos)[0].lemma
        return form if lemma == word else lemma

    return base_form
