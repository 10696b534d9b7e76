"""What the relations of a dependency space mean to a reader. sql/57_sketches.sql shows them."""

# For each relation, the titles of a head's dependents and of a dependent's heads. %s is the word.
# They are in the order of a dictionary's entry.
TITLES = {
    "amod": ("adjectives with %s", "nouns that %s modifies"),
    "obj": ("objects of %s", "verbs with %s as object"),
    "nsubj": ("subjects of %s", "verbs with %s as subject"),
    "advmod": ("adverbs with %s", "words that %s modifies"),
    "compound": ("nouns that modify %s", "nouns that %s modifies"),
    "compound_prt": ("particles after %s", "verbs with %s as particle"),
    "conj": ("%s and/or …", "… and/or %s"),
    "nsubj_pass": ("passive subjects of %s", "passive verbs with %s as subject"),
    "acomp": ("adjectives after %s", "verbs before %s"),
    "attr": ("nouns that complete %s", "verbs that %s completes"),
    "xcomp": ("complements of %s", "words with %s as complement"),
    "iobj": ("indirect objects of %s", "verbs with %s as indirect object"),
    "dative": ("indirect objects of %s", "verbs with %s as indirect object"),
    "oprd": ("what %s says of its object", "verbs that say %s of their object"),
    "nmod_poss": ("possessors of %s", "what %s possesses"),
    "nmod": ("nouns that modify %s", "nouns that %s modifies"),
    "obl": ("circumstances of %s", "words with %s as circumstance"),
    "npadvmod": ("nouns that modify %s", "words that %s modifies"),
    "appos": ("other names for %s", "what %s is another name for"),
    "acl": ("clauses that describe %s", "nouns that %s describes"),
    "acl_relcl": ("relative clauses on %s", "nouns with %s in a relative clause"),
    "ccomp": ("clauses after %s", "verbs with %s in a clause after them"),
    "csubj": ("clauses as subject of %s", "verbs with a clause of %s as subject"),
    "advcl": ("adverbial clauses on %s", "clauses that %s modifies"),
    "flat": ("rest of a name after %s", "names that go on with %s"),
}

# These say most of a word, and go before the prepositions. Those that are not here go after.
CORE = ("amod", "obj", "nsubj", "advmod", "compound", "compound_prt", "conj", "acomp")

# They join function words, or show a parser's doubt. A sketch gives them only when they are named.
GRAMMATICAL = (
    *("agent", "aux", "case", "cc", "clf", "cop", "dep", "det", "discourse", "dislocated", "expl"),
    *("fixed", "goeswith", "intj", "list", "mark", "meta", "neg", "nummod", "orphan", "parataxis"),
    *("pcomp", "pobj", "preconj", "predet", "prep", "punct", "quantmod", "reparandum", "vocative"),
)

# A word with more features has its sketch stored, to this many collocates for each relation.
MOST_FEATURES_TO_SCAN = 2000
STORED_COLLOCATES = 25
