"""The publications behind measures, weights and well-known sources. `lex.cite` gives them."""

from typing import NamedTuple


class Work(NamedTuple):
    authors: str  # each as "Family, Initials", with "and" between
    year: int
    title: str
    venue: str
    kind: str = "inproceedings"

    @property
    def key(self) -> str:
        family = "".join(c for c in self.authors.partition(",")[0] if c.isascii() and c.isalpha())
        word = next(each for each in self.title.split() if len(each) > 3)
        return f"{family}{self.year}{''.join(filter(str.isalpha, word))}".lower()

    @property
    def reference(self) -> str:
        authors = self.authors.replace(" and ", ", ", self.authors.count(" and ") - 1)
        return f"{authors} ({self.year}). {self.title}. {self.venue}."

    @property
    def bibtex(self) -> str:
        venue = {"article": "journal", "book": "publisher", "phdthesis": "school", "misc": "note"}
        fields = {
            "author": self.authors,
            "title": f"{{{self.title}}}",
            venue.get(self.kind, "booktitle"): self.venue,
            "year": self.year,
        }
        lines = "".join(f",\n  {name} = {{{value}}}" for name, value in fields.items())
        return f"@{self.kind}{{{self.key}{lines}\n}}"


def _article(authors: str, year: int, title: str, journal: str) -> Work:
    return Work(authors, year, title, journal, "article")


_WORDNET_BOOK = "WordNet: An Electronic Lexical Database"
_LINGUISTICS = "Computational Linguistics"

# Each work, by the names of the measures, weights, methods and kinds of model that rest on it.
METHODS = {
    "path log_path": _article(
        "Rada, R. and Mili, H. and Bicknell, E. and Blettner, M.", 1989,
        "Development and application of a metric on semantic nets",
        "IEEE Transactions on Systems, Man, and Cybernetics",
    ),
    "lch": Work(
        "Leacock, C. and Chodorow, M.", 1998,
        "Combining local context and WordNet similarity for word sense identification",
        _WORDNET_BOOK, "incollection",
    ),
    "wup": Work("Wu, Z. and Palmer, M.", 1994, "Verb semantics and lexical selection", "ACL"),
    "res": Work(
        "Resnik, P.", 1995,
        "Using information content to evaluate semantic similarity in a taxonomy", "IJCAI",
    ),
    "lin": Work("Lin, D.", 1998, "An information-theoretic definition of similarity", "ICML"),
    "jcn jcn_distance jcn_bounded": Work(
        "Jiang, J. J. and Conrath, D. W.", 1997,
        "Semantic similarity based on corpus statistics and lexical taxonomy", "ROCLING",
    ),
    "extended_lesk": Work(
        "Banerjee, S. and Pedersen, T.", 2003,
        "Extended gloss overlaps as a measure of semantic relatedness", "IJCAI",
    ),
    "hso": Work(
        "Hirst, G. and St-Onge, D.", 1998,
        "Lexical chains as representations of context for the detection and correction of "
        "malapropisms", _WORDNET_BOOK, "incollection",
    ),
    "gloss_vector": Work(
        "Patwardhan, S. and Pedersen, T.", 2006,
        "Using WordNet-based context vectors to estimate the semantic relatedness of concepts",
        "EACL Workshop on Making Sense of Sense",
    ),
    "walk blend": Work(
        "Hughes, T. and Ramage, D.", 2007,
        "Lexical semantic relatedness with random graph walks", "EMNLP-CoNLL",
    ),
    "cosine euclidean manhattan": _article(
        "Turney, P. D. and Pantel, P.", 2010,
        "From frequency to meaning: Vector space models of semantics",
        "Journal of Artificial Intelligence Research",
    ),
    "jaccard": Work(
        "Grefenstette, G.", 1994, "Explorations in Automatic Thesaurus Discovery", "Kluwer", "book"
    ),
    "dice": Work(
        "Curran, J. R.", 2003, "From Distributional to Semantic Similarity",
        "University of Edinburgh", "phdthesis",
    ),
    "js": Work("Lee, L.", 1999, "Measures of distributional similarity", "ACL"),
    "lin_features relation_pmi": Work(
        "Lin, D.", 1998, "Automatic retrieval and clustering of similar words", "COLING-ACL"
    ),
    "hindle": Work(
        "Hindle, D.", 1990, "Noun classification from predicate-argument structures", "ACL"
    ),
    "crm crm_precision crm_recall": _article(
        "Weeds, J. and Weir, D.", 2005,
        "Co-occurrence retrieval: A flexible framework for lexical distributional similarity",
        _LINGUISTICS,
    ),
    "milne_witten": Work(
        "Milne, D. and Witten, I. H.", 2008,
        "An effective, low-cost measure of semantic relatedness obtained from Wikipedia links",
        "AAAI Workshop on Wikipedia and Artificial Intelligence",
    ),
    "link_overlap": _article(
        "Dice, L. R.", 1945, "Measures of the amount of ecologic association between species",
        "Ecology",
    ),
    "pmi ppmi pmi_tokens pmi_corrected": Work(
        "Church, K. W. and Hanks, P.", 1989,
        "Word association norms, mutual information, and lexicography", "ACL",
    ),
    "ppmi_smoothed": _article(
        "Levy, O. and Goldberg, Y. and Dagan, I.", 2015,
        "Improving distributional similarity with lessons learned from word embeddings",
        "Transactions of the Association for Computational Linguistics",
    ),
    "pmi_discounted": Work(
        "Pantel, P. and Lin, D.", 2002, "Discovering word senses from text", "KDD"
    ),
    "ttest": Work(
        "Curran, J. R. and Moens, M.", 2002, "Improvements in automatic thesaurus extraction",
        "ACL Workshop on Unsupervised Lexical Acquisition",
    ),
    "logdice sketch contrast": Work(
        "Rychlý, P.", 2008, "A lexicographer-friendly association score", "RASLAN"
    ),
    "log_likelihood": _article(
        "Dunning, T.", 1993, "Accurate methods for the statistics of surprise and coincidence",
        _LINGUISTICS,
    ),
    "keywords": Work(
        "Kilgarriff, A.", 2009, "Simple maths for keywords", "Corpus Linguistics Conference"
    ),
    "seco": Work(
        "Seco, N. and Veale, T. and Hayes, J.", 2004,
        "An intrinsic information content metric for semantic similarity in WordNet", "ECAI",
    ),
    "sanchez": _article(
        "Sánchez, D. and Batet, M. and Isern, D.", 2011,
        "Ontology-based information content computation", "Knowledge-Based Systems",
    ),
    "paraphrases": _article(
        "Lin, D. and Pantel, P.", 2001, "Discovery of inference rules for question-answering",
        "Natural Language Engineering",
    ),
    "patterns": Work(
        "Hearst, M. A.", 1992, "Automatic acquisition of hyponyms from large text corpora", "COLING"
    ),
}  # fmt: skip

# Each work, by a pattern for a model's kind, a colon, and its files, licence and parser.
SOURCES = {
    r"^wordnet:.*(princeton|wordnet-?3|wordnet(31)?\.zip)": Work(
        "Fellbaum, C.", 1998, _WORDNET_BOOK, "MIT Press", "book"
    ),
    r"^wordnet:.*(english-wordnet|wordnet202|english wordnet)": Work(
        "McCrae, J. P. and Rademaker, A. and Bond, F. and Rudnicka, E. and Fellbaum, C.", 2019,
        "English WordNet 2019: An open-source WordNet for English", "Global WordNet Conference",
    ),
    r"^(lemmas|wordnet):.*(omw|wn-data-|wn-wikt-|wn-cldr-)": Work(
        "Bond, F. and Foster, R.", 2013, "Linking and extending an open multilingual wordnet", "ACL"
    ),
    r"^counts:.*ic-[a-z0-9-]+\.dat": Work(
        "Pedersen, T. and Patwardhan, S. and Michelizzi, J.", 2004,
        "WordNet::Similarity: Measuring the relatedness of concepts", "HLT-NAACL Demonstrations",
    ),
    r"\msemcor": Work(
        "Miller, G. A. and Leacock, C. and Tengi, R. and Bunker, R. T.", 1993,
        "A semantic concordance", "Human Language Technology Workshop",
    ),
    r"\mbrown\.zip": Work(
        "Francis, W. N. and Kučera, H.", 1979, "Brown Corpus Manual", "Brown University", "misc"
    ),
    r"-ud-(train|dev|test)\.conllu": _article(
        "de Marneffe, M.-C. and Manning, C. D. and Nivre, J. and Zeman, D.", 2021,
        "Universal Dependencies", _LINGUISTICS,
    ),
    r"\mspacy:": Work(
        "Honnibal, M. and Montani, I. and Van Landeghem, S. and Boyd, A.", 2020,
        "spaCy: Industrial-strength natural language processing in Python", "Software", "misc",
    ),
}  # fmt: skip
